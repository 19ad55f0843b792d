import { coalesce } from '../algebra/coalesce.ts';
import { composition } from '../algebra/composition.ts';
import { concatenate, makeLayout } from '../algebra/construction.ts';
import { logicalDivide } from '../algebra/divide.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { Dynamic, combine, divide, multiply, valueOf } from '../algebra/int.ts';
import { type IntTuple, _, asInt } from '../algebra/int-tuple.ts';
import { rightInverse } from '../algebra/inverse.ts';
import { laneOf } from '../algebra/lanes.ts';
import { type Layout, type Tiler, plainPart } from '../algebra/layout.ts';
import { apply, cosize, rank, size } from '../algebra/measure.ts';
import { mode } from '../algebra/modes.ts';
import { tileToShape } from '../algebra/product.ts';
import { domainOffset, slice } from '../algebra/slice.ts';
import { padTree, replaceTree } from '../algebra/tree.ts';
import { indexer } from '../tensor/indexer.ts';
import { type Tensor, derive, moved } from '../tensor/tensor.ts';
import type { CopyAtom } from './tiled-copy.ts';
import { partitionedBy } from './tma-operation.ts';

/** The most blocks in a cluster, and so the bits of a multicast mask. */
const MOST_BLOCKS = 16;

/**
 * Regroups the first mode of each tensor as (one instruction, instructions), in the address order of `shared`, and moves
 * it to the part that the block at `coord` of `sharers` loads.
 */
export function tmaPartition(
  atom: CopyAtom,
  coord: IntTuple,
  sharers: Layout,
  shared: Tensor,
  tensors: readonly Tensor[],
): Tensor[] {
  const [elements, total] = [size(atom.src, 1), size(shared.layout, 0)];
  const inOrder = tileToShape(concatenate([rightInverse(plainPart(mode(shared.layout, 0)))]), total);
  const instructions = logicalDivide(inOrder, makeLayout(elements));
  const start = multiply(asInt(apply(sharers, coord)), divide(elements, cosize(sharers)));
  const redo = (tensor: Tensor): Tensor => {
    const modes = rank(tensor.layout);
    const regrouped = composition(tensor.layout, padTree<Tiler>([instructions], _, 'append', modes) as Tiler);
    return moved(tensor, domainOffset(padTree([[start, 0]], 0, 'append', modes), coalesce(regrouped, [[1, 1]])));
  };
  return tensors.map((parent) => {
    if (size(parent.layout, 0) === total) return partitionedBy(atom, derive({ parent, redo }));
    throw new CuteError(
      `the first mode of ${format(shared.layout.shape)} has ${valueOf(total)} elements and that of ${format(parent.layout.shape)} has ${valueOf(size(parent.layout, 0))}. Each must be one whole, static tile: use group_modes<0,2>`,
    );
  });
}

/** A bit for each block of the cluster that differs from the one at `coord` only in `modes`, or where it has a `_`. */
export function multicastMask(cluster: Layout, coord: IntTuple, modes: readonly number[]): Dynamic {
  const open = modes.reduce<IntTuple>((t, i) => replaceTree(t, i, _), coord);
  const others = slice(open, cluster);
  const [blocks, offset] = [valueOf(size(others)), indexer(others)];
  if (blocks > MOST_BLOCKS) throw new CuteError(`a cluster has at most ${MOST_BLOCKS} blocks, and this has ${blocks}`);
  const ranks = Number.isNaN(blocks) ? [NaN] : Array.from({ length: blocks }, (_block, i) => laneOf(offset(i), 0));
  const pattern = [...new Set(ranks)].reduce((bits, at) => bits + 2 ** at, 0);
  return combine(
    new Dynamic(pattern),
    asInt(apply(cluster, open)),
    (bits, first) => (bits * 2 ** first) % 2 ** MOST_BLOCKS,
  ) as Dynamic;
}
