// The one description of a drawing. SVG, canvas and TikZ each only translate it. Lengths are pixels, y runs down.

/** `0xRRGGBB`. */
export type Colour = number;

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Rows `top` to `bottom - 1` and columns `left` to `right - 1`, counted within a grid's arrays. */
export interface CellRange {
  readonly top: number;
  readonly bottom: number;
  readonly left: number;
  readonly right: number;
}

export interface RectMark extends Box {
  readonly type: 'rect';
  readonly fill: Colour;
}

export interface LinesMark {
  readonly type: 'lines';
  /** `x1, y1, x2, y2` for each segment. */
  readonly segments: readonly number[];
  readonly stroke: Colour;
  readonly width: number;
}

/** Points right, and fills its box. */
export interface ArrowMark extends Box {
  readonly type: 'arrow';
  readonly fill: Colour;
}

/** A curve that runs down through its points, upright at each, and ends in an arrowhead. */
export interface LinkMark {
  readonly type: 'link';
  readonly points: readonly (readonly [number, number])[];
  readonly stroke: Colour;
  readonly width: number;
  readonly dashed: boolean;
}

/** Monospaced, so that its width is known without a browser. `y` is the middle of the line. */
export interface TextMark {
  readonly type: 'text';
  readonly x: number;
  readonly y: number;
  readonly text: string;
  readonly size: number;
  readonly fill: Colour;
  readonly anchor: 'start' | 'middle' | 'end';
  readonly bold?: boolean;
  /** Set if it reads upwards. It is turned about `x, y`. */
  readonly isTurned?: boolean;
}

/** The fills of a grid whose first cell is at `x, y`. A canvas draws it as one bitmap. */
export interface CellsMark {
  readonly type: 'cells';
  readonly x: number;
  readonly y: number;
  readonly cell: number;
  readonly columns: number;
  readonly fills: Uint32Array;
  readonly range: CellRange;
}

export type Mark = RectMark | LinesMark | LinkMark | ArrowMark | TextMark | CellsMark;

export const fontFamily = 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace';

/** A character's width, and the drop from a line's middle to its baseline, as fractions of the font size. */
export const characterWidth = 0.61;
export const baselineDrop = 0.36;

export function textWidth(text: string, size: number): number {
  return text.length * size * characterWidth;
}

export function hex(colour: Colour): string {
  return `#${colour.toString(16).padStart(6, '0')}`;
}

export function boxSegments({ x, y, width, height }: Box): number[] {
  const right = x + width;
  const bottom = y + height;
  return [x, y, right, y, right, y, right, bottom, right, bottom, x, bottom, x, bottom, x, y];
}

/** One rectangle for each run of equal fills in a row. */
export function cellRects({ x, y, cell, columns, fills, range }: CellsMark): RectMark[] {
  const rects: RectMark[] = [];
  for (let row = range.top; row < range.bottom; row++) {
    for (let column = range.left, end = column; column < range.right; column = end) {
      const fill = fills[row * columns + column];
      while (end < range.right && fills[row * columns + end] === fill) end++;
      const width = (end - column) * cell;
      rects.push({ type: 'rect', x: x + column * cell, y: y + row * cell, width, height: cell, fill });
    }
  }
  return rects;
}

/** Exports keep two decimal places. */
export function round(length: number): number {
  return Math.round(length * 100) / 100;
}

/** A link's curve and its arrowhead, as SVG path data. */
export function linkPaths({ points }: LinkMark): [curve: string, head: string] {
  const [x, y] = points[points.length - 1].map(round);
  const curve = points.map(([across, down], i) => {
    if (i === 0) return `M ${round(across)} ${round(down)}`;
    const end = round(i === points.length - 1 ? down - 5 : down);
    const middle = round((points[i - 1][1] + end) / 2);
    return `C ${round(points[i - 1][0])} ${middle} ${round(across)} ${middle} ${round(across)} ${end}`;
  });
  return [curve.join(' '), `M ${x} ${y} l -3.5 -6 l 7 0 z`];
}
