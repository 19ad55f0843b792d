import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { frameMarks } from '../../src/views/axes.ts';
import { openingCamera } from '../../src/views/camera.ts';
import { cellMarks } from '../../src/views/cells.ts';
import { colourings, gridFills } from '../../src/views/fills.ts';
import { textWidth } from '../../src/views/marks.ts';
import { palettes } from '../../src/views/palette.ts';
import { arrange, panels } from '../../src/views/scene.ts';

function pictureOf(file: string, name: string, tab?: string) {
  const inspection = inspectNow(readFileSync(new URL(`../../examples/${file}`, import.meta.url), 'utf8'));
  return inspection.picture({ binding: inspection.report().bindings.findLast((each) => each.name === name)!.id, tab });
}

test.each(['mma', 'load', 'swizzled', 'blocks'])('no two labels of %s touch, at any zoom', (name) => {
  const picture = pictureOf('welcome.cute', name);
  const style = { palette: palettes.light, colouring: colourings(picture)[0] };
  for (let cell = 5; cell <= 40; cell++) {
    const boxes = panels(arrange(picture), { cell, x: 0, y: 0 }, { width: 2000, height: 2000 })
      .flatMap((panel) => [
        ...cellMarks(panel, gridFills(panel.grid, style.colouring, style.palette), style),
        ...frameMarks(panel, style.palette),
      ])
      .filter((mark) => mark.type === 'text')
      .map(({ x, y, text, size, anchor, isTurned }) => {
        const [width, height] = isTurned
          ? [0.6 * size, textWidth(text, size) + 3]
          : [textWidth(text, size), 0.8 * size];
        return { text, y, height, width, left: x - width * { start: 0, middle: 0.5, end: 1 }[anchor] };
      });
    const touching = boxes.filter((a) =>
      boxes.some(
        (b) =>
          a !== b &&
          Math.abs(a.y - b.y) < (a.height + b.height) / 2 &&
          b.left >= a.left &&
          b.left < a.left + a.width + 3.5,
      ),
    );
    expect([cell, touching]).toEqual([cell, []]);
  }
});

test('on a phone, the narrow blocks of B have their labels turned', () => {
  const picture = pictureOf('welcome.cute', 'mma');
  const style = { palette: palettes.light, colouring: 'thread' as const };
  const labelled = panels(arrange(picture), { cell: 10, x: 0, y: 0 }, { width: 390, height: 500 }).map((panel) => {
    const marks = cellMarks(panel, gridFills(panel.grid, style.colouring, style.palette), style);
    const texts = marks.filter((mark) => mark.type === 'text');
    return `${panel.grid.label[0]} ${texts.length} ${texts.filter(({ isTurned }) => isTurned).length}`;
  });
  expect(labelled.sort()).toEqual(['A 64 0', 'B 64 64', 'C 128 0']);
});

test('a large partition opens close enough to read, and its repeating pattern can be shown once', () => {
  expect(
    openingCamera(arrange(pictureOf('pipelined-gemm.cu', 'tMrC')), { width: 700, height: 300 }).cell,
  ).toBeGreaterThan(16);
  const { grids, notes } = pictureOf('pipelined-gemm.cu', 'tMrC', 'repeat');
  expect([grids[0].offsets.length, notes[0]]).toEqual([
    32 * 16,
    'This 32×16 pattern of threads repeats: 2 down, and 4 across.',
  ]);
});
