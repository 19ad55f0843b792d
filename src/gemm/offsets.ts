import { valueOf } from '../algebra/int.ts';
import { type AnyLayout, ComposedLayout } from '../algebra/layout.ts';
import { size } from '../algebra/measure.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { indexer } from '../tensor/indexer.ts';

// A plan's layouts are static and the same for all threads, so their sizes and offsets are plain numbers.

export function extentOf(layout: AnyLayout, ...path: readonly number[]): number {
  return valueOf(size(layout, ...path));
}

export function offsetFunction(layout: AnyLayout): (index: number) => number {
  return indexer(layout) as (index: number) => number;
}

export function allOffsets(layout: AnyLayout): Int32Array {
  const offset = offsetFunction(layout);
  return Int32Array.from({ length: extentOf(layout) }, (_value, index) => offset(index));
}

export function swizzleOf(layout: AnyLayout): Swizzle | undefined {
  return layout instanceof ComposedLayout && layout.outer instanceof Swizzle ? layout.outer : undefined;
}

/** The largest power of two that divides `extent` and is at most `most`. */
export function powerWithin(extent: number, most: number): number {
  let power = 1;
  while (power * 2 <= most && extent % (power * 2) === 0) power *= 2;
  return power;
}

export function isPowerOfTwo(extent: number): boolean {
  return powerWithin(extent, extent) === extent;
}
