import { coalesce } from '../algebra/coalesce.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { valueOf } from '../algebra/int.ts';
import { laneOf } from '../algebra/lanes.ts';
import { size } from '../algebra/measure.ts';
import type { CopyOperation } from '../atoms/catalogue/operation.ts';
import { type CopyPlan, checkRegisters } from '../atoms/copy-plan.ts';
import { operandLocator } from '../atoms/descriptor.ts';
import type { CopyAtom, Side } from '../atoms/tiled-copy.ts';
import { addressesOf, instructionOffsets, requireTmem } from '../atoms/tmem/copy.ts';
import { moveBits } from '../tensor/buffer.ts';
import { WARP } from '../tensor/hardware.ts';
import { indexer, locator } from '../tensor/indexer.ts';
import { Pointer, requirePointer } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';
import { LANE_BITS, LANE_STRIDE_BITS, TMEM_LANES, tmemPlace } from '../tensor/tmem.ts';
import type { Machine } from '../machine/machine.ts';
import { forget } from '../machine/memory.ts';
import { UnknownOperand, Unsupported } from '../machine/signals.ts';
import { AsyncOperation } from '../machine/threads/async-operation.ts';
import { inBlockOfRank, perOwner, runningBlock } from '../machine/block.ts';
import { isScheduled } from '../machine/strand.ts';
import { UnitReads, eachThread, elected, noteAsyncAccess, startOf } from '../machine/instructions/issue.ts';
import { tensorMemory } from './tensor-memory.ts';

/** The narrowest piece that a load or store keeps together. */
const HALF_COLUMN = 16;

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

/** For each half of a register, and within that each thread of the warp, its distance in bits from the address. */
const routeOf = perOwner((op: CopyOperation): Float64Array => {
  const held = op[opposite(tmemSide(op))];
  const [bit, address] = [indexer(held), indexer(addressesOf(op))];
  return Float64Array.from({ length: valueOf(size(held)) / HALF_COLUMN }, (_, i) =>
    laneOf(address(laneOf(bit((i % WARP) + WARP * HALF_COLUMN * Math.floor(i / WARP)), 0)), 0),
  );
});

function checkQuarter(address: number, thread: number): void {
  const [warp, lane] = [Math.floor(thread / WARP), Math.floor(address / LANE_STRIDE_BITS)];
  const own = (warp * WARP) % TMEM_LANES;
  if (lane >= own + WARP || lane < own) {
    throw new CuteError(
      `warp ${warp} reaches only lanes ${own} to ${own + WARP - 1} of tensor memory, and this address is in lane ${lane}. Take the slice of threadIdx.x % 128`,
    );
  }
}

function requireInside(bit: number): number {
  if (Number.isNaN(bit)) throw new UnknownOperand('the address in tensor memory is not known');
  if (bit >= 0 && bit < TMEM_LANES * LANE_BITS) return bit;
  throw new CuteError('this passes the last lane or column of tensor memory');
}

/** Instruction `i` of a `tcgen05.ld` or `tcgen05.st`, by each running warp. */
function loadOrStore(m: Machine, op: CopyOperation, plan: CopyPlan, i: number): void {
  const [side, other] = [tmemSide(op), opposite(tmemSide(op))];
  const { buffer: registers, type } = requirePointer(plan[other].iterator, 'the registers');
  const { buffer: memory } = tensorMemory(m);
  const [source, target] = side === 'src' ? [memory, registers] : [registers, memory];
  const warps = elected(m.mask);
  const starts = warps.map((thread) => laneOf(startOf(plan[side], i * plan.values[side], thread).at, 0));
  if (m.launch && m.mask.count !== warps.length * WARP)
    throw new CuteError(`${op.name} is one instruction of a whole warp`);
  if (m.launch) starts.forEach((start, j) => checkQuarter(start, warps[j]));
  if (!isScheduled(m)) {
    if (m.unevaluated === 0)
      forget(m, target, m.uncertainty ?? 'tensor memory holds values only when the kernel is executed');
    return;
  }
  m.undoLog.noteBuffer(target);
  target.reason = source.reason;
  const [route, locate] = [routeOf(op), locator(plan[other])];
  for (let half = 0; half < route.length / WARP; half++) {
    const bit = half * HALF_COLUMN;
    const places = locate(i * plan.values[other] + Math.floor(bit / type.bits));
    warps.forEach((first, j) => {
      for (let lane = first; lane < first + WARP; lane++) {
        const near = laneOf(places, lane) + (bit % type.bits);
        const far = requireInside(tmemPlace(starts[j] + route[lane - first + WARP * half]));
        if (side === 'src') registers.writeBits(lane, near, HALF_COLUMN, memory.readBits(0, far, HALF_COLUMN));
        else memory.writeBits(0, far, HALF_COLUMN, registers.readBits(lane, near, HALF_COLUMN));
      }
    });
  }
}

/** Instruction `i` of a `tcgen05.cp`: rows of shared memory go to lanes, in each block of a pair. */
function copyIn(m: Machine, op: CopyOperation, { src, dst, values }: CopyPlan, i: number, thread: number): void {
  if (op.name.includes('_4dp')) throw new Unsupported(`${op.name} is not run`);
  const [from, to] = [startOf(src, i * values.src, thread), startOf(dst, i * values.dst, thread)];
  const addresses = addressesOf(op);
  const [rows, bits, all] = [size(addresses, 0), size(addresses, 1), size(addresses)].map(valueOf);
  const { rank, cluster } = runningBlock(m);
  const [operation, reads, address] = [new AsyncOperation(m, 'tcgen05.cp'), new UnitReads(), indexer(addresses)];
  const locate = from.descriptor && operandLocator(from.descriptor, laneOf(from.at, 0), 1);
  for (const own of size(op.thrId) === 2 ? [rank & ~1, rank | 1] : [rank]) {
    const [source, { buffer }] = [inBlockOfRank(m, from, own), tensorMemory(m, cluster.blocks[own])];
    for (let unit = 0; locate && unit < all / 128; unit++) {
      const [row, column, copy] = [
        unit % rows,
        (Math.floor(unit / rows) * 128) % bits,
        Math.floor((unit * 128) / (rows * bits)),
      ];
      const at = requireInside(tmemPlace(laneOf(to.at, 0) + laneOf(address(row + rows * (column + bits * copy)), 0)));
      reads.of(source).add(locate(row, column) / 128);
      moveBits({ buffer: source.buffer, lane: 0, at: locate(row, column) }, { buffer, lane: 0, at }, 128);
    }
  }
  reads.report(operation);
  operation.enqueue('tcgen05');
}

export function runTmemCopy(m: Machine, op: CopyOperation, plan: CopyPlan, i: number): void {
  if (op.instruction !== 'tcgen05.cp') return loadOrStore(m, op, plan, i);
  noteAsyncAccess(m, 'tcgen05', requirePointer(plan.src.iterator, 'the source'));
  if (isScheduled(m)) eachThread(m, (thread) => copyIn(m, op, plan, i, thread));
}
