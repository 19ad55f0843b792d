import { CuteError } from '../algebra/error.ts';
import { ComposedLayout, Layout } from '../algebra/layout.ts';
import { LIMITS } from './limits.ts';
import { ValueType } from './type.ts';

// A tuple of two copies of the one before doubles at each step, so sixty short lines would outgrow any memory.

function roomAfter(value: unknown, room: number, depth: number): number {
  if (value instanceof ValueType) return roomAfter(value.example, room, depth);
  if (value instanceof Layout) return roomAfter(value.shape, room, depth);
  if (value instanceof ComposedLayout) return roomAfter(value.inner, room, depth);
  if (!Array.isArray(value)) return room - 1;
  if (depth >= LIMITS.callDepth)
    throw new CuteError(`tuples nest more than ${LIMITS.callDepth} deep here, which is the limit`);
  let left = room - 1;
  for (let i = 0; i < value.length && left >= 0; i++) left = roomAfter(value[i], left, depth + 1);
  return left;
}

/** Refuses a tuple or a layout that is too large or too deep. `what` names it in the message. */
export function modest<T>(value: T, what: string): T {
  if (roomAfter(value, LIMITS.parts, 0) >= 0) return value;
  throw new CuteError(`${what} has more than ${LIMITS.parts} modes in all, which is the limit`);
}
