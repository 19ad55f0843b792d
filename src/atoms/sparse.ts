import type { MmaOperation } from './catalogue/operation.ts';

/** How many of A's elements along K one nibble of metadata covers. Half of them are stored. */
export function sparseGroup({ sparsity }: MmaOperation): number {
  return 4 / (sparsity?.type.bits ?? NaN);
}

/**
 * Where in its group the `stored`th kept element stands. A nibble is two 2-bit indices of quarters of the group, so a
 * 32-bit element takes two quarters, and a quarter holds two 4-bit elements.
 */
export function keptColumn(group: number, nibble: number, stored: number): number {
  if (group === 2) return (nibble & 3) >> 1;
  const run = group / 4;
  return ((nibble >> (2 * Math.floor(stored / run))) & 3) * run + (stored % run);
}

/** Puts the stored half of a row-major A at its places in `matrix`, and zeros between. */
export function expandSparse(
  group: number,
  stored: Float64Array,
  nibbles: Float64Array,
  matrix: Float64Array,
): Float64Array {
  matrix.fill(0);
  stored.forEach((value, i) => {
    const at = Math.floor((2 * i) / group);
    matrix[at * group + keptColumn(group, nibbles[at], i % (group / 2))] = Number.isNaN(nibbles[at]) ? NaN : value;
  });
  return matrix;
}
