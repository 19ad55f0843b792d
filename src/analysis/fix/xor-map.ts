import { popcount } from '../../algebra/bits.ts';
import { lanesUsed, phaseLanes } from '../access/wavefronts.ts';
import type { Pattern } from './patterns.ts';
import type { XorTerm } from './remap.ts';

// A byte address is a vector over GF(2). Its bits 2 to 6 name the bank and those above the row. The map sought XORs
// H·row into the bank bits that no vector covers. Two lanes of a phase then collide if their addresses differ by
// (row, bank) with H·row = bank, so each difference rules out one value for the column of H of its highest row bit.

const ROW_SHIFT = 7;
const MOST_STEPS = 20_000;

interface Difference {
  readonly row: number;
  readonly bank: number;
  readonly weight: number;
}

/** The differences that could collide, listed under their highest row bit. */
function differences(patterns: readonly Pattern[], changeable: number): Difference[][] {
  const weights = new Map<number, number>();
  for (const { kind, bytes, count } of patterns) {
    const bankBits = 127 & -Math.max(4, kind.bytes);
    const [step, used] = [phaseLanes(kind, bytes), lanesUsed(kind)];
    for (let a = 0; a < used; a++) {
      for (let b = a - (a % step); b < a; b++) {
        const difference = Number.isNaN(bytes[a] + bytes[b]) ? 0 : (bytes[a] ^ bytes[b]) & (bankBits | -128);
        if (difference >> ROW_SHIFT > 0 && (difference & bankBits & ~changeable) === 0)
          weights.set(difference, (weights.get(difference) ?? 0) + count);
      }
    }
  }
  const byColumn: Difference[][] = [];
  for (const [difference, weight] of weights) {
    const row = difference >> ROW_SHIFT;
    (byColumn[31 - Math.clz32(row)] ??= []).push({ row, bank: difference & 127, weight });
  }
  return Array.from(byColumn, (listed) => listed ?? []);
}

/** For each value of the next column, the weight of the pairs that would collide. */
function collisions(columns: readonly number[], listed: readonly Difference[]): Float64Array {
  const weights = new Float64Array(128);
  for (const { row, bank, weight } of listed)
    weights[columns.reduce((value, column, bit) => ((row >> bit) & 1 ? value ^ column : value), bank)] += weight;
  return weights;
}

/** The columns of H with no collision if backtracking finds them, and else those that a greedy choice gives. */
function solve(byColumn: readonly Difference[][], changeable: number): number[] {
  const values = Array.from({ length: 128 }, (_, value) => value)
    .filter((value) => (value & ~changeable) === 0)
    .sort((a, b) => popcount(a) - popcount(b) || a - b);
  const columns: number[] = [];
  let steps = 0;
  const extend = (): boolean => {
    if (columns.length === byColumn.length) return true;
    const listed = byColumn[columns.length];
    steps += 1 + listed.length / 16;
    const weights = collisions(columns, listed);
    for (const value of values) {
      if (weights[value] > 0 || steps > MOST_STEPS) continue;
      columns.push(value);
      if (extend()) return true;
      columns.pop();
    }
    return false;
  };
  if (extend()) return columns;
  for (const listed of byColumn) {
    const weights = collisions(columns, listed);
    columns.push(values.reduce((best, value) => (weights[value] < weights[best] ? value : best)));
  }
  return columns;
}

/** `changeable` has the bits of an element's offset that the map may change. The element's size is a power of two. */
export function solveXorMap(patterns: readonly Pattern[], elementBytes: number, changeable: number): XorTerm[] {
  const bankBits = ((changeable & 255) * elementBytes) & 124;
  const masks = new Map<number, number>();
  for (const [rowBit, column] of solve(differences(patterns, bankBits), bankBits).entries()) {
    for (let bit = 2; bit < ROW_SHIFT; bit++) {
      const shift = ROW_SHIFT + rowBit - bit;
      if ((column >> bit) & 1) masks.set(shift, (masks.get(shift) ?? 0) | (2 ** bit / elementBytes));
    }
  }
  return [...masks].map(([shift, mask]) => ({ shift, mask })).sort((a, b) => a.shift - b.shift);
}
