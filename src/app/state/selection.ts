import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import type { Picture } from '../../analysis/pictures/picture.ts';
import { WARP, BANK_BYTES } from '../../tensor/hardware.ts';
import { type BankSpot } from '../../views/bank-chart.ts';
import { offsetIn, spotsOf } from '../../views/bank-reading.ts';
import { cellIndex, elementAt, findElement, type Spot, threadCells } from '../../views/element.ts';
import { read } from '../../views/reading.ts';
import { followable } from './following.ts';
import { changeAccessView } from './showing.ts';
import { type Hover, isOnWorkbench, type State, updateWorkspace, useStore } from './store.ts';
import type { Selection, Step } from './workspace.ts';

// The one selection of a thread, one of its values, and the element that this is.

export function threadCount({ report, panes, accessPane }: State): number {
  const launched = (launch: number | null | undefined): number => {
    const [x, y, z] = report?.launches[launch ?? -1]?.blockDim ?? [0, 0, 0];
    return x * y * z;
  };
  const counts = panes.map(({ binding, picture }) => Math.max(launched(binding?.launch), picture?.threads ?? 0));
  return Math.max(launched(accessPane?.access.launch), ...counts);
}

export function selectedSpot(picture: Picture, { element, grid }: Selection): Spot | undefined {
  return element && findElement(picture, element, grid);
}

/** The journey is that of the workbench's newest picked element. */
function picked(spot: Spot | undefined): void {
  const state = useStore.getState();
  useStore.setState({ hover: undefined, followed: (isOnWorkbench(state) && followable(spot)) || state.followed });
}

function select(picture: Picture, spot: Spot, thread: number, value?: number): void {
  updateWorkspace({ selection: { thread, value, grid: picture.grids.indexOf(spot.grid), element: elementAt(spot) } });
  picked(spot);
}

export function hover(spot: Spot | undefined): void {
  const { hover: before, workspace } = useStore.getState();
  if (spot ? before?.spot?.grid === spot.grid && before.spot.cell === spot.cell : !before) return;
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
  const isOwn = isOnWorkbench(state);
  const thread = Math.max(0, Math.min((isOwn ? threadCount(state) : within?.threads || WARP) - 1, wanted));
  const banks = isOwn ? state.accessPane?.picture : undefined;
  const warp = Math.floor(thread / WARP);
  if (banks && banks.warp !== warp) changeAccessView({ warp, instruction: banks.instruction });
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

/** A word of a bank picture, as the element that `thread` touches there, or else that its first lane does. */
function wordAsElement(picture: BankPicture, { word, lanes }: BankSpot, thread: number): Hover {
  const lane = lanes.find((each) => each.thread === thread) ?? lanes[0];
  const element = { elements: picture.elements, offset: offsetIn(picture, lane, word), row: 0, column: 0 };
  const spot = findElement(picture.tile, element);
  return { spot, element: spot ? elementAt(spot) : element, thread: lane.thread };
}

export function hoverWord(picture: BankPicture, spot: BankSpot | undefined): void {
  const { hover: before, workspace } = useStore.getState();
  const next = spot && wordAsElement(picture, spot, workspace.selection.thread);
  if (before?.element.offset !== next?.element.offset || before?.thread !== next?.thread)
    useStore.setState({ hover: next });
}

/** As with cells, picking the selected word again moves on to the next lane that touches it. */
export function pickWord(picture: BankPicture, spot: BankSpot | undefined): void {
  const { selection } = useStore.getState().workspace;
  if (!spot) return updateWorkspace({ selection: { thread: selection.thread } });
  const isAgain = spotsOf(picture, selection.element).some(({ word }) => word === spot.word);
  const next = spot.lanes.find((lane) => lane.thread > selection.thread) ?? spot.lanes[0];
  const { element, thread = 0, spot: cell } = wordAsElement(picture, spot, isAgain ? next.thread : selection.thread);
  updateWorkspace({ selection: { thread, element } });
  picked(cell);
}

/** Selects the next or the previous lane that takes part. */
export function stepLane(picture: BankPicture, by: 1 | -1): void {
  const { thread, element } = useStore.getState().workspace.selection;
  const index = picture.lanes.findIndex((lane) => lane.thread === thread);
  const lane = picture.lanes[index < 0 ? 0 : index + (element ? by : 0)];
  if (lane) pickWord(picture, { word: Math.floor(lane.byte / BANK_BYTES), lanes: [lane] });
}

/** Keeps the selection on its row and column, when a new layout has given that cell another offset. */
export function keepCoordinate({ grids: [grid] }: Picture): void {
  const { selection } = useStore.getState().workspace;
  if (!selection.element) return;
  const cell = grid && cellIndex(grid, selection.element.row, selection.element.column);
  updateWorkspace({ selection: { ...selection, element: cell === undefined ? undefined : elementAt({ grid, cell }) } });
}

/** Goes to another instruction or warp of the shown access. The selected thread moves to the same lane of that warp. */
export function stepAccess(step: Step): void {
  const state = useStore.getState();
  const { thread } = state.workspace.selection;
  changeAccessView(step);
  if (step.warp === undefined || step.warp === Math.floor(thread / WARP)) return;
  updateWorkspace({
    selection: { thread: Math.min(threadCount(state) - 1, step.warp * WARP + (thread % WARP)) },
  });
}

/** Unlike `pick`, it stays with the selected thread if that holds the cell. */
export function selectCell(picture: Picture, spot: Spot): void {
  const { thread } = useStore.getState().workspace.selection;
  const { holder } = read(spot, thread);
  select(picture, spot, holder?.thread ?? thread, holder?.value);
}
