import type { Pointer } from '../tensor/iterator.ts';
import type { Machine } from './machine.ts';
import { either } from './merge.ts';
import type { Value } from './value.ts';

const MOST_ENTRIES = 16;

/**
 * What is known of an entry of a small array whose index is unknown, but the same in all threads: the stages of a ring
 * are often listed so. `entryAt` gives undefined for an entry that is not known.
 */
export function anyEntry(
  m: Machine,
  pointer: Pointer,
  entryAt: (place: Pointer) => Value | undefined,
): Value | undefined {
  const { buffer, type, unknownPart } = pointer;
  const base = unknownPart?.affine && m.mask.uniform(unknownPart.affine.base);
  const step = unknownPart?.affine?.step ?? 0;
  if (m.mode !== 'inspect' || !unknownPart || base === undefined || !(buffer.bits <= MOST_ENTRIES * step))
    return undefined;
  let found: Value | undefined;
  for (let at = ((base % step) + step) % step; at + type.bits <= buffer.bits; at += step) {
    const entry = entryAt(pointer.with({ at }));
    if (entry === undefined) return undefined;
    found = found === undefined ? entry : either(found, entry, unknownPart.cause, m.mask);
  }
  return found;
}
