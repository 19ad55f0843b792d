import { max, sum } from 'd3';
import type { Axis, Grid, Picture } from '../analysis/pictures/picture.ts';
import { type Box, type CellRange, textWidth } from './marks.ts';
import { levels, shapeText } from './modes.ts';

// Grids stand in a table. Cells grow with the zoom; the gutters that hold headings and axis labels do not.

export const axisFont = 10;
export const headingFont = 11.5;
export const bandHeight = 15;
export const headingHeight = 22;
const gap = 18;
const margin = 12;

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** `cell` is a cell's side in pixels, and `x, y` the scene's corner in the viewport. */
export interface Camera {
  readonly cell: number;
  readonly x: number;
  readonly y: number;
}

/** A row or column of the table. */
interface Track {
  readonly gutter: number;
  readonly cells: number;
  /** The room that its headings need, however small the cells. */
  readonly least: number;
}

export interface Scene {
  /** Set if the grids are A, B and C. */
  readonly isMma: boolean;
  readonly slots: readonly { readonly grid: Grid; readonly row: number; readonly column: number }[];
  readonly rows: readonly Track[];
  readonly columns: readonly Track[];
}

/** A grid as the camera sees it. */
export interface Panel extends Box {
  readonly grid: Grid;
  readonly cell: number;
  /** The part that is neither outside the viewport nor under the axes, which stay in view. */
  readonly visible: Box;
  readonly range: CellRange;
  /** How wide its heading may be. */
  readonly room: number;
}

export function bandWidth(largest: number): number {
  return Math.ceil(textWidth(String(largest), axisFont)) + 9;
}

export function leftGutter(rows: Axis): number {
  return bandWidth(rows.start + rows.count - 1) + sum(levels(rows), (level) => bandWidth(level.extent - 1)) + 2;
}

export function topGutter(columns: Axis): number {
  return headingHeight + bandHeight * (1 + levels(columns).length) + 2;
}

/** What follows a grid's label: the fullest form first. */
export function headingDetails({ rows, columns }: Grid): string[] {
  const part = (axis: Axis): string =>
    `${axis.label} = ${shapeText(axis.shape)}` +
    (axis.count < axis.size ? ` [${axis.start}..${axis.start + axis.count - 1}]` : '');
  return [
    [rows, columns]
      .filter(({ label }) => label !== '')
      .map(part)
      .join(', '),
    `${rows.size}×${columns.size}`,
  ];
}

const mmaPlaces = [
  { row: 1, column: 0 },
  { row: 0, column: 1 },
  { row: 1, column: 1 },
];

export function arrange(picture: Picture): Scene {
  const isMma = picture.arrangement === 'mma' && picture.grids.length === mmaPlaces.length;
  const slots = picture.grids.map((grid, i) => ({ grid, ...(isMma ? mmaPlaces[i] : { row: 0, column: i }) }));
  const tracks = (side: 'row' | 'column', measure: (grid: Grid) => Track): Track[] =>
    Array.from({ length: (max(slots, (slot) => slot[side]) ?? -1) + 1 }, (_, index) => {
      const members = slots.filter((slot) => slot[side] === index).map((slot) => measure(slot.grid));
      const most = (field: keyof Track): number => max(members, (member) => member[field]) ?? 0;
      return { gutter: most('gutter') + (index === 0 ? margin : gap), cells: most('cells'), least: most('least') };
    });
  return {
    isMma,
    slots,
    rows: tracks('row', (grid) => ({ gutter: topGutter(grid.columns), cells: grid.rows.count, least: 0 })),
    columns: tracks('column', (grid) => ({
      gutter: leftGutter(grid.rows),
      cells: grid.columns.count,
      least: Math.min(130, textWidth(grid.label, headingFont)),
    })),
  };
}

function span(track: Track, cell: number): number {
  return Math.max(track.cells * cell, track.least);
}

/** Where the cells of a track begin. */
export function trackStart(tracks: readonly Track[], index: number, cell: number): number {
  return sum(tracks.slice(0, index), (track) => track.gutter + span(track, cell)) + tracks[index].gutter;
}

export function sceneSize({ rows, columns }: Scene, cell: number): Size {
  const length = (tracks: readonly Track[]): number => sum(tracks, (t) => t.gutter + span(t, cell)) + margin + 4;
  return { width: length(columns), height: length(rows) };
}

/** The grids that are at least partly in view. */
export function panels(scene: Scene, camera: Camera, viewport: Size): Panel[] {
  const { cell } = camera;
  return scene.slots.flatMap(({ grid, row, column }) => {
    const x = Math.round(camera.x + trackStart(scene.columns, column, cell));
    const y = Math.round(camera.y + trackStart(scene.rows, row, cell));
    const width = grid.columns.count * cell;
    const height = grid.rows.count * cell;
    const left = Math.max(x, leftGutter(grid.rows) + 4);
    const top = Math.max(y, topGutter(grid.columns));
    const right = Math.min(x + width, viewport.width);
    const bottom = Math.min(y + height, viewport.height);
    if (right <= left || bottom <= top) return [];
    const range = {
      left: Math.floor((left - x) / cell),
      right: Math.min(grid.columns.count, Math.ceil((right - x) / cell)),
      top: Math.floor((top - y) / cell),
      bottom: Math.min(grid.rows.count, Math.ceil((bottom - y) / cell)),
    };
    const isLast = column === scene.columns.length - 1;
    const room = (isLast ? viewport.width - 4 : x + span(scene.columns[column], cell) + gap - 4) - left;
    const visible = { x: left, y: top, width: right - left, height: bottom - top };
    return [{ grid, cell, x, y, width, height, visible, range, room }];
  });
}

export function cellBox({ grid, x, y, cell }: Panel, index: number): Box {
  const columns = grid.columns.count;
  return { x: x + (index % columns) * cell, y: y + Math.floor(index / columns) * cell, width: cell, height: cell };
}

export function forEachVisibleCell({ grid, range }: Panel, visit: (cell: number) => void): void {
  for (let row = range.top; row < range.bottom; row++) {
    for (let column = range.left; column < range.right; column++) visit(row * grid.columns.count + column);
  }
}
