import type { Picture } from '../../analysis/pictures/picture.ts';
import { cellIndex, elementAt, findElement, type Spot, threadCells } from '../../views/element.ts';
import { read } from '../../views/reading.ts';
import { type State, updateWorkspace, useStore } from './store.ts';
import type { Selection } from './workspace.ts';

// The one selection of a thread, one of its values, and the element that this is.

export function threadCount({ report, panes }: State): number {
  const counts = panes.map(({ binding, picture }) => {
    const [x, y, z] = report?.launches[binding?.launch ?? -1]?.blockDim ?? [0, 0, 0];
    return Math.max(x * y * z, picture?.threads ?? 0);
  });
  return Math.max(0, ...counts);
}

export function selectedSpot(picture: Picture, { element, grid }: Selection): Spot | undefined {
  return element && findElement(picture, element, grid);
}

function select(picture: Picture, spot: Spot, thread: number, value?: number): void {
  updateWorkspace({ selection: { thread, value, grid: picture.grids.indexOf(spot.grid), element: elementAt(spot) } });
  useStore.setState({ hover: undefined });
}

export function hover(spot: Spot | undefined): void {
  const { hover: before, workspace } = useStore.getState();
  if (before?.spot.grid === spot?.grid && before?.spot.cell === spot?.cell) return;
  const holder = spot && read(spot, workspace.selection.thread).holder;
  useStore.setState({
    hover: spot && { spot, element: elementAt(spot), thread: holder?.thread, value: holder?.value },
  });
}

/** Picking the selected cell again moves on to the next thread that holds it. */
export function pick(picture: Picture, spot: Spot | undefined): void {
  const { selection } = useStore.getState().workspace;
  if (!spot) return updateWorkspace({ selection: { thread: selection.thread } });
  const before = selectedSpot(picture, selection);
  const { holders } = spot.grid;
  let wanted = selection.thread;
  if (holders && before?.grid === spot.grid && before.cell === spot.cell) {
    const threads = holders.thread.subarray(holders.start[spot.cell], holders.start[spot.cell + 1]);
    wanted = threads.find((thread) => thread > selection.thread) ?? threads[0];
  }
  const { holder } = read(spot, wanted);
  select(picture, spot, holder?.thread ?? selection.thread, holder?.value);
}

/** The selected value stays, so the element moves to the new thread's. */
export function selectThread(wanted: number, within?: Picture): void {
  const state = useStore.getState();
  const { selection } = state.workspace;
  const thread = Math.max(0, Math.min(threadCount(state) - 1, wanted));
  for (const picture of within ? [within] : state.panes.flatMap((pane) => pane.picture ?? []).reverse()) {
    const spot = selectedSpot(picture, selection);
    if (!spot) continue;
    if (!spot.grid.holders) return updateWorkspace({ selection: { ...selection, thread } });
    const value = read(spot, selection.thread, selection.value).holder?.value;
    const next = threadCells(spot.grid, thread).find((held) => held.value === value);
    if (next) return select(picture, { grid: spot.grid, cell: next.cell }, thread, value);
  }
  updateWorkspace({ selection: { thread } });
}

/** An arrow key. With threads, across moves through them and down through one's values; without, it moves by cells. */
export function step(picture: Picture, across: number, down: number): void {
  const { selection } = useStore.getState().workspace;
  const spot = selectedSpot(picture, selection);
  const grid = spot?.grid ?? picture.grids.find((candidate) => candidate.holders) ?? picture.grids[0];
  if (!grid.holders) {
    const from = elementAt(spot ?? { grid, cell: 0 });
    const cell = spot ? cellIndex(grid, from.row + Math.sign(down), from.column + Math.sign(across)) : 0;
    if (cell !== undefined) select(picture, { grid, cell }, selection.thread);
  } else if (across !== 0) {
    selectThread(selection.thread + across, picture);
  } else {
    const held = threadCells(grid, selection.thread);
    const value = spot && read(spot, selection.thread, selection.value).holder?.value;
    const index = held.findIndex((entry) => entry.cell === spot?.cell && entry.value === value);
    const next = held[index < 0 ? 0 : index + Math.sign(down)];
    if (next) select(picture, { grid, cell: next.cell }, selection.thread, next.value);
  }
}
