import type { Axis } from '../analysis/pictures/picture.ts';
import { type Mark, type TextMark, textWidth } from './marks.ts';
import { type Level, levels } from './modes.ts';
import type { Palette } from './palette.ts';
import {
  axisFont,
  bandHeight,
  bandWidth,
  headingDetails,
  headingFont,
  headingHeight,
  leftGutter,
  type Panel,
  topGutter,
} from './scene.ts';

/** A stretch of an axis that has one coordinate, cut to what is visible. */
interface Group {
  readonly coordinate: number;
  readonly from: number;
  readonly to: number;
}

interface Ruler {
  readonly axis: Axis;
  readonly cell: number;
  /** The pixel at which the grid's first cell begins, and the visible pixels. */
  readonly origin: number;
  readonly from: number;
  readonly to: number;
}

function groups({ axis, cell, origin, from, to }: Ruler, { period, extent }: Level, step: number): Group[] {
  const found: Group[] = [];
  const pixel = (group: number): number => origin + (group * period - axis.start) * cell;
  const first = Math.floor((axis.start + (from - origin) / cell) / period / step) * step;
  for (let group = first; pixel(group) < to - 0.5; group += step) {
    const stretch = { from: Math.max(from, pixel(group)), to: Math.min(to, pixel(group + 1)) };
    if (stretch.to - stretch.from >= Math.min(10, cell * 0.6)) found.push({ coordinate: group % extent, ...stretch });
  }
  return found;
}

/** The plain index next to the cells, thinned to a power of two; beyond it, a bracket for each sub-mode's groups. */
function axisMarks(ruler: Ruler, side: 'left' | 'top', edge: number, palette: Palette): Mark[] {
  const { axis, cell } = ruler;
  const marks: Mark[] = [];
  const segments: number[] = [];
  let outer = edge - 2;
  [{ period: 1, extent: axis.size }, ...levels(axis)].forEach((level, depth) => {
    const largest = depth === 0 ? axis.start + axis.count - 1 : level.extent - 1;
    const needed = side === 'left' ? axisFont + 2 : textWidth(String(largest), axisFont) + 5;
    const step = 2 ** Math.max(0, Math.ceil(Math.log2(needed / (level.period * cell))));
    const inner = outer;
    outer -= side === 'left' ? bandWidth(largest) : bandHeight;
    if (depth > 0 && step > 1) return;
    for (const { coordinate, from, to } of groups(ruler, level, step)) {
      const middle = (from + to) / 2;
      const place: Pick<TextMark, 'x' | 'y' | 'anchor'> =
        side === 'left'
          ? { x: inner - 4, y: middle, anchor: 'end' }
          : { x: middle, y: inner - bandHeight / 2, anchor: 'middle' };
      const fill = depth === 0 ? palette.muted : palette.softInk;
      marks.push({ type: 'text', ...place, text: String(coordinate), size: axisFont, fill, bold: depth > 0 });
      if (depth === 0) continue;
      if (side === 'left') segments.push(inner, from + 2, inner, to - 2);
      else segments.push(from + 2, inner, to - 2, inner);
    }
  });
  return segments.length > 0 ? [...marks, { type: 'lines', segments, stroke: palette.faint, width: 1 }] : marks;
}

function headingMarks({ grid, visible, room }: Panel, palette: Palette): Mark[] {
  const y = visible.y - topGutter(grid.columns) + headingHeight / 2;
  const fitting = Math.max(2, Math.floor(room / textWidth(' ', headingFont)));
  const label = grid.label.length > fitting ? `${grid.label.slice(0, fitting - 1)}…` : grid.label;
  const indent = label ? textWidth(label, headingFont) + 8 : 0;
  const detail = headingDetails(grid).find((text) => indent + textWidth(text, axisFont) <= room);
  const text = { type: 'text', y, anchor: 'start' } as const;
  const marks: Mark[] = [];
  if (label) marks.push({ ...text, x: visible.x, text: label, size: headingFont, fill: palette.ink, bold: true });
  if (detail) marks.push({ ...text, x: visible.x + indent, text: detail, size: axisFont, fill: palette.muted });
  return marks;
}

/** Drawn last: when a grid is panned, its axes stay at the viewport's edge and cover the cells beneath. */
export function frameMarks(panel: Panel, palette: Palette): Mark[] {
  const { grid, cell, visible } = panel;
  const right = visible.x + visible.width;
  const bottom = visible.y + visible.height;
  const cover = { type: 'rect', fill: palette.paper } as const;
  const marks: Mark[] = [];
  const x = visible.x - leftGutter(grid.rows) - 4;
  const y = visible.y - topGutter(grid.columns);
  if (panel.x < visible.x) marks.push({ ...cover, x, y, width: visible.x - x, height: bottom - y + 3 });
  if (panel.y < visible.y) marks.push({ ...cover, x, y, width: right - x + 3, height: visible.y - y });
  return [
    ...marks,
    ...axisMarks({ axis: grid.rows, cell, origin: panel.y, from: visible.y, to: bottom }, 'left', visible.x, palette),
    ...axisMarks({ axis: grid.columns, cell, origin: panel.x, from: visible.x, to: right }, 'top', visible.y, palette),
    ...headingMarks(panel, palette),
  ];
}
