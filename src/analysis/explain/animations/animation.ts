// The picture of an operation: small tables of cells with arrows between them, one frame for each point or piece.

export interface AnimationCell {
  readonly text: string;
  /** Cells with equal tones belong together. With none a cell is neutral. */
  readonly tone?: number;
  /** `lit` is what the frame is about; `empty` a place that nothing reaches. */
  readonly state?: 'lit' | 'empty';
}

export interface Block {
  readonly label: string;
  readonly rows: readonly (readonly AnimationCell[])[];
  readonly rowLabels?: readonly string[];
  readonly columnLabels?: readonly string[];
}

/** From a column of one block to a column of the next. */
export interface Link {
  readonly block: number;
  readonly from: number;
  readonly to: number;
  readonly lit: boolean;
}

export interface Frame {
  readonly blocks: readonly Block[];
  readonly links: readonly Link[];
  readonly caption: string;
}

export interface Animation {
  readonly title: string;
  readonly frames: number;
  /** The frame to open on. */
  readonly start: number;
  frame(index: number): Frame;
}

export function indicesFrom(start: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => start + i);
}

/** The page of at most `most` indices below `size` that holds `index`. */
export function pageAround(index: number, size: number, most: number): number[] {
  const start = index - (index % most);
  return indicesFrom(start, Math.min(most, size - start));
}

/** Such as " (16 to 31 of 128)", if the page is not all. */
export function pageNote(page: readonly number[], size: number): string {
  return page.length < size ? ` (${page[0]} to ${page.at(-1)} of ${size})` : '';
}
