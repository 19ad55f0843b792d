import { CuteError } from '../../algebra/error.ts';
import { count } from '../../algebra/format.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { sizeOf } from '../../tensor/indexer.ts';
import { cellPositions, gridOf, tensorAt } from './grid.ts';
import { HolderList } from './holders.ts';
import type { Drawing } from './drawing.ts';
import { asMatrix, hasWholeOperands } from './matrix.ts';
import type { PictureRequest } from './picture.ts';
import { axesFor, positionsOf, widthOf } from './positions.ts';
import { type Sharing, UNKNOWN_START } from './sharing.ts';
import { windowOf } from './window.ts';

/** How many (thread, value) pairs one picture looks at, and how many it keeps. */
const MOST_PAIRS = 1 << 26;
const MOST_HOLDERS = 1 << 22;

/** Every thread's share of a tile, drawn on the tile. A cell is held by the values that are at its own position. */
export function drawPartition(
  { parent, tile: shared, share, threads, step, registers, isExtended }: Sharing,
  label: string,
  request: PictureRequest,
): Drawing {
  const tile = tensorAt(hasWholeOperands(shared.layout) ? asMatrix(shared) : shared, 0);
  const axes = axesFor(tile);
  const window = windowOf(tile.layout.shape, request, step?.axes);
  const positions = cellPositions(tile, window, axes);
  const values = registers?.length ?? sizeOf(share);
  if (positions.includes(NaN) || Number.isNaN(values))
    throw new CuteError('An offset or an extent of the tile is not known, so its holders are not either.');
  if (values * threads.count > MOST_PAIRS) {
    throw new CuteError(
      `${threads.count} threads with ${values} values each pass the limit of ${MOST_PAIRS} for a picture. Partition one tile of the tensor.`,
    );
  }

  // Cells that share a position, as under a stride of 0, are chained.
  const firstAt = new Map<number, number>();
  const sameAs = new Int32Array(window.cells);
  let [lowest, highest] = [Infinity, -Infinity];
  positions.forEach((position, cell) => {
    sameAs[cell] = firstAt.get(position) ?? -1;
    firstAt.set(position, cell);
    [lowest, highest] = [Math.min(lowest, position), Math.max(highest, position)];
  });

  const holders = new HolderList(window.cells);
  const position = positionsOf(share, axes);
  const [width, unit] = [widthOf(share), widthOf(tile)];
  const origin = positions[0];
  for (let i = 0; i < values; i++) {
    const { value, index, register } = registers?.[i] ?? { value: i, index: i, register: -1 };
    const at = position(index);
    const startsRow = step?.rowLength !== undefined && index % step.rowLength === 0;
    for (let thread = threads.first; thread < threads.lanes; thread++) {
      const start = laneOf(at, thread);
      if (!threads.on[thread] || start > highest + unit || start + width < lowest) continue;
      if (Number.isNaN(start))
        throw new CuteError('The offset of this partition is not known, so neither is which thread holds what.');
      const aligned = width < unit ? start - ((((start - origin) % unit) + unit) % unit) : start;
      for (let part = aligned; part < start + width; part += unit) {
        for (let cell = firstAt.get(part) ?? -1; cell >= 0; cell = sameAs[cell])
          holders.add(cell, thread, value, register, startsRow && part === aligned);
      }
    }
    if (holders.length > MOST_HOLDERS)
      throw new CuteError(`The cells have more than ${MOST_HOLDERS} holders in all, which is the limit for a picture.`);
  }

  const notes: string[] = [];
  if (shared !== parent) notes.push(UNKNOWN_START);
  if (step?.amongBlocks) notes.push('Each T is a whole block.');
  else if (isExtended) notes.push(`The code takes one thread's share. All ${threads.count} threads are drawn.`);
  if (step?.rowLength !== undefined)
    notes.push("Each thread supplies the address of a row. The row's values are in other threads' registers.");
  const outside = window.cells === sizeOf(tile) && width === unit ? values * threads.count - holders.length : 0;
  if (outside > 0)
    notes.push(
      `${count(outside, 'value')} of the threads' shares ${outside === 1 ? 'lies' : 'lie'} outside this tile.`,
    );
  return {
    grids: [gridOf(label, tile, window, positions, label, holders.finish())],
    pages: window.pages,
    threads: threads.lanes,
    notes,
  };
}
