import type { Region } from '../analysis/atoms/sheet.ts';
import { cellsOf, type TensorElement } from './element.ts';
import { holds } from './holders.ts';
import { type Box, boxSegments, type Mark } from './marks.ts';
import type { Palette } from './palette.ts';
import { type Camera, cellBox, forEachVisibleCell, type Panel, type Size } from './scene.ts';

export interface Highlights {
  readonly selected?: TensorElement;
  readonly hovered?: TensorElement;
  readonly hoveredThread?: number;
  /** Cells that go with the hovered or selected one. */
  readonly linked?: readonly Region[];
}

/** The outline of all that a thread holds: an edge between two of its cells is left out. */
function threadOutline(panel: Panel, thread: number): number[] {
  const { holders, columns, rows } = panel.grid;
  const segments: number[] = [];
  if (!holders) return segments;
  const held = (row: number, column: number): boolean =>
    row >= 0 &&
    row < rows.count &&
    column >= 0 &&
    column < columns.count &&
    holds(holders, row * columns.count + column, thread);
  forEachVisibleCell(panel, (cell) => {
    if (!holds(holders, cell, thread)) return;
    const [row, column] = [Math.floor(cell / columns.count), cell % columns.count];
    const { x, y, width: side } = cellBox(panel, cell);
    if (!held(row - 1, column)) segments.push(x, y, x + side, y);
    if (!held(row + 1, column)) segments.push(x, y + side, x + side, y + side);
    if (!held(row, column - 1)) segments.push(x, y, x, y + side);
    if (!held(row, column + 1)) segments.push(x + side, y, x + side, y + side);
  });
  return segments;
}

function rings(panel: Panel, element: TensorElement | undefined): number[] {
  const { range, grid } = panel;
  const grow = Math.max(0, (8 - panel.cell) / 2);
  return (element ? cellsOf(grid, element) : []).flatMap((cell) => {
    const [row, column] = [Math.floor(cell / grid.columns.count), cell % grid.columns.count];
    if (row < range.top || row >= range.bottom || column < range.left || column >= range.right) return [];
    const { x, y, width } = cellBox(panel, cell);
    return boxSegments({ x: x - grow, y: y - grow, width: width + 2 * grow, height: width + 2 * grow });
  });
}

function regionOutlines(panel: Panel, regions: readonly Region[]): number[] {
  return regions.flatMap(({ elements, row, column, rows, columns }) => {
    const { visible, cell, grid } = panel;
    const [left, top] = [panel.x + column * cell, panel.y + row * cell];
    const [x, y] = [Math.max(left, visible.x), Math.max(top, visible.y)];
    const width = Math.min(left + columns * cell, visible.x + visible.width) - x;
    const height = Math.min(top + rows * cell, visible.y + visible.height) - y;
    return elements === grid.elements && width > 0 && height > 0 ? boxSegments({ x, y, width, height }) : [];
  });
}

export function ringMarks(segments: number[], width: number, palette: Palette): Mark[] {
  return [
    { type: 'lines', segments, stroke: palette.paper, width: width + 2 },
    { type: 'lines', segments, stroke: palette.ring, width },
  ];
}

export function highlightMarks(panel: Panel, highlights: Highlights, palette: Palette): Mark[] {
  const { selected, hovered, hoveredThread, linked } = highlights;
  const outline = hoveredThread === undefined ? [] : threadOutline(panel, hoveredThread);
  return [
    { type: 'lines', segments: outline, stroke: palette.selected, width: panel.cell >= 8 ? 2 : 1 },
    ...(linked ? ringMarks(regionOutlines(panel, linked), 1.5, palette) : []),
    ...ringMarks(rings(panel, selected), 3, palette),
    ...ringMarks(rings(panel, hovered), 2, palette),
  ];
}

/** Thin bars along the viewport's edges that say which part of the scene is in view. */
export function positionMarks(camera: Camera, scene: Size, viewport: Size, palette: Palette): Mark[] {
  const bars: Box[] = [];
  const [across, down] = [viewport.width / scene.width, viewport.height / scene.height];
  if (across < 0.999)
    bars.push({ x: -camera.x * across, y: viewport.height - 5, width: viewport.width * across, height: 4 });
  if (down < 0.999) bars.push({ x: viewport.width - 5, y: -camera.y * down, width: 4, height: viewport.height * down });
  return bars.map((bar) => ({ type: 'rect', ...bar, fill: palette.muted }));
}
