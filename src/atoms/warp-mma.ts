import { complement } from '../algebra/complement.ts';
import { valueOf } from '../algebra/int.ts';
import { type Lanes, collapse, laneOf } from '../algebra/lanes.ts';
import type { Layout } from '../algebra/layout.ts';
import { size } from '../algebra/measure.ts';
import { indexer } from '../tensor/indexer.ts';
import type { MmaOperation } from './catalogue/operation.ts';

function table(layout: Layout): number[] {
  const offset = indexer(layout);
  return Array.from({ length: valueOf(size(layout)) }, (_, i) => laneOf(offset(i), 0));
}

export type Instruction = (a: readonly Lanes[], b: readonly Lanes[], c: readonly Lanes[]) => Lanes[];

/** One MMA instruction for a block of `lanes` threads: from each thread's values of A, B and C to its values of D. */
export function mmaInstruction(op: MmaOperation, lanes: number): Instruction {
  const [M, N, K] = op.shape;
  const members = table(op.thrId);
  const groups = table(complement(op.thrId, lanes)).filter((first) => first + Math.max(...members) < lanes);
  const [placesA, placesB, placesC] = [op.a, op.b, op.c].map(table);
  const { round } = op.types.d;
  const finish = op.arithmetic === 'saturate' ? (x: number) => Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, x)) : round;

  return (a, b, c) => {
    const d = c.map(() => new Float64Array(lanes));
    for (const first of groups) {
      const gather = (values: readonly Lanes[], places: number[]): number[] => {
        const matrix: number[] = [];
        places.forEach(
          (place, i) =>
            (matrix[place] = laneOf(values[Math.floor(i / members.length)], first + members[i % members.length])),
        );
        return matrix;
      };
      const [matrixA, matrixB, matrixC] = [gather(a, placesA), gather(b, placesB), gather(c, placesC)];
      placesC.forEach((place, i) => {
        const [m, n] = [place % M, Math.floor(place / M)];
        let total = matrixC[place];
        for (let k = 0; k < K; k++) total += matrixA[m + M * k] * matrixB[n + N * k];
        d[Math.floor(i / members.length)][first + members[i % members.length]] = finish(total);
      });
    }
    return d.map(collapse);
  };
}
