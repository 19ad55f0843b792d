import type { Launch } from '../../machine/trace.ts';
import type { Slot } from './array-use.ts';
import type { FollowedUse } from './array.ts';
import { Bounds, type Premises } from './bounds.ts';
import { ANY, type Interval, ZERO, combine, hull } from './interval.ts';
import type { Move } from './pointer.ts';
import { isLiteral, unreachedLaunch } from './sizes.ts';
import { isZero } from './source.ts';
import type { Program } from './subject.ts';
import { lengthsOf } from './type-size.ts';

/**
 * The elements that some of a use's subscripts may reach in a launch, with all that is later added to the address.
 * C++ forbids `a[0][i]` past the first row, but kernels do it. So behind subscripts of 0 the block's shape is not
 * relied on where it is a guess, or another launch may have another. Nor are macros, unless the rows grow with them.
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
  const isShapeOpen = (): boolean =>
    program.inputs.some(({ role, assumed }) => assumed && role === 'block size') ||
    unreachedLaunch(program, use.node) !== undefined;
  const hasFixedRows = lengthsOf(use.holder.declaration.type)
    .slice(1)
    .every((length) => length && isLiteral(program, length));
  const bounds = new Bounds(program, launch, {
    ...premises,
    shape: mayBeFlat && isShapeOpen(),
    macros: mayBeFlat && hasFixedRows,
  });
  const sum = (moves: readonly Omit<Move, 'node'>[]): Interval =>
    moves.reduce((total, { index, stride }) => {
      const steps: Interval = index === undefined ? ANY : typeof index === 'number' ? [index, index] : bounds.of(index);
      return combine('+', total, combine('*', steps, [stride, stride]));
    }, ZERO);
  const own = sum(slots.flatMap(({ parts, stride }) => parts.map((index) => ({ index, stride }))));
  return use.sinks.length === 0 ? own : combine('+', own, hull(...use.sinks.map(({ moves }) => sum(moves))));
}
