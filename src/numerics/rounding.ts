import { rangeOf, roundToEven } from './round-style.ts';
import { DOUBLE, type ScalarType } from './scalar-type.ts';

/** To the nearest even, toward zero, up and down, as CUDA's intrinsics spell them. */
export type Rounding = 'rn' | 'rz' | 'ru' | 'rd';

export const TO_WHOLE: Readonly<Record<Rounding, (x: number) => number>> = {
  rn: roundToEven,
  rz: Math.trunc,
  ru: Math.ceil,
  rd: Math.floor,
};

const scratch = new DataView(new ArrayBuffer(8));
const patternOf = (x: number): bigint => (scratch.setFloat64(0, x), scratch.getBigUint64(0));

function directedDouble(nearest: number, rounding: Rounding, error: number): number {
  const isNegative = patternOf(nearest) >> 63n === 1n;
  const goesUp = rounding === 'ru' || (rounding === 'rz' && isNegative);
  if (!(goesUp ? error > 0 : error < 0)) return nearest;
  scratch.setBigUint64(0, patternOf(nearest) + (goesUp === isNegative ? -1n : 1n));
  return scratch.getFloat64(0);
}

/**
 * Rounds `x + error` once to a float type, where `error` is too small to change the double `x`. What is too large becomes
 * infinite, even in a format that saturates, unless the rounding leads toward zero.
 */
export function roundTo(type: ScalarType, x: number, rounding: Rounding = 'rn', error = 0): number {
  const { format } = type;
  if (!format) return rounding === 'rn' ? x : directedDouble(x, rounding, error);
  if (x === 0 || !Number.isFinite(x)) return x;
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

/** `a * b + c`, rounded once. A double is rounded to the nearest. */
export function fusedMultiplyAdd(type: ScalarType, a: number, b: number, c: number, rounding: Rounding = 'rn'): number {
  const error = errorOfSum(a * b, c);
  if (type.format) return roundTo(type, a * b + c, rounding, error);
  const lost = error + errorOfProduct(a, b);
  return lost === 0 ? a * b + c : a * b + c + lost;
}

/** A finite double, in units of the least one. */
function inUnits(x: number): bigint {
  const pattern = patternOf(Math.abs(x));
  const [exponent, fraction] = [pattern >> 52n, BigInt.asUintN(52, pattern)];
  return BigInt(Math.sign(x)) * (exponent === 0n ? fraction : (fraction | (1n << 52n)) << (exponent - 1n));
}

const ONE = 1n << 1074n;

type Real = (...operands: number[]) => number;

/** Each with a number that has the sign of what the double `r` lacks of the exact result. */
const ARITHMETIC = {
  add: [(a, b) => a + b, (r, a, b) => a + b - r],
  sub: [(a, b) => a - b, (r, a, b) => a - b - r],
  mul: [(a, b) => a * b, (r, a, b) => a * b - r * ONE],
  div: [(a, b) => a / b, (r, a, b) => (a * ONE - r * b) * b],
  rcp: [(a) => 1 / a, (r, a) => (ONE * ONE - r * a) * a],
  sqrt: [Math.sqrt, (r, a) => a * ONE - r * r],
  fma: [(a, b, c) => fusedMultiplyAdd(DOUBLE, a, b, c), (r, a, b, c) => a * b + (c - r) * ONE],
} satisfies Record<string, [Real, (...operands: bigint[]) => bigint]>;

export type Arithmetic = keyof typeof ARITHMETIC;

export const isArithmetic = (name: string): name is Arithmetic => Object.hasOwn(ARITHMETIC, name);

/** One of IEEE 754's operations, with its number of operands. */
export function roundedOperation(type: ScalarType, name: Arithmetic, rounding: Rounding): readonly [number, Real] {
  const [nearest, residual]: [Real, (...operands: bigint[]) => bigint] = ARITHMETIC[name];
  const sign = name === 'sub' ? -1 : name === 'add' || name === 'fma' ? 1 : 0;
  const errorOfDouble = (x: number, operands: readonly number[]): number => {
    if (rounding === 'rn' || Number.isNaN(x) || !operands.every(Number.isFinite)) return 0;
    if (Number.isFinite(x)) return Number(residual(...[x, ...operands].map(inUnits)));
    return sign === 0 && operands.includes(0) ? 0 : -x;
  };
  // A double holds a product of floats exactly, and a quotient or a root closely enough. Only a sum needs its error.
  const rounded: Real = (a, b, c) => {
    const [left, right] = name === 'fma' ? [a * b, c] : [a, sign * b];
    const x = name === 'fma' && type.format ? left + right : nearest(a, b, c);
    const error = type.format ? sign && errorOfSum(left, right) : errorOfDouble(x, [a, b, c].slice(0, nearest.length));
    // An exact zero sum of unlike terms is negative when it is rounded down.
    if (x === 0 && error === 0 && sign !== 0 && rounding === 'rd') return -(-left - right);
    return roundTo(type, x, rounding, error);
  };
  return [nearest.length, rounded];
}
