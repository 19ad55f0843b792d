import type { Launch } from '../../machine/trace.ts';
import type { Slot } from './array-use.ts';
import type { FollowedUse } from './array.ts';
import { Bounds, type Premises } from './bounds.ts';
import { ANY, type Interval, ZERO, combine, hull } from './interval.ts';
import type { Move } from './pointer.ts';
import { isLiteral } from './sizes.ts';
import { isZero } from './source.ts';
import type { Program } from './subject.ts';
import { lengthsOf } from './type-size.ts';

/** A part of an offset: `index` times `stride` elements. */
export type Term = Omit<Move, 'node'>;

export function termsOf(slots: readonly Slot[]): Term[] {
  return slots.flatMap(({ parts, stride }) => parts.map((index) => ({ index, stride })));
}

export function offsetOf(bounds: Bounds, terms: readonly Term[]): Interval {
  return terms.reduce((total, { index, stride }) => {
    const steps: Interval = index === undefined ? ANY : typeof index === 'number' ? [index, index] : bounds.of(index);
    return combine('+', total, combine('*', steps, [stride, stride]));
  }, ZERO);
}

/**
 * The elements that some of a use's subscripts may reach in a launch, with all that is later added to the address.
 * C++ forbids a subscript past its row, but not a flat index, and kernels do write `a[0][i]`. For those the block's
 * shape is relied on only where the source shows it. Behind subscripts of 0 macros are not, unless the rows grow with them.
 */
export function reachOf(
  program: Program,
  use: FollowedUse,
  slots: readonly Slot[],
  launch: Launch | undefined,
  premises: Premises = {},
): Interval {
  const others = use.slots.filter((slot) => !slots.includes(slot));
  const mayBeFlat = others.length > 0 && others.every(({ parts }) => parts.every(isZero));
  const hasFixedRows = lengthsOf(use.holder.declaration.type)
    .slice(1)
    .every((length) => length && isLiteral(program, length));
  const bounds = new Bounds(program, launch, {
    ...premises,
    shape: mayBeFlat || use.holder.strides.length === 1 || slots.some(({ flattened }) => flattened),
    macros: mayBeFlat && hasFixedRows,
  });
  const own = offsetOf(bounds, termsOf(slots));
  return use.sinks.length === 0
    ? own
    : combine('+', own, hull(...use.sinks.map(({ moves }) => offsetOf(bounds, moves))));
}
