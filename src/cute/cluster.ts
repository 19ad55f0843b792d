import { laneOf } from '../algebra/lanes.ts';
import { blockIndex } from '../machine/block-index.ts';
import { commitTcgen05 } from '../machine/instructions/tensor-memory.ts';
import { isScheduled } from '../machine/strand.ts';
import { NOTHING, type Value } from '../machine/value.ts';
import { UINT } from '../numerics/scalar-type.ts';
import { Scalar } from '../tensor/scalar.ts';
import type { Call } from './builtin.ts';

export function clusterRank({ m }: Call): Value {
  return blockIndex(m, UINT, m.block?.rank ?? 0, m.block?.cluster.blocks.length ?? 1);
}

export function clusterExtent(c: Call): Value {
  return new Scalar(UINT, c.m.block?.cluster.grid.clusterDim[c.number(0)] ?? 1);
}

export function commitToBarrier(c: Call): Value {
  const { m } = c;
  if (isScheduled(m))
    commitTcgen05(m, c.pointer(0), c.args.length > 1 ? laneOf(c.scalar(1).data, m.mask.first) : undefined);
  return NOTHING;
}
