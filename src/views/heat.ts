import { CELL, type Contents } from '../analysis/pictures/picture.ts';
import type { Colour, Mark } from './marks.ts';
import type { Palette } from './palette.ts';
import { cellBox, forEachVisibleCell, type Panel } from './scene.ts';

// A grid that shows what memory holds.

/** The largest finite magnitude among the right values, which gets the strongest colour. */
export function heatRange({ values, states }: Contents): number {
  return values.reduce(
    (most, x, cell) => (states[cell] === CELL.known && Math.abs(x) < Infinity ? Math.max(most, Math.abs(x)) : most),
    0,
  );
}

/** `share` runs from -1 to 1. */
export function heatColour({ heat }: Palette, share: number): Colour {
  return heat[Math.round(((Math.max(-1, Math.min(1, share)) + 1) / 2) * (heat.length - 1))];
}

export function heatFills(contents: Contents, palette: Palette): Uint32Array {
  const range = heatRange(contents) || 1;
  return Uint32Array.from(contents.values, (value, cell) => {
    const state = contents.states[cell];
    if (state === CELL.wrong) return palette.alarm;
    if (state === CELL.absent) return palette.empty;
    return Number.isNaN(value) ? palette.faint : heatColour(palette, value / range);
  });
}

/** With at most that many digits, unless it is a whole number below a million. */
export function valueText(value: number, digits = 3): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  if (Number.isInteger(value) && Math.abs(value) < 1e6) return String(value);
  const plain = String(Number(value.toPrecision(digits)));
  return plain.length <= digits + 4 ? plain : value.toExponential(Math.max(0, digits - 2)).replace('+', '');
}

export function contentText({ values, states }: Contents, cell: number, digits?: number): string {
  if (states[cell] === CELL.absent) return '';
  return states[cell] !== CELL.known && Number.isNaN(values[cell]) ? '?' : valueText(values[cell], digits);
}

/** A wrong cell that is too small for its value is still far from the others in lightness. A larger one loses a corner. */
export function wrongMarks(panel: Panel, { states }: Contents, palette: Palette): Mark[] {
  const segments: number[] = [];
  const corner = panel.cell < 16 ? panel.cell : panel.cell / 3;
  if (panel.cell < 6) return [];
  forEachVisibleCell(panel, (cell) => {
    const { x, y } = cellBox(panel, cell);
    if (states[cell] === CELL.wrong) segments.push(x, y + corner, x + corner, y);
  });
  return segments.length > 0 ? [{ type: 'lines', segments, stroke: palette.paper, width: 1.5 }] : [];
}
