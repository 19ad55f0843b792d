import { CuteError } from '../../algebra/error.ts';
import type { Trace } from '../../machine/trace.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Mask } from '../../tensor/mask.ts';
import { drawOffsets } from '../pictures/layout.ts';
import { asMatrix, hasWholeOperands } from '../pictures/matrix.ts';
import { drawPartition } from '../pictures/partition.ts';
import type { Grid } from '../pictures/picture.ts';
import { sharingOf } from '../pictures/sharing.ts';
import type { Vertex } from './graph.ts';
import { BLANK, type Thumbnail } from './map.ts';
import { drawThreads } from './threads.ts';

const SIDE = 8;
/** Banks are coloured in groups of 16 bytes, the unit that a swizzle moves. */
const GROUP = 4;

/** Shared memory shows its banks, and everything else its threads. A run of one colour is one cell. */
function cornerOf({ rows, columns, holders, banks }: Grid): Thumbnail {
  const colourOf = (cell: number): number => {
    if (banks) return Math.floor(banks[cell] / GROUP);
    return holders && holders.start[cell] < holders.start[cell + 1]
      ? holders.thread[holders.start[cell]] % WARP
      : BLANK;
  };
  const runOf = (count: number, stride: number): number => {
    let length = 1;
    while (length < count && colourOf(length * stride) === colourOf(0)) length++;
    return Math.max(1, Math.min(length, Math.floor(count / SIDE)));
  };
  const [down, across] = [runOf(rows.count, columns.count), runOf(columns.count, 1)];
  const [height, width] = [Math.min(SIDE, rows.count), Math.min(SIDE, columns.count)];
  const cells = Uint8Array.from({ length: height * width }, (_, i) =>
    colourOf(Math.floor(i / width) * down * columns.count + (i % width) * across),
  );
  return { columns: width, cells };
}

export function thumbnailOf(trace: Trace, { place, ends }: Vertex, threads: number): Thumbnail | undefined {
  try {
    const [access] = ends.flatMap(({ accesses }) => accesses);
    const sharing =
      !access && place?.tensor && place.space === 'register' && sharingOf(place.tensor, Mask.all(threads));
    const whole = !access && place?.space === 'shared' ? place.tensor : undefined;
    const isOperand = whole && hasWholeOperands(whole.layout);
    const { grids } = sharing
      ? drawPartition(sharing, '', { binding: 0 })
      : whole
        ? drawOffsets(isOperand ? asMatrix(whole) : whole, '', { binding: 0 }, threads)
        : drawThreads(trace, access);
    return grids.length > 0 ? cornerOf(grids[0]) : undefined;
  } catch (error) {
    if (error instanceof CuteError) return undefined;
    throw error;
  }
}
