import { max, sum } from 'd3';
import type { Picture } from '../analysis/pictures/picture.ts';
import { frameMarks } from './axes.ts';
import { cellMarks } from './cells.ts';
import { type Colouring, colourings, gridFills } from './fills.ts';
import { cellCount } from './holders.ts';
import { cellLines, type Style } from './labels.ts';
import { legend, type LegendEntry } from './legend.ts';
import { characterWidth, type Colour, type Mark, textWidth } from './marks.ts';
import { type Palette, palettes } from './palette.ts';
import { arrange, axisFont, headingDetails, panels, sceneSize, type Size } from './scene.ts';

/** A whole picture on paper, with its title, legend and notes. */
export interface Figure extends Size {
  readonly marks: readonly Mark[];
}

export interface FigureOptions {
  readonly colouring?: Colouring;
  readonly palette?: Palette;
  /** The selected thread, whose cells are inverted. */
  readonly thread?: number;
  /** Cells shrink until the figure is no wider, or they are as small as they get. */
  readonly width?: number;
  readonly largestCell?: number;
}

const margin = 14;
const lineHeight = 17;
const noteFont = 11;
const smallestCell = 9;

function labelledCell(picture: Picture, style: Style): number {
  let longest = 0;
  for (const grid of picture.grids) {
    for (let cell = cellCount(grid) - 1; cell >= 0; cell--) {
      for (const line of cellLines(grid, cell, style)) longest = Math.max(longest, line.length);
    }
  }
  return Math.max(32, Math.ceil((longest + 0.6) * characterWidth * 10) + 2);
}

function wrap(text: string, characters: number): string[] {
  const line = new RegExp(`\\S.{0,${characters - 1}}(?=\\s|$)|\\S{${characters}}`, 'gu');
  return text.match(line) ?? [];
}

/** A figure that is filled from the top down. */
export class Sheet {
  /** Where the next thing goes. */
  y = margin;
  private readonly marks: (readonly Mark[])[] = [];

  constructor(
    private readonly width: number,
    private readonly palette: Palette = palettes.light,
  ) {}

  add(marks: readonly Mark[], height: number): void {
    this.marks.push(marks);
    this.y += height;
  }

  title(text: string): void {
    this.paragraph(text, 14, this.palette.ink, 0, true);
  }

  note(text: string, indent = 0): void {
    this.paragraph(text, noteFont, this.palette.muted, indent, false);
  }

  finish(): Figure {
    const size = { width: this.width, height: Math.ceil(this.y + margin) };
    return { ...size, marks: [{ type: 'rect', x: 0, y: 0, ...size, fill: this.palette.paper }, ...this.marks.flat()] };
  }

  private paragraph(text: string, size: number, fill: Colour, indent: number, bold: boolean): void {
    for (const line of wrap(text, Math.floor((this.width - 2 * margin - indent) / (size * characterWidth)))) {
      const place = { x: margin + indent, y: this.y + lineHeight / 2 };
      this.add([{ type: 'text', ...place, text: line, size, fill, anchor: 'start', bold }], lineHeight);
    }
  }
}

function signMarks({ sign }: LegendEntry, y: number, palette: Palette): Mark[] {
  if (sign === 'arrow') return [{ type: 'arrow', x: margin + 2, y: y - 5, width: 6, height: 10, fill: palette.ink }];
  if (sign === 'wrong') return [{ type: 'rect', x: margin, y: y - 6, width: 12, height: 12, fill: palette.alarm }];
  if (sign === 'empty') {
    return [
      { type: 'rect', x: margin, y: y - 6, width: 12, height: 12, fill: palette.empty },
      { type: 'lines', segments: [margin + 3, y + 3, margin + 9, y - 3], stroke: palette.faint, width: 1 },
    ];
  }
  return [{ type: 'text', x: margin, y, text: sign.text, size: noteFont, fill: palette.ink, anchor: 'start' }];
}

/** A picture of more than `labelLimit` cells gets small cells, and says so. */
export function figure(picture: Picture, labelLimit: number, options: FigureOptions): Figure {
  const { palette = palettes.light, thread, width: room = Infinity, largestCell = Infinity } = options;
  const choices = colourings(picture);
  const style = {
    palette,
    thread,
    colouring: choices.find((choice) => choice === options.colouring) ?? choices[0] ?? 'offset',
  };
  const labelled = sum(picture.grids, cellCount) <= labelLimit;
  const scene = arrange(picture);
  const longestSide = Math.max(
    sum(scene.rows, (row) => row.cells),
    sum(scene.columns, (column) => column.cells),
  );
  // TeX's largest length is about 21,800 pixels.
  let cell = Math.min(labelled ? labelledCell(picture, style) : 10, 20_000 / longestSide, largestCell);
  while (cell >= smallestCell + 1 && sceneSize(scene, cell).width > room) cell--;
  const size = picture.grids.length > 0 ? sceneSize(scene, cell) : { width: 0, height: 0 };
  const heading = max(picture.grids, (grid) => textWidth(`${grid.label}  ${headingDetails(grid)[0]}`, axisFont)) ?? 0;
  const width = Math.ceil(Math.max(size.width, Math.min(heading + 100, 900, room), Math.min(480, room)));

  const sheet = new Sheet(width, palette);
  sheet.title(picture.title);
  sheet.note(picture.subtitle);
  sheet.note(picture.pages.map((page) => `${page.label} = ${page.index} of ${page.size}`).join(', '));
  const grids = panels(scene, { cell, x: 0, y: sheet.y }, { width, height: Infinity }).flatMap((panel) => [
    ...cellMarks(panel, gridFills(panel.grid, style.colouring, palette, thread), style),
    ...frameMarks(panel, palette),
  ]);
  sheet.add(grids, size.height);
  for (const entry of legend(picture, style.colouring)) {
    sheet.add(signMarks(entry, sheet.y + lineHeight / 2, palette), 0);
    sheet.note(entry.text, 30);
  }
  if (thread !== undefined && picture.grids.some(({ holders }) => holders?.thread.includes(thread)))
    sheet.note(`The inverted cells are those of thread ${thread}.`);
  if (cell < Math.min(largestCell, 32)) sheet.note('The picture is too large to label every cell.');
  for (const note of picture.notes) sheet.note(note);
  return sheet.finish();
}
