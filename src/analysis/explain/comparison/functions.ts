import { coordinateIn, evaluator, sizeOf } from '../../../algebra/evaluator.ts';
import { coalesce } from '../../../algebra/coalesce.ts';
import { productEach } from '../../../algebra/int-tuple.ts';
import { type AnyLayout, ComposedLayout, Layout, offsetIn, plainPart } from '../../../algebra/layout.ts';
import { hasBasis } from '../../../algebra/measure.ts';
import { type Output, allStatic, bare, onOffsets, outputOf } from '../../../algebra/plain-numbers.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import { leaves } from '../../../algebra/tree.ts';

export interface Difference {
  readonly index: number;
  /** In each of the two layouts. */
  readonly coordinates: readonly [string, string];
  readonly outputs: readonly [Output, Output];
}

export interface FunctionComparison {
  /** Undefined if the layouts are too large to tell. */
  readonly same: boolean | undefined;
  readonly sizes: readonly [number, number];
  /** Whether their top-level modes have equal sizes, so that they take the same coordinates. */
  readonly sameModes: boolean;
  /** The first, among the indices that both have. */
  readonly difference?: Difference;
}

const MOST_POINTS = 1 << 22;

/** The indices at which a mode of the coalesced layout first steps. Two plain layouts that differ do so first at one of these. */
function turningPoints(layout: Layout): number[] {
  let position = 1;
  return [1, ...leaves(coalesce(layout).shape).map((extent) => (position *= Number(extent)))];
}

/** A swizzle is one to one, so under the same one only the plain parts matter. */
function haveSameOutside(a: AnyLayout, b: AnyLayout): boolean {
  if (!(a instanceof ComposedLayout && b instanceof ComposedLayout)) return a instanceof Layout && b instanceof Layout;
  const outside = (layout: ComposedLayout): string => bare([layout.outer, offsetIn(layout)]);
  return (
    a.outer instanceof Swizzle && outside(a) === outside(b) && a.inner instanceof Layout && b.inner instanceof Layout
  );
}

/** Basis strides leave out the last axes that an index does not move along. */
const normal = (output: Output): string =>
  String(output)
    .replace(/(,0)+\)/g, ')')
    .replace(/^\(+0\)+$/, '0');

function firstDifference(a: AnyLayout, b: AnyLayout, size: number): number | 'none' | 'unknown' {
  const plain = [plainPart(a), plainPart(b)];
  if (haveSameOutside(a, b) || plain.some(hasBasis)) {
    const points = plain
      .flatMap(turningPoints)
      .filter((index) => index < size)
      .sort((x, y) => x - y);
    const found = points.find((index) => normal(outputOf(a, index)) !== normal(outputOf(b, index)));
    return found ?? (haveSameOutside(a, b) ? 'none' : 'unknown');
  }
  const [f, g] = [evaluator(a), evaluator(b)];
  for (let index = 0; index < Math.min(size, MOST_POINTS); index++) if (f(index) !== g(index)) return index;
  return size > MOST_POINTS ? 'unknown' : 'none';
}

/** Refuses a layout with an unknown number. */
export function compareFunctions(first: AnyLayout, second: AnyLayout): FunctionComparison {
  const [a, b] = [first, second].map((layout) => onOffsets(allStatic(layout)));
  const sizes = [sizeOf(a), sizeOf(b)] as const;
  const facts = { sizes, sameModes: bare(productEach(a.shape)) === bare(productEach(b.shape)) };
  const index = firstDifference(a, b, Math.min(...sizes));
  if (typeof index === 'string')
    return { ...facts, same: sizes[0] !== sizes[1] ? false : index === 'none' ? true : undefined };
  const coordinates = [bare(coordinateIn(a.shape, index)), bare(coordinateIn(b.shape, index))] as const;
  return {
    ...facts,
    same: false,
    difference: { index, coordinates, outputs: [outputOf(a, index), outputOf(b, index)] },
  };
}

export function describeFunctions(
  { same, sizes, sameModes, difference }: FunctionComparison,
  [a, b]: readonly string[],
): string {
  if (same) return sameModes ? 'The same function.' : 'The same function of the index, under modes of other sizes.';
  if (same === undefined) return `Unknown: the two agree as far as they were tried, at most ${MOST_POINTS} indices.`;
  const unequal = sizes[0] === sizes[1] ? '' : ` ${a} has ${sizes[0]} elements, and ${b} has ${sizes[1]}.`;
  if (!difference) return `Not the same function.${unequal}`;
  const { index, coordinates, outputs } = difference;
  const [left, right] = [a, b].map((name, i) => `${name}${coordinates[i].replace(/^[^(].*/, '($&)')} = ${outputs[i]}`);
  return `Not the same function. They first differ at index ${index}: ${left}, but ${right}.${unequal}`;
}
