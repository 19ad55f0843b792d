import { zippedDivide } from '../algebra/divide.ts';
import { type Int, valueOf } from '../algebra/int.ts';
import { type IntTuple, _, productEach } from '../algebra/int-tuple.ts';
import type { Layout, Tiler } from '../algebra/layout.ts';
import { cosize, rank } from '../algebra/measure.ts';
import { flatCoord, sliceAndOffset } from '../algebra/slice.ts';
import { because } from '../algebra/tracer.ts';
import { isTuple, padTree, repeat } from '../algebra/tree.ts';
import { type Tensor, derive, moved } from './tensor.ts';

/** Divides into (tile, rest), fixes the mode `fixed` at `coord`, and keeps the other. */
function partition(tensor: Tensor, tiler: Tiler, coord: IntTuple, fixed: 0 | 1): Tensor {
  because('Cut into (tile, rest)');
  const tiles = zippedDivide(tensor.layout, tiler);
  const chosen = isTuple(coord) ? padTree(coord, _, 'append', rank(tiles, fixed)) : coord;
  const kept = repeat(rank(tiles, 1 - fixed), _);
  because(fixed === 0 ? 'Fix the place in the tile, and keep all tiles' : 'Fix the tile, and keep all of it');
  return moved(tensor, sliceAndOffset(fixed === 0 ? [chosen, kept] : [kept, chosen], tiles));
}

/** The tile at `coord`: CuTe's `local_tile`. */
export function innerPartition(parent: Tensor, tiler: Tiler, coord: IntTuple): Tensor {
  return derive({ parent, redo: (t) => partition(t, tiler, coord, 1) });
}

/** The element at `coord` of every tile. */
export function outerPartition(parent: Tensor, tiler: Tiler, coord: IntTuple): Tensor {
  return derive({ parent, redo: (t) => partition(t, tiler, coord, 0) });
}

/** One thread's element of every tile shaped like `tile`, which is `threads` or a projection of it. */
export function localPartition(parent: Tensor, tile: Layout, index: Int, threads: Layout): Tensor {
  return derive({
    parent,
    threads: valueOf(cosize(threads)),
    redo: (t, thread = index) => partition(t, productEach(tile.shape), flatCoord(tile, thread), 0),
  });
}
