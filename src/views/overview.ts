import type { Grid } from '../analysis/pictures/picture.ts';
import { type Point, isLarge } from './camera.ts';
import { type Mark, boxSegments } from './marks.ts';
import type { Palette } from './palette.ts';
import type { Panel, Scene, Size } from './scene.ts';

// The whole of a large grid, small, beside the part that is in view.

export interface Overview {
  readonly grid: Grid;
  /** Where the picture ends, and how tall it is. */
  readonly left: number;
  readonly height: number;
  readonly x: number;
  readonly y: number;
  readonly cell: number;
}

const margin = 12;
const top = 22;
const leastRoom = 300;

export function overviewOf(scene: Scene, room: Size): Overview | undefined {
  if (room.width < leastRoom || !isLarge(scene, room)) return undefined;
  const { grid } = scene.slots[0];
  const cell = Math.min(
    Math.min(128, room.width / 6) / grid.columns.count,
    (room.height - top - margin) / grid.rows.count,
    4,
  );
  const x = Math.floor(room.width - margin - grid.columns.count * cell);
  return { grid, left: x - margin, height: room.height, x, y: top, cell };
}

export function overviewMarks(
  { grid, left, height, x, y, cell }: Overview,
  { range }: Panel,
  fills: Uint32Array,
  palette: Palette,
): Mark[] {
  const [rows, columns] = [grid.rows.count, grid.columns.count];
  const whole = { x, y, width: columns * cell, height: rows * cell };
  const inView = {
    x: x + range.left * cell,
    y: y + range.top * cell,
    width: (range.right - range.left) * cell,
    height: (range.bottom - range.top) * cell,
  };
  return [
    { type: 'rect', x: left, y: 0, width: whole.width + 3 * margin, height, fill: palette.paper },
    { type: 'cells', x, y, cell, columns, fills, range: { top: 0, left: 0, bottom: rows, right: columns } },
    { type: 'lines', segments: boxSegments(whole), stroke: palette.faint, width: 1 },
    { type: 'lines', segments: boxSegments(inView), stroke: palette.ink, width: 1.5 },
  ];
}

/** The row and the column under a point. */
export function overviewCell({ x, y, cell }: Overview, point: Point): Point {
  return [(point[1] - y) / cell, (point[0] - x) / cell];
}
