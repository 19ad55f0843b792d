import { CuteError } from '../../algebra/error.ts';
import type { Lanes } from '../../algebra/lanes.ts';
import { WARP } from '../../tensor/hardware.ts';
import { type Mask, union } from '../../tensor/mask.ts';
import { type Party, blockName, lineName, partyOf, reportFault } from '../fault.ts';
import type { Machine } from '../machine.ts';
import type { Signal } from '../observer.ts';
import type { Run } from '../signals.ts';
import { type Cluster, type ThreadBlock, perOwner, runningBlock } from '../block.ts';
import { type Clock, warpsOf } from '../order.ts';
import { isScheduled, waitUntil } from '../strand.ts';
import { isNew } from './reported.ts';
import { checkAbsences } from './warp-meeting.ts';

const NAMED_BARRIERS = 16;
const WARPS_PER_GROUP = 4;

/** One use of a barrier, from the first arrival to the last. */
class Meeting {
  readonly arrived = new Map<ThreadBlock, Mask | undefined>();
  readonly clock: Clock = [];
  /** The arrivals of warps that have come once more. */
  private earlier = 0;
  private over = false;
  /** Where each warp first came. */
  private readonly sites = new Map<number, Party>();

  /** With no count, it takes every thread of the blocks that has not exited. */
  constructor(
    /** Such as `bar 1`. */
    private readonly name: string,
    private readonly blocks: readonly ThreadBlock[],
    private readonly count?: number,
  ) {}

  signal(kind: Signal['kind']): Signal {
    return { kind, name: this.name, phase: { barrier: this, number: 0 } };
  }

  arrive(m: Machine, block: ThreadBlock, threads: Mask): void {
    m.probe?.signalled?.({ ...this.signal('arrive'), threads });
    checkAbsences(m, block, threads);
    const before = this.arrived.get(block);
    if (this.count === undefined && this.name === 'block' && threads.count < threads.lanes)
      this.checkLines(m, block, threads);
    // A warp that arrives and then syncs counts twice.
    if (before && this.count !== undefined)
      this.earlier += WARP * warpsOf(threads.where(Float64Array.from(before.on))).length;
    this.arrived.set(block, union(before, threads));
    block.cluster.order.release(block.warps(threads), this.clock);
  }

  /** `__syncthreads` is one instruction of a warp. */
  private checkLines(m: Machine, block: ThreadBlock, threads: Mask): void {
    for (const warp of warpsOf(threads)) {
      const own = partyOf(block.index, threads.on.indexOf(1, WARP * warp), m);
      const other = this.sites.get(warp) ?? own;
      this.sites.set(warp, other);
      if (other.span === own.span || !isNew(m, 'divergent')) continue;
      const message = `divergent barrier: thread ${own.thread} of ${blockName(block.index)} waits on ${lineName(own, own)}, and thread ${other.thread} of the same warp on ${lineName(other, own)}. A warp must come to one __syncthreads`;
      reportFault(m, { kind: 'race', severity: 'warning', message, parties: [own, other] });
    }
  }

  /** The live threads of a block that have not come. */
  private absent(block: ThreadBlock): Mask | undefined {
    const arrived = this.arrived.get(block);
    if (!arrived) return block.live;
    return arrived.count === arrived.lanes ? undefined : block.live?.where(Float64Array.from(arrived.on), false);
  }

  /** A counted barrier counts whole warps. */
  get missing(): number {
    if (this.count === undefined) return this.blocks.reduce((sum, block) => sum + (this.absent(block)?.count ?? 0), 0);
    const [block] = this.blocks;
    const [arrived, absent] = [this.arrived.get(block), this.absent(block)].map(warpsOf);
    return this.count - this.earlier - WARP * arrived.filter((warp) => !absent.includes(warp)).length;
  }

  isOver(): boolean {
    return (this.over ||= this.missing <= 0);
  }
}

const namedMeetings = perOwner<ThreadBlock, (Meeting | undefined)[]>(() => []);

function* attend(m: Machine, meeting: Meeting, name: string): Run<void> {
  const block = runningBlock(m);
  const reason = (): string => `at ${name}, for ${meeting.missing} more threads`;
  m.probe?.signalled?.({ ...meeting.signal('wait'), reason });
  yield* waitUntil(m, () => meeting.isOver(), reason);
  m.probe?.signalled?.(meeting.signal('pass'));
  block.cluster.order.acquire(block.warps(m.mask), meeting.clock);
}

/** The running threads by the barrier that they name. */
export function byId(mask: Mask, ids: Lanes): (readonly [number, Mask])[] {
  if (typeof ids === 'number') return [[ids, mask]];
  return [...new Set(ids.filter((_, thread) => mask.on[thread]))].map((id) => [
    id,
    mask.where(ids.map((other) => Number(other === id))) ?? mask,
  ]);
}

function arriveAtEach(m: Machine, ids: Lanes, count: number | undefined): (readonly [number, Mask, Meeting])[] {
  const block = runningBlock(m);
  const meetings = namedMeetings(block);
  if (count !== undefined && !(count > 0 && count % WARP === 0))
    throw new CuteError(`a barrier counts whole warps, so its thread count must be a multiple of 32, and not ${count}`);
  return byId(m.mask, ids).map(([id, threads]) => {
    if (!(id >= 0 && id < NAMED_BARRIERS)) throw new CuteError(`a block has barriers 0 to 15, and not ${id}`);
    const current = meetings[id];
    const name = id === 0 && count === undefined ? 'block' : `bar ${id}`;
    const meeting = (meetings[id] = current && !current.isOver() ? current : new Meeting(name, [block], count));
    meeting.arrive(m, block, threads);
    if (meeting.missing < 0 && count !== undefined && isNew(m, 'surplus')) {
      const message = `race at barrier ${id} in ${blockName(block.index)}: it counts ${count} threads, and ${count - meeting.missing} come, so it is not defined which of them meet`;
      reportFault(m, { kind: 'race', severity: 'error', message, parties: [partyOf(block.index, threads.first, m)] });
    }
    return [id, threads, meeting];
  });
}

/** `bar.arrive`: counts towards a named barrier, without waiting. */
export function arriveAtBarrier(m: Machine, id: Lanes, count: number): void {
  m.barrier('block');
  if (isScheduled(m)) arriveAtEach(m, id, count);
}

/** `bar.sync`. With no arguments it is `__syncthreads`. */
export function* syncThreads(m: Machine, id: Lanes = 0, count?: number): Run<void> {
  m.barrier('block');
  if (!isScheduled(m)) return;
  const { mask } = m;
  for (const [own, threads, meeting] of arriveAtEach(m, id, count)) {
    m.mask = threads;
    yield* attend(m, meeting, count === undefined ? "the block's barrier" : `barrier ${own}`);
  }
  m.mask = mask;
}

/** A wgmma is one operation of four warps. They meet where they start it, and where they wait for it. */
export function syncWarpgroup(m: Machine): void {
  if (!m.block || !isScheduled(m)) return;
  const { firstWarp, cluster } = m.block;
  const groupOf = (warp: number): number => Math.floor((warp - firstWarp) / WARPS_PER_GROUP);
  const warps = m.block.warps(m.mask);
  for (const group of new Set(warps.map(groupOf))) cluster.order.meet(warps.filter((warp) => groupOf(warp) === group));
}

/** The meeting that is filling, and the one that each warp last arrived at. */
const clusterMeetings = perOwner<Cluster, { current?: Meeting; readonly last: (Meeting | undefined)[] }>(() => ({
  last: [],
}));

/** `barrier.cluster.arrive` */
export function arriveAtCluster(m: Machine): void {
  if (!isScheduled(m)) return;
  const block = runningBlock(m);
  const meetings = clusterMeetings(block.cluster);
  if (!meetings.current || meetings.current.isOver()) meetings.current = new Meeting('cluster', block.cluster.blocks);
  meetings.current.arrive(m, block, m.mask);
  for (const warp of block.warps(m.mask)) meetings.last[warp] = meetings.current;
}

/** `barrier.cluster.wait` */
export function* waitForCluster(m: Machine): Run<void> {
  m.barrier('block');
  if (!isScheduled(m)) return;
  const block = runningBlock(m);
  const meeting = clusterMeetings(block.cluster).last[block.warps(m.mask)[0]];
  if (!meeting) throw new CuteError("this waits at the cluster's barrier without having arrived at it");
  yield* attend(m, meeting, "the cluster's barrier");
}
