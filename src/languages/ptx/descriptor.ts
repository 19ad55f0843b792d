import { CuteError } from '../../algebra/error.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { decodeDescriptor, operandLayout } from '../../atoms/descriptor.ts';
import { RANK_STRIDE } from '../../machine/heap.ts';
import { checkOffsets, checkSwizzles } from '../../machine/instructions/agreement.ts';
import { noteAsyncAccess } from '../../machine/instructions/issue.ts';
import { slotAt } from '../../machine/instructions/slot.ts';
import type { Machine } from '../../machine/machine.ts';
import { UnknownOperand } from '../../machine/signals.ts';
import type { Slot } from '../../machine/trace.ts';
import { Unknown } from '../../machine/value.ts';
import { type ScalarType, ULONG } from '../../numerics/scalar-type.ts';
import type { MatrixDescriptor, Pointer } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { type Registers, pointerTo } from './registers.ts';
import type { Operand } from './syntax.ts';

/** What an instruction says of the operand behind one of its descriptors. */
export interface Described extends Pick<MatrixDescriptor, 'family' | 'major'> {
  readonly operand: Operand;
  /** For messages. */
  readonly name: string;
  readonly type: ScalarType;
  /** Its rows and its K, if they are known and it is an MMA's. */
  readonly extents?: readonly [number, number];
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

/** Lists what the instruction reads among the run's values, so that it has a picture. */
function show(m: Machine, start: Pointer, { family, name, extents, type }: Described): void {
  const { span } = m;
  if (m.mode !== 'inspect' || !extents || !start.descriptor || extents[1] * type.bits !== 256) return;
  const site = {
    name: `${family === 'GMMA' ? 'wgmma' : 'tcgen05'}_${name}`,
    span,
    endLine: span.endLine,
    role: 'variable',
    scope: m.path.name,
  } as const;
  m.bind(site, new Tensor(start, operandLayout(start.descriptor, extents, type.bits)));
}

/** What an MMA says of one of its operands. */
export function operandOf(op: MmaOperation, side: 'a' | 'b', operand: Operand): Described {
  const { ctaGroup, majors, elements, shape } = op;
  const extents = [shape[side === 'a' ? 0 : 1] / (ctaGroup ?? 1), shape[2]] as const;
  return {
    operand,
    name: side.toUpperCase(),
    family: ctaGroup ? 'UMMA' : 'GMMA',
    major: majors?.[side] ?? 'K',
    type: elements[side],
    extents,
  };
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
  show(m, start, described);
  if (m.isFresh()) {
    checkSwizzles(m, start, described.name);
    if (described.extents) checkOffsets(m, start, described.name, described.extents);
  }
  return [slotAt(start, described.type.bits)];
}
