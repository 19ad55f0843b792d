import { CuteError } from '../../algebra/error.ts';
import { laneOf } from '../../algebra/lanes.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { operandLocator } from '../../atoms/descriptor.ts';
import { arrangementOf, tmemLayout } from '../../atoms/tmem/fragment.ts';
import { finisher, tableOf } from '../../atoms/warp-mma.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { type Buffer, UNKNOWN_BITS } from '../../tensor/buffer.ts';
import type { Cause } from '../../tensor/cause.ts';
import { readNumber, writeNumber } from '../../tensor/fragment.ts';
import type { MatrixDescriptor, Pointer } from '../../tensor/iterator.ts';
import { LANE_BITS, TMEM_LANES, tmemPlace } from '../../tensor/tmem.ts';
import { UnknownOperand, Unsupported } from '../signals.ts';
import type { UnitReads } from './issue.ts';

// One instruction's operands as whole matrices. Element (row, k) of A or B is at `row * K + k`, and (m, n) of C at
// `m + M * n`. NaN stands for what is not known.

/** Reads numbers, and keeps the reason why one was not known. */
export class Reader {
  cause: Cause | undefined;

  read(buffer: Buffer, type: ScalarType, lane: number, at: number): number {
    const value = readNumber(buffer, type, lane, at);
    if (value === undefined) this.cause ??= buffer.cause;
    return value ?? NaN;
  }

  write(buffer: Buffer, type: ScalarType, lane: number, at: number, value: number): void {
    if (this.cause === undefined || !Number.isNaN(value)) return writeNumber(buffer, type, lane, at, value);
    buffer.writeBits(lane, at, type.bits, UNKNOWN_BITS);
    buffer.cause = this.cause;
  }
}

/** Every instruction takes 32 bytes of each row along K. A sparse one takes the stored half of A, and twice that of B. */
const DEPTH_BITS = 256;

/** The bit of each element of an operand in shared memory, for a descriptor that starts at the bit `start`. */
function sharedPlaces(op: MmaOperation, side: 'a' | 'b', descriptor: MatrixDescriptor, start: number): Float64Array {
  const [rows, dense] = [op.shape[side === 'a' ? 0 : 1] / (op.ctaGroup ?? 1), op.shape[2] / (op.sparsity ? 2 : 1)];
  const [K, slot, bits] = [side === 'a' ? dense : op.shape[2], DEPTH_BITS / dense, op.elements[side].bits];
  // The instruction, and not the descriptor, says which mode is contiguous.
  const major = op.majors?.[side] ?? 'K';
  const locate = operandLocator({ ...descriptor, major }, start, slot);
  const perUnit = 128 / slot;
  const places = new Float64Array(rows * K);
  // Formats narrower than their slots are packed at the start of each 16 bytes.
  for (let row = 0; row < rows; row += major === 'K' ? 1 : perUnit) {
    for (let k = 0; k < K; k += major === 'K' ? perUnit : 1) {
      const unit = locate(row, k);
      for (let i = 0; i < perUnit && (major === 'K' || row + i < rows); i++)
        places[row * K + k + i * (major === 'K' ? 1 : K)] = unit + i * bits;
    }
  }
  return places;
}

export function fromShared(
  op: MmaOperation,
  side: 'a' | 'b',
  start: Pointer,
  reader: Reader,
  reads: UnitReads,
): Float64Array {
  const { buffer, descriptor } = start;
  if (!descriptor) throw new CuteError('expected descriptors');
  const units = reads.of(start);
  let last = NaN;
  return sharedPlaces(op, side, descriptor, laneOf(start.at, 0)).map((at) => {
    if (at >> 7 !== last) units.add((last = at >> 7));
    return reader.read(buffer, op.elements[side], 0, at);
  });
}

/** What the old sums are multiplied by. */
export function keepOf(op: MmaOperation, accumulate: number): number {
  if (Number.isNaN(accumulate)) throw new UnknownOperand('whether this MMA accumulates is not known');
  return accumulate === 0 ? 0 : 2 ** -(op.accumulatorShift ?? 0);
}

export function requireArithmetic(op: MmaOperation, hasMetadata = false): void {
  const isNarrowInTmem = op.sources.a === 'tmem' && op.elements.a.bits < 8;
  if ((op.sparsity && !hasMetadata) || op.arithmetic === 'complex' || op.arch === 103 || isNarrowInTmem)
    throw new Unsupported(`the arithmetic of ${op.name} is not run`);
}

const tmemOffsets = new WeakMap<MmaOperation, Partial<Record<'a' | 'c', Int32Array>>>();

/** The bit in tensor memory of each of one block's elements of A or C, by their column-major index. */
export function tmemPlaces(op: MmaOperation, side: 'a' | 'c', start: number): Float64Array {
  const [rows, columns] = [op.shape[0] / (op.ctaGroup ?? 1), op.shape[side === 'a' ? 2 : 1]];
  const known = tmemOffsets.get(op) ?? {};
  tmemOffsets.set(op, known);
  if (!known[side]) {
    const table = tableOf(tmemLayout(arrangementOf(op, side), [[rows, columns], 1, 1]));
    // A duplicated A has its rows twice.
    const height = table.length / columns;
    known[side] = table.filter((_, i) => i % height < rows);
  }
  const places = Float64Array.from(known[side], (offset) => tmemPlace(start + offset * op.types[side].bits));
  if (places.every((bit) => bit >= 0 && bit < TMEM_LANES * LANE_BITS)) return places;
  throw new CuteError(`${side.toUpperCase()} passes the last lane or column of tensor memory`);
}

/** `sums = keep * sums + A·Bᵀ`, rounded once. With `keep` at 0 the old sums are not looked at. */
export function multiplyInto(
  op: MmaOperation,
  a: Float64Array,
  b: Float64Array,
  sums: Float64Array,
  keep: number,
): void {
  const K = op.shape[2];
  const [M, N] = [a.length / K, b.length / K];
  const sign = op.negated?.a === op.negated?.b ? 1 : -1;
  const finish = finisher(op);
  const add = (i: number, total: number): void =>
    void (sums[i] = finish((keep === 0 ? 0 : keep * sums[i]) + sign * total));
  // Two rows by two columns at a time, which halves the loads. Past an odd end, the last one is worked out twice.
  for (let n = 0; n < N; n += 2) {
    for (let m = 0; m < M; m += 2) {
      const below = m + 1 < M ? K : 0;
      const beside = n + 1 < N ? K : 0;
      let t00 = 0;
      let t10 = 0;
      let t01 = 0;
      let t11 = 0;
      for (let x = m * K, y = n * K, end = x + K; x < end; x++, y++) {
        const a0 = a[x];
        const a1 = a[x + below];
        const b0 = b[y];
        const b1 = b[y + beside];
        t00 += a0 * b0;
        t10 += a1 * b0;
        t01 += a0 * b1;
        t11 += a1 * b1;
      }
      const i = n * M + m;
      add(i, t00);
      if (below) add(i + 1, t10);
      if (beside) add(i + M, t01);
      if (below && beside) add(i + M + 1, t11);
    }
  }
}
