import { CuteError } from '../../algebra/error.ts';
import type { Trace } from '../../machine/trace.ts';
import { Mask } from '../../tensor/mask.ts';
import { drawOffsets } from '../pictures/layout.ts';
import { asMatrix, hasWholeOperands } from '../pictures/matrix.ts';
import { drawPartition } from '../pictures/partition.ts';
import type { Grid } from '../pictures/picture.ts';
import { sharingOf } from '../pictures/sharing.ts';
import type { Vertex } from './graph.ts';
import { BLANK, type Thumbnail } from './map.ts';
import { drawThreads } from './threads.ts';

const SIDE = 16;
/** Banks are coloured in groups of 16 bytes, the unit that a swizzle moves. */
const GROUP = 4;

/** Shared memory shows its banks. Everything else shows its threads. */
function cornerOf({ rows, columns, holders, banks }: Grid): Thumbnail {
  const [height, width] = [Math.min(SIDE, rows.count), Math.min(SIDE, columns.count)];
  // Along the banks, neighbouring elements mostly share a colour, so more of them fit.
  const stepOf = (count: number, stride: number): number =>
    banks && count > 1 && banks[stride] - banks[0] <= 1 && banks[stride] >= banks[0]
      ? Math.max(1, Math.min(4, Math.floor(count / SIDE)))
      : 1;
  const [down, across] = [stepOf(rows.count, columns.count), stepOf(columns.count, 1)];
  const cells = Uint8Array.from({ length: height * width }, (_, i) => {
    const cell = Math.floor(i / width) * down * columns.count + (i % width) * across;
    if (banks) return Math.floor(banks[cell] / GROUP);
    return holders && holders.start[cell] < holders.start[cell + 1] ? holders.thread[holders.start[cell]] % 32 : BLANK;
  });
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
