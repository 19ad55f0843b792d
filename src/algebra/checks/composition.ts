import {
  type Axis,
  type Evaluator,
  axesOf,
  coordinateIn,
  evaluator,
  flatModes,
  numberOf,
  place,
  sizeOf,
  warningsOf,
  valueAt,
} from '../evaluator.ts';
import { findPoint, wallsOf } from './points.ts';
import { coalesceUnbounded } from '../coalesce.ts';
import { composition } from '../composition.ts';
import { type IntTuple, _, asInt } from '../int-tuple.ts';
import type { Int } from '../int.ts';
import {
  type AnyLayout,
  ComposedLayout,
  Layout,
  type Mapping,
  type Tiler,
  innerOf,
  isLayout,
  offsetIn,
  plainPart,
} from '../layout.ts';
import { apply, hasBasis, size } from '../measure.ts';
import { mode, modesOf } from '../modes.ts';
import { Swizzle } from '../swizzle.ts';
import { isTuple } from '../tree.ts';

/** Evaluates `layout` at the coordinates of `shape`, although its own modes may have other sizes. */
function evaluatorOver(shape: IntTuple, layout: AnyLayout, axis: Axis): Evaluator {
  if (!isTuple(shape) || shape.every((extent, i) => sizeOf(extent) === numberOf(size(layout, i))))
    return evaluator(layout, axis);
  if (!(layout instanceof Layout)) {
    const [outer, offset] = [evaluator(layout.outer, axis), numberOf(offsetIn(layout))];
    const inner = evaluatorOver(shape, innerOf(layout), []);
    return (index) => outer(offset + inner(index));
  }
  const extents = shape.map((extent) => sizeOf(extent));
  const parts = modesOf(layout).map((part) => evaluator(part, axis));
  return (index) => {
    let offset = 0;
    let rest = index;
    for (let i = 0; i < parts.length; i++) {
      offset += parts[i](rest % extents[i]);
      rest = Math.trunc(rest / extents[i]);
    }
    return offset;
  };
}

/** Basis strides in `b` send each axis through its own mode of `a`. */
function inTurn(a: Layout, b: AnyLayout, axis: Axis): Evaluator {
  if (!(b instanceof Layout)) {
    const [outer, inner] = [evaluator(a, axis), evaluator(b)];
    return (index) => outer(inner(index));
  }
  return axesOf(b)
    .map((path): Evaluator => {
      const [outer, inner] = [evaluator(mode(a, ...path), axis), evaluator(b, path)];
      return (index) => outer(inner(index));
    })
    .reduce((f, g) => (index) => f(index) + g(index));
}

/** A coordinate of `b` at which `a` composed with `b` is not `a(b(c))`, among those at which `b(c)` is below `limit`. */
export function findMismatch(a: AnyLayout, b: AnyLayout, limit = Infinity): IntTuple | undefined {
  const plain = plainPart(a);
  const domain = plainPart(b);
  // A single mode only scales what it is given.
  if (b instanceof Layout && !hasBasis(b) && !isTuple(coalesceUnbounded(plain, 0).shape)) return undefined;
  const result = composition(plain, b);
  const element = limit === Infinity ? () => 0 : evaluator(b);
  for (const axis of axesOf(plain)) {
    const [given, wanted] = [evaluatorOver(b.shape, result, axis), inTurn(plain, b, axis)];
    // A zero extent makes the result NaN, which the comparison of sizes reports instead.
    const fails = (index: number): boolean => Math.abs(given(index) - wanted(index)) > 0 && element(index) < limit;
    for (const path of axesOf(domain)) {
      const walls = [...wallsOf(mode(plain, ...path)), ...(b instanceof Layout ? [] : wallsOf(b.outer))];
      const index = findPoint(flatModes(domain, path), walls, fails);
      if (index !== undefined) return coordinateIn(b.shape, index);
    }
  }
  return undefined;
}

/** Runs a check on each mode that a tiler reaches, and says which mode a warning is about. */
export function throughModes(
  layout: AnyLayout,
  tiler: Tiler,
  check: (part: AnyLayout, tile: AnyLayout | Int) => readonly string[],
  path: readonly number[] = [],
): readonly string[] {
  if (isTuple(tiler)) return tiler.flatMap((entry, i) => throughModes(layout, entry, check, [...path, i]));
  if (tiler === _) return [];
  const warnings = warningsOf(() => check(mode(layout, ...path), isLayout(tiler) ? tiler : asInt(tiler)));
  return warnings.map((text) =>
    path.length === 0 ? text : `In mode ${path.join(',')}: ${text[0].toLowerCase()}${text.slice(1)}`,
  );
}

function checkPair(a: AnyLayout, b: AnyLayout): string[] {
  const result = composition(a, b);
  const [have, want] = [sizeOf(result), sizeOf(b)];
  const count = `has ${have} elements in place of ${want}`;
  const coord = findMismatch(a, b);
  if (coord === undefined) return have === want ? [] : [`The composed layout ${count}.`];
  const wrong = `At ${place(coord)} the composed layout gives ${valueAt(result, coord)}, but applying the two layouts in turn gives ${valueAt(a, apply(b, coord))}`;
  return [have === want ? `${wrong}.` : `${wrong}, and the result ${count}.`];
}

/** Warnings, if `composition(a, b)` does not have the size of `b`, or is not `a(b(c))` at some coordinate. */
export function checkComposition(a: Mapping, b: Tiler | Swizzle): readonly string[] {
  if (a instanceof Swizzle) return [];
  if (b instanceof Swizzle) return warningsOf(() => checkPair(a, new ComposedLayout(b, 0, new Layout(sizeOf(a), 1))));
  return throughModes(a, b, (part, tile) => checkPair(part, isLayout(tile) ? tile : new Layout(tile, 1)));
}
