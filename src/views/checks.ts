import { CHECK } from '../analysis/pictures/picture.ts';
import type { Mark } from './marks.ts';
import type { Palette } from './palette.ts';
import { type Panel, cellBox, forEachVisibleCell } from './scene.ts';

/** A tick in the corner of each cell that a run bore out, and a cross over each that it did not. */
export function checkMarks(panel: Panel, checks: Uint8Array, palette: Palette): Mark[] {
  const [ticks, crosses]: number[][] = [[], []];
  const side = panel.cell;
  const tick = Math.min(6, side / 3);
  forEachVisibleCell(panel, (cell) => {
    const { x, y } = cellBox(panel, cell);
    const [right, top] = [x + side - 2, y + side - 2.5 - tick];
    const foot = [right - 0.65 * tick, top + tick];
    if (checks[cell] === CHECK.differs) crosses.push(x, y, x + side, y + side, x + side, y, x, y + side);
    else if (checks[cell] === CHECK.agrees && side >= 8)
      ticks.push(right - tick, top + 0.55 * tick, ...foot, ...foot, right, top);
  });
  return [
    { type: 'lines', segments: ticks, stroke: palette.muted, width: 1 },
    { type: 'lines', segments: crosses, stroke: palette.alarm, width: side >= 8 ? 1.5 : 1 },
  ];
}
