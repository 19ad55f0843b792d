import { CuteError } from '../../algebra/error.ts';
import { laneOf } from '../../algebra/lanes.ts';
import type { TensorMap } from '../../atoms/tma-tensor-map.ts';
import { type BoxRow, boxRows, boxSize, forEachRun, sharedLocator, sharedSpan } from '../../atoms/tma-transfer.ts';
import { roundTo } from '../../numerics/rounding.ts';
import { FLOAT, TFLOAT } from '../../numerics/scalar-type.ts';
import { type Buffer, UNKNOWN_BITS, moveBits } from '../../tensor/buffer.ts';
import { readNumber } from '../../tensor/fragment.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import { inBlockOfRank } from '../block.ts';
import type { Machine } from '../machine.ts';
import { UnknownOperand } from '../signals.ts';
import { AsyncOperation } from '../threads/async-operation.ts';
import { isScalarType } from '../type.ts';
import { type AtomicOperation, readElement, updateElement } from './atomic.ts';
import { ranksIn } from './issue.ts';

/** One thread's tensor copy. A bulk copy is a box of one row, in a map of its own. */
export interface TmaCopy {
  readonly loads: boolean;
  /** Set for a store that combines with what is there. */
  readonly reduction?: AtomicOperation;
  readonly isBulk: boolean;
  readonly map: TensorMap;
  /** The coordinates of the box's first element. */
  readonly corner: readonly number[];
  /** Without a swizzle, which is the map's. */
  readonly shared: Pointer;
  /** Lets a message name a cell by its coordinates. */
  readonly tensor?: Tensor;
  /** A copy without one belongs to the thread's next bulk group. */
  readonly barrier?: Pointer;
  /** For a multicast: a bit for the rank of each block that gets the data. */
  readonly receivers?: number;
  /** For a multicast by pairs of blocks: which of a pair has the barrier. */
  readonly leader?: number;
}

/** The map of a bulk copy of that many elements. */
export function runOf(base: Pointer, count: number): TensorMap {
  return { base, extents: [count], strides: [1], box: [count], swizzle: undefined };
}

export function checkTileAlignment(m: Machine, { at }: Pointer, isBulk: boolean): void {
  const grain = isBulk ? 16 : 128;
  const thread = m.mask.find(at, (bit) => bit % (8 * grain) > 0);
  if (thread < 0) return;
  const past = (laneOf(at, thread) / 8) % grain;
  throw new CuteError(
    `the tile starts ${past} bytes past a multiple of ${grain} in shared memory. Declare it alignas(${grain})`,
  );
}

/** What a map that fills with NaN puts in each 32 bits outside the tensor. */
const NAN_FILL = 0x7ff77ff7;

function moveRows({ map, shared, loads, reduction }: TmaCopy, rows: readonly BoxRow[], into: Buffer): void {
  const { buffer: global, type } = map.base;
  const locate = sharedLocator(map, laneOf(shared.at, 0));
  for (const row of rows) {
    forEachRun(map, row, (from, count, isInside) => {
      const near = { buffer: into, lane: 0, at: locate(row.index + from) };
      const far = { buffer: global, lane: 0, at: row.global + from * type.bits };
      const bits = count * type.bits;
      if (loads && !isInside) {
        for (let done = 0; done < bits; done += 32)
          into.writeBits(0, near.at + done, Math.min(32, bits - done), map.fillsWithNan ? NAN_FILL : 0);
      } else if (loads && type === TFLOAT) {
        // A load rounds floats to the nearest tf32.
        for (let done = 0; done < bits; done += type.bits) {
          const x = readNumber(global, FLOAT, 0, far.at + done);
          into.writeBits(
            0,
            near.at + done,
            type.bits,
            x === undefined ? UNKNOWN_BITS : FLOAT.encode(roundTo(TFLOAT, x)),
          );
        }
      } else if (loads) moveBits(far, near, bits);
      else if (isInside && !reduction) moveBits(near, far, bits);
      else if (isInside && reduction && isScalarType(type)) {
        for (let done = 0; done < bits; done += type.bits)
          updateElement(
            { ...far, at: far.at + done },
            type,
            reduction,
            readElement({ ...near, at: near.at + done }, type),
          );
      }
    });
  }
}

/** One transfer between the global tensor and one block. */
function start(m: Machine, copy: TmaCopy, rows: readonly BoxRow[], shared: Pointer): AsyncOperation {
  const { map, tensor, loads, isBulk } = copy;
  const [source, target] = loads ? [map.base.buffer, shared.buffer] : [shared.buffer, map.base.buffer];
  const operation = new AsyncOperation(m, isBulk ? 'bulk copy' : `TMA ${loads ? 'load' : 'store'}`, () => {
    m.undoLog.noteBuffer(target);
    if (source.isBlank) target.cause = source.cause;
    moveRows(copy, rows, shared.buffer);
  });
  const { bits } = map.base.type;
  for (const { global, first, end } of rows)
    if (end > first)
      operation.touches({
        writes: !loads,
        pointer: map.base,
        at: global + first * bits,
        bits: (end - first) * bits,
        atomic: copy.reduction,
      });
  m.charge(rows.length);
  return operation.touches({ writes: loads, pointer: shared, at: shared.at, bits: sharedSpan(map), tensor });
}

/** What a load reports to its barrier. Elements outside the tensor count too. */
export const boxBytes = (map: TensorMap): number => (boxSize(map) * map.base.type.bits) / 8;

/** For the one running thread, in `execute` mode. */
export function issueTma(m: Machine, copy: TmaCopy): void {
  const { map, corner, shared, barrier, receivers, leader } = copy;
  const origin = laneOf(map.base.at, m.mask.first);
  if ([shared.at, origin, ...corner, ...map.extents, ...map.strides, ...map.box].some(Number.isNaN))
    throw new UnknownOperand('a coordinate or an address of this TMA copy is not known');
  const rows = boxRows(map, corner, origin);
  if (!barrier) return start(m, copy, rows, shared).enqueue('bulk');
  if (receivers === undefined) return start(m, copy, rows, shared).completeOn(barrier, boxBytes(map));
  for (const rank of ranksIn(receivers)) {
    const told = inBlockOfRank(m, barrier, leader === undefined ? rank : (rank & ~1) | leader);
    start(m, copy, rows, inBlockOfRank(m, shared, rank)).completeOn(told, boxBytes(map));
  }
}
