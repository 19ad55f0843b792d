import { coalesce } from '../algebra/coalesce.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { addLanes, laneOf } from '../algebra/lanes.ts';
import type { CopyOperation } from '../atoms/catalogue/operation.ts';
import { type CopyPlan, checkRegisters } from '../atoms/copy-plan.ts';
import type { CopyAtom, Side } from '../atoms/tiled-copy.ts';
import { instructionOffsets, requireTmem } from '../atoms/tmem/copy.ts';
import { locator } from '../tensor/indexer.ts';
import { Pointer, requirePointer } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';
import { eachThread, noteAsyncAccess } from '../machine/instructions/issue.ts';
import { copyToTmem, moveTmem } from '../machine/instructions/tcgen05-copy.ts';
import type { Machine } from '../machine/machine.ts';
import { isScheduled } from '../machine/strand.ts';
import { startOf } from './element-walk.ts';

const tmemSide = ({ instruction }: CopyOperation): Side => (instruction === 'tcgen05.ld' ? 'src' : 'dst');
const opposite = (side: Side): Side => (side === 'src' ? 'dst' : 'src');

/** What CuTe asks of the operands of one instruction. */
export function checkTmemOperands(atom: CopyAtom, piece: Readonly<Record<Side, Tensor>>): void {
  const { op } = atom;
  const side = tmemSide(op);
  const { type } = requireTmem(piece[side]);
  const other = piece[opposite(side)].iterator;
  if (op.instruction === 'tcgen05.cp') {
    if (other instanceof Pointer && other.descriptor) return;
    throw new CuteError(`${op.name} takes its source as descriptors. Use get_utccp_smem_desc_tensor`);
  }
  if (!(other instanceof Pointer) || (other.tag ?? 'rmem') !== 'rmem')
    throw new CuteError(
      `${op.name} moves between tensor memory and registers, and the other tensor is not in registers`,
    );
  const [given, wanted] = [coalesce(piece[side].layout), instructionOffsets(op, type.bits)].map(format);
  if (given !== wanted)
    throw new CuteError(
      `${op.name} reaches ${wanted} in tensor memory, and got ${given}. Partition with make_tmem_copy`,
    );
  checkRegisters(atom, opposite(side), piece[opposite(side)]);
}

export function runTmemCopy(m: Machine, op: CopyOperation, plan: CopyPlan, i: number): void {
  const start = (side: Side, thread: number): Pointer => startOf(plan[side], i * plan.values[side], thread);
  if (op.instruction === 'tcgen05.cp') {
    noteAsyncAccess(m, 'tcgen05', requirePointer(plan.src.iterator, 'the source'));
    if (isScheduled(m))
      eachThread(m, (thread) => copyToTmem(m, op, start('src', thread), laneOf(start('dst', thread).at, 0)));
    return;
  }
  const [side, other] = [tmemSide(op), opposite(tmemSide(op))];
  const [{ buffer, type }, locate] = [requirePointer(plan[other].iterator, 'the registers'), locator(plan[other])];
  moveTmem(m, op, (thread) => laneOf(start(side, thread).at, 0), {
    buffer,
    place: (bit) => addLanes(locate(i * plan.values[other] + Math.floor(bit / type.bits)), bit % type.bits),
  });
}
