import { offsetOf } from './coordinate.ts';
import { Dynamic, type Int, abs, add } from './int.ts';
import {
  Basis,
  type IntTuple,
  type Leaf,
  _,
  addOffsets,
  asCoordinate,
  asInt,
  innerProduct,
  product,
  sum,
} from './int-tuple.ts';
import {
  type AnyLayout,
  ComposedLayout,
  Layout,
  type Mapping,
  type Tiler,
  offsetIn,
  plainPart,
  shapeOf,
} from './layout.ts';
import { applySwizzle } from './swizzle.ts';
import { isNewStep, record } from './tracer.ts';
import { depthOf, leaves, mapLeaves, modeOf, rankOf, someLeaf } from './tree.ts';

/** The number of coordinates, of the whole or of the mode at `path`. */
export function size(x: Tiler, ...path: readonly number[]): Int {
  return product(modeOf(shapeOf(x), ...path));
}

export function rank(x: Tiler, ...path: readonly number[]): number {
  return rankOf(modeOf(shapeOf(x), ...path));
}

export function depth(x: Tiler, ...path: readonly number[]): number {
  return depthOf(modeOf(shapeOf(x), ...path));
}

/** One past the largest offset, along each axis. CuTe counts a negative stride as a positive one. */
export function coshape(layout: AnyLayout, ...path: readonly number[]): IntTuple {
  const { shape, stride } = plainPart(layout);
  const lasts = mapLeaves<Leaf, Leaf>(modeOf(shape, ...path), (s) => add(asInt(s), -1));
  const steps = mapLeaves<Leaf, Leaf>(modeOf(stride, ...path), (d) =>
    d instanceof Basis ? new Basis(abs(d.scale), d.path) : abs(asInt(d)),
  );
  return mapLeaves<Leaf, Leaf>(asCoordinate(innerProduct(lasts, steps)), (c) => add(asInt(c), 1));
}

export function cosize(layout: AnyLayout, ...path: readonly number[]): Int {
  return product(coshape(layout, ...path));
}

export function hasBasis(layout: Layout): boolean {
  return someLeaf(layout.stride, (d) => d instanceof Basis);
}

/** The nesting of the layout's results, with zeros as leaves. */
export function coprofile(layout: Layout): IntTuple {
  return hasBasis(layout) ? mapLeaves<Leaf, Leaf>(asCoordinate(sum(layout.stride)), () => 0) : 0;
}

function withZeros(coord: IntTuple): IntTuple {
  return mapLeaves<Leaf, Leaf>(coord, (c) => (c === _ ? 0 : c));
}

/** What a layout or swizzle maps `coord` to. */
export function apply(mapping: Mapping, coord: IntTuple): IntTuple {
  if (isNewStep()) return record('()', [mapping, withZeros(coord)], () => apply(mapping, coord));
  if (mapping instanceof Layout) return offsetOf(coord, mapping.shape, mapping.stride);
  if (!(mapping instanceof ComposedLayout)) return applySwizzle(mapping, asInt(coord));
  return apply(mapping.outer, addOffsets(offsetIn(mapping), apply(mapping.inner, coord)));
}

/** The run-time integers in a layout, in the order in which it prints. */
export function dynamicParts(mapping: Mapping): Dynamic[] {
  const within = (t: IntTuple): Dynamic[] =>
    leaves(t)
      .map((leaf) => (leaf instanceof Basis ? leaf.scale : leaf))
      .filter((leaf) => leaf instanceof Dynamic);
  if (mapping instanceof Layout) return within([mapping.shape, mapping.stride]);
  if (!(mapping instanceof ComposedLayout)) return [];
  return [...dynamicParts(mapping.outer), ...within(offsetIn(mapping)), ...dynamicParts(mapping.inner)];
}
