import type { Grid, Holders, Parts } from '../analysis/pictures/picture.ts';
import type { Colouring } from './fills.ts';
import { contentText } from './heat.ts';
import { shownHolder, threadCount } from './holders.ts';
import { characterWidth, type Colour, type Mark, type RectMark, type TextMark, textWidth } from './marks.ts';
import type { Palette } from './palette.ts';
import { cellBox, forEachVisibleCell, type Panel } from './scene.ts';

export interface Style {
  readonly palette: Palette;
  readonly colouring: Colouring;
  /** The selected thread. */
  readonly thread?: number;
}

const smallestFont = 7.5;
const largestFont = 13;
/** The least room between the labels of neighbouring cells. Any less, and two numbers read as one. */
const labelGap = 4;
const twoLineCell = 23;

export function offsetText(grid: Grid, cell: number): string {
  return grid.texts?.[cell] ?? (Number.isNaN(grid.offsets[cell]) ? '?' : String(grid.offsets[cell]));
}

/** A cell's label: one or two lines. `terse` drops the count of further threads. */
export function cellLines(grid: Grid, cell: number, { colouring, thread }: Style, terse = false): string[] {
  const { holders, banks, unswizzled, contents, parts } = grid;
  if (contents) return [contentText(contents, cell, terse ? 2 : 3)];
  if (parts && colouring === 'part')
    return parts.index[cell] < 0 ? [] : [parts.texts?.[cell] ?? offsetText(grid, cell)];
  if (holders && colouring !== 'offset' && colouring !== 'bank' && colouring !== 'swizzle') {
    const holder = shownHolder(holders, cell, thread);
    if (holder === undefined) return [];
    const others = threadCount(holders, cell) - 1;
    const repeats = holder + 1 < holders.start[cell + 1] && holders.thread[holder + 1] === holders.thread[holder];
    return [
      `T${holders.thread[holder]}${others === 0 ? '' : terse ? '+' : `+${others}`}`,
      `V${holders.value[holder]}${repeats ? '+' : ''}`,
    ];
  }
  const offset = offsetText(grid, cell);
  if (offset === '?') return [offset];
  if (colouring === 'bank' && banks) return [`B${banks[cell]}`, offset];
  return unswizzled && unswizzled[cell] !== grid.offsets[cell] ? [offset, `(${unswizzled[cell]})`] : [offset];
}

function fontFor(cell: number, characters: number, lines: number): number {
  const size = Math.min(
    largestFont,
    cell * (lines > 1 ? 0.38 : 0.62),
    (cell - labelGap) / (characters * characterWidth),
  );
  return Math.floor(size * 2) / 2;
}

/** Undefined if the labels do not fit. All cells in view share one size. */
function perCellLabels(
  panel: Panel,
  fills: Uint32Array,
  style: Style,
  lines: number,
  terse: boolean,
): TextMark[] | undefined {
  if (fontFor(panel.cell, 1, lines) < smallestFont) return undefined;
  const labels: [number, string[]][] = [];
  let longest = 1;
  forEachVisibleCell(panel, (cell) => {
    const texts = cellLines(panel.grid, cell, style, terse).slice(0, lines);
    for (const text of texts) longest = Math.max(longest, text.length);
    labels.push([cell, texts]);
  });
  const size = fontFor(panel.cell, longest + (panel.cell > 30 ? 0.6 : 0), lines);
  if (size < (terse ? smallestFont : smallestFont + 1)) return undefined;
  const { palette } = style;
  return labels.flatMap(([cell, texts]) => {
    const { x, y } = cellBox(panel, cell);
    return texts.map((text, line): TextMark => {
      const ink = line === 0 ? palette.ink : palette.softInk;
      return {
        type: 'text',
        x: x + panel.cell / 2,
        y: y + panel.cell / 2 + (line - (texts.length - 1) / 2) * size * 1.1,
        text,
        size: line === 0 ? size : Math.max(smallestFont, size - 1.5),
        fill: fills[cell] === palette.selected || fills[cell] === palette.alarm ? palette.selectedInk : ink,
        anchor: 'middle',
      };
    });
  });
}

/** Keeps the lines between cells from crossing a label with this centre. */
function plate(x: number, y: number, width: number, height: number, fill: Colour): RectMark {
  return { type: 'rect', x: x - width / 2, y: y - height / 2, width, height, fill };
}

/** The font of a block's label, and what it loses: a short block drops the T, and then the +. */
function fittedLabel(
  longest: string,
  along: number,
  across: number,
  leastCut = 0,
): { cut: number; size: number } | undefined {
  const sizeFor = (characters: number): number =>
    Math.floor(2 * Math.min(10, across - 1, (along - labelGap) / (characters * characterWidth))) / 2;
  return (longest.endsWith('+') ? [0, 1, 2] : [0, 1])
    .slice(leastCut)
    .map((cut) => ({ cut, size: sizeFor(longest.length - cut) }))
    .find(({ size }) => size >= smallestFont);
}

/**
 * Where cells are too small for their own labels: one for each rectangle of cells that a thread holds. In a tall one
 * that is too narrow, it reads upwards.
 */
function blockLabels(panel: Panel, holders: Holders, fills: Uint32Array, { palette, thread }: Style): Mark[] {
  const { range, cell: side } = panel;
  const columns = panel.grid.columns.count;
  // Twice the thread, plus one if the cell is shared; -1 if it is empty or already in a block.
  const owners = new Int32Array(columns * (range.bottom - range.top)).fill(-1);
  const base = range.top * columns;
  forEachVisibleCell(panel, (cell) => {
    const holder = shownHolder(holders, cell, thread);
    if (holder !== undefined) owners[cell - base] = holders.thread[holder] * 2 + Number(threadCount(holders, cell) > 1);
  });
  const name = (owner: number): string => `T${owner >> 1}${owner & 1 ? '+' : ''}`;
  const longest = name(owners.reduce((a, b) => Math.max(a, b), 0));
  const [plates, texts]: [RectMark[], Mark[]] = [[], []];
  forEachVisibleCell(panel, (cell) => {
    const at = cell - base;
    const owner = owners[at];
    if (owner < 0) return;
    let width = 1;
    while ((cell % columns) + width < range.right && owners[at + width] === owner) width++;
    let height = 0;
    for (let from = at; from < owners.length; from += columns, height++) {
      let same = 0;
      while (same < width && owners[from + same] === owner) same++;
      if (same < width) break;
      owners.fill(-1, from, from + width);
    }
    const level = fittedLabel(longest, width * side, height * side);
    const label = level ?? (height > width ? fittedLabel(longest, height * side, width * side - 1, 1) : undefined);
    if (!label) return;
    const [text, { size }] = [[name(owner), name(owner).slice(1), String(owner >> 1)][label.cut], label];
    const corner = cellBox(panel, cell);
    const [x, y] = [corner.x + (width * side) / 2, corner.y + (height * side) / 2];
    const room = width === 1 ? side - 1 : level ? textWidth(text, size) + 2 : size;
    const length = level ? size * 2 : textWidth(text, size) + 2;
    if (width * height > 1) plates.push(plate(x, y, room, Math.min(length, height * side - 2), fills[cell]));
    const fill = owner >> 1 === thread ? palette.selectedInk : palette.ink;
    texts.push({ type: 'text', x, y, text, size, fill, anchor: 'middle', ...(!level && { isTurned: true }) });
  });
  // A canvas pays for each change of colour.
  return [...plates.sort((a, b) => a.fill - b.fill), ...texts];
}

/** The name of each part that is a rectangle with room for it. */
function partLabels(panel: Panel, { index, names }: Parts, fills: Uint32Array, { palette }: Style): Mark[] {
  const spans = new Map<number, { readonly first: number; last: number; cells: number }>();
  forEachVisibleCell(panel, (cell) => {
    const span = spans.get(index[cell]) ?? { first: cell, last: cell, cells: 0 };
    if (index[cell] >= 0) spans.set(index[cell], Object.assign(span, { last: cell, cells: span.cells + 1 }));
  });
  return [...spans].flatMap(([part, { first, last, cells }]): Mark[] => {
    const [from, to, text] = [cellBox(panel, first), cellBox(panel, last), names[part]];
    const [width, height] = [to.x - from.x + panel.cell, to.y - from.y + panel.cell];
    const size = Math.floor(Math.min(largestFont, height - 1, (width - labelGap) / (text.length * characterWidth)));
    if (size < smallestFont || Math.round((width * height) / panel.cell ** 2) !== cells) return [];
    const [x, y] = [from.x + width / 2, from.y + height / 2];
    return [
      plate(x, y, textWidth(text, size), Math.min(size * 2, height - 2), fills[first]),
      { type: 'text', x, y, text, size, fill: palette.ink, anchor: 'middle' },
    ];
  });
}

/** The fullest labels that the zoom has room for. */
export function labelMarks(panel: Panel, fills: Uint32Array, style: Style): Mark[] {
  const { holders, parts } = panel.grid;
  if (parts && style.colouring === 'part')
    return perCellLabels(panel, fills, style, 1, true) ?? partLabels(panel, parts, fills, style);
  if (panel.cell >= twoLineCell) {
    const full = perCellLabels(panel, fills, style, 2, false) ?? perCellLabels(panel, fills, style, 2, true);
    if (full) return full;
  }
  if (holders && ['thread', 'warp', 'value'].includes(style.colouring)) {
    return panel.cell >= 5 ? blockLabels(panel, holders, fills, style) : [];
  }
  return perCellLabels(panel, fills, style, 1, true) ?? [];
}
