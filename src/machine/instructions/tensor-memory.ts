import { CuteError } from '../../algebra/error.ts';
import { UINT } from '../../numerics/scalar-type.ts';
import { Buffer } from '../../tensor/buffer.ts';
import { type ElementType, Pointer } from '../../tensor/iterator.ts';
import type { Mask } from '../../tensor/mask.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { COLUMN_BITS, LANE_BITS, PATCH_LANES, TMEM_COLUMNS, TMEM_LANES, TMEM_PATCH_BITS } from '../../tensor/tmem.ts';
import { type ThreadBlock, inBlockOfRank } from '../block.ts';
import { reportMisuse } from '../fault.ts';
import { type Touch, checkAccess } from '../guard.ts';
import type { Machine } from '../machine.ts';
import { write } from '../memory.ts';
import { UnknownOperand } from '../signals.ts';
import { isScheduled } from '../strand.ts';
import { arriveWhenLanded } from '../threads/async-operation.ts';
import { Unknown } from '../value.ts';
import { maskOf, ranksIn } from './issue.ts';

/** Columns are handed out in all 128 lanes at once, in powers of two from this many. */
const LEAST_COLUMNS = 32;

export interface TensorMemory {
  readonly buffer: Buffer;
  /** The first column of each allocation → how many it has. */
  readonly allocations: Map<number, number>;
}

const memories = new WeakMap<ThreadBlock | Machine, TensorMemory>();

/** Outside a kernel it only gives addresses. */
export function tensorMemory(m: Machine, block = m.block): TensorMemory {
  const found = memories.get(block ?? m);
  if (found) return found;
  const held = m.mode === 'execute' && block !== undefined;
  const buffer = new Buffer({
    space: 'tmem',
    bits: TMEM_LANES * LANE_BITS,
    copies: 1,
    held,
    zeroed: false,
    address: 0,
  });
  buffer.name = 'tensor memory';
  const made = { buffer, allocations: new Map<number, number>() };
  memories.set(block ?? m, made);
  return made;
}

/** Lane 0, column 0. */
export function tmemStart(m: Machine, type: ElementType): Pointer {
  return new Pointer(tensorMemory(m).buffer, 0, type).with({ tag: 'tmem' });
}

/** Gathers the places that an instruction reads or writes, to check them as a few long runs. */
export class TmemUse {
  private readonly patches = new Uint8Array(TMEM_PATCH_BITS / COLUMN_BITS);

  constructor(
    private readonly buffer: Buffer,
    private readonly writes: boolean,
  ) {}

  add(bit: number): number {
    this.patches[
      Math.floor(bit / (PATCH_LANES * LANE_BITS)) * TMEM_COLUMNS + Math.floor((bit % LANE_BITS) / COLUMN_BITS)
    ] = 1;
    return bit;
  }

  *touches(mask?: Mask): Generator<Touch> {
    const { buffer, writes, patches } = this;
    const pointer = new Pointer(buffer, 0, UINT);
    for (let first = patches.indexOf(1), end = 0; first >= 0; first = patches.indexOf(1, end)) {
      for (end = first; patches[end];) end++;
      yield {
        pointer,
        at: first * COLUMN_BITS,
        bits: (end - first) * COLUMN_BITS,
        writes,
        mask,
        isBytewise: true,
        isInBounds: true,
      };
    }
  }
}

function checkColumns(columns: number): void {
  if (Number.isNaN(columns)) throw new UnknownOperand('the number of columns is not known');
  if (columns >= LEAST_COLUMNS && columns <= TMEM_COLUMNS && (columns & (columns - 1)) === 0) return;
  throw new CuteError(`tensor memory is allocated in 32, 64, 128, 256 or 512 columns, and not ${columns}`);
}

/** The hardware chooses the columns. Here they are the lowest that are free. */
export function allocateTensorMemory(m: Machine, columns: number, result: Pointer): void {
  checkColumns(columns);
  const { allocations, buffer } = tensorMemory(m);
  buffer.freed = undefined;
  const isFree = (first: number): boolean =>
    [...allocations].every(([start, length]) => start >= first + columns || start + length <= first);
  const first = Array.from({ length: TMEM_COLUMNS / columns }, (_, i) => i * columns).find(isFree);
  if (first === undefined && m.mode === 'execute') {
    const taken = [...allocations.values()].reduce((a, b) => a + b);
    throw new CuteError(
      `this waits for ever: the block already has ${taken} of tensor memory's ${TMEM_COLUMNS} columns. Let one warp allocate, once`,
    );
  }
  if (first !== undefined) allocations.set(first, columns);
  const address = first === undefined ? new Unknown('no columns are free', UINT) : new Scalar(UINT, first);
  m.trace.inBulk.add(result.buffer);
  write(m, result.with({ type: UINT }), address);
}

export function freeTensorMemory(m: Machine, first: number, columns: number): void {
  const { allocations, buffer } = tensorMemory(m);
  checkColumns(columns);
  if (m.mode === 'execute' && !Number.isNaN(first) && allocations.get(first) !== columns)
    reportMisuse(m, `this frees ${columns} columns of tensor memory from ${first} on, which no allocation gave`);
  else if (isScheduled(m) && !Number.isNaN(first)) {
    // Another block may get the columns at once, so freeing them counts as writing them.
    const use = new TmemUse(buffer, true);
    for (let lane = 0; lane < TMEM_LANES; lane += PATCH_LANES)
      for (let column = first; column < first + columns; column++) use.add(lane * LANE_BITS + column * COLUMN_BITS);
    for (const touch of use.touches(maskOf(m.mask.lanes, [m.mask.first])))
      checkAccess(m, { ...touch, op: 'tcgen05.dealloc' });
  }
  allocations.delete(first);
  if (allocations.size === 0 && isScheduled(m)) buffer.freed = { line: m.span.line, launches: 0 };
}

/** `tcgen05.commit`: one arrival, on this barrier or in each block of a mask, once the thread's MMAs and copies are done. */
export function commitTcgen05(m: Machine, barrier: Pointer, receivers?: number): void {
  if (!isScheduled(m)) return;
  const targets =
    receivers === undefined ? [barrier] : ranksIn(receivers).map((rank) => inBlockOfRank(m, barrier, rank));
  for (const target of targets) arriveWhenLanded(m, 'tcgen05', target);
}
