import { WARP } from '../../tensor/hardware.ts';

const SHORTEST_ROW = 8;
const MOST_CANDIDATES = 24;

/**
 * The row length under which a flat array's touched offsets make the smallest box. The candidates are the commonest
 * steps between neighbouring threads and values, and between runs. Of equal boxes, the one that suits a screen wins.
 */
export function rowLength(offsets: readonly number[]): number {
  const sorted = Float64Array.from(new Set(offsets)).sort();
  const counts = new Map<number, number>();
  const note = (step: number): void => void (step >= SHORTEST_ROW && counts.set(step, (counts.get(step) ?? 0) + 1));
  const runStarts = sorted.filter((offset, i) => offset !== sorted[i - 1] + 1);
  runStarts.forEach((offset, i) => note(offset - runStarts[i - 1]));
  for (let apart = 1; apart < offsets.length; apart *= 2) note(Math.abs(offsets[apart] - offsets[0]));
  const common = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_CANDIDATES);
  const boxes = [...common.map(([step]) => step), WARP].map((length) => {
    const columns = sorted.map((offset) => ((offset % length) + length) % length).sort();
    const rows = Math.floor(sorted[sorted.length - 1] / length) - Math.floor(sorted[0] / length) + 1;
    const width = columns[columns.length - 1] - columns[0] + 1;
    return { length, area: rows * width, skew: Math.abs(Math.log2(width / rows / 2)) };
  });
  return boxes.sort((a, b) => a.area - b.area || a.skew - b.skew)[0].length;
}
