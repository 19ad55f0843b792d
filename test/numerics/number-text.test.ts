import { expect, test } from 'vitest';
import { parseNumber } from '../../src/numerics/number-text.ts';

test('a number is read as typed, before it becomes a float', () => {
  expect(['1e-50', '0.1', '0x3f800000', '0e5', '1e-400'].map(parseNumber)).toEqual([1e-50, 0.1, 1, 0, NaN]);
});
