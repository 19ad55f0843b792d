import { laneOf } from '../../algebra/lanes.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { COLUMN_BITS, LANE_STRIDE_BITS, tmemPlace } from '../../tensor/tmem.ts';
import { inBlockOfRank, runningBlock } from '../block.ts';
import type { Machine } from '../machine.ts';
import { AsyncOperation } from '../threads/async-operation.ts';
import { Reader, fromShared, keepOf, multiplyInto, tmemPlaces } from './descriptor-matrix.ts';
import { UnitReads } from './issue.ts';
import { TmemUse, tensorMemory } from './tensor-memory.ts';

/** Of one instruction: descriptors, and pointers into tensor memory. */
export interface Tcgen05Operands {
  readonly a: Pointer;
  readonly b: Pointer;
  readonly c: Pointer;
  /** 0 if the old sums are ignored. */
  readonly accumulate: number;
  /** The bits of tensor memory at which those of A and of B start. */
  readonly scaleFactors?: readonly number[];
}

/** Multiplies each run of a row by its factor. Those of 32 rows lie down a column's lanes, and along K in its bytes. */
function scale(op: MmaOperation, matrix: Float64Array, factorOf: (row: number, bit: number) => number): Float64Array {
  const [K, vector] = [op.shape[2], op.scale?.vector ?? NaN];
  for (let i = 0; i < matrix.length; i += vector) {
    const factor = factorOf(Math.floor(i / K), (8 * (i % K)) / vector);
    for (let j = i; j < i + vector; j++) matrix[j] *= factor;
  }
  return matrix;
}

/** Of a pair, each block has half of A's rows and half of B's. */
function multiply(
  m: Machine,
  op: MmaOperation,
  starts: Tcgen05Operands,
  reads: UnitReads,
  operation: AsyncOperation,
): void {
  const { rank, cluster } = runningBlock(m);
  const [M, N, K] = op.shape;
  const ranks = op.ctaGroup === 2 ? [rank & ~1, rank | 1] : [rank];
  const [reader, keep, rows] = [new Reader(), keepOf(op, starts.accumulate), M / ranks.length];
  const right = new Float64Array(N * K);
  ranks.forEach((own, i) =>
    right.set(fromShared(op, 'b', inBlockOfRank(m, starts.b, own), reader, reads), (i * N * K) / ranks.length),
  );
  for (const own of ranks) {
    const { buffer } = tensorMemory(m, cluster.blocks[own]);
    const [inputs, output] = [new TmemUse(buffer, false), new TmemUse(buffer, true)];
    const read = (type: MmaOperation['types']['a'], at: number): number => reader.read(buffer, type, 0, inputs.add(at));
    let left: Float64Array = new Float64Array(rows * K);
    let scaled: Float64Array = right;
    if (starts.a.descriptor) left = fromShared(op, 'a', inBlockOfRank(m, starts.a, own), reader, reads);
    else
      tmemPlaces(op, 'a', laneOf(starts.a.at, 0)).forEach(
        (at, i) => (left[(i % rows) * K + Math.floor(i / rows)] = read(op.elements.a, at)),
      );
    if (op.scale) {
      const { type } = op.scale;
      // Under a pair's 128 rows, the second half of B's factors is in the upper 64 lanes.
      const factors =
        (side: number, half: number) =>
        (row: number, bit: number): number => {
          const [start, place] = [starts.scaleFactors?.[side] ?? NaN, row % half];
          const lane = (place % WARP) + 2 * WARP * Math.floor(row / half);
          return read(type, tmemPlace(start + lane * LANE_STRIDE_BITS + Math.floor(place / WARP) * COLUMN_BITS + bit));
        };
      left = scale(op, left, factors(0, rows));
      scaled = scale(op, right.slice(), factors(1, rows === 64 ? N / 2 : N));
    }
    const places = tmemPlaces(op, 'c', laneOf(starts.c.at, 0));
    const sums =
      keep === 0 ? new Float64Array(places.length) : places.map((at) => reader.read(buffer, op.types.c, 0, at));
    multiplyInto(op, left, scaled, sums, keep);
    places.forEach((at, i) => reader.write(buffer, op.types.c, 0, output.add(at), sums[i]));
    for (const touch of [...inputs.touches(), ...output.touches()]) operation.touches(touch);
  }
}

/**
 * For the one running thread, in `execute` mode. The sums are worked out at once; the reads of shared memory stay in
 * flight until a commit.
 */
export function runTcgen05Mmas(m: Machine, op: MmaOperation, instructions: readonly Tcgen05Operands[]): void {
  const [operation, reads] = [new AsyncOperation(m, 'tcgen05.mma'), new UnitReads()];
  m.probe?.multiplied?.(op);
  for (const operands of instructions) multiply(m, op, operands, reads, operation);
  reads.report(operation);
  operation.enqueue('tcgen05');
}
