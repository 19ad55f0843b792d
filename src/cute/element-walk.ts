import { type Lanes, laneOf } from '../algebra/lanes.ts';
import { indexer, locator, sizeOf } from '../tensor/indexer.ts';
import { Pointer, requirePointer } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { Registers } from '../machine/instructions/mma.ts';
import type { Machine } from '../machine/machine.ts';
import { type Result, Stored } from '../machine/value.ts';
import { nthElement } from './elements.ts';

/** `nthElement` for walking over many indices. */
export function elementsOf(m: Machine, tensor: Tensor): (index: number) => Result {
  const { iterator } = tensor;
  if (!(iterator instanceof Pointer)) return (index) => nthElement(m, tensor, index);
  const offset = indexer(tensor.layout);
  return (index) => new Stored(iterator.element(offset(index)), m.span, tensor);
}

function knownness({ mask }: Machine, { buffer, at, type }: Pointer): Lanes {
  let flags: Float64Array | undefined;
  for (let thread = mask.first; thread < mask.lanes; thread++) {
    if (mask.on[thread] && buffer.readBits(thread, laneOf(at, thread), Math.min(32, type.bits)) < 0)
      (flags ??= new Float64Array(mask.lanes).fill(1))[thread] = 0;
  }
  return flags ?? 1;
}

/**
 * A value is unknown for all threads if it is for one. So in `execute` mode, `body` runs apart for the threads whose
 * `source` is known, and their results stay exact.
 */
export function byKnownness(m: Machine, source: Result, body: () => void): void {
  const { mask } = m;
  const known = m.mode === 'execute' && source instanceof Stored ? knownness(m, source.pointer) : 1;
  if (typeof known === 'number') return body();
  try {
    for (const threads of [mask.where(known), mask.where(known, false)]) {
      m.mask = threads ?? mask;
      if (threads) body();
    }
  } finally {
    m.mask = mask;
  }
}

/** Where an element of a tensor is for one thread, before any swizzle of its pointer. */
export function startOf({ iterator, layout }: Tensor, element: number, thread: number): Pointer {
  const pointer = requirePointer(iterator, 'this operand').plus(indexer(layout)(element));
  return pointer.with({ at: laneOf(pointer.at, thread), swizzle: undefined });
}

export function registersOf(tensor: Tensor): Registers {
  const locate = locator(tensor);
  const { buffer } = requirePointer(tensor.iterator, 'an operand');
  return { buffer, places: Array.from({ length: sizeOf(tensor) }, (_, i) => locate(i)) };
}
