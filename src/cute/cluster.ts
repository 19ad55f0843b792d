import { laneOf } from '../algebra/lanes.ts';
import { UINT } from '../numerics/scalar-type.ts';
import { Scalar } from '../tensor/scalar.ts';
import type { Call } from './builtin.ts';
import { arriveWhenLanded } from '../machine/threads/async-operation.ts';
import { inBlockOfRank } from '../machine/block.ts';
import { blockIndex } from '../machine/block-index.ts';
import { isScheduled } from '../machine/strand.ts';
import { NOTHING, type Value } from '../machine/value.ts';

/** The ranks whose bits a multicast mask has. */
export function ranksIn(mask: number): number[] {
  return Array.from({ length: 16 }, (_, rank) => rank).filter((rank) => (mask >> rank) & 1);
}

export function clusterRank({ m }: Call): Value {
  return blockIndex(m, UINT, m.block?.rank ?? 0, m.block?.cluster.blocks.length ?? 1);
}

export function clusterExtent(c: Call): Value {
  return new Scalar(UINT, c.m.block?.cluster.grid.clusterDim[c.number(0)] ?? 1);
}

/** `tcgen05.commit`: one arrival, in this block or in each of a mask's, once the thread's MMAs and copies are done. */
export function commitToBarrier(c: Call): Value {
  const { m } = c;
  if (!isScheduled(m)) return NOTHING;
  const barrier = c.pointer(0);
  const ranks = c.args.length > 1 ? ranksIn(laneOf(c.scalar(1).data, m.mask.first)) : undefined;
  for (const target of ranks?.map((rank) => inBlockOfRank(m, barrier, rank)) ?? [barrier])
    arriveWhenLanded(m, 'tcgen05', target);
  return NOTHING;
}
