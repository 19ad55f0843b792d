import { checkMarks } from './checks.ts';
import { wrongMarks } from './heat.ts';
import { startsRow } from './holders.ts';
import { labelMarks, type Style } from './labels.ts';
import { boxSegments, type Mark } from './marks.ts';
import { levels } from './modes.ts';
import type { Palette } from './palette.ts';
import { cellBox, forEachVisibleCell, type Panel } from './scene.ts';

/** The lines between cells at every `period` indices of one axis. */
function dividers({ grid, x, y, cell, range, visible }: Panel, side: 'rows' | 'columns', period: number): number[] {
  const segments: number[] = [];
  const [first, end] = side === 'rows' ? [range.top, range.bottom] : [range.left, range.right];
  for (let i = first + 1; i < end; i++) {
    if ((grid[side].start + i) % period !== 0) continue;
    if (side === 'rows') segments.push(visible.x, y + i * cell, visible.x + visible.width, y + i * cell);
    else segments.push(x + i * cell, visible.y, x + i * cell, visible.y + visible.height);
  }
  return segments;
}

/** The further out a sub-mode, the heavier its rule. */
function ruleMarks(panel: Panel, palette: Palette): Mark[] {
  const marks: Mark[] = [];
  if (panel.cell >= 5) {
    const segments = [...dividers(panel, 'rows', 1), ...dividers(panel, 'columns', 1)];
    marks.push({ type: 'lines', segments, stroke: palette.paper, width: panel.cell >= 12 ? 1 : 0.5 });
  }
  for (const side of ['rows', 'columns'] as const) {
    levels(panel.grid[side])
      .filter((level) => level.period * panel.cell >= 14)
      .forEach((level, depth) => {
        const width = (1 + depth * 0.75) * (panel.cell >= 12 ? 1 : 0.6);
        marks.push({ type: 'lines', segments: dividers(panel, side, level.period), stroke: palette.rule, width });
      });
  }
  marks.push({ type: 'lines', segments: boxSegments(panel), stroke: palette.rule, width: 1 });
  return marks;
}

function holderMarks(panel: Panel, fills: Uint32Array, palette: Palette): Mark[] {
  const { holders } = panel.grid;
  const { cell: side } = panel;
  const marks: Mark[] = [];
  const slashes: number[] = [];
  if (!holders || panel.grid.contents || side < 5) return marks;
  forEachVisibleCell(panel, (cell) => {
    if (holders.start[cell] === holders.start[cell + 1]) {
      const { x, y } = cellBox(panel, cell);
      if (side >= 9) slashes.push(x + side * 0.38, y + side * 0.62, x + side * 0.62, y + side * 0.38);
    } else if (holders.rowAddress && startsRow(holders, cell)) {
      const { x, y } = cellBox(panel, cell);
      const height = Math.min(12, Math.max(6, side * 0.26));
      const fill = fills[cell] === palette.selected ? palette.selectedInk : palette.ink;
      marks.push({ type: 'arrow', x: x + 0.5, y: y + (side - height) / 2, width: height * 0.55, height, fill });
    }
  });
  return slashes.length > 0 ? [...marks, { type: 'lines', segments: slashes, stroke: palette.faint, width: 1 }] : marks;
}

/** The visible cells of a grid: fills, rules and labels. */
export function cellMarks(panel: Panel, fills: Uint32Array, style: Style, isLabelled = true): Mark[] {
  const { x, y, cell, range, grid } = panel;
  return [
    { type: 'cells', x, y, cell, columns: grid.columns.count, fills, range },
    ...ruleMarks(panel, style.palette),
    ...holderMarks(panel, fills, style.palette),
    ...(grid.contents ? wrongMarks(panel, grid.contents, style.palette) : []),
    ...(grid.checks ? checkMarks(panel, grid.checks, style.palette) : []),
    ...(isLabelled ? labelMarks(panel, fills, style) : []),
  ];
}
