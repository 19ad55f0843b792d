import { coalesce } from '../algebra/coalesce.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { laneOf } from '../algebra/lanes.ts';
import { ComposedLayout, plainPart } from '../algebra/layout.ts';
import { recastLayout } from '../algebra/recast.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { leaves } from '../algebra/tree.ts';
import type { CopyPlan } from '../atoms/copy-plan.ts';
import type { TmaOperation } from '../atoms/tma-operation.ts';
import { cornerAt } from '../atoms/tma-transfer.ts';
import { reportMisuse } from '../machine/fault.ts';
import { Pointer, requirePointer } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';
import { blot, eachThread, noteAsyncAccess } from '../machine/instructions/issue.ts';
import { checkTileAlignment, issueTma, runOf } from '../machine/instructions/tma.ts';
import type { Machine } from '../machine/machine.ts';
import { forget } from '../machine/memory.ts';
import { isScheduled } from '../machine/strand.ts';
import { startOf } from './element-walk.ts';

/** What the hardware faults on, and a tensor that reads the tile otherwise than TMA lays it out. */
function checkShared(m: Machine, op: TmaOperation, tensor: Tensor, count: number): void {
  const { iterator, layout } = tensor;
  if (!(iterator instanceof Pointer) || iterator.tag !== 'smem') {
    const side = op.tma.direction === 'load' ? 'destination' : 'source';
    throw new CuteError(`the ${side} of ${op.name} must be a tensor over make_smem_ptr`);
  }
  checkTileAlignment(m, iterator, !op.descriptor);
  if (!op.descriptor || !m.isFresh()) return;
  const outer = layout instanceof ComposedLayout && layout.outer instanceof Swizzle ? layout.outer : undefined;
  const own = iterator.swizzle ?? (outer?.bits ? recastLayout(iterator.type.bits, 8, outer) : undefined);
  const [given, wanted] = [own, op.descriptor.map.swizzle].map((swizzle) => (swizzle ? format(swizzle) : 'no swizzle'));
  const { shape, stride } = coalesce(plainPart(layout));
  const isRun = count === 1 || (leaves(stride)[0] === 1 && Number(leaves(shape)[0]) % count === 0);
  if (given !== wanted)
    reportMisuse(
      m,
      `TMA lays this tile out with ${wanted} on bytes, and the tensor has ${given}. Make both from one layout`,
    );
  else if (!isRun)
    reportMisuse(
      m,
      `a box is ${count} contiguous elements, and ${format(layout)} does not start with that many. Make the atom and the tensor from one layout`,
    );
}

function issue(m: Machine, op: TmaOperation, global: Tensor, tensor: Tensor, first: number, count: number): void {
  const { barrier, receivers, descriptor, tma } = op;
  const thread = m.mask.first;
  // A pair's load reports to the even block, so without a mask it is a multicast to its own block alone.
  const own = tma.blocks === 2 ? 1 << (m.block?.rank ?? 0) : undefined;
  issueTma(m, {
    loads: tma.direction === 'load',
    reduction: tma.direction === 'reduce' ? 'add' : undefined,
    isBulk: tma.isBulk,
    map: descriptor?.map ?? runOf(startOf(global, first, thread), count),
    corner: descriptor ? cornerAt(global, first, thread) : [0],
    shared: startOf(tensor, first, thread),
    tensor,
    barrier,
    receivers: receivers === undefined ? own : laneOf(receivers, thread),
    leader: tma.blocks === 2 ? 0 : undefined,
  });
}

/** A store that all lanes of a warp make alike writes the same values, so one of them stands for the others. */
function issuers(
  { mask }: Machine,
  op: TmaOperation,
  global: Tensor,
  shared: Pointer,
  first: number,
): number[] | undefined {
  if (op.tma.direction !== 'store' || !op.descriptor) return undefined;
  const byStore = new Map<string, number>();
  mask.forEach((thread) => {
    const key = [thread >> 5, laneOf(shared.at, thread), cornerAt(global, first, thread)].join();
    if (!byStore.has(key)) byStore.set(key, thread);
  });
  return [...byStore.values()];
}

/** Instruction `i` of a TMA or bulk copy, by each running thread. */
export function runTmaCopy(m: Machine, op: TmaOperation, { src, dst, values }: CopyPlan, i: number): void {
  const loads = op.tma.direction === 'load';
  const [global, tensor, count] = loads ? [src, dst, values.dst] : [dst, src, values.src];
  if (!op.tma.isBulk && !op.descriptor)
    throw new CuteError(`${op.name} has no tensor map. Make the atom with make_tma_atom`);
  if (loads && !op.barrier && op.doubt === undefined)
    throw new CuteError('a TMA load reports to an mbarrier. Write copy(atom.with(barrier), …)');
  if (i === 0) checkShared(m, op, tensor, count);
  if (i === 0 && op.descriptor) cornerAt(global, 0, 0);
  const far = op.descriptor?.map.base ?? requirePointer(global.iterator, 'the global side');
  const shared = requirePointer(tensor.iterator, '');
  for (const pointer of [shared, far]) noteAsyncAccess(m, 'tma', pointer);
  if (isScheduled(m) && op.doubt === undefined)
    return eachThread(
      m,
      () => issue(m, op, global, tensor, i * count, count),
      issuers(m, op, global, shared, i * count),
    );
  const reason =
    op.doubt ?? m.uncertainty ?? `what TMA copies on line ${m.span.line} is followed only when the kernel is executed`;
  if (m.unevaluated > 0 || i > 0) return;
  if (loads) blot(m, shared, reason);
  else forget(m, far.buffer, reason);
  if (op.doubt !== undefined && m.mode === 'execute') m.unknown(op.doubt);
}
