import { isSameNumber } from '../numerics/nan.ts';

/** A number that all threads share, or one for each thread of a block. NaN means unknown. */
export type Lanes = number | Float64Array;

const POOL_BYTES = 128 * 1024;
let pool = new ArrayBuffer(0);
let used = 0;

/** Zeroed. An ArrayBuffer costs more than the arithmetic on it, so several arrays are cut from each. */
export function newLanes(count: number): Float64Array {
  const bytes = count * Float64Array.BYTES_PER_ELEMENT;
  if (bytes > POOL_BYTES / 16) return new Float64Array(count);
  if (used + bytes > pool.byteLength) [pool, used] = [new ArrayBuffer(POOL_BYTES), 0];
  used += bytes;
  return new Float64Array(pool, used - bytes, count);
}

const spares: Float64Array[] = [];

/** For a caller that sets every lane. An array that was just in use is still in the processor's cache. */
export function dirtyLanes(count: number): Float64Array {
  const spare = spares.pop();
  return spare?.length === count ? spare : newLanes(count);
}

/** Takes back an array that nothing refers to any more. */
export function recycle(x: Lanes): void {
  if (typeof x !== 'number' && spares.length < 2) spares.push(x);
}

export function laneOf(x: Lanes, lane: number): number {
  return typeof x === 'number' ? x : (x[lane] ?? NaN);
}

export function mapLanes(x: Lanes, f: (a: number) => number): Lanes {
  if (typeof x === 'number') return f(x);
  const out = newLanes(x.length);
  for (let i = 0; i < out.length; i++) out[i] = f(x[i]);
  return out;
}

export function zipLanes(x: Lanes, y: Lanes, f: (a: number, b: number) => number): Lanes {
  if (typeof x === 'number') return typeof y === 'number' ? f(x, y) : mapLanes(y, (b) => f(x, b));
  const out = newLanes(x.length);
  if (typeof y === 'number') for (let i = 0; i < out.length; i++) out[i] = f(x[i], y);
  else for (let i = 0; i < out.length; i++) out[i] = f(x[i], y[i]);
  return out;
}

export function addLanes(x: Lanes, y: Lanes): Lanes {
  if (y === 0) return x;
  if (typeof x === 'number') return typeof y === 'number' ? x + y : addLanes(y, x);
  return addScaled(y, x, 1);
}

/** `x + y * factor`, which is most of the work of finding addresses. */
export function addScaled(x: Lanes, y: Lanes, factor: number): Lanes {
  if (typeof y === 'number') return addLanes(x, y * factor);
  const out = newLanes(y.length);
  if (typeof x === 'number') for (let i = 0; i < out.length; i++) out[i] = x + y[i] * factor;
  else for (let i = 0; i < out.length; i++) out[i] = x[i] + y[i] * factor;
  return out;
}

/** One number again, if every thread has the same. */
export function collapse(x: Lanes): Lanes {
  if (typeof x === 'number') return x;
  for (let i = 1; i < x.length; i++) if (!isSameNumber(x[i], x[0])) return x;
  return x[0];
}

export function hasUnknown(x: Lanes): boolean {
  if (typeof x === 'number') return Number.isNaN(x);
  for (let i = 0; i < x.length; i++) if (x[i] !== x[i]) return true;
  return false;
}

export function laneIndices(count: number): Float64Array {
  const indices = new Float64Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}

const SINGLES = [new Float64Array(1), new Float64Array(1)];

/** One loop serves numbers and arrays alike: a number is an array of one, and `indexMask` turns each index into 0. */
export function arrayOf(x: Lanes, side: 0 | 1): Float64Array {
  if (typeof x !== 'number') return x;
  SINGLES[side][0] = x;
  return SINGLES[side];
}

export const indexMask = ({ length }: Float64Array): number => (length === 1 ? 0 : -1);
