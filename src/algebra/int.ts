import { CuteError } from './error.ts';
import { type Lanes, laneOf, mapLanes, zipLanes } from './lanes.ts';

/** The C++ type of a run-time integer: int, unsigned, int64, uint64. Arithmetic gives the larger code, as C++ does. */
export type Width = 0 | 1 | 2 | 3;

/**
 * A run-time integer. As in C++, the structure of a result never depends on its value, so only this file and bits.ts
 * look at it. That is why one run of an operation can serve every thread of a block, or an unknown number.
 */
export class Dynamic {
  /** @internal */
  readonly data: Lanes;
  /** @internal */
  readonly width: Width;
  /** @internal Where the number came from, for messages; for an unknown one, why it is unknown. */
  readonly origin: string | undefined;
  /** @internal What the number is known to be a multiple of, whatever its value. The Python DSL's types carry this. */
  readonly divisor: number;

  /** @internal */
  constructor(data: Lanes, width: Width = 0, origin?: string, divisor = 1) {
    this.divisor = divisor;
    this.data = data;
    this.width = width;
    this.origin = origin;
  }

  get value(): number {
    return laneOf(this.data, 0);
  }

  toString(): string {
    return Number.isNaN(this.value) ? '?' : String(this.value);
  }
}

/** A plain number is a static integer: `4` is CuTe's `_4`. Truth values are 1 and 0, which is how CuTe prints them. */
export type Int = number | Dynamic;

/** Makes a run-time integer: `dynamic(4)` is CuTe's `4`. */
export function dynamic(value: number): Dynamic {
  if (!Number.isSafeInteger(value)) throw new CuteError(`${value} is not an integer of at most 53 bits`);
  return new Dynamic(value);
}

export function dataOf(a: Int): Lanes {
  return typeof a === 'number' ? a : a.data;
}

export function valueOf(a: Int): number {
  return typeof a === 'number' ? a : a.value;
}

/** Such as "the run-time 1 (`step`, line 5)". */
export function describeDynamic(a: Dynamic): string {
  return `the run-time ${a.toString()}${a.origin === undefined ? '' : ` (${a.origin})`}`;
}

/** A static integer is its own divisor, so that of a static zero is 0. */
export function divisorOf(a: Int): number {
  return typeof a === 'number' ? Math.abs(a) : a.divisor;
}

export function commonDivisor(x: number, y: number): number {
  // An unknown size, NaN, ends it too.
  while (x) [x, y] = [y % x, x];
  return y;
}

export function combine(a: Int, b: Int, f: (x: number, y: number) => number, divisor = 1): Int {
  if (typeof a === 'number') {
    return typeof b === 'number' ? f(a, b) : new Dynamic(zipLanes(a, b.data, f), b.width, b.origin, divisor);
  }
  if (typeof b === 'number') return new Dynamic(zipLanes(a.data, b, f), a.width, a.origin, divisor);
  const origin = Number.isNaN(b.data) ? b.origin : (a.origin ?? b.origin);
  return new Dynamic(zipLanes(a.data, b.data, f), Math.max(a.width, b.width) as Width, origin, divisor);
}

function unary(a: Int, f: (x: number) => number): Int {
  return typeof a === 'number' ? f(a) : new Dynamic(mapLanes(a.data, f), a.width, a.origin, a.divisor);
}

// Adding 0 turns the -0 of floating point into 0.
function exact(x: number): number {
  if (Math.abs(x) > Number.MAX_SAFE_INTEGER)
    throw new CuteError('the result passes 2^53, the limit of exact arithmetic');
  return x + 0;
}

const plus = (x: number, y: number): number => exact(x + y);
const minus = (x: number, y: number): number => exact(x - y);
const times = (x: number, y: number): number => exact(x * y);
const remainder = (x: number, y: number): number => (x % y) + 0;
const quotient = (x: number, y: number): number => (y === 0 ? NaN : Math.trunc(x / y) + 0);
const unlessUnknown = (x: number, y: number, holds: boolean): number => (Number.isNaN(x + y) ? NaN : Number(holds));

const sharedDivisor = (a: Int, b: Int): number => commonDivisor(divisorOf(a), divisorOf(b));
const productDivisor = (a: Int, b: Int): number =>
  Number.isSafeInteger(divisorOf(a) * divisorOf(b)) ? divisorOf(a) * divisorOf(b) : divisorOf(a);
const quotientDivisor = (a: Int, b: Int): number =>
  typeof b === 'number' && divisorOf(a) % b === 0 ? divisorOf(a) / Math.abs(b) || 1 : 1;

function checkDivisor(a: Int, b: Int): void {
  if (dataOf(b) !== 0) return;
  const zero = typeof b === 'number' ? 'zero' : describeDynamic(b);
  throw new CuteError(
    `this divides ${valueOf(a)} by ${zero}, which crashes CuTe. Use no zero extent, and write a zero stride as the static _0`,
  );
}

export function add(a: Int, b: Int): Int {
  return typeof a === 'number' && typeof b === 'number' ? plus(a, b) : combine(a, b, plus, sharedDivisor(a, b));
}

export function subtract(a: Int, b: Int): Int {
  return combine(a, b, minus, sharedDivisor(a, b));
}

// A static zero stays static through *, / and %, and so does x % _1.
export function multiply(a: Int, b: Int): Int {
  if (typeof a === 'number' && typeof b === 'number') return times(a, b);
  return a === 0 || b === 0 ? 0 : combine(a, b, times, productDivisor(a, b));
}

export function divide(a: Int, b: Int): Int {
  if (a === 0 && b !== 0) return 0;
  checkDivisor(a, b);
  return typeof a === 'number' && typeof b === 'number'
    ? quotient(a, b)
    : combine(a, b, quotient, quotientDivisor(a, b));
}

export function modulo(a: Int, b: Int): Int {
  if ((a === 0 && b !== 0) || b === 1 || b === -1) return 0;
  checkDivisor(a, b);
  return typeof a === 'number' && typeof b === 'number'
    ? remainder(a, b)
    : combine(a, b, remainder, sharedDivisor(a, b));
}

export function divideUp(a: Int, b: Int): Int {
  if (typeof a === 'number' && typeof b === 'number' && b !== 0) return quotient(plus(a, b - 1), b);
  const result = divide(add(add(a, b), -1), b);
  return typeof result === 'number'
    ? result
    : new Dynamic(result.data, result.width, result.origin, quotientDivisor(a, b));
}

/** CuTe's `safe_div`: checked when both are static, and truncating otherwise. */
export function divideExactly(a: Int, b: Int): Int {
  checkDivisor(a, b);
  if (typeof a === 'number' && typeof b === 'number' && a % b !== 0) {
    throw new CuteError(`${a} is not a multiple of ${b}, and this division must be exact. Use a multiple of ${b}`);
  }
  return combine(a, b, quotient, quotientDivisor(a, b));
}

export function negate(a: Int): Int {
  return unary(a, (x) => 0 - x);
}

export function abs(a: Int): Int {
  return typeof a === 'number' ? Math.abs(a) : unary(a, Math.abs);
}

export function signum(a: Int): Int {
  return typeof a === 'number' ? Math.sign(a) : unary(a, Math.sign);
}

export function min(a: Int, b: Int): Int {
  return typeof a === 'number' && typeof b === 'number' ? Math.min(a, b) : combine(a, b, Math.min);
}

export function max(a: Int, b: Int): Int {
  return combine(a, b, Math.max);
}

export function gcd(a: Int, b: Int): Int {
  return combine(a, b, (x, y) => (Number.isNaN(x + y) ? NaN : commonDivisor(x, y)));
}

export function equal(a: Int, b: Int): Int {
  return combine(a, b, (x, y) => unlessUnknown(x, y, x === y));
}

export function less(a: Int, b: Int): Int {
  return combine(a, b, (x, y) => unlessUnknown(x, y, x < y));
}

export function not(a: Int): Int {
  return equal(a, 0);
}

export function and(a: Int, b: Int): Int {
  if (a === 0 || b === 0) return 0;
  return combine(a, b, (x, y) => (x === 0 || y === 0 ? 0 : unlessUnknown(x, y, true)));
}

export function or(a: Int, b: Int): Int {
  return not(and(not(a), not(b)));
}

/** CuTe's `conditional_return` between two static integers. */
export function choose(condition: Int, whenTrue: number, whenFalse: number): Int {
  if (whenTrue === whenFalse) return whenTrue;
  if (typeof condition === 'number') return condition ? whenTrue : whenFalse;
  const data = mapLanes(condition.data, (c) => (Number.isNaN(c) ? NaN : c ? whenTrue : whenFalse));
  return new Dynamic(data, 0, condition.origin, sharedDivisor(whenTrue, whenFalse));
}

export function lcm(a: Int, b: Int): Int {
  return multiply(divide(a, gcd(a, b)), b);
}
