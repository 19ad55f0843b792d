import { formatCoordinate, idx2crd } from './coordinate.ts';
import { CuteError, unlessRefused } from './error.ts';
import { Basis, type IntTuple, type Leaf, asCoordinate, asInt } from './int-tuple.ts';
import { valueOf } from './int.ts';
import { Layout, type Mapping, type Tiler, isLayout, offsetIn } from './layout.ts';
import { apply, size } from './measure.ts';
import { Swizzle, swizzleFunction } from './swizzle.ts';
import { isTuple, leaves } from './tree.ts';

// The checks visit many points, so they work on plain numbers: the first thread's, where threads differ.

export interface Mode {
  readonly extent: number;
  readonly stride: number;
}

/** The axis of a coordinate that basis strides point along. Plain strides have the empty one. */
export type Axis = readonly number[];

export type Evaluator = (index: number) => number;

export function numberOf(x: IntTuple): number {
  const value = valueOf(asInt(x));
  if (Number.isNaN(value)) throw new CuteError('an unknown number cannot be checked');
  return value;
}

export function sizeOf(x: Tiler): number {
  return numberOf(size(x));
}

/** A check has nothing to say about an unknown number, or about an operation that is refused. */
export function warningsOf(check: () => readonly string[]): readonly string[] {
  return unlessRefused(check) ?? [];
}

export function axesOf(layout: Layout): Axis[] {
  const paths = leaves(layout.stride).flatMap((stride) => (stride instanceof Basis ? [stride.path] : []));
  return paths.length === 0 ? [[]] : [...new Map(paths.map((path) => [path.join(), path])).values()];
}

/** The leaves of a layout, with the part of each stride that lies along `axis`. */
export function flatModes(layout: Layout, axis: Axis = []): Mode[] {
  const along = (stride: Leaf): number => {
    if (!(stride instanceof Basis) || axis.length === 0) return numberOf(stride);
    return stride.path.join() === axis.join() ? numberOf(stride.scale) : 0;
  };
  const strides = leaves(layout.stride);
  return leaves(layout.shape).map((extent, i) => ({ extent: numberOf(extent), stride: along(strides[i]) }));
}

function modesEvaluator(modes: readonly Mode[]): Evaluator {
  const bounded = modes.slice(0, -1).filter(({ extent }) => extent !== 1);
  const extents = Float64Array.from(bounded, ({ extent }) => extent);
  const strides = Float64Array.from(bounded, ({ stride }) => stride);
  const last = modes.at(-1)?.stride ?? 0;
  return (index) => {
    let offset = 0;
    let rest = index;
    for (let i = 0; i < extents.length; i++) {
      const next = Math.trunc(rest / extents[i]);
      offset += (rest - next * extents[i]) * strides[i];
      rest = next;
    }
    return offset + rest * last;
  };
}

export function evaluator(mapping: Mapping, axis: Axis = []): Evaluator {
  if (mapping instanceof Layout) return modesEvaluator(flatModes(mapping, axis));
  if (mapping instanceof Swizzle) return swizzleFunction(mapping);
  const [outer, offset, inner] = [
    evaluator(mapping.outer, axis),
    numberOf(offsetIn(mapping)),
    evaluator(mapping.inner),
  ];
  return (index) => outer(offset + inner(index));
}

/** The coordinate of an index, with one number for each top-level mode. */
export function coordinateIn(shape: IntTuple, index: number): IntTuple {
  return isTuple(shape)
    ? idx2crd(
        index,
        shape.map((extent) => sizeOf(extent)),
      )
    : index;
}

/** Such as "index 2" or "(2,1)". */
export function place(coord: IntTuple): string {
  return isTuple(coord) ? formatCoordinate(coord) : `index ${formatCoordinate(coord)}`;
}

/** A sum of basis strides leaves out the last modes if it does not move along them. */
function completed(coord: IntTuple, shape: IntTuple): IntTuple {
  const given = asCoordinate(coord);
  if (!isTuple(given)) return given;
  return isTuple(shape) ? shape.map((extent, i) => completed(given[i] ?? 0, extent)) : completed(given[0], shape);
}

/** An offset, or the coordinate that basis strides give, in plain numbers. */
export function valueAt(mapping: Mapping, coord: IntTuple): string {
  return formatCoordinate(asCoordinate(apply(mapping, isLayout(mapping) ? completed(coord, mapping.shape) : coord)));
}
