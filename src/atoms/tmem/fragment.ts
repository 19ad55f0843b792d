import { composition } from '../../algebra/composition.ts';
import { CuteError } from '../../algebra/error.ts';
import { format } from '../../algebra/format.ts';
import { valueOf } from '../../algebra/int.ts';
import { type IntTuple, isStatic } from '../../algebra/int-tuple.ts';
import { Layout } from '../../algebra/layout.ts';
import { rank, size } from '../../algebra/measure.ts';
import { tiledProduct } from '../../algebra/product.ts';
import { compactStride } from '../../algebra/stride.ts';
import { takeTree } from '../../algebra/tree.ts';
import { COLUMN_BITS, LANE_BITS, LANE_STRIDE_BITS, TMEM_LANES } from '../../tensor/tmem.ts';
import type { MmaOperation } from '../catalogue/operation.ts';

// An instruction's tile is first laid out on a grid whose index is lane + 128 × slot, where a slot holds one value.

const SLOT = TMEM_LANES;

/** How the tiles of one instruction lie in tensor memory: CuTe's `tmem_frg`. */
export interface TmemArrangement {
  readonly valueBits: number;
  /** An accumulator of any type takes a column of 32 bits. */
  readonly slotBits: number;
  readonly blocks: 1 | 2;
  /**
   * `interleaved` lets two tiles of 64 rows share columns, and `apart` does not. `duplicated` repeats a pair's 64 rows in
   * the upper lanes.
   */
  readonly packing: 'interleaved' | 'apart' | 'duplicated';
}

/** For an operand that a tcgen05 MMA has in tensor memory. With one SM, A and C must then be in the same lanes. */
export function arrangementOf(
  { types, sources, ctaGroup: blocks = 1 }: MmaOperation,
  side: 'a' | 'b' | 'c',
): TmemArrangement {
  const valueBits = types[side].bits;
  if (side !== 'c') return { valueBits, slotBits: valueBits, blocks, packing: blocks === 1 ? 'apart' : 'duplicated' };
  return {
    valueBits,
    slotBits: COLUMN_BITS,
    blocks,
    packing: blocks === 1 && sources.a === 'tmem' ? 'apart' : 'interleaved',
  };
}

/** The stride from one lane to the next, in values: CuTe's `TMEM::DP<T>`. */
export function laneStride(valueBits: number): number {
  return LANE_STRIDE_BITS / 2 ** Math.floor(Math.log2(valueBits));
}

/** Repeats the tile for the modes of `shape` after the first, filling lanes before columns. */
function repeated(tile: Layout, shape: IntTuple, valueBits: number, slotBits: number, gap = 1): Layout {
  const rest = takeTree(shape, 1, -1);
  const addresses = new Layout([TMEM_LANES, 2 ** 14], [laneStride(valueBits), Math.floor(slotBits / valueBits)]);
  return composition(addresses, tiledProduct(tile, new Layout(rest, compactStride(rest, 'left', gap))));
}

function requirePartitioned(shape: IntTuple): void {
  if (rank(shape, 0) === 2 && isStatic(shape)) return;
  throw new CuteError(
    `a fragment in tensor memory needs a static shape ((rows,columns),…), as a partition has, and got ${format(shape)}`,
  );
}

export function tmemLayout({ valueBits, slotBits, blocks, packing }: TmemArrangement, shape: IntTuple): Layout {
  requirePartitioned(shape);
  const [rows, columns] = [0, 1].map((i) => valueOf(size(shape, 0, i)));
  const [bits, capacity] = [valueOf(size(shape)) * slotBits, TMEM_LANES * LANE_BITS];
  if (bits > capacity) {
    throw new CuteError(
      `${format(shape)} takes ${bits / 8192} kB, and tensor memory has ${capacity / 8192}. Use a smaller tile, or fewer stages`,
    );
  }
  const folds = blocks === 2;
  if (rows !== 128 && rows !== 64 && !(folds && rows === 32))
    throw new CuteError(
      `a block has ${folds ? '32, ' : ''}64 or 128 rows of a tile in tensor memory, and ${format(shape)} has ${rows}`,
    );
  const place = (tile: Layout, gap?: number): Layout => repeated(tile, shape, valueBits, slotBits, gap);
  if (rows === 128 || packing === 'duplicated') return place(new Layout([TMEM_LANES, columns], [1, SLOT]));
  // With one SM, 64 rows take the first 16 lanes of each warp's 32.
  if (!folds) return place(new Layout([[16, 4], columns], [[1, 32], SLOT]), packing === 'apart' ? 2 : 1);
  // Otherwise the columns are folded onto the spare lanes.
  const parts = TMEM_LANES / rows;
  return place(new Layout([rows, [Math.floor(columns / parts), parts]], [1, [SLOT, rows]]));
}

/**
 * Scale factors, from a shape ((rows,(values that share one, factors)),…): CuTe's `tmem_sf_frg`. Each warp's 32 lanes
 * hold all of them, or with `inHalves`, as for B under a pair's 128 rows, half of them.
 */
export function scaleFactorLayout(valueBits: number, shape: IntTuple, inHalves: boolean): Layout {
  requirePartitioned(shape);
  if (rank(shape) < 3 || rank(shape, 0, 1) !== 2)
    throw new CuteError(
      `scale factors need the shape ((rows,(vector,factors)),tiles,tiles,…), and got ${format(shape)}`,
    );
  const [rows, shared, factors] = [[0], [1, 0], [1, 1]].map((path) => valueOf(size(shape, 0, ...path)));
  const [copies, apart] = inHalves
    ? [
        [2, 2],
        [64, 32],
      ]
    : [[4], [32]];
  const tile = new Layout(
    [
      [[32, Math.floor(rows / (inHalves ? 64 : 32))], ...copies],
      [shared, factors],
    ],
    [
      [[1, 4 * SLOT], ...apart],
      [0, SLOT],
    ],
  );
  return repeated(tile, shape, valueBits, valueBits);
}
