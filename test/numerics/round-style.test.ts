import { expect, test } from 'vitest';
import { type RoundStyle, converter, honouredStyles, narrowing } from '../../src/numerics/round-style.ts';
import { FLOAT, HALF, knownType } from '../../src/numerics/scalar-type.ts';
import { referenceRows } from '../support/reference.ts';

test.each([
  ['half_t', 'toward_zero', 0x477fffff, 65504, 65504],
  ['half_t', 'toward_zero', 0xc7800000, -Infinity, -65504],
  ['half_t', 'toward_zero', 0xb3000000, -0, -0],
  ['half_t', 'toward_infinity', 0x45001000, 2048, 2048],
  ['bfloat16_t', 'half_ulp_truncate', 0x43808000, 258, 258],
  ['bfloat16_t', 'toward_zero', 0x7f800001, Infinity, Infinity],
  ['tfloat32_t', 'to_nearest', 0x45001000, 2048, 2048],
  ['tfloat32_t', 'to_nearest', 0x7f800001, NaN, NaN],
  ['tfloat32_t', 'half_ulp_truncate', 0x45001000, 2050, 2050],
  ['tfloat32_t', 'half_ulp_trunc_dntz', 0x00001800, 0, 0],
  ['int8_t', 'to_nearest', 0xc0200000, -2, -2],
  ['int8_t', 'to_nearest', 0x7f800000, -128, 127],
  ['int', 'toward_zero', 0x7fc00000, -(2 ** 31), 0],
  ['int4b_t', 'to_nearest', 0x40600000, 4, 4],
  ['uint4b_t', 'to_nearest', 0x40600000, 3, 3],
])('%s, round_%s of the bits %i is %d on the host and %d in a kernel', (name, style, bits, host, device) => {
  const results = (['host', 'device'] as const).map((side) =>
    narrowing(knownType(name), `round_${style}` as RoundStyle, side)(bits),
  );
  expect(results).toEqual([host, device]);
});

test('a style counts only from float, and from half to int8', () => {
  const [int8, int16] = ['int8_t', 'int16_t'].map(knownType);
  expect([int8, int16].map((to) => converter(to, HALF, 'round_to_nearest', 'host')(2.75))).toEqual([3, 2]);
  expect(converter(HALF, knownType('double'), 'round_toward_zero', 'host')(2051)).toBe(2052);
  expect(honouredStyles(knownType('float_e4m3_t'))).toEqual(['round_to_nearest']);
});

test(`every conversion is CUTLASS's`, () => {
  const rows = referenceRows('numerics.jsonl');
  const wrong = rows.filter(
    ({ to, round, f32, back }) =>
      !Object.is(narrowing(knownType(to), round, 'host')(Number(f32)), FLOAT.decode(Number(back))),
  );
  expect([rows.length > 0, wrong]).toEqual([true, []]);
});
