import { UNKNOWN_BITS } from '../../tensor/buffer.ts';
import { type Reason, causeOf } from '../../tensor/cause.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { Mask } from '../../tensor/mask.ts';
import type { Machine } from '../machine.ts';
import type { AsyncOperation } from '../threads/async-operation.ts';
import type { AsyncAccess } from '../trace.ts';

// What the instructions that one thread issues for its block have in common.

/** Leaves a row in the trace for a buffer that the instruction reads or writes. */
export function noteAsyncAccess(m: Machine, op: AsyncAccess['op'], pointer: Pointer): void {
  const { span, path, trace } = m;
  const { buffer, name } = pointer;
  trace.inBulk.add(buffer);
  const isSame = (row: AsyncAccess): boolean =>
    row.span === span && row.path === path && row.pointer.buffer === buffer && row.pointer.name === name;
  if (m.watches(pointer) && !trace.asyncAccesses.some(isSame)) trace.asyncAccesses.push({ op, span, path, pointer });
}

/** The ranks whose bits a multicast mask has. */
export function ranksIn(mask: number): number[] {
  return Array.from({ length: 16 }, (_, rank) => rank).filter((rank) => (mask >> rank) & 1);
}

export function maskOf(lanes: number, threads: readonly number[]): Mask {
  const on = new Uint8Array(lanes);
  for (const thread of threads) on[thread] = 1;
  return new Mask(on);
}

/** The first running thread of each warp, as `elect.sync` chooses. */
export function elected({ on, first }: Mask): number[] {
  const threads: number[] = [];
  for (let thread = first; thread >= 0; thread = on.indexOf(1, thread - (thread % WARP) + WARP)) threads.push(thread);
  return threads;
}

/** Runs `body` with each of these threads alone: by default, each that is running. */
export function eachThread(m: Machine, body: (thread: number) => void, threads?: readonly number[]): void {
  const { mask } = m;
  try {
    for (const thread of threads ?? [...mask.on.keys()].filter((lane) => mask.on[lane])) {
      m.mask = maskOf(mask.lanes, [thread]);
      body(thread);
    }
  } finally {
    m.mask = mask;
  }
}

/**
 * `inspect` runs one block, and its warps one after the other, so it cannot tell what TMA leaves in an array. The rest of
 * the buffer is kept, since it may hold an address in tensor memory.
 */
export function blot(m: Machine, { buffer, region }: Pick<Pointer, 'buffer' | 'region'>, reason: Reason): void {
  m.undoLog.noteBuffer(buffer);
  buffer.cause = causeOf(reason);
  const [start, end] = region ? [region.start, region.start + region.bits] : [0, buffer.bits];
  if (!buffer.isBlank)
    for (let at = start; at < end; at += 32) buffer.writeBits(0, at, Math.min(32, end - at), UNKNOWN_BITS);
}

/** Gathers the 16-byte units that an instruction reads through descriptors, to check them as a few long runs. */
export class UnitReads {
  private readonly arrays: { pointer: Pointer; units: Set<number> }[] = [];

  /** The set for the array that this descriptor points into. */
  of(start: Pointer): Set<number> {
    const pointer = start.with({ descriptor: undefined, type: start.descriptor?.of ?? start.type });
    const isSame = ({ buffer, name }: Pointer): boolean => buffer === start.buffer && name === start.name;
    const entry = this.arrays.find((array) => isSame(array.pointer)) ?? { pointer, units: new Set<number>() };
    if (!this.arrays.includes(entry)) this.arrays.push(entry);
    return entry.units;
  }

  report(operation: AsyncOperation, mask?: Mask): void {
    for (const { pointer, units } of this.arrays) {
      const sorted = Int32Array.from(units).sort();
      for (let first = 0, end = 1; first < sorted.length; first = end++) {
        while (sorted[end] === sorted[end - 1] + 1) end++;
        operation.touches({ writes: false, pointer, at: 128 * sorted[first], bits: 128 * (end - first), mask });
      }
    }
  }
}
