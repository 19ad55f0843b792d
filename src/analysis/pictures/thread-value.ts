import { valueOf } from '../../algebra/int.ts';
import type { IntTuple } from '../../algebra/int-tuple.ts';
import { laneOf } from '../../algebra/lanes.ts';
import type { Layout } from '../../algebra/layout.ts';
import { size } from '../../algebra/measure.ts';
import { indexer } from '../../tensor/indexer.ts';
import { Counter } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { cellPositions, gridOf } from './grid.ts';
import { HolderList } from './holders.ts';
import type { Grid, PictureRequest } from './picture.ts';
import { axesFor } from './positions.ts';
import { windowOf } from './window.ts';
import { CuteError } from '../../algebra/error.ts';

export interface ThreadValues {
  readonly label: string;
  /** (thread, value) → index. */
  readonly layout: Layout;
  /** (row, column) → the same index. */
  readonly tile: Layout;
  readonly elements: string;
  readonly axes?: readonly string[];
  /** The thread that each of the layout's threads is, if they are not numbered from 0. -1 leaves one out. */
  readonly threadOf?: (index: number) => number;
  /** Set for values in registers. */
  readonly valueBits?: number;
  /** Set if each thread supplies only the address of each run of this many values. */
  readonly rowLength?: number;
}

const MOST_PAIRS = 1 << 22;

export function threadValueGrid(
  { label, layout, tile, elements, axes, threadOf, valueBits, rowLength }: ThreadValues,
  request: PictureRequest,
): Grid {
  const tensor = new Tensor(new Counter(0), tile);
  const window = windowOf(tile.shape, request, axes);
  const positions = cellPositions(tensor, window, axesFor(tensor));
  const cellAt = new Map<number, number>();
  positions.forEach((position, cell) => cellAt.set(position, cell));
  const holders = new HolderList(window.cells);
  const [threads, pairs, index] = [valueOf(size(layout, 0)), valueOf(size(layout)), indexer(layout)];
  if (!(pairs <= MOST_PAIRS))
    throw new CuteError(`${pairs} (thread, value) pairs pass the limit of ${MOST_PAIRS} for a picture.`);
  for (let pair = 0; pair < pairs; pair++) {
    const cell = cellAt.get(laneOf(index(pair), 0));
    const [thread, value] = [threadOf?.(pair % threads) ?? pair % threads, Math.floor(pair / threads)];
    const register = valueBits === undefined ? -1 : Math.floor((value * valueBits) / 32);
    if (cell !== undefined && thread >= 0)
      holders.add(cell, thread, value, register, rowLength !== undefined && value % rowLength === 0);
  }
  return gridOf(label, tensor, window, positions, elements, holders.finish());
}

/** A tile that no thread holds, in a layout that is not known here. Its cells are labelled with their coordinates. */
export function coordinateGrid(label: string, shape: IntTuple, axes: readonly string[], elements: string): Grid {
  const { rows, columns, cells } = windowOf(shape, {}, axes);
  const texts = Array.from(
    { length: cells },
    (_item, cell) => `${Math.floor(cell / columns.count)},${cell % columns.count}`,
  );
  return { label, rows, columns, texts, offsets: new Float64Array(cells).fill(NaN), elements };
}
