import { CuteError } from './error.ts';
import { format } from './format.ts';
import { type IntTuple, basisLike, filterZeroModes } from './int-tuple.ts';
import { Layout } from './layout.ts';
import { congruent } from './shape.ts';
import { type Major, compactStride, orderedStride } from './stride.ts';
import { someLeaf } from './tree.ts';

function requireIntegers(t: IntTuple): void {
  if (someLeaf(t, (leaf) => typeof leaf === 'number' && !Number.isSafeInteger(leaf))) {
    throw new CuteError(`a layout is made of integers of at most 53 bits, and ${format(t)} holds another number`);
  }
}

/** With no stride, or with `left` or `right`, the layout is compact. */
export function makeLayout(shape: IntTuple, stride: IntTuple | Major = 'left'): Layout {
  requireIntegers(shape);
  if (typeof stride === 'string') return new Layout(shape, compactStride(shape, stride));
  requireIntegers(stride);
  if (!congruent(shape, stride)) {
    throw new CuteError(
      `the shape ${format(shape)} and the stride ${format(stride)} are nested differently. Give each extent one stride`,
    );
  }
  return new Layout(shape, stride);
}

/** The layout whose modes are the given layouts. */
export function concatenate(modes: readonly Layout[]): Layout {
  return new Layout(
    modes.map((mode) => mode.shape),
    modes.map((mode) => mode.stride),
  );
}

export function makeOrderedLayout(shape: IntTuple, order: IntTuple | Major): Layout {
  return new Layout(shape, orderedStride(shape, order));
}

/** Compact, with the strides in the same order as those of `layout`, and its static zeros kept. */
export function makeLayoutLike({ shape, stride }: Layout): Layout {
  return new Layout(shape, orderedStride(filterZeroModes(stride, shape), stride));
}

/** Maps each coordinate of `shape` to itself. */
export function makeIdentityLayout(shape: IntTuple): Layout {
  return new Layout(shape, basisLike(shape));
}
