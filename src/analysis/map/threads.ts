import { laneOf } from '../../algebra/lanes.ts';
import { Layout } from '../../algebra/layout.ts';
import { bare } from '../../algebra/plain-numbers.ts';
import { type Access, type Instruction, type Trace, isAfterSkip, roundLabel } from '../../machine/trace.ts';
import { ArrayType } from '../../machine/type.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { ElementType } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { type Tile, bufferName, coordinateOf, tileAt } from '../access/tile.ts';
import { lanesUsed } from '../access/wavefronts.ts';
import { fitLayout } from '../explain/inference/fit.ts';
import { asPicture } from '../pictures/drawing.ts';
import { cellPositions, gridOf } from '../pictures/grid.ts';
import { HolderList } from '../pictures/holders.ts';
import type { Picture } from '../pictures/picture.ts';
import { axesFor } from '../pictures/positions.ts';
import { type Window, windowOf } from '../pictures/window.ts';
import { parameterOf } from './places.ts';
import { rowLength } from './row-length.ts';

// Which thread touches which element on one line, from the addresses alone.

const MOST_TOUCHES = 1 << 16;
const MOST_SIDE = 512;

/** An element that a thread touches, as its value number `value`. */
interface Touch {
  readonly thread: number;
  readonly value: number;
  readonly bit: number;
  readonly startsRow: boolean;
}

/** The instructions between two barriers, with no skipped rounds among them. */
function passesOf({ instructions }: Access): Instruction[][] {
  const passes: Instruction[][] = [];
  for (const instruction of instructions) {
    const last = passes.at(-1)?.at(-1);
    const goesOn =
      last?.interval === instruction.interval &&
      last.rerun === instruction.rerun &&
      isAfterSkip(last.round) === isAfterSkip(instruction.round);
    if (goesOn) passes.at(-1)?.push(instruction);
    else passes.push([instruction]);
  }
  return passes;
}

/** By value, then by thread. An instruction that only repeats an earlier one adds none. */
function touchesOf(access: Access, pass: readonly Instruction[], unit: number): { touches: Touch[]; isCut: boolean } {
  const width = Math.max(1, Math.floor((8 * access.bytes) / unit));
  const [touches, seen] = [[] as Touch[], new Set<string>()];
  for (const { at, mask } of pass) {
    const threads = [...mask.on.keys()].filter((thread) => mask.on[thread] && thread % WARP < lanesUsed(access));
    const key = threads.map((thread) => `${thread} ${laneOf(at, thread)}`).join();
    if (seen.has(key)) continue;
    if (touches.length + threads.length * width > MOST_TOUCHES) return { touches, isCut: true };
    for (let i = 0; i < width; i++) {
      const [value, startsRow] = [seen.size * width + i, i === 0 && access.matrices !== undefined];
      for (const thread of threads) touches.push({ thread, value, bit: laneOf(at, thread) + i * unit, startsRow });
    }
    seen.add(key);
  }
  return { touches, isCut: false };
}

interface Frame {
  readonly name: string;
  readonly tensor: Tensor;
  readonly window: Window;
  readonly notes: readonly string[];
}

function onTile(tile: Tile, index: number): Frame {
  const window = windowOf(tile.tensor.layout.shape, { page: coordinateOf(tile, index).slice(2) });
  const notes = window.pages.map(
    ({ label, index: page, size }) => `Index ${page} of the ${size} in ${label} is shown.`,
  );
  return { name: tile.name, tensor: tile.tensor, window, notes };
}

/** A pointer has no shape, so the rows are found from the addresses. Only the part that they touch is drawn. */
function onRows(access: Access, type: ElementType, start: number, touches: readonly Touch[], name?: string): Frame {
  const offsets = touches.map(({ bit }) => Math.floor((bit - start) / type.bits));
  const length = rowLength(offsets);
  const range = (of: (offset: number) => number): { start: number; count: number } => {
    const [least, most] = offsets.reduce(
      ([a, b], offset) => [Math.min(a, of(offset)), Math.max(b, of(offset))],
      [Infinity, -Infinity],
    );
    return { start: least, count: Math.min(MOST_SIDE, most - least + 1) };
  };
  const [down, across] = [
    range((offset) => Math.floor(offset / length)),
    range((offset) => ((offset % length) + length) % length),
  ];
  const height = down.start + down.count;
  const rows = { label: 'row', shape: height, size: height, ...down };
  const columns = { label: 'column', shape: length, size: length, ...across };
  const indexOf = (cell: number): number =>
    down.start + Math.floor(cell / across.count) + height * (across.start + (cell % across.count));
  const pointer = access.pointer.with({ type, at: start, swizzle: undefined });
  return {
    name: name ?? bufferName(pointer),
    tensor: new Tensor(pointer, new Layout([height, length], [length, 1])),
    window: { rows, columns, pages: [], cells: down.count * across.count, indexOf },
    notes: [
      `The array has no shape of its own. It is drawn in rows of ${length} elements, which suit these addresses.`,
    ],
  };
}

/** `cells` has each touch's cell. The layout counts down the columns of the box around them, as CuTe's do. */
function threadValueLayout(touches: readonly Touch[], cells: readonly number[], { columns }: Window): string {
  const threads = touches.filter(({ value }) => value === 0).map(({ thread }) => thread);
  if (cells.includes(-1)) return 'Some of its elements are outside the part that is drawn.';
  if (touches.length % threads.length !== 0 || touches.some(({ thread }, i) => thread !== threads[i % threads.length]))
    return 'No thread-value layout equals this: its instructions are not all run by the same threads.';
  const [rows, across] = [
    cells.map((cell) => Math.floor(cell / columns.count)),
    cells.map((cell) => cell % columns.count),
  ];
  const [[top, height], [left, width]] = [rows, across].map((each) => {
    const least = each.reduce((a, b) => Math.min(a, b));
    return [least, each.reduce((a, b) => Math.max(a, b)) - least + 1];
  });
  const values = cells.map((_, i) => rows[i] - top + height * (across[i] - left));
  const fit = fitLayout({ values, rows: threads.length }, (i) => `T${touches[i].thread} V${touches[i].value}`);
  if ('reason' in fit) return `No thread-value layout equals this: ${fit.reason}.`;
  const among = threads.at(-1) === threads.length - 1 ? '' : `, for the ${threads.length} threads that take part`;
  return `Thread-value layout ${bare(fit.layout)} on a ${height}×${width} tile${among}.`;
}

/** The first note names the thread-value layout, or says why there is none. */
export function drawThreads(trace: Trace, access: Access | undefined, wanted = 0): Picture {
  const passes = access ? passesOf(access) : [];
  const index = wanted < passes.length ? wanted : 0;
  const pass = passes.at(index);
  if (!access || !pass) return asPicture('', '', { grids: [], notes: ['Its addresses are not known.'] });
  const [first] = pass;
  const firstBit = laneOf(first.at, first.mask.first);
  const found = tileAt(trace, access, first, firstBit);
  const { launch } = access.path;
  const parameter = launch && parameterOf(launch, access.pointer.buffer, firstBit);
  let { type } = (found?.tile ?? parameter ?? access).pointer;
  while (type instanceof ArrayType) type = type.of;
  const { touches, isCut } = touchesOf(access, pass, type.bits);
  if (touches.length === 0) return asPicture('', '', { grids: [], notes: ['No thread gives an address.'] });
  const isShaped = found && windowOf(found.tile.tensor.layout.shape, {}).rows.size > 1;
  const { name, tensor, window, notes } = isShaped
    ? onTile(found.tile, found.index)
    : onRows(access, type, first.region?.start ?? laneOf(parameter?.pointer.at ?? 0, 0), touches, parameter?.name);
  const positions = cellPositions(tensor, window, axesFor(tensor));
  const cellAt = new Map(Array.from(positions, (position, cell) => [position, cell]));
  const cells = touches.map(({ bit }) => cellAt.get(bit - ((bit - positions[0]) % type.bits)) ?? -1);
  const holders = new HolderList(window.cells);
  touches.forEach(
    ({ thread, value, startsRow }, i) => cells[i] >= 0 && holders.add(cells[i], thread, value, -1, startsRow),
  );
  // Values on other pages of the tile, as in a later stage, are left out of its layout.
  const drawn = cells.includes(-1)
    ? touches.findIndex(({ value }) => value === touches[cells.indexOf(-1)].value) || cells.length
    : cells.length;
  const names = passes.map(([{ round }], i) => roundLabel(round) || `pass ${i + 1}`);
  return asPicture(name, '', {
    grids: [gridOf(name, tensor, window, positions, name, holders.finish())],
    threads: first.mask.lanes,
    pages: passes.length > 1 ? [{ label: 'From', size: passes.length, index, names }] : [],
    notes: [
      threadValueLayout(touches.slice(0, drawn), cells.slice(0, drawn), window),
      ...notes,
      ...(isCut || drawn < cells.length ? ['The line touches more elements than are drawn.'] : []),
      ...(pass.some(({ uncertain }) => uncertain) ? ['All threads that may take part are drawn.'] : []),
    ],
  });
}
