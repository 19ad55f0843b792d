import { beforeEach, expect, test } from 'vitest';
import { pick, selectThread, step } from '../../src/app/state/selection.ts';
import { updateWorkspace, useStore } from '../../src/app/state/store.ts';
import { sampleGrid, samplePicture } from '../views/samples.ts';

// Row r is held by the threads r and r + 4, and column c is their value c.
const grid = sampleGrid(4, 3, (row, column) => [
  [row, column],
  [row + 4, column],
]);
const picture = samplePicture([grid]);
const plain = samplePicture([sampleGrid(4, 3)]);
const click = (cell: number): void => pick(picture, { grid, cell });

beforeEach(() => {
  useStore.setState({ panes: [{ view: { value: { name: 'tile' } }, picture }] });
  updateWorkspace({ selection: { thread: 0 } });
});

test.each([
  ['a click selects the first holder', () => click(7), [2, 1, 7]],
  ['a second click, the next holder', () => (click(7), click(7)), [6, 1, 7]],
  ['a third, the first again', () => (click(7), click(7), click(7)), [2, 1, 7]],
  ['another thread keeps the value', () => (click(7), selectThread(3)), [3, 1, 10]],
  ['threads end at the last', () => selectThread(99), [7, undefined, undefined]],
  ['right goes to the next thread', () => (click(0), step(picture, 1, 0)), [1, 0, 3]],
  ['down goes to the next value', () => (click(3), step(picture, 0, 1)), [1, 1, 4]],
  ['down starts at the first value', () => step(picture, 0, 1), [0, 0, 0]],
  [
    'without threads, arrows move by cells',
    () => (step(plain, 0, 1), step(plain, 0, 1), step(plain, 1, 0)),
    [0, undefined, 4],
  ],
  [
    'a click beside the grid keeps only the thread',
    () => (click(7), pick(picture, undefined)),
    [2, undefined, undefined],
  ],
])('%s', (_, act, expected) => {
  act();
  const { thread, value, element } = useStore.getState().workspace.selection;
  expect([thread, value, element?.offset]).toEqual(expected);
});
