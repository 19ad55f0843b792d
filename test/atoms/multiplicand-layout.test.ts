import { expect, test } from 'vitest';
import { equivalentLayout, multiplicand, offsetFunction } from '../../src/atoms/multiplicand-layout.ts';
import { indexer } from '../../src/tensor/indexer.ts';

const VOLTA = 'VoltaTensorOpMultiplicand';

test.each([
  ['TensorOpMultiplicandCrosswise', 64, [64, 16], 'Sw<3,3,3> o _0 o (_64,_16):(_1,_64)'],
  ['TensorOpMultiplicandCrosswise', 32, [32, 32], 'Sw<2,3,3> o _0 o (_32,_32):(_1,_32)'],
  ['TensorOpMultiplicandCongruous', 64, [128, 16], 'Sw<3,3,4> o _0 o (_128,_16):(_1,_128)'],
  [`${VOLTA}BCongruous`, 0, [64, 8], 'Sw<2,3,3> o _0 o ((_8,_4,_2),(_4,_2)):((_1,_64,_32),(_8,_256))'],
] as const)('%s<16, %i> over %j is %s', (name, width, extent, text) => {
  expect(String(equivalentLayout(multiplicand(name, 16, width, extent[0]), extent, false))).toBe(text);
});

const families = [
  [`${VOLTA}Congruous`, 16, 0],
  [`${VOLTA}BCongruous`, 32, 0],
  [`${VOLTA}Crosswise`, 16, 32],
  ['TensorOpMultiplicandCongruous', 32, 32],
  ['TensorOpMultiplicandCongruous', 16, 64],
  ['TensorOpMultiplicandCrosswise', 8, 32],
] as const;

/** Powers of two, padded and too short strides, and extents that end inside a tile. */
const shapes = [
  [128, [128, 32]],
  [192, [192, 8]],
  [72, [64, 16]],
  [128, [40, 7]],
  [64, [16, 2]],
  [32, [64, 64]],
] as const;

test.each(families)('the CuTe layout of %s<%i, %i> has its offsets', (name, bits, width) => {
  for (const [stride, [length, lines]] of shapes) {
    const pattern = multiplicand(name, bits, width, stride);
    const offset = offsetFunction(pattern);
    const [plain, turned] = [false, true].map((order) => indexer(equivalentLayout(pattern, [length, lines], order)));
    const wrong = Array.from({ length: length * lines }, (_, i) => [i % length, Math.floor(i / length)]).filter(
      ([c, s]) => plain(c + length * s) !== offset(c, s) || turned(s + lines * c) !== offset(c, s),
    );
    expect(wrong.slice(0, 3), `stride ${stride}`).toEqual([]);
  }
});

test('a row that does not fold into a line is refused', () => {
  expect(() => multiplicand('TensorOpMultiplicandCrosswise', 16, 48, 48)).toThrow(/power of two from 8 to 64/);
});
