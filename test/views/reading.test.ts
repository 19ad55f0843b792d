import { expect, test } from 'vitest';
import { cellsOf, elementAt } from '../../src/views/element.ts';
import { read } from '../../src/views/reading.ts';
import { sampleGrid } from './samples.ts';

const shared = sampleGrid([2, 2], 2, (row) =>
  row === 0
    ? []
    : [
        [0, 1],
        [1, 1],
        [2, 1],
        [37, 1],
        [37, 6],
      ],
);

test.each([
  [0, undefined, undefined, { coordinate: '(0,0)', threads: 0 }],
  [7, undefined, undefined, { coordinate: '(3,1)', nested: '((1,1),1)', offset: '7', holder: { thread: 0 } }],
  [7, 37, undefined, { threads: 4, holders: 'T0–T2, T37 as V1; T37 as V6', holder: { warp: 1, lane: 5, value: 1 } }],
  [7, 37, 6, { holder: { thread: 37, value: 6, register: 3 } }],
])('cell %i, for thread %s and value %s', (cell, thread, value, expected) => {
  expect(read({ grid: shared, cell }, thread, value)).toMatchObject(expected);
});

test('a window counts coordinates from the whole grid’s corner', () => {
  const grid = sampleGrid(2, 2);
  const windowed = { ...grid, rows: { ...grid.rows, shape: 900, size: 900, start: 512 } };
  expect(read({ grid: windowed, cell: 3 }).coordinate).toBe('(513,1)');
});

test.each([
  ['its offset', { offsets: Float64Array.of(0, 2, 1, 3) }, [2]],
  ['every repeat of its offset, its own place first', { offsets: Float64Array.of(1, 1, 0, 0) }, [1, 0]],
  ['nothing in another buffer', { elements: 'other' }, []],
])('an element is found by %s', (_, other, cells) => {
  const element = elementAt({ grid: sampleGrid(2, 2), cell: 1 });
  expect(cellsOf(sampleGrid(2, 2, undefined, other), element)).toEqual(cells);
});
