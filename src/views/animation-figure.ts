import { max } from 'd3';
import type { Block, AnimationCell, Frame } from '../analysis/explain/animations/animation.ts';
import type { Exportable } from './exportable.ts';
import { type Figure, Sheet } from './figure.ts';
import { type Colour, type Mark, textWidth } from './marks.ts';
import type { Palette } from './palette.ts';

const font = 10.5;
const cellHeight = 19;
const headingHeight = 18;
const tickHeight = 14;
const linkHeight = 46;
const gap = 22;
const margin = 14;

interface Placed {
  readonly block: Block;
  /** Of the first cell. */
  readonly x: number;
  readonly y: number;
  readonly cell: number;
  readonly heading: { readonly x: number; readonly y: number };
}

const widest = (texts: readonly string[] = []): number => max(texts, (text) => textWidth(text, font)) ?? 0;
const gutterOf = ({ rowLabels }: Block): number => (rowLabels ? Math.ceil(widest(rowLabels)) + 7 : 0);
const bottomOf = ({ block, y }: Placed): number => y + block.rows.length * cellHeight;
const rightOf = ({ block, x, cell, heading }: Placed): number =>
  Math.max(x + block.rows[0].length * cell, heading.x + textWidth(block.label, font));

function cellWidth({ rows, columnLabels = [] }: Block): number {
  return Math.max(20, Math.ceil(widest([...rows.flat().map(({ text }) => text), ...columnLabels])) + 6);
}

/**
 * Linked blocks stand one below the other, each after the first with its heading beneath, out of the arrows' way.
 * Others stand side by side where there is room.
 */
function place({ blocks, links }: Frame, room: number, top: number): Placed[] {
  const placed: Placed[] = [];
  const gutter = max(blocks, gutterOf) ?? 0;
  for (const block of blocks) {
    const [before, cell] = [placed.at(-1), cellWidth(block)];
    const above = headingHeight + (block.columnLabels ? tickHeight : 0);
    const beside = before && rightOf(before) + gap;
    if (before && links.length > 0) {
      const y = Math.max(bottomOf(before), before.heading.y + headingHeight / 2) + linkHeight;
      const heading = { x: margin + gutter, y: y + block.rows.length * cellHeight + headingHeight / 2 + 1 };
      placed.push({ block, x: margin + gutter, y, cell, heading });
      continue;
    }
    const fits = beside !== undefined && beside + gutterOf(block) + block.rows[0].length * cell <= room - margin;
    const [left, y] = fits ? [beside, top] : [margin, before ? bottomOf(before) + gap / 2 : top];
    const x = left + (links.length > 0 ? gutter : gutterOf(block));
    placed.push({ block, x, y: y + above, cell, heading: { x, y: y + headingHeight / 2 } });
  }
  return placed;
}

function colours({ tone, state }: AnimationCell, palette: Palette): readonly [fill: Colour, ink: Colour] {
  if (state) return state === 'lit' ? [palette.selected, palette.selectedInk] : [palette.empty, palette.muted];
  return [tone === undefined ? palette.neutral : palette.categories[tone % palette.categories.length], palette.ink];
}

function blockMarks({ block, x, y, cell, heading }: Placed, palette: Palette): Mark[] {
  const text = (
    words: string,
    at: { x: number; y: number },
    anchor: 'start' | 'middle' | 'end',
    fill = palette.muted,
  ): Mark => ({
    type: 'text',
    ...at,
    text: words,
    size: font,
    fill,
    anchor,
  });
  const middle = (row: number): number => y + (row + 0.5) * cellHeight;
  const cells = block.rows.flatMap((cellsOfRow, row) =>
    cellsOfRow.flatMap((each, column): Mark[] => {
      const [fill, ink] = colours(each, palette);
      const box = { x: x + column * cell, y: y + row * cellHeight, width: cell - 1, height: cellHeight - 1 };
      return [
        { type: 'rect', ...box, fill },
        text(each.text, { x: box.x + box.width / 2, y: middle(row) - 0.5 }, 'middle', ink),
      ];
    }),
  );
  return [
    {
      type: 'rect',
      x: heading.x - 2,
      y: heading.y - 7,
      width: textWidth(block.label, font) + 4,
      height: 14,
      fill: palette.paper,
    },
    text(block.label, heading, 'start', palette.softInk),
    ...cells,
    ...(block.rowLabels ?? []).map((label, row) => text(label, { x: x - 6, y: middle(row) }, 'end')),
    ...(block.columnLabels ?? []).map((label, column) =>
      text(label, { x: x + (column + 0.5) * cell, y: y - tickHeight / 2 }, 'middle'),
    ),
  ];
}

function linkMarks({ links }: Frame, placed: readonly Placed[], palette: Palette): Mark[] {
  const segments = (lit: boolean): number[] =>
    links.flatMap((link) => {
      if (link.lit !== lit) return [];
      const [from, to] = [placed[link.block], placed[link.block + 1]];
      const [x1, x2, y2] = [from.x + (link.from + 0.5) * from.cell, to.x + (link.to + 0.5) * to.cell, to.y - 1];
      const [y1, bend] = [y2 - linkHeight + 4, y2 - 7];
      const head = lit ? [x2 - 3, y2 - 4, x2, y2, x2 + 3, y2 - 4, x2, y2] : [];
      return [x1, bottomOf(from), x1, y1, x1, y1, x2, bend, x2, bend, x2, y2, ...head];
    });
  return [
    { type: 'lines', segments: segments(false), stroke: palette.faint, width: 1 },
    { type: 'lines', segments: segments(true), stroke: palette.selected, width: 1.6 },
  ];
}

/** One frame, without its caption. It is wider than `room` only if a block is. */
export function frameFigure(frame: Frame, palette: Palette, room: number, top = 0): Figure {
  const placed = place(frame, room, top);
  return {
    width: Math.ceil((max(placed, rightOf) ?? 0) + margin),
    height: Math.ceil(max(placed, (each) => Math.max(bottomOf(each), each.heading.y + headingHeight / 2)) ?? 0) + 4,
    marks: [...linkMarks(frame, placed, palette), ...placed.flatMap((each) => blockMarks(each, palette))],
  };
}

const paperWidth = 900;

export function exportedFrame(title: string, frame: Frame): Exportable {
  return {
    title,
    figure(palette) {
      const sheet = new Sheet(Math.max(480, frameFigure(frame, palette, paperWidth).width), palette);
      sheet.title(title);
      const { marks, height } = frameFigure(frame, palette, paperWidth, sheet.y + 4);
      sheet.add(marks, height + 4 - sheet.y);
      sheet.note(frame.caption);
      return sheet.finish();
    },
    table: () => [
      ['block', 'row', 'column', 'text'],
      ...frame.blocks.flatMap(({ label, rows, rowLabels, columnLabels }) =>
        rows.flatMap((cells, row) =>
          cells.map(({ text }, column) => [
            label,
            rowLabels?.[row] || row,
            columnLabels?.[column] || column,
            /^-?\d+$/.test(text) ? Number(text) : text,
          ]),
        ),
      ),
    ],
  };
}
