import { CuteError } from '../../algebra/error.ts';
import { decodeDescriptor } from '../../atoms/descriptor.ts';
import { RANK_STRIDE } from '../../machine/heap.ts';
import { checkSwizzles } from '../../machine/instructions/agreement.ts';
import { noteAsyncAccess } from '../../machine/instructions/issue.ts';
import { slotAt } from '../../machine/instructions/slot.ts';
import { UnknownOperand } from '../../machine/signals.ts';
import type { Slot } from '../../machine/trace.ts';
import { Unknown } from '../../machine/value.ts';
import { type ScalarType, ULONG } from '../../numerics/scalar-type.ts';
import type { MatrixDescriptor, Pointer } from '../../tensor/iterator.ts';
import { type Registers, pointerTo } from './registers.ts';
import type { Operand } from './syntax.ts';

/** What an instruction says of the operand behind one of its descriptors. */
export interface Described extends Pick<MatrixDescriptor, 'family' | 'major'> {
  readonly operand: Operand;
  /** For messages. */
  readonly name: string;
  readonly type: ScalarType;
}

function startOf(r: Registers, { operand, family, major, type, name }: Described, thread: number): Pointer | Unknown {
  const bits = r.read(operand, ULONG);
  if (bits instanceof Unknown) return bits;
  const { address, descriptor } = decodeDescriptor(bits.exact(thread), family, major, type);
  const start = pointerTo(r.m, address + (r.m.block?.rank ?? 0) * RANK_STRIDE);
  if (start instanceof Unknown || start.buffer.space !== 'shared')
    throw new CuteError(
      `the descriptor of ${name} starts at byte ${address} of shared memory, where the kernel has no array`,
    );
  return start.with({ type, descriptor });
}

/** Where a thread's descriptor starts, with its fields. */
export function describedStart(r: Registers, described: Described, thread: number): Pointer {
  const start = startOf(r, described, thread);
  if (start instanceof Unknown) throw new UnknownOperand(start.cause);
  return start;
}

/** Leaves its row in the trace, and gives its start. There is nothing to count, so an unknown descriptor costs `inspect` only that row. */
export function noteDescriptor(r: Registers, described: Described): Slot[] {
  const { m } = r;
  const start = startOf(r, described, m.mask.first);
  if (start instanceof Unknown) {
    for (const buffer of m.heap.buffersIn('shared')) m.trace.inBulk.add(buffer);
    return [];
  }
  noteAsyncAccess(m, described.family === 'GMMA' ? 'wgmma' : 'tcgen05', start);
  if (m.isFresh()) checkSwizzles(m, start, described.name);
  return [slotAt(start, described.type.bits)];
}
