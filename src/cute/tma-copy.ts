import { coalesce } from '../algebra/coalesce.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { laneOf } from '../algebra/lanes.ts';
import { ComposedLayout, plainPart } from '../algebra/layout.ts';
import { recastLayout } from '../algebra/recast.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { leaves } from '../algebra/tree.ts';
import type { CopyPlan } from '../atoms/copy-plan.ts';
import type { TmaOperation } from '../atoms/tma/operation.ts';
import type { TensorMap } from '../atoms/tma/tensor-map.ts';
import {
  type BoxRow,
  boxRows,
  boxSize,
  cornerAt,
  forEachRun,
  sharedBits,
  sharedLocator,
} from '../atoms/tma/transfer.ts';
import { type Buffer, moveBits } from '../tensor/buffer.ts';
import { readNumber, writeNumber } from '../tensor/fragment.ts';
import { Pointer, requirePointer } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { Machine } from '../machine/machine.ts';
import { forget } from '../machine/memory.ts';
import { UnknownOperand } from '../machine/signals.ts';
import { AsyncOperation } from '../machine/threads/async-operation.ts';
import { inBlockOfRank, runningBlock } from '../machine/block.ts';
import { isScheduled } from '../machine/strand.ts';
import { isScalarType } from '../machine/type.ts';
import { ranksIn } from './cluster.ts';
import { blot, eachThread, noteAsyncAccess, startOf } from '../machine/instructions/issue.ts';

/** One thread's instruction. A bulk copy is a box of one row, in a map of its own. */
interface Box {
  readonly map: TensorMap;
  readonly rows: readonly BoxRow[];
  /** Without its swizzle, which is the map's. */
  readonly shared: Pointer;
  readonly tensor: Tensor;
}

function boxOf(op: TmaOperation, global: Tensor, tensor: Tensor, first: number, count: number, thread: number): Box {
  const shared = startOf(tensor, first, thread);
  const base = op.descriptor?.map.base ?? startOf(global, first, thread);
  const map = op.descriptor?.map ?? { base, extents: [count], strides: [1], box: [count], swizzle: undefined };
  const corner = op.descriptor ? cornerAt(global, first, thread) : [0];
  const start = laneOf(base.at, thread);
  if ([shared.at, start, ...corner, ...map.extents, ...map.strides, ...map.box].some(Number.isNaN))
    throw new UnknownOperand('a coordinate or an address of this TMA copy is not known');
  return { map, rows: boxRows(map, corner, start), shared, tensor };
}

/** What the hardware faults on, and a tensor that reads the tile otherwise than TMA lays it out. */
function checkShared(m: Machine, op: TmaOperation, tensor: Tensor, count: number): void {
  const { iterator, layout } = tensor;
  if (!(iterator instanceof Pointer) || iterator.tag !== 'smem') {
    const side = op.tma.direction === 'load' ? 'destination' : 'source';
    throw new CuteError(`the ${side} of ${op.name} must be a tensor over make_smem_ptr`);
  }
  const grain = op.descriptor ? 128 : 16;
  const thread = m.mask.find(iterator.at, (bit) => bit % (8 * grain) > 0);
  if (thread >= 0) {
    const past = (laneOf(iterator.at, thread) / 8) % grain;
    throw new CuteError(
      `the tile starts ${past} bytes past a multiple of ${grain} in shared memory. Declare it alignas(${grain})`,
    );
  }
  if (!op.descriptor || !m.isFresh()) return;
  const outer = layout instanceof ComposedLayout && layout.outer instanceof Swizzle ? layout.outer : undefined;
  const own = iterator.swizzle ?? (outer?.bits ? recastLayout(iterator.type.bits, 8, outer) : undefined);
  const [given, wanted] = [own, op.descriptor.map.swizzle].map((swizzle) => (swizzle ? format(swizzle) : 'no swizzle'));
  const { shape, stride } = coalesce(plainPart(layout));
  const isRun = count === 1 || (leaves(stride)[0] === 1 && Number(leaves(shape)[0]) % count === 0);
  if (given !== wanted)
    m.report(
      'warning',
      `TMA lays this tile out with ${wanted} on bytes, and the tensor has ${given}. Make both from one layout`,
    );
  else if (!isRun)
    m.report(
      'warning',
      `a box is ${count} contiguous elements, and ${format(layout)} does not start with that many. Make the atom and the tensor from one layout`,
    );
}

function moveRows({ map, rows, shared }: Box, into: Buffer, direction: TmaOperation['tma']['direction']): void {
  const { buffer: global, type } = map.base;
  const locate = sharedLocator(map, laneOf(shared.at, 0));
  for (const row of rows) {
    forEachRun(map, row, (from, count, isInside) => {
      const near = { buffer: into, lane: 0, at: locate(row.index + from) };
      const far = { buffer: global, lane: 0, at: row.global + from * type.bits };
      const bits = count * type.bits;
      if (direction === 'load' && !isInside)
        for (let done = 0; done < bits; done += 32) into.writeBits(0, near.at + done, Math.min(32, bits - done), 0);
      else if (direction === 'load') moveBits(far, near, bits);
      else if (isInside && direction === 'store') moveBits(near, far, bits);
      else if (isInside && isScalarType(type)) {
        for (let done = 0; done < bits; done += type.bits) {
          const [old, added] = [far, near].map(({ buffer, at }) => readNumber(buffer, type, 0, at + done));
          if (old !== undefined && added !== undefined)
            writeNumber(global, type, 0, far.at + done, type.round(old + added));
          else global.writeBits(0, far.at + done, Math.min(32, type.bits), -1);
        }
      }
    });
  }
}

/** One transfer between the global tensor and one block. */
function start(m: Machine, op: TmaOperation, box: Box, shared: Pointer): AsyncOperation {
  const { map, rows, tensor } = box;
  const { direction, isBulk } = op.tma;
  const loads = direction === 'load';
  const [source, target] = loads ? [map.base.buffer, shared.buffer] : [shared.buffer, map.base.buffer];
  const operation = new AsyncOperation(m, isBulk ? 'bulk copy' : `TMA ${loads ? 'load' : 'store'}`, () => {
    m.undoLog.noteBuffer(target);
    if (source.isBlank) target.reason = source.reason;
    moveRows(box, shared.buffer, direction);
  });
  const { bits } = map.base.type;
  for (const { global, first, end } of rows)
    if (end > first)
      operation.touches({ writes: !loads, pointer: map.base, at: global + first * bits, bits: (end - first) * bits });
  m.charge(rows.length);
  return operation.touches({
    writes: loads,
    pointer: shared,
    at: shared.at,
    bits: boxSize(map) * sharedBits(map),
    tensor,
  });
}

function issue(m: Machine, op: TmaOperation, box: Box): void {
  const { barrier, receivers, tma } = op;
  if (!barrier) return start(m, op, box, box.shared).enqueue('bulk');
  const { rank } = runningBlock(m);
  const ranks = receivers === undefined ? [rank] : ranksIn(laneOf(receivers, m.mask.first));
  for (const receiver of ranks) {
    const told = inBlockOfRank(m, barrier, tma.blocks === 2 ? receiver & ~1 : receiver);
    start(m, op, box, inBlockOfRank(m, box.shared, receiver)).completeOn(
      told,
      (boxSize(box.map) * box.map.base.type.bits) / 8,
    );
  }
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
    return eachThread(m, (thread) => issue(m, op, boxOf(op, global, tensor, i * count, count, thread)));
  const reason =
    op.doubt ?? m.uncertainty ?? `what TMA copies on line ${m.span.line} is followed only when the kernel is executed`;
  if (m.unevaluated > 0 || i > 0) return;
  if (loads) blot(m, shared, reason);
  else forget(m, far.buffer, reason);
  if (op.doubt !== undefined && m.mode === 'execute') m.unknown(op.doubt);
}
