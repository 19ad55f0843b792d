import type { Drawing } from './drawing.ts';
import { HolderList } from './holders.ts';
import type { Axis, Grid, Holders } from './picture.ts';

/** The least step along one axis after which the same threads hold the cells again. */
function periodOf({ rows, columns }: Grid, { start, thread }: Holders, side: 'rows' | 'columns'): number {
  const [length, stride] = side === 'rows' ? [rows.count, columns.count] : [columns.count, 1];
  const isSame = (a: number, b: number): boolean => {
    const count = start[a + 1] - start[a];
    let i = 0;
    while (i < count && thread[start[a] + i] === thread[start[b] + i]) i++;
    return i === count && count === start[b + 1] - start[b];
  };
  const repeatsAfter = (period: number): boolean => {
    for (let cell = 0; cell < rows.count * columns.count; cell++)
      if (Math.floor(cell / stride) % length >= period && !isSame(cell, cell - period * stride)) return false;
    return true;
  };
  let period = 1;
  while (period < length && (length % period !== 0 || !repeatsAfter(period))) period++;
  return period;
}

/** The corner of a partition that the rest of it repeats, with other values of the same threads. */
export function oneRepeat(drawing: Drawing): Drawing {
  const [grid] = drawing.grids;
  const { holders, rows, columns } = grid;
  if (!holders) return drawing;
  const [height, width] = [periodOf(grid, holders, 'rows'), periodOf(grid, holders, 'columns')];
  const [down, across] = [rows.count / height, columns.count / width];
  const note =
    down * across === 1
      ? 'The pattern of threads does not repeat.'
      : `This ${height}×${width} pattern of threads repeats: ${down} down, and ${across} across.`;
  const cells = Array.from({ length: height * width }, (_, i) => Math.floor(i / width) * columns.count + (i % width));
  const kept = new HolderList(cells.length);
  cells.forEach((cell, i) => {
    for (let entry = holders.start[cell]; entry < holders.start[cell + 1]; entry++)
      kept.add(
        i,
        holders.thread[entry],
        holders.value[entry],
        holders.register?.[entry] ?? -1,
        holders.rowAddress?.[entry] === 1,
      );
  });
  const cut = (axis: Axis, count: number): Axis =>
    count === axis.count ? axis : { ...axis, count, size: axis.start + count, shape: axis.start + count };
  const { offsets, texts, unswizzled, banks } = grid;
  const corner: Grid = {
    ...grid,
    rows: cut(rows, height),
    columns: cut(columns, width),
    holders: kept.finish(),
    offsets: Float64Array.from(cells, (cell) => offsets[cell]),
    texts: texts && cells.map((cell) => texts[cell]),
    unswizzled: unswizzled && Float64Array.from(cells, (cell) => unswizzled[cell]),
    banks: banks && Uint8Array.from(cells, (cell) => banks[cell]),
  };
  return { ...drawing, grids: [corner], notes: [note, ...(drawing.notes ?? [])] };
}
