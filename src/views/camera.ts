import { extent, range } from 'd3';
import type { Grid, Picture } from '../analysis/pictures/picture.ts';
import { cellCount } from './holders.ts';
import { type Camera, type Scene, type Size, arrange, panels, sceneSize, trackStart } from './scene.ts';

export type Point = readonly [number, number];

const largestFittedCell = 56;
const largestCell = 96;
/** Enough for `T127` above `V15`. */
const readableCell = 28;

/** The largest cell for which `fits` holds. Whole pixels where that costs little, so that cells come out equal. */
function largest(scene: Scene, fits: (size: Size) => boolean): number {
  let [low, high] = [0.05, largestFittedCell + 0.5];
  for (let i = 0; i < 24; i++) {
    const middle = (low + high) / 2;
    if (fits(sceneSize(scene, middle))) low = middle;
    else high = middle;
  }
  return low >= 8 ? Math.floor(low) : low;
}

function fittedCell(scene: Scene, viewport: Size): number {
  return largest(scene, (size) => size.width <= viewport.width && size.height <= viewport.height);
}

/** Centres the scene where it is smaller than the viewport, and else leaves no blank beside it. */
export function confine(scene: Scene, viewport: Size, { cell, x, y }: Camera): Camera {
  const size = sceneSize(scene, cell);
  const place = (at: number, spare: number): number => (spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, at)));
  return { cell, x: place(x, viewport.width - size.width), y: place(y, viewport.height - size.height) };
}

export function fittedCamera(scene: Scene, viewport: Size): Camera {
  return confine(scene, viewport, { cell: fittedCell(scene, viewport), x: 0, y: 0 });
}

/** Below this, a cell has no room for a label of its own. */
const leastLabelledCell = 17;

/** An MMA's three grids stand side by side where the usual corner would leave no room for labels, and a row leaves more. */
export function sceneFor(picture: Picture, viewport: Size): Scene {
  const usual = arrange(picture);
  const row = { ...arrange({ ...picture, arrangement: 'row' }), isMma: usual.isMma };
  const cell = fittedCell(usual, viewport);
  return cell < 13 && fittedCell(row, viewport) > 1.2 * cell ? row : usual;
}

/** Whether a lone grid is too large to read whole. It then opens close, and has an overview beside it. */
export function isLarge(scene: Scene, viewport: Size): boolean {
  return scene.slots.length === 1 && !scene.slots[0].grid.contents && fittedCell(scene, viewport) < leastLabelledCell;
}

/** Below this, not even a run of cells that one thread holds has room for its number. */
const leastSharedCell = 6;
const sharedLabelCell = 16;

/**
 * The whole scene, unless it is a large grid or a long strip: those open at their start, close enough to read. A large
 * MMA opens on its accumulator.
 */
export function openingCamera(scene: Scene, viewport: Size): Camera {
  const fitted = fittedCell(scene, viewport);
  const sums = scene.isMma && fitted < leastSharedCell ? scene.slots.at(-1) : undefined;
  if (sums?.grid.holders) {
    const start = (tracks: Scene['rows'], track: number): number =>
      tracks[track].gutter - trackStart(tracks, track, sharedLabelCell);
    const [x, y] = [start(scene.columns, sums.column), start(scene.rows, sums.row)];
    return confine(scene, viewport, { cell: sharedLabelCell, x, y });
  }
  const across = largest(scene, (size) => size.width <= viewport.width || size.height <= viewport.height);
  const isStrip = scene.rows.length === 1 && fitted < 16 && across >= Math.max(9, fitted * 1.8);
  const close = across >= leastLabelledCell ? Math.min(across, readableCell) : readableCell;
  const cell = isLarge(scene, viewport) ? close : isStrip ? Math.min(across, readableCell) : fitted;
  return confine(scene, viewport, { cell, x: 0, y: 0 });
}

/** Close on the cells of the first grid that threads hold, unless that is too far for labels and the whole is clear. */
export function heldCamera(scene: Scene, viewport: Size): Camera {
  const { grid } = scene.slots[0];
  const { holders, columns } = grid;
  const held = range(cellCount(grid)).filter((cell) => holders && holders.start[cell] < holders.start[cell + 1]);
  const [top = 0, bottom = 0] = extent(held, (cell) => Math.floor(cell / columns.count));
  const [left = 0, right = 0] = extent(held, (cell) => cell % columns.count);
  const across = (viewport.width - scene.columns[0].gutter - 8) / (right - left + 1);
  const down = (viewport.height - scene.rows[0].gutter - 8) / (bottom - top + 1);
  const close = Math.min(across, down, 20);
  const fitted = fittedCell(scene, viewport);
  if (fitted >= 5 && close < 12) return fittedCamera(scene, viewport);
  const cell = Math.max(fitted, 3, Math.floor(close));
  const start = { cell, x: 0, y: 0 };
  const toLast = revealingCamera(scene, viewport, start, grid, bottom * columns.count + right);
  return revealingCamera(scene, viewport, toLast, grid, top * columns.count + left);
}

/** Keeps the spot under `point` where it is. Gutters do not scale, so the spot is measured within its own grid. */
export function zoomedCamera(scene: Scene, viewport: Size, camera: Camera, factor: number, point: Point): Camera {
  const cell = Math.max(fittedCell(scene, viewport), Math.min(largestCell, camera.cell * factor));
  const follow = (tracks: Scene['rows'], origin: number, at: number): number => {
    const index = Math.max(
      0,
      tracks.findLastIndex((_, i) => origin + trackStart(tracks, i, camera.cell) <= at),
    );
    const cells = (at - origin - trackStart(tracks, index, camera.cell)) / camera.cell;
    return at - cells * cell - trackStart(tracks, index, cell);
  };
  const [x, y] = [follow(scene.columns, camera.x, point[0]), follow(scene.rows, camera.y, point[1])];
  return confine(scene, viewport, { cell, x, y });
}

/** Pans as little as it takes to have a cell in view. */
export function revealingCamera(scene: Scene, viewport: Size, camera: Camera, grid: Grid, cell: number): Camera {
  const slot = scene.slots.find((candidate) => candidate.grid === grid);
  if (!slot) return camera;
  const shift = (tracks: Scene['rows'], track: number, index: number, origin: number, length: number): number => {
    const at = origin + trackStart(tracks, track, camera.cell) + index * camera.cell;
    return origin + Math.max(0, tracks[track].gutter - at) + Math.min(0, length - 8 - at - camera.cell);
  };
  const x = shift(scene.columns, slot.column, cell % grid.columns.count, camera.x, viewport.width);
  const y = shift(scene.rows, slot.row, Math.floor(cell / grid.columns.count), camera.y, viewport.height);
  return confine(scene, viewport, { cell: camera.cell, x, y });
}

export function cellAt(
  scene: Scene,
  viewport: Size,
  camera: Camera,
  [x, y]: Point,
): { grid: Grid; cell: number } | undefined {
  const panel = panels(scene, camera, viewport).find(
    ({ visible }) =>
      x >= visible.x && x < visible.x + visible.width && y >= visible.y && y < visible.y + visible.height,
  );
  if (!panel) return undefined;
  const [row, column] = [Math.floor((y - panel.y) / panel.cell), Math.floor((x - panel.x) / panel.cell)];
  return { grid: panel.grid, cell: row * panel.grid.columns.count + column };
}
