import { rangeOf, roundToEven } from './round-style.ts';
import type { ScalarType } from './scalar-type.ts';

/** To the nearest even, toward zero, up and down, as CUDA's intrinsics spell them. */
export type Rounding = 'rn' | 'rz' | 'ru' | 'rd';

export const TO_WHOLE: Readonly<Record<Rounding, (x: number) => number>> = {
  rn: roundToEven,
  rz: Math.trunc,
  ru: Math.ceil,
  rd: Math.floor,
};

/**
 * Rounds `x + error` once to a float type, where `error` is too small to change the double `x`. What is too large becomes
 * infinite, even in a format that saturates, unless the rounding leads toward zero.
 */
export function roundTo(type: ScalarType, x: number, rounding: Rounding = 'rn', error = 0): number {
  const { format } = type;
  if (!format || x === 0 || !Number.isFinite(x)) return x;
  const magnitude = Math.abs(x);
  const guess = Math.floor(Math.log2(magnitude));
  const isBelow = 2 ** guess > magnitude || (2 ** guess === magnitude && error * x < 0);
  const step = 2 ** (Math.max(guess - Number(isBelow), 2 - 2 ** (format.exponentBits - 1)) - format.mantissaBits);
  // The error matters only where `x` lies on a boundary, and there a quarter of a step stands for it.
  const steps = x / step + (Number.isInteger((2 * x) / step) ? Math.sign(error) / 4 : 0);
  const rounded = TO_WHOLE[rounding](steps) * step;
  const largest = rangeOf(type)[1];
  if (Math.abs(rounded) <= largest) return rounded;
  return Math.sign(x) * (rounding === 'rz' || rounding === (x > 0 ? 'rd' : 'ru') ? largest : Infinity);
}

/** What rounding lost in the double `a + b`. */
export function errorOfSum(a: number, b: number): number {
  const sum = a + b;
  const part = sum - a;
  return a - (sum - part) + (b - part) || 0;
}

/** What rounding lost in the double `a * b`, from halves of 26 bits whose products are exact. */
function errorOfProduct(a: number, b: number): number {
  const [x, y] = [a, b].map((n) => n * 134217729 - (n * 134217729 - n));
  return (a - x) * (b - y) - (a * b - x * y - (a - x) * y - x * (b - y)) || 0;
}

/** `a * b + c`, rounded once. */
export function fusedMultiplyAdd(type: ScalarType, a: number, b: number, c: number, rounding: Rounding = 'rn'): number {
  const error = errorOfSum(a * b, c);
  if (type.format) return roundTo(type, a * b + c, rounding, error);
  const lost = error + errorOfProduct(a, b);
  return lost === 0 ? a * b + c : a * b + c + lost;
}
