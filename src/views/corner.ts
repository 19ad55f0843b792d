import { cross, cumsum, range } from 'd3';
import type { Grid, Picture } from '../analysis/pictures/picture.ts';

function cornerOfGrid(grid: Grid, height: number, width: number): Grid {
  const rows = { ...grid.rows, count: Math.min(grid.rows.count, height) };
  const columns = { ...grid.columns, count: Math.min(grid.columns.count, width) };
  const cells = cross(range(rows.count), range(columns.count), (row, column) => row * grid.columns.count + column);
  const { offsets, texts, unswizzled, banks, holders, parts } = grid;
  const taken = <T>(all: ArrayLike<T>, indices = cells): T[] => indices.map((index) => all[index]);
  const entries = holders ? cells.map((cell) => range(holders.start[cell], holders.start[cell + 1])) : [];
  const held = entries.flat();
  return {
    ...grid,
    rows,
    columns,
    offsets: Float64Array.from(taken(offsets)),
    texts: texts && taken(texts),
    unswizzled: unswizzled && Float64Array.from(taken(unswizzled)),
    banks: banks && Uint8Array.from(taken(banks)),
    parts: parts && { ...parts, index: Int32Array.from(taken(parts.index)), texts: parts.texts && taken(parts.texts) },
    holders: holders && {
      start: Uint32Array.of(0, ...cumsum(entries, ({ length }) => length)),
      thread: Int32Array.from(taken(holders.thread, held)),
      value: Int32Array.from(taken(holders.value, held)),
      register: holders.register && Int32Array.from(taken(holders.register, held)),
      rowAddress: holders.rowAddress && Uint8Array.from(taken(holders.rowAddress, held)),
    },
  };
}

/** The first rows and columns of each grid of an inspected value, for where there is little room. Its axes say what is left out. */
export function cornerOf(picture: Picture, height: number, width: number): Picture {
  return { ...picture, grids: picture.grids.map((grid) => cornerOfGrid(grid, height, width)) };
}
