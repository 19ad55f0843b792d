import type { Space } from '../../machine/report.ts';

// What a view needs to draw one value: plain data, made when the value is shown.

/** Whatever is left out or out of range falls back to the first choice. */
export interface PictureRequest {
  /** A `Binding.id`. */
  readonly binding: number;
  /** An index into `Binding.rounds`. */
  readonly round?: number;
  readonly tab?: string;
  /** An index for each of `Picture.pages`. */
  readonly page?: readonly number[];
  /** The first row and column, for a grid too large to send whole. */
  readonly origin?: readonly [number, number];
  /** Whose value to draw, where `Picture.followsThread` is set. */
  readonly thread?: number;
}

/** The extents of a mode, nested as in the layout. The first leaf varies fastest. */
export type Extents = number | readonly Extents[];

export interface Axis {
  /** Such as `M` or `mode 0`. */
  readonly label: string;
  readonly shape: Extents;
  readonly size: number;
  /** The grid's arrays cover the indices `start` to `start + count - 1`. */
  readonly start: number;
  readonly count: number;
}

/** Who holds each cell: the entries `start[cell]` to `start[cell + 1] - 1` of the other arrays, in thread order. */
export interface Holders {
  readonly start: Uint32Array;
  readonly thread: Int32Array;
  /** The index into the thread's own tensor or fragment. */
  readonly value: Int32Array;
  /** For values in registers: the number of the 32-bit register within the fragment. */
  readonly register?: Int32Array;
  /** For ldmatrix and stmatrix: 1 where the cell starts the row whose address this thread supplies. */
  readonly rowAddress?: Uint8Array;
}

/** `absent` is a cell that no thread holds, or that a comparison leaves out. */
export const CELL = { known: 0, wrong: 1, unknown: 2, absent: 3 } as const;

/** Whether a run touched a cell as the picture says. 0 is for a cell that neither touches. */
export const CHECK = { agrees: 1, differs: 2 } as const;

/** What memory holds in each cell of a grid. */
export interface Contents {
  /** NaN where it is not known. */
  readonly values: Float64Array;
  readonly states: Uint8Array;
  readonly expected?: Float64Array;
}

/** Pieces that no thread holds: the boxes of TMA, the descriptors of an MMA, or tiles in tensor memory. */
export interface Parts {
  /** Which piece each cell is in, or -1. */
  readonly index: Int32Array;
  readonly names: readonly string[];
  /** Shown in place of the offsets. */
  readonly texts?: readonly string[];
  /** What those are, such as `global coordinate`. */
  readonly meaning?: string;
}

/** Cell `(r, c)` has the index `(r - rows.start) * columns.count + (c - columns.start)` in every array. */
export interface Grid {
  readonly label: string;
  readonly rows: Axis;
  readonly columns: Axis;
  /** In elements, from the start of the buffer. NaN where unknown. */
  readonly offsets: Float64Array;
  /** Shown in place of the offsets, when a layout gives coordinates. */
  readonly texts?: readonly string[];
  /** For a swizzled layout: the offsets before the swizzle. */
  readonly unswizzled?: Float64Array;
  /** For shared memory: the bank of each element's first byte. */
  readonly banks?: Uint8Array;
  readonly holders?: Holders;
  readonly parts?: Parts;
  /** Set by an execution. The grid is then a heat map of these. */
  readonly contents?: Contents;
  /** A `CHECK` for each cell, laid over the picture. */
  readonly checks?: Uint8Array;
  /** What the offsets are, if they are not offsets of elements. */
  readonly meaning?: string;
  /** Two cells, in any pictures of one run, are the same element if their grids' `elements` and their offsets are equal. */
  readonly elements: string;
  readonly space?: Space;
  readonly buffer?: string;
}

export interface Picture {
  readonly title: string;
  /** Such as the layout as CuTe prints it. */
  readonly subtitle: string;
  readonly tabs: readonly { readonly id: string; readonly label: string }[];
  readonly tab: string;
  /**
   * `row` puts the grids side by side (a copy has its source, then its destination). `mma` has A (M×K), B (K×N)
   * and C (M×N), in that order. With no grids, the notes say why there is nothing to draw.
   */
  readonly arrangement: 'row' | 'mma';
  readonly grids: readonly Grid[];
  /** The modes after the first two: the grids show one index of each. */
  readonly pages: readonly {
    readonly label: string;
    readonly size: number;
    readonly index: number;
    /** Set if the pages are a sequence with a name for each, such as an iterator's moves. */
    readonly names?: readonly string[];
  }[];
  /** How many threads the holders range over; 0 if no grid has holders. */
  readonly threads: number;
  readonly followsThread: boolean;
  readonly notes: readonly string[];
}
