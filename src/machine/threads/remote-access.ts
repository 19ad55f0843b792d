import type { Buffer } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';
import { type Cluster, type ThreadBlock, perOwner } from '../block.ts';
import { type Site, blockName, partyOf, reportFault } from '../fault.ts';
import type { Touch } from '../guard.ts';
import { RANK_STRIDE } from '../heap.ts';
import type { Machine } from '../machine.ts';
import { isNew } from './reported.ts';

// A block's shared memory is gone once it has exited, so something must order another block's access before that.

interface RemoteAccess extends Site {
  readonly block: ThreadBlock;
  readonly thread: number;
  readonly name: string;
  readonly epoch: number;
}

/** By the rank that owns the memory, and then by warp: its latest. */
const accessesOf = perOwner<Cluster, Map<number, RemoteAccess>[]>(({ blocks }) => blocks.map(() => new Map()));

const rankOf = ({ address }: Buffer): number => Math.floor(address / RANK_STRIDE);

export function noteRemoteAccess(m: Machine, block: ThreadBlock, { pointer, flight, mask = m.mask }: Touch): void {
  const [{ cluster, firstWarp }, rank] = [block, rankOf(pointer.buffer)];
  if (rank === block.rank || flight) return;
  for (const warp of block.warps(mask)) {
    const thread = mask.on.indexOf(1, (warp - firstWarp) * WARP);
    const access = { span: m.span, path: m.path, block, thread, name: pointer.name, epoch: cluster.order.epoch };
    accessesOf(cluster)[rank]?.set(warp, access);
  }
}

/** When the cluster has ended. */
export function checkRemoteAccesses(m: Machine, cluster: Cluster): void {
  const { blocks, order, grid } = cluster;
  if (blocks.length === 1 || m.trace.partlyFollowed.has(m.launch)) return;
  for (const owner of blocks) {
    for (const [warp, access] of accessesOf(cluster)[owner.rank]) {
      if (owner.warps(grid.threads).some((own) => access.epoch <= order.clocks[own][warp])) continue;
      const { span } = m;
      m.span = access.span;
      const message = `race with the end of ${blockName(owner.index)}: thread ${access.thread} of ${blockName(access.block.index)} uses its \`${access.name || 'shared memory'}\` here, and nothing keeps it from exiting first. End the kernel with the cluster's barrier`;
      const parties = [partyOf(access.block.index, access.thread, access)];
      if (isNew(m, 'remote'))
        reportFault(m, { kind: 'race', severity: 'error', message, parties, moment: { epoch: access.epoch } });
      m.span = span;
    }
  }
}
