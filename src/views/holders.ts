import type { Grid, Holders } from '../analysis/pictures/picture.ts';

/** The entry that a cell shows: `thread`'s if it has one, else the one that gives a row's address, else the first. */
export function shownHolder(holders: Holders, cell: number, thread?: number): number | undefined {
  const first = holders.start[cell];
  const end = holders.start[cell + 1];
  let shown = first < end ? first : undefined;
  for (let i = first; i < end; i++) {
    if (holders.thread[i] === thread) return i;
    if (holders.rowAddress?.[i] && !holders.rowAddress[shown ?? i]) shown = i;
  }
  return shown;
}

export function holds(holders: Holders, cell: number, thread: number): boolean {
  for (let i = holders.start[cell]; i < holders.start[cell + 1]; i++) if (holders.thread[i] === thread) return true;
  return false;
}

/** One thread can hold a cell as several of its values, so this may be less than the number of entries. */
export function threadCount(holders: Holders, cell: number): number {
  const first = holders.start[cell];
  let count = 0;
  for (let i = first; i < holders.start[cell + 1]; i++) {
    if (i === first || holders.thread[i] !== holders.thread[i - 1]) count++;
  }
  return count;
}

export function startsRow(holders: Holders, cell: number): boolean {
  for (let i = holders.start[cell]; i < holders.start[cell + 1]; i++) if (holders.rowAddress?.[i]) return true;
  return false;
}

export function cellCount(grid: Grid): number {
  return grid.rows.count * grid.columns.count;
}

export function someCell(grid: Grid, test: (cell: number) => boolean): boolean {
  for (let cell = cellCount(grid) - 1; cell >= 0; cell--) if (test(cell)) return true;
  return false;
}
