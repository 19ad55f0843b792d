import { complement } from '../algebra/complement.ts';
import { valueOf } from '../algebra/int.ts';
import { laneOf } from '../algebra/lanes.ts';
import type { Layout } from '../algebra/layout.ts';
import { size } from '../algebra/measure.ts';
import { FLOAT } from '../numerics/scalar-type.ts';
import { indexer } from '../tensor/indexer.ts';
import type { Mask } from '../tensor/mask.ts';
import type { MmaOperation } from './catalogue/operation.ts';
import { expandSparse, sparseGroup } from './sparse.ts';

// Values reach the product only through the operation's own layouts, as on the hardware. Each array here has value
// `i` of thread `t` at `i * lanes + t`, and an operand's values are ordered as (V, rows, columns).

const tables = new WeakMap<Layout, Int32Array>();

export function tableOf(layout: Layout): Int32Array {
  let table = tables.get(layout);
  if (!table) {
    const offset = indexer(layout);
    table = new Int32Array(valueOf(size(layout))).map((_, i) => laneOf(offset(i), 0));
    tables.set(layout, table);
  }
  return table;
}

/** Each thread's values of A or of B. */
export interface Factor {
  /** Of a sparse A, only the stored half. */
  readonly values: Float64Array;
  /** One scale factor for each value of the operation's scale layout. */
  readonly scales?: Float64Array;
  /** The nibbles of a sparse A. */
  readonly metadata?: Float64Array;
}

/** The threads that run one instruction, and how many instructions there are along one side and along K. */
interface Team {
  readonly threads: Int32Array;
  readonly lanes: number;
  readonly rows: number;
  readonly depth: number;
  readonly across: number;
  readonly along: number;
}

/**
 * Lays values out as one row-major matrix over all instructions. `every` is how many of the layout's values, and of the
 * matrix's columns, one given value stands for. Where threads repeat an element, the lowest counts.
 */
function assemble(team: Team, layout: Layout, values: Float64Array, every: number, matrix: Float64Array): Float64Array {
  const { threads, lanes, rows, depth, across, along } = team;
  const table = tableOf(layout);
  const count = table.length / threads.length / every;
  const width = (depth * along) / every;
  for (let v = 0; v < count; v++) {
    for (let t = threads.length - 1; t >= 0; t--) {
      const index = table[t + threads.length * v * every];
      const place = (index % rows) * width + ((index / rows / every) | 0);
      for (let k = 0, from = v * lanes + threads[t]; k < along; k++) {
        const column = place + (k * depth) / every;
        for (let i = 0; i < across; i++, from += count * lanes) matrix[column + i * rows * width] = values[from];
      }
    }
  }
  return matrix;
}

function matrixOf(op: MmaOperation, side: 'a' | 'b', team: Team, factor: Factor, matrix: Float64Array): void {
  const part = (layout: Layout, values: Float64Array, every: number): Float64Array =>
    assemble(team, layout, values, every, new Float64Array(matrix.length / every));
  if (factor.metadata && op.sparsity?.layout) {
    const group = sparseGroup(op);
    expandSparse(group, part(op[side], factor.values, 2), part(op.sparsity.layout, factor.metadata, group), matrix);
  } else assemble(team, op[side], factor.values, 1, matrix);
  if (factor.scales && op.scale?.layouts)
    part(op.scale.layouts[side], factor.scales, 1).forEach((scale, i) => (matrix[i] *= scale));
}

export function finisher({ arithmetic, types }: MmaOperation): (sum: number) => number {
  const { round } = types.d;
  if (types.d.category === 'float') return round;
  if (arithmetic === 'saturate') return (sum) => Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, sum));
  return (sum) => (Number.isNaN(sum) ? NaN : round(sum));
}

const starts = new WeakMap<Layout, Map<number, Int32Array[]>>();

/** The threads of each team that runs, or undefined if only a part of one does. */
export function teamsOf({ thrId }: MmaOperation, { lanes, on, count }: Mask): Int32Array[] | undefined {
  const byLanes = starts.get(thrId) ?? new Map<number, Int32Array[]>();
  const all =
    byLanes.get(lanes) ?? [...tableOf(complement(thrId, lanes))].map((first) => tableOf(thrId).map((t) => first + t));
  starts.set(thrId, byLanes.set(lanes, all));
  const running = all.filter((threads) => threads.every((thread) => on[thread] === 1));
  return running.length * all[0].length === count ? running : undefined;
}

/**
 * Adds A·Bᵀ to `c` in place, for `tiles` instructions along M, N and K. An instruction sums its products exactly, and
 * rounds once.
 */
export function multiplyFragments(
  op: MmaOperation,
  teams: readonly Int32Array[],
  lanes: number,
  tiles: readonly [number, number, number],
  [a, b]: readonly [Factor, Factor],
  c: Float64Array,
): void {
  const [M, N, K] = op.shape;
  const [down, across, along] = tiles;
  const width = K * along;
  const [matrixA, matrixB] = [new Float64Array(M * down * width), new Float64Array(N * across * width)];
  const places = tableOf(op.c);
  const [finish, isFloat, differs] = [finisher(op), op.types.d === FLOAT, op.arithmetic === 'xor-popcount'];
  for (const threads of teams) {
    matrixOf(op, 'a', { threads, lanes, rows: M, depth: K, across: down, along }, a, matrixA);
    matrixOf(op, 'b', { threads, lanes, rows: N, depth: K, across, along }, b, matrixB);
    const count = places.length / threads.length;
    for (let i = 0; i < places.length; i++) {
      const [row, column] = [places[i] % M, (places[i] / M) | 0];
      let at = ((i / threads.length) | 0) * lanes + threads[i % threads.length];
      for (let n = 0; n < across; n++) {
        for (let m = 0; m < down; m++, at += count * lanes) {
          let total = c[at];
          let x = (row + m * M) * width;
          let y = (column + n * N) * width;
          for (let k = 0; k < along; k++) {
            const end = x + K;
            if (differs) for (; x < end; x++, y++) total += Math.abs(matrixA[x] - matrixB[y]);
            for (; x + 3 < end; x += 4, y += 4) {
              total +=
                matrixA[x] * matrixB[y] +
                matrixA[x + 1] * matrixB[y + 1] +
                (matrixA[x + 2] * matrixB[y + 2] + matrixA[x + 3] * matrixB[y + 3]);
            }
            for (; x < end; x++, y++) total += matrixA[x] * matrixB[y];
            total = isFloat ? Math.fround(total) : finish(total);
          }
          c[at] = total;
        }
      }
    }
  }
}
