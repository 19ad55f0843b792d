import { valueOf } from './int.ts';
import { type Tiler, shapeOf } from './layout.ts';
import * as shape from './shape.ts';

// The library gives booleans, because a run-time 0 is an object and would pass for true.

/** Whether the two are nested in the same way. */
export function isCongruent(a: Tiler, b: Tiler): boolean {
  return valueOf(shape.congruent(shapeOf(a), shapeOf(b))) === 1;
}

/** Whether the two have the same size, and every coordinate of `a` is a coordinate of `b`. */
export function isCompatible(a: Tiler, b: Tiler): boolean {
  return valueOf(shape.compatible(shapeOf(a), shapeOf(b))) === 1;
}
