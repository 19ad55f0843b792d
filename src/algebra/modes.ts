import { concatenate } from './construction.ts';
import { CuteError } from './error.ts';
import { type Printable, count, format } from './format.ts';
import type { IntTuple } from './int-tuple.ts';
import { type AnyLayout, Layout, UNIT, underSwizzle } from './layout.ts';
import { because, isRecording, recordAs } from './tracer.ts';
import * as tree from './tree.ts';

// Operations that rearrange modes, and do the same to shape and stride.

type Same<L> = L extends Layout ? Layout : AnyLayout;

function rearrange<L extends AnyLayout>(layout: L, f: (t: IntTuple) => IntTuple): Same<L> {
  return underSwizzle(layout, ({ shape, stride }) => new Layout(f(shape), f(stride)));
}

export function mode<L extends AnyLayout>(layout: L, ...path: readonly number[]): Same<L> {
  return rearrange(layout, (t) => tree.modeOf(t, ...path));
}

export function modesOf({ shape, stride }: Layout): Layout[] {
  const strides = tree.wrap(stride);
  return tree.wrap(shape).map((extent, i) => new Layout(extent, strides[i]));
}

/** Applies `f` to each mode that `guide` has an entry for. The others stay, unless `rest` is `drop`. */
export function byModes<G extends Printable>(
  layout: Layout,
  guide: readonly G[],
  name: string,
  f: (mode: Layout, entry: G) => Layout,
  rest: 'keep' | 'drop' = 'keep',
): Layout {
  const modes = modesOf(layout);
  if (guide.length > modes.length) {
    throw new CuteError(
      `the ${name} ${format(guide)} has ${count(guide.length, 'mode')}, but ${format(layout)} has only ${modes.length}. Drop modes from the ${name}, or append some to the layout`,
    );
  }
  const done = guide.map((entry, i) => {
    if (isRecording()) because(`Mode ${i}`);
    return f(modes[i], entry);
  });
  return concatenate(rest === 'keep' ? done.concat(modes.slice(guide.length)) : done);
}

export function flatten<L extends AnyLayout>(layout: L): Same<L> {
  return rearrange(layout, tree.flattenTree);
}

export function unflatten(layout: Layout, profile: IntTuple): Layout {
  return rearrange(layout, (t) => tree.unflattenTree(tree.wrap(t), profile));
}

export function take<L extends AnyLayout>(layout: L, begin: number, end: number): Same<L> {
  if (begin >= end)
    throw new CuteError(`the range <${begin},${end}> is empty. Its end is one past the last mode to take`);
  return rearrange(layout, (t) => tree.takeTree(t, begin, end));
}

export function select(layout: Layout, indices: readonly number[]): Layout {
  return rearrange(layout, (t) => indices.map((i) => tree.modeOf(t, i)));
}

export function group<L extends AnyLayout>(layout: L, begin: number, end: number): Same<L> {
  return rearrange(layout, (t) => tree.groupTree(t, begin, end));
}

function pad<L extends AnyLayout>(layout: L, filler: Layout, side: 'append' | 'prepend', rank?: number): Same<L> {
  return underSwizzle(
    layout,
    ({ shape, stride }) =>
      new Layout(tree.padTree(shape, filler.shape, side, rank), tree.padTree(stride, filler.stride, side, rank)),
  );
}

/** Adds `filler` as a last mode: once, or until the layout has `rank` modes. */
export function append<L extends AnyLayout>(layout: L, filler: Layout = UNIT, rank?: number): Same<L> {
  return pad(layout, filler, 'append', rank);
}

/** Adds `filler` as a first mode: once, or until the layout has `rank` modes. */
export function prepend<L extends AnyLayout>(layout: L, filler: Layout = UNIT, rank?: number): Same<L> {
  return pad(layout, filler, 'prepend', rank);
}

export function replace(layout: Layout, index: number, by: Layout): Layout {
  return new Layout(tree.replaceTree(layout.shape, index, by.shape), tree.replaceTree(layout.stride, index, by.stride));
}

export function zip<L extends AnyLayout>(layout: L): Same<L> {
  return recordAs('zip', [layout], () => rearrange(layout, tree.zipTree));
}
