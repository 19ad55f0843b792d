import { expect, test } from 'vitest';
import { binary, formula, neighbours, packed } from '../../src/numerics/anatomy.ts';
import { BLOCK_FORMATS, scaledBlocks } from '../../src/numerics/block-scale.ts';
import { DATA_TYPES, frameworkType, typeSpelled } from '../../src/numerics/data-type.ts';
import { parseFloatBits } from '../../src/numerics/number-text.ts';
import { knownType } from '../../src/numerics/scalar-type.ts';

test.each([
  ['half_t', 0xc200, '1 10000 1000000000', '−(1 + 512/1024) × 2^(16 − 15)'],
  ['float_e2m1_t', 1, '0 00 1', '1/2 × 2^(1 − 1), subnormal'],
  ['float_ue8m0_t', 0, '00000000', '2^(0 − 127)'],
  ['float_ue4m3_t', 0x7f, '0 1111 111', 'not a number'],
  ['tfloat32_t', 0x3f802000, '0 01111111 0000000001 0000000000000', '(1 + 1/1024) × 2^(127 − 127)'],
  ['int4b_t', 9, '1 001', "two's complement"],
])('%s %i is %s', (name, pattern, bits, text) => {
  expect([binary(knownType(name), pattern), formula(knownType(name), pattern)]).toEqual([bits, text]);
});

test.each(DATA_TYPES.filter(({ type }) => type.bits <= 8 && type.category !== 'bool'))(
  'the neighbours in $cpp are the nearest values',
  ({ type }) => {
    const all = Array.from({ length: 2 ** type.bits }, (_, bits) => type.decode(bits) + 0);
    const values = [...new Set(all.filter(Number.isFinite))].sort((a, b) => a - b);
    for (const x of [
      -Infinity,
      Infinity,
      ...values.flatMap((value) => [value, value * 1.01, value - 0.3].map(Math.fround)),
    ]) {
      const expected = { below: values.findLast((value) => value < x), above: values.find((value) => value > x) };
      expect(neighbours(type, x), String(x)).toEqual(expected);
    }
  },
);

test.each([
  ['half_t', [0x3c00, 0xc000, 1], [0xc0003c00, 1]],
  ['float_e2m1_t', [1, 2, 15], [0xf21]],
  ['float_e3m2_t', [63, 1], [0x013f]],
])('%s packs from the lowest bits', (name, patterns, words) =>
  expect(packed(knownType(name), patterns)).toEqual(words),
);

test.each([
  ['1', 0x3f800000],
  [' -2.5E0f ', 0xc0200000],
  ['-0', 0x80000000],
  ['1/3', 0x3eaaaaab],
  ['0x1', 1],
  ['0x1.8p1', 0x40400000],
  ['-Infinity', 0xff800000],
  ['1e39', 0x7f800000],
  ['NaN', 0x7fffffff],
  ...['', '0x', '0x123456789', '1e', '1/2/3', '0b1', '--1'].map((text) => [text, undefined] as const),
])('"%s" has the bits %s', (text, bits) => expect(parseFloatBits(text)).toBe(bits));

test.each([
  ['NVFP4', [20, -3, 0.5], 3.25, [6, -1, 0]],
  ['MXFP4', [20, -3, 1.5], 4, [4, -1, 0.5]],
  ['NVFP4', [0, 0], 0, [0, 0]],
])('%s scales %j by %d', (name, inputs, scale, stored) => {
  const [block] = scaledBlocks(
    BLOCK_FORMATS.find((format) => format.name === name)!,
    inputs,
  );
  expect([block.scale, block.items.map((item) => item.stored)]).toEqual([scale, stored]);
});

test('each block has a scale of its own', () => {
  const inputs = [...Array(16).fill(6), 12];
  expect(scaledBlocks(BLOCK_FORMATS[0], inputs).map(({ scale }) => scale)).toEqual([1, 2]);
});

test.each([
  ['cutlass::half_t', 'half_t'],
  ['cutlass.Float8E4M3FN', 'float_e4m3_t'],
  ['ue8m0', 'float_ue8m0_t'],
  ['torch.half', 'half_t'],
  ['np.single', 'float'],
  ['cupy.int8', 'signed char'],
  ['bfloat16.bfloat16', 'bfloat16_t'],
  ['numpy.bfloat16', undefined],
  ['', undefined],
])('%s is %s', (text, name) => expect(typeSpelled(text)?.name).toBe(name));

test("a framework's name means what it means there", () => {
  expect([frameworkType('torch', 'float')?.bits, frameworkType('numpy', 'float')]).toEqual([32, undefined]);
});
