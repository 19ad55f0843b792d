import { type Lanes, laneIndices, mapLanes } from '../../algebra/lanes.ts';
import { blockIndex } from '../../machine/block-index.ts';
import { type ThreadBlock, runningBlock } from '../../machine/block.ts';
import { ELAPSED_TIME } from '../../machine/clock.ts';
import type { Machine } from '../../machine/machine.ts';
import { Unsupported } from '../../machine/signals.ts';
import { Unknown } from '../../machine/value.ts';
import { UINT } from '../../numerics/scalar-type.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Scalar } from '../../tensor/scalar.ts';

const OF_THREAD = new Map<string, (thread: number) => number>(
  Object.entries({
    '%laneid': (thread: number) => thread % WARP,
    '%warpid': (thread: number) => Math.floor(thread / WARP),
    '%lanemask_eq': (thread: number) => 1 << thread,
    '%lanemask_lt': (thread: number) => (1 << thread) - 1,
    '%lanemask_le': (thread: number) => (2 << thread) - 1,
    '%lanemask_ge': (thread: number) => -1 << thread,
    '%lanemask_gt': (thread: number) => -2 << thread,
  }),
);

function known(data: Lanes | undefined): Scalar | Unknown {
  return data === undefined || Number.isNaN(data)
    ? new Unknown('the launch does not give this size', UINT)
    : new Scalar(UINT, data);
}

function alongAxis(m: Machine, block: ThreadBlock, name: string, axis: number): Scalar | Unknown | undefined {
  const [index, blocks, side] = [block.index[axis], block.geometry.grid?.[axis], block.cluster.grid.clusterDim[axis]];
  switch (name) {
    case '%tid':
      return known(block.threadIdx[axis]);
    case '%ntid':
      return known(block.geometry.blockDim[axis]);
    case '%ctaid':
      return blockIndex(m, UINT, index, blocks);
    case '%nctaid':
      return known(blocks);
    case '%clusterid':
      return blockIndex(m, UINT, Math.floor(index / side), blocks && blocks / side);
    case '%nclusterid':
      return known(blocks && blocks / side);
    case '%cluster_ctaid':
      return blockIndex(m, UINT, index % side, side);
    case '%cluster_nctaid':
      return known(side);
    default:
      return undefined;
  }
}

export function specialRegister(m: Machine, name: string): Scalar | Unknown {
  const ofThread = OF_THREAD.get(name);
  if (ofThread) return known(mapLanes(laneIndices(m.mask.lanes), (thread) => ofThread(thread) >>> 0));
  if (name === 'WARP_SZ') return known(WARP);
  if (/^%(clock|globaltimer)/.test(name)) return new Unknown(ELAPSED_TIME);
  if (/^%(n?smid|nwarpid|gridid)$/.test(name)) return new Unknown(`${name} depends on the GPU`, UINT);
  const block = runningBlock(m);
  const { length } = block.cluster.blocks;
  if (name === '%cluster_ctarank') return blockIndex(m, UINT, block.rank, length);
  if (name === '%cluster_nctarank') return known(length);
  if (name === '%is_explicit_cluster') return known(length > 1 ? 1 : block.geometry.cluster ? undefined : 0);
  if (name === '%dynamic_smem_size') return known(block.geometry.sharedBytes);
  const [, stem, axis] = /^(.*)\.([xyz])$/.exec(name) ?? [];
  const found = axis ? alongAxis(m, block, stem, 'xyz'.indexOf(axis)) : undefined;
  if (found) return found;
  throw new Unsupported(`the PTX operand \`${name}\` is not modelled`);
}
