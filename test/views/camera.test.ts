import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HolderList } from '../../src/analysis/pictures/holders.ts';
import { cellAt, fittedCamera, openingCamera, revealingCamera, zoomedCamera } from '../../src/views/camera.ts';
import { arrange, cellBox, panels } from '../../src/views/scene.ts';
import { sampleGrid, samplePicture } from './samples.ts';

const viewport = { width: 700, height: 480 };
const picture = samplePicture([sampleGrid([8, 8], 16), sampleGrid(16, [2, 16]), sampleGrid([8, 8], [2, 16])], {
  arrangement: 'mma',
});
const scene = arrange(picture);
const fitted = fittedCamera(scene, viewport);

test('a fitted camera shows every cell', () => {
  const ranges = panels(scene, fitted, viewport).map(({ range }) => range);
  expect(ranges).toEqual(
    picture.grids.map(({ rows, columns }) => ({ top: 0, left: 0, bottom: rows.count, right: columns.count })),
  );
});

test('an MMA that is too large to read opens on the corner of its accumulator', () => {
  const holders = new HolderList(128 * 128).finish();
  const grids = [sampleGrid(128, 16), sampleGrid(16, 128), { ...sampleGrid(128, 128), holders }];
  const large = arrange(samplePicture(grids, { arrangement: 'mma' }));
  const inView = panels(large, openingCamera(large, viewport), viewport);
  expect(inView.map(({ grid, cell, range }) => [grids.indexOf(grid), cell, range.top, range.left])).toEqual([
    [2, 16, 0, 0],
  ]);
});

test('at any zoom, a revealed cell is found where it is drawn', () => {
  const cases = fc.tuple(fc.constantFrom(...picture.grids), fc.nat(511), fc.double({ min: 1, max: 20, noNaN: true }));
  const property = fc.property(cases, ([grid, cell, factor]) => {
    const camera = revealingCamera(
      scene,
      viewport,
      zoomedCamera(scene, viewport, fitted, factor, [350, 240]),
      grid,
      cell,
    );
    const [panel] = panels(scene, camera, viewport).filter((each) => each.grid === grid);
    const { x, y, width } = cellBox(panel, cell);
    const found = cellAt(scene, viewport, camera, [x + width / 2, y + width / 2]);
    return found?.grid === grid && found.cell === cell;
  });
  fc.assert(property, { seed: 1 });
});

test('zooming keeps the cell under the pointer, and draws only what is visible', () => {
  const large = arrange(samplePicture([sampleGrid(256, 256)]));
  const near = zoomedCamera(large, viewport, fittedCamera(large, viewport), 8, [400, 300]);
  const nearer = zoomedCamera(large, viewport, near, 3, [402, 303]);
  expect(cellAt(large, viewport, nearer, [402, 303])?.cell).toBe(cellAt(large, viewport, near, [402, 303])?.cell);
  const [{ range }] = panels(large, nearer, viewport);
  expect((range.right - range.left) * (range.bottom - range.top)).toBeLessThan(400);
});
