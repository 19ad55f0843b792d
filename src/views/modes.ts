import { leaves } from '../algebra/tree.ts';
import type { Axis, Extents } from '../analysis/pictures/picture.ts';

/** A sub-mode after the first: its coordinate goes up by one every `period` indices. */
export interface Level {
  readonly period: number;
  readonly extent: number;
}

const maxLevels = 3;

/** The outermost sub-modes of an axis, inner ones first. A flat mode has none. */
export function levels(axis: Axis): Level[] {
  const found: Level[] = [];
  let period = 1;
  for (const extent of leaves(axis.shape)) {
    if (extent > 1 && period > 1) found.push({ period, extent });
    period *= extent;
  }
  return found.slice(-maxLevels);
}

export function shapeText(shape: Extents): string {
  return typeof shape === 'number' ? String(shape) : `(${shape.map(shapeText).join(',')})`;
}

/** An index as a coordinate nested like the shape: 5 in `(2,4)` is `(1,2)`. */
export function nestedCoordinate(shape: Extents, index: number): string {
  let rest = index;
  const split = (mode: Extents): Extents => {
    if (typeof mode !== 'number') return mode.map(split);
    const coordinate = rest % mode;
    rest = Math.floor(rest / mode);
    return coordinate;
  };
  return shapeText(split(shape));
}
