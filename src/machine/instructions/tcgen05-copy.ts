import { CuteError } from '../../algebra/error.ts';
import { valueOf } from '../../algebra/int.ts';
import { type Lanes, laneOf } from '../../algebra/lanes.ts';
import { size } from '../../algebra/measure.ts';
import type { CopyOperation } from '../../atoms/catalogue/operation.ts';
import { operandLocator } from '../../atoms/descriptor.ts';
import { addressesOf } from '../../atoms/tmem/copy.ts';
import { type Buffer, moveBits } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';
import { indexer } from '../../tensor/indexer.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { COLUMN_BITS, LANE_BITS, LANE_STRIDE_BITS, TMEM_LANES, tmemPlace } from '../../tensor/tmem.ts';
import { inBlockOfRank, perOwner, runningBlock } from '../block.ts';
import { checkAccess } from '../guard.ts';
import type { Machine } from '../machine.ts';
import { forget } from '../memory.ts';
import { UnknownOperand, Unsupported } from '../signals.ts';
import { isScheduled } from '../strand.ts';
import { AsyncOperation } from '../threads/async-operation.ts';
import { UnitReads, elected, maskOf } from './issue.ts';
import { TmemUse, tensorMemory } from './tensor-memory.ts';

/** The narrowest piece that a load or store keeps together. */
const HALF_COLUMN = 16;

/** For each half of a register, and within that each thread of the warp, its distance in bits from the address. */
const routeOf = perOwner((op: CopyOperation): Float64Array => {
  const held = op.instruction === 'tcgen05.ld' ? op.dst : op.src;
  const [bit, address] = [indexer(held), indexer(addressesOf(op))];
  return Float64Array.from({ length: valueOf(size(held)) / HALF_COLUMN }, (_, i) =>
    laneOf(address(laneOf(bit((i % WARP) + WARP * HALF_COLUMN * Math.floor(i / WARP)), 0)), 0),
  );
});

/** A warp reaches 32 lanes. The hardware ignores the address's bits that say which, and kernels leave them 0. */
function inOwnQuarter(given: number, thread: number, rank: number): number {
  // The second block of a pair may count its lanes on from the first one's, as the rows of their accumulator do.
  const peerBits = (rank % 2) * TMEM_LANES * LANE_STRIDE_BITS;
  const address = given >= peerBits ? given - peerBits : given;
  const [warp, lane] = [Math.floor(thread / WARP), Math.floor(address / LANE_STRIDE_BITS)];
  const own = (warp * WARP) % TMEM_LANES;
  if (lane < WARP) return address + own * LANE_STRIDE_BITS;
  if (lane >= own + WARP || lane < own) {
    throw new CuteError(
      `warp ${warp} reaches only lanes ${own} to ${own + WARP - 1} of tensor memory, and this address is in lane ${lane}. Take the slice of threadIdx.x % 128`,
    );
  }
  return address;
}

function requireInside(bit: number): number {
  if (Number.isNaN(bit)) throw new UnknownOperand('the address in tensor memory is not known');
  if (bit >= 0 && bit < TMEM_LANES * LANE_BITS) return bit;
  throw new CuteError('this passes the last lane or column of tensor memory');
}

/** Where each thread has each bit of the instruction's registers. */
export interface TmemRegisters {
  readonly buffer: Buffer;
  place(bit: number): Lanes;
}

/** A `tcgen05.ld` or `tcgen05.st`, by each running warp. `addressOf` gives a thread's address in bits. */
export function moveTmem(
  m: Machine,
  op: CopyOperation,
  addressOf: (thread: number) => number,
  held: TmemRegisters,
): void {
  const loads = op.instruction === 'tcgen05.ld';
  const [registers, memory] = [held.buffer, tensorMemory(m).buffer];
  const [source, target] = loads ? [memory, registers] : [registers, memory];
  const warps = elected(m.mask);
  if (m.launch && m.mask.count !== warps.length * WARP)
    throw new CuteError(`${op.name} is one instruction of a whole warp`);
  const starts = warps.map((first) =>
    m.launch ? inOwnQuarter(addressOf(first), first, m.block?.shared.rank ?? 0) : addressOf(first),
  );
  if (!isScheduled(m)) {
    if (m.unevaluated === 0)
      forget(m, target, m.uncertainty ?? 'tensor memory holds values only when the kernel is executed');
    return;
  }
  m.undoLog.noteBuffer(target);
  target.cause = source.cause;
  const [route, uses] = [routeOf(op), warps.map(() => new TmemUse(memory, !loads))];
  for (let half = 0; half < route.length / WARP; half++) {
    const places = held.place(half * HALF_COLUMN);
    warps.forEach((first, j) => {
      for (let lane = first; lane < first + WARP; lane++) {
        const near = laneOf(places, lane);
        const far = uses[j].add(requireInside(tmemPlace(starts[j] + route[lane - first + WARP * half])));
        if (loads) registers.writeBits(lane, near, HALF_COLUMN, memory.readBits(0, far, HALF_COLUMN));
        else memory.writeBits(0, far, HALF_COLUMN, registers.readBits(lane, near, HALF_COLUMN));
      }
    });
  }
  // A load is over once its registers are used, and kernels rely on that. Nothing but its wait ends a store.
  const store = loads ? undefined : new AsyncOperation(m, 'tcgen05.st');
  for (const touch of uses.flatMap((use, j) => [...use.touches(maskOf(m.mask.lanes, [warps[j]]))])) {
    if (store) store.touches(touch);
    else checkAccess(m, touch);
  }
  store?.enqueue('tcgen05.st');
}

/** The one running thread's `tcgen05.cp`: rows of shared memory go to lanes, in each block of a pair. */
export function copyToTmem(m: Machine, op: CopyOperation, from: Pointer, to: number): void {
  if (op.name.includes('_4dp')) throw new Unsupported(`${op.name} is not run`);
  const addresses = addressesOf(op);
  const [rows, bits, all] = [size(addresses, 0), size(addresses, 1), size(addresses)].map(valueOf);
  const { rank, cluster } = runningBlock(m);
  const [operation, reads, address] = [new AsyncOperation(m, 'tcgen05.cp'), new UnitReads(), indexer(addresses)];
  const locate = from.descriptor && operandLocator(from.descriptor, laneOf(from.at, 0), 1);
  for (const own of size(op.thrId) === 2 ? [rank & ~1, rank | 1] : [rank]) {
    const [source, { buffer }] = [inBlockOfRank(m, from, own), tensorMemory(m, cluster.blocks[own])];
    const use = new TmemUse(buffer, true);
    for (let unit = 0; locate && unit < all / 128; unit++) {
      const [row, column, copy] = [
        unit % rows,
        (Math.floor(unit / rows) * 128) % bits,
        Math.floor((unit * 128) / (rows * bits)),
      ];
      const at = requireInside(tmemPlace(to + laneOf(address(row + rows * (column + bits * copy)), 0)));
      reads.of(source).add(locate(row, column) / 128);
      moveBits({ buffer: source.buffer, lane: 0, at: locate(row, column) }, { buffer, lane: 0, at }, 128);
      for (let bit = at; bit < at + 128; bit += COLUMN_BITS) use.add(bit);
    }
    for (const touch of use.touches()) operation.touches(touch);
  }
  reads.report(operation);
  operation.enqueue('tcgen05');
}
