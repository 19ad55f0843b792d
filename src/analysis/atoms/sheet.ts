import type { IntTuple } from '../../algebra/int-tuple.ts';
import type { Layout } from '../../algebra/layout.ts';
import { asPicture } from '../pictures/drawing.ts';
import type { Grid, Picture } from '../pictures/picture.ts';
import { coordinateGrid, threadValueGrid } from '../pictures/thread-value.ts';
import { windowOf } from '../pictures/window.ts';

// What the Atoms page shows of one atom: a picture, and what each of its grids means.

/** How a thread's values lie in its registers, from the low bits of the first upwards. */
export interface Packing {
  /** What PTX calls the registers, before their number: `a` for a0, a1, …. */
  readonly prefix: string;
  /** What the PTX manual calls an MMA's values, before their number: `a` for a0 to a7, in four registers. */
  readonly valuePrefix?: string;
  readonly registerBits: number;
  /** In a sparse operand, a logical element's share. */
  readonly valueBits: number;
  /** In a sparse operand, half of this many values are stored. Which half is up to the metadata. */
  readonly group?: number;
}

/** A rectangle of cells in the grid with these `elements`. */
export interface Region {
  readonly elements: string;
  readonly row: number;
  readonly column: number;
  readonly rows: number;
  readonly columns: number;
}

/** One operand, or one side of a copy. */
export interface Part {
  /** As in `A[5][3]`. */
  readonly name: string;
  readonly grid: Grid;
  /** Set if it is in registers. */
  readonly packing?: Packing;
  /** For a cell that is not in a register: where it is. */
  readonly place?: (row: number, column: number) => string;
  /** The cells of other parts that a cell goes with. */
  readonly linked?: (row: number, column: number) => readonly Region[];
  /** How it goes with them. */
  readonly role?: (row: number, column: number) => string;
}

export interface Sheet {
  readonly picture: Picture;
  readonly parts: readonly Part[];
  /** Whether it should open with all of it in view, even if the labels then do not fit. */
  readonly opensWhole?: boolean;
  /** For an MMA: whether two threads work on the same outputs. */
  readonly cooperate?: (one: number, other: number) => boolean;
}

export function sheetOf(title: string, parts: readonly Part[], threads: number, notes: readonly string[] = []): Sheet {
  const arrangement = parts.length === 3 ? 'mma' : 'row';
  const grids = parts.map(({ grid }) => grid);
  return { parts, picture: asPicture(title, '', { arrangement, grids, threads, notes }) };
}

export interface GridPlan {
  readonly label: string;
  readonly axes: readonly [string, string];
  /** (row, column) → the index that `held` gives. */
  readonly tile: Layout;
  /** (thread, value) → index. Absent if no thread holds the cells. */
  readonly held?: Layout;
  readonly threadOf?: (index: number) => number;
  readonly valueBits?: number;
  readonly rowLength?: number;
  /** Grids of one name and size share their selection. */
  readonly name: string;
}

function elementsOf(name: string, shape: IntTuple): string {
  const { rows, columns } = windowOf(shape, {});
  return `atom ${name} ${rows.size}×${columns.size}`;
}

export function gridFrom({ held, name, ...plan }: GridPlan): Grid {
  if (!held) return coordinateGrid(plan.label, plan.tile.shape, plan.axes, elementsOf(name, plan.tile.shape));
  return threadValueGrid({ ...plan, layout: held, elements: elementsOf(name, plan.tile.shape) }, { binding: 0 });
}

export function regionOf({ elements }: Grid, row: number, column: number, rows = 1, columns = 1): Region {
  return { elements, row, column, rows, columns };
}
