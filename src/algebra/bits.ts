import { CuteError, within } from './error.ts';
import { Dynamic, type Int, combine, dataOf, divideExactly, divisorOf, multiply } from './int.ts';
import { type Lanes, mapLanes } from './lanes.ts';

/** A 32-bit integer of which the bits in `flags` are run-time and the others static. Slices of swizzles have these. */
export class MixedBits extends Dynamic {
  /** The static bits that are 1. */
  readonly ones: number;
  readonly flags: number;

  /** @internal */
  constructor(ones: number, data: Lanes, flags: number, origin?: string) {
    super(
      mapLanes(data, (x) => (Number.isNaN(x) ? NaN : ((x & flags) | ones) >>> 0)),
      1,
      origin,
      2 ** trailingZeros(ones | flags),
    );
    this.ones = ones;
    this.flags = flags;
  }

  override toString(): string {
    const runTime = Number.isNaN(this.value) ? '?' : (this.value & this.flags) >>> 0;
    return `M_${this.ones}|(${runTime}&${this.flags})=${super.toString()}`;
  }
}

export function mixedBits(ones: number, value: Int, flags: number): Int {
  const open = (flags & ~ones) >>> 0;
  if (open === 0) return ones;
  if (typeof value === 'number') return ones | (value & open);
  return new MixedBits(ones >>> 0, value.data, open, value.origin);
}

// JavaScript's bit operators see 32 bits, so the two halves go through them apart.
function wide(f: (x: number, y: number) => number): (x: number, y: number) => number {
  return (x, y) => {
    if ((x | 0) === x && (y | 0) === y) return f(x, y);
    if (Number.isNaN(x + y)) return NaN;
    return f(Math.floor(x / 2 ** 32), Math.floor(y / 2 ** 32)) * 2 ** 32 + (f(x, y) >>> 0);
  };
}

export const wideAnd = wide((x, y) => x & y);
export const wideOr = wide((x, y) => x | y);
export const wideXor = wide((x, y) => x ^ y);

const alignment = (a: Int): number => 2 ** trailingZeros(divisorOf(a));

function staticPart(a: Int): { ones: number; flags: number } | undefined {
  if (typeof a === 'number') return { ones: a, flags: 0 };
  return a instanceof MixedBits ? a : undefined;
}

export function bitAnd(a: Int, b: Int): Int {
  if (a === 0 || b === 0) return 0;
  const value = combine(a, b, wideAnd, Math.max(alignment(a), alignment(b)));
  const [x, y] = [staticPart(a), staticPart(b)];
  if (!x || !y || typeof value === 'number') return value;
  return mixedBits(x.ones & y.ones, value, (x.ones | x.flags) & (y.ones | y.flags));
}

export function bitXor(a: Int, b: Int): Int {
  const value = combine(a, b, wideXor, Math.min(alignment(a), alignment(b)));
  const [x, y] = [staticPart(a), staticPart(b)];
  if (!x || !y || typeof value === 'number') return value;
  const flags = x.flags | y.flags;
  return mixedBits((x.ones ^ y.ones) & ~flags, value, flags);
}

/** Shifts left if `count` is negative. */
export function shiftRight(a: Int, count: number): Int {
  const shift = (x: number): number => Math.floor(x / 2 ** count);
  if (typeof a === 'number') return shift(a);
  const value = new Dynamic(mapLanes(dataOf(a), shift), a.width, a.origin, Math.max(1, shift(alignment(a))));
  return a instanceof MixedBits ? mixedBits(shift(a.ones), value, shift(a.flags)) : value;
}

export function isPowerOfTwo(n: number): boolean {
  return n > 0 && Number.isInteger(Math.log2(n)) && 2 ** Math.log2(n) === n;
}

export function log2Exactly(n: number, what: string): number {
  if (!isPowerOfTwo(n)) {
    throw new CuteError(
      `${what} moves by whole bits, and the factor ${n} is not a power of two. Use a factor such as 2, 4 or 8`,
    );
  }
  return Math.log2(n);
}

export function upcastOffset(factor: number, offset: Int): Int {
  if (!(offset instanceof MixedBits)) {
    return within(
      () => `the offset must fall on a whole element`,
      () => divideExactly(offset, factor),
    );
  }
  const count = log2Exactly(factor, 'the offset of a swizzled slice');
  if ((offset.ones | offset.flags) % factor !== 0) {
    throw new CuteError(
      `the offset ${offset.toString()} of this swizzled slice may not be a multiple of ${factor}. Recast before slicing`,
    );
  }
  return shiftRight(offset, count);
}

export function downcastOffset(factor: number, offset: Int): Int {
  if (!(offset instanceof MixedBits)) return multiply(offset, factor);
  return shiftRight(offset, -log2Exactly(factor, 'the offset of a swizzled slice'));
}

export function trailingZeros(n: number): number {
  return n === 0 ? 32 : 31 - Math.clz32(n & -n);
}

export function popcount(n: number): number {
  let count = 0;
  for (let rest = n | 0; rest !== 0; rest &= rest - 1) count++;
  return count;
}
