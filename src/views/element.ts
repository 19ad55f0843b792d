import type { Grid, Picture } from '../analysis/pictures/picture.ts';
import { cellCount } from './holders.ts';

/** A cell of a grid, by its index in the grid's arrays. */
export interface Spot {
  readonly grid: Grid;
  readonly cell: number;
}

/** What a cell stands for, in a form that other pictures can look up. */
export interface TensorElement {
  /** As `Grid.elements`. */
  readonly elements: string;
  /** Null where unknown; the row and column then identify it. */
  readonly offset: number | null;
  readonly row: number;
  readonly column: number;
}

export function elementAt({ grid, cell }: Spot): TensorElement {
  return {
    elements: grid.elements,
    offset: Number.isFinite(grid.offsets[cell]) ? grid.offsets[cell] : null,
    row: grid.rows.start + Math.floor(cell / grid.columns.count),
    column: grid.columns.start + (cell % grid.columns.count),
  };
}

export function cellIndex({ rows, columns }: Grid, row: number, column: number): number | undefined {
  const [r, c] = [row - rows.start, column - columns.start];
  return r >= 0 && r < rows.count && c >= 0 && c < columns.count ? r * columns.count + c : undefined;
}

/** Every cell that is this element: several, if the layout repeats offsets. The one in its own place comes first. */
export function cellsOf(grid: Grid, { elements, offset, row, column }: TensorElement): number[] {
  if (grid.elements !== elements) return [];
  const own = cellIndex(grid, row, column);
  if (offset === null) return own !== undefined && Number.isNaN(grid.offsets[own]) ? [own] : [];
  const cells = own !== undefined && grid.offsets[own] === offset ? [own] : [];
  for (let cell = grid.offsets.indexOf(offset); cell >= 0; cell = grid.offsets.indexOf(offset, cell + 1)) {
    if (cell !== own) cells.push(cell);
  }
  return cells;
}

export function findElement(picture: Picture, element: TensorElement, preferredGrid = 0): Spot | undefined {
  for (const grid of [...picture.grids.slice(preferredGrid, preferredGrid + 1), ...picture.grids]) {
    const [cell] = cellsOf(grid, element);
    if (cell !== undefined) return { grid, cell };
  }
  return undefined;
}

/** The cells of a thread, in the order of its values. */
export function threadCells(grid: Grid, thread: number): { value: number; cell: number }[] {
  const { holders } = grid;
  const found: { value: number; cell: number }[] = [];
  for (let cell = 0; holders && cell < cellCount(grid); cell++) {
    for (let i = holders.start[cell]; i < holders.start[cell + 1]; i++) {
      if (holders.thread[i] === thread) found.push({ value: holders.value[i], cell });
    }
  }
  return found.sort((a, b) => a.value - b.value);
}
