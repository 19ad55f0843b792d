import type { Extents, Grid, Picture } from '../../src/analysis/pictures/picture.ts';

type Holder = readonly [thread: number, value: number, rowAddress?: boolean];

function size(shape: Extents): number {
  return typeof shape === 'number' ? shape : shape.reduce((product: number, mode) => product * size(mode), 1);
}

/** A grid stored row after row. */
export function sampleGrid(
  rowShape: Extents,
  columnShape: Extents,
  holdersOf?: (row: number, column: number) => readonly Holder[],
  rest: Partial<Grid> = {},
): Grid {
  const axis = (label: string, shape: Extents) => ({ label, shape, size: size(shape), start: 0, count: size(shape) });
  const [rows, columns] = [axis('M', rowShape), axis('N', columnShape)];
  const offsets = Float64Array.from({ length: rows.count * columns.count }, (_, cell) => cell);
  const grid = { label: 'tile', rows, columns, offsets, elements: 'tile', ...rest };
  if (!holdersOf) return grid;
  const cells = Array.from(offsets, (cell) => holdersOf(Math.floor(cell / columns.count), cell % columns.count));
  const all = cells.flat();
  let total = 0;
  const holders = {
    start: Uint32Array.from([0, ...cells.map((held) => (total += held.length))]),
    thread: Int32Array.from(all, ([thread]) => thread),
    value: Int32Array.from(all, ([, value]) => value),
    register: Int32Array.from(all, ([, value]) => value >> 1),
    rowAddress: all.some((holder) => holder[2]) ? Uint8Array.from(all, (holder) => Number(holder[2] ?? 0)) : undefined,
  };
  return { ...grid, holders };
}

export function samplePicture(grids: readonly Grid[], rest: Partial<Picture> = {}): Picture {
  const threads = grids.flatMap((grid) => [...(grid.holders?.thread ?? [])]).reduce((a, b) => Math.max(a, b + 1), 0);
  const plain = { title: 'sample', subtitle: '', tabs: [], tab: '', pages: [], followsThread: false, notes: [] };
  return { ...plain, arrangement: 'row', grids, threads, ...rest };
}
