import { CuteError } from '../../algebra/error.ts';
import { valueOf } from '../../algebra/int.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { size } from '../../algebra/measure.ts';
import { swizzleFunction } from '../../algebra/swizzle.ts';
import type { TensorMap } from '../../atoms/tma-tensor-map.ts';
import type { Access, Trace } from '../../machine/trace.ts';
import { WARP } from '../../tensor/hardware.ts';
import { indexer } from '../../tensor/indexer.ts';
import { Mask } from '../../tensor/mask.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import { TMEM_LANES } from '../../tensor/tmem.ts';
import { drawOffsets } from '../pictures/layout.ts';
import { asMatrix, hasWholeOperands } from '../pictures/matrix.ts';
import { drawPartition } from '../pictures/partition.ts';
import type { Grid } from '../pictures/picture.ts';
import { sharingOf } from '../pictures/sharing.ts';
import { drawTensorMemory } from '../pictures/tensor-memory.ts';
import type { Vertex } from './graph.ts';
import { BLANK, type Thumbnail } from './map.ts';
import type { End } from './steps.ts';
import { drawThreads } from './threads.ts';

const SIDE = 8;
/** Banks are coloured in groups of 16 bytes, the unit that a swizzle moves. */
const GROUP = 4;
const GROUP_BYTES = 16;

/** A run of one colour is one cell. */
function cornerOf(rows: number, columns: number, colourAt: (row: number, column: number) => number): Thumbnail {
  const runOf = (count: number, at: (i: number) => number): number => {
    let length = 1;
    while (length < count && at(length) === at(0)) length++;
    return Math.max(1, Math.min(length, Math.floor(count / SIDE)));
  };
  const [down, across] = [runOf(rows, (row) => colourAt(row, 0)), runOf(columns, (column) => colourAt(0, column))];
  const [height, width] = [Math.min(SIDE, rows), Math.min(SIDE, columns)];
  const cells = Uint8Array.from({ length: height * width }, (_, i) =>
    colourAt(Math.floor(i / width) * down, (i % width) * across),
  );
  return { columns: width, cells };
}

/** Shared memory shows its banks, and everything else its threads. */
function ofGrid({ rows, columns, holders, banks }: Grid, showsBanks: boolean): Thumbnail {
  return cornerOf(rows.count, columns.count, (row, column) => {
    const cell = row * columns.count + column;
    if (banks && showsBanks) return Math.floor(banks[cell] / GROUP);
    return holders && holders.start[cell] < holders.start[cell + 1]
      ? holders.thread[holders.start[cell]] % WARP
      : BLANK;
  });
}

/** The threads of one instruction's operand. */
function ofOperand({ op, side }: NonNullable<End['operand']>): Thumbnail {
  const [m, n, k] = op.shape;
  const [rows, columns] = { a: [m, k], b: [n, k], c: [m, n] }[side];
  const [layout, holders] = [op[side], new Uint8Array(rows * columns).fill(BLANK)];
  const [threads, index] = [valueOf(size(layout, 0)), indexer(layout)];
  for (let i = valueOf(size(layout)) - 1; i >= 0; i--) holders[laneOf(index(i), 0)] = (i % threads) % WARP;
  return cornerOf(rows, columns, (row, column) => holders[row + rows * column]);
}

/** In global memory, the boxes that TMA cuts. In shared memory, the banks of one box. */
function ofTensorMap({ base, box, extents, swizzle }: TensorMap, isShared: boolean): Thumbnail | undefined {
  const [[width, height = 1], [columns, rows = 1]] = [box, extents];
  if (!(width * height * columns * rows > 0)) return undefined;
  if (!isShared)
    return cornerOf(rows, columns, (row, column) => (Math.floor(column / width) + 3 * Math.floor(row / height)) % WARP);
  const move = swizzle ? swizzleFunction(swizzle) : (byte: number): number => byte;
  return cornerOf(height, width, (row, column) => {
    const byte = Math.floor(((row * width + column) * base.type.bits) / 8);
    return Math.floor(move(byte) / GROUP_BYTES) % (WARP / GROUP);
  });
}

/** The lanes that an accumulator takes, by the warp that can read them. Without its layout, all are shown. */
function ofTensorMemory(tensor: Tensor | undefined): Thumbnail {
  const [grid] = tensor ? drawTensorMemory(tensor, Mask.all(1)).grids : [];
  const cells = Uint8Array.from({ length: SIDE * SIDE }, (_, i) => {
    const lane = Math.floor(i / SIDE) * (TMEM_LANES / SIDE);
    return grid?.parts?.index[lane * grid.columns.count] === -1 ? BLANK : Math.floor(lane / WARP);
  });
  return { columns: SIDE, cells };
}

/** `access` is the node's own, or for registers the one that fills or empties them. */
export function thumbnailOf(
  trace: Trace,
  { place, ends }: Vertex,
  access: Access | undefined,
  threads: number,
): Thumbnail | undefined {
  const { tensor, space } = place ?? {};
  const isShared = space === 'shared';
  const first = ({ grids }: { readonly grids: readonly Grid[] }): Thumbnail | undefined =>
    grids.length > 0 ? ofGrid(grids[0], isShared) : undefined;
  try {
    if (space === 'tmem') return ofTensorMemory(tensor);
    if (space === 'register') {
      const sharing = tensor && sharingOf(tensor, Mask.all(threads));
      if (sharing) return first(drawPartition(sharing, '', { binding: 0 }));
      const operand = ends.find((end) => end.operand)?.operand;
      if (operand) return ofOperand(operand);
    }
    const touched = access && first(drawThreads(trace, access));
    if (touched) return touched;
    if (isShared && tensor)
      return first(
        drawOffsets(hasWholeOperands(tensor.layout) ? asMatrix(tensor) : tensor, '', { binding: 0 }, threads),
      );
    const tensorMap = ends.find((end) => end.tensorMap)?.tensorMap;
    return tensorMap && ofTensorMap(tensorMap, isShared);
  } catch (error) {
    if (error instanceof CuteError) return undefined;
    throw error;
  }
}
