import { type Lanes, addLanes, zipLanes } from '../../algebra/lanes.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { Machine } from '../machine.ts';
import { type ThreadBlock, perOwner, runningBlock } from '../block.ts';
import { type Site, partyOf, reportFault } from '../fault.ts';
import { syncWarpgroup } from './barrier.ts';
import { type Flight, type Touch, checkAccess, newFlight } from '../guard.ts';
import { arriveOnMBarrier, barrierAt } from './mbarrier.ts';
import { isScheduled } from '../strand.ts';

/** Each thread has one queue of each kind, which it cuts into groups by committing. */
export type Queue = 'cp.async' | 'bulk' | 'wgmma' | 'tcgen05' | 'tcgen05.st';

/**
 * An instruction that goes on after its threads have moved on: a cp.async, a TMA copy, a wgmma. Make one, say what it
 * `touches`, and end with `completeOn` or `enqueue`. Until it has landed, any conflicting access of that memory is a race.
 */
export class AsyncOperation {
  readonly threads: Mask;
  readonly site: Site;
  private readonly flight: Flight = newFlight();

  constructor(
    private readonly m: Machine,
    /** For messages: `cp.async`, `TMA load`. */
    readonly name: string,
    /** Moves the data of these threads. In `inspect` mode it runs at once. */
    private readonly effect: (threads: Mask) => void = () => undefined,
  ) {
    this.threads = m.mask;
    this.site = { span: m.span, path: m.path };
  }

  /** Checks an access for bounds and races. By default each running thread makes it, at its own `at`. */
  touches(touch: Omit<Touch, 'op' | 'flight'>): this {
    checkAccess(this.m, { ...touch, op: this.name, flight: this.flight });
    return this;
  }

  onLanding(landing: (threads: Mask) => void): void {
    this.flight.landings.push(landing);
  }

  /** `complete_tx`: those who wait for the barrier's phase may use the memory. */
  completeOn(barrier: Pointer, bytes: number): void {
    const { m, threads } = this;
    if (!isScheduled(m)) return this.effect(threads);
    const { order } = runningBlock(m).cluster;
    const target = barrierAt(barrier, threads.first);
    const agent = (target.agent ??= order.newAgent());
    this.land(threads, agent);
    order.release([agent], target.gathering);
    m.probe?.signalled?.(target.signal('complete'));
    target.update(0, -bytes);
  }

  /** It lands when its threads wait for its group. */
  enqueue(queue: Queue): void {
    const { m, threads } = this;
    if (!isScheduled(m)) return this.effect(threads);
    const state = queueOf(m, queue);
    state.entries.push({ operation: this, threads, group: state.committed });
  }

  /** With no agent, it counts as an access that each of these threads makes now. */
  land(threads: Mask, agent?: number): void {
    this.effect(threads);
    for (const land of this.flight.landings) land(threads, agent);
  }
}

interface Entry {
  readonly operation: AsyncOperation;
  /** Those for which it has not landed. */
  threads: Mask;
  /** How many groups each thread had committed before it. */
  readonly group: Lanes;
}

interface QueueState {
  entries: Entry[];
  committed: Lanes;
  /** By warp, for operations that an mbarrier tracks. */
  readonly agents: (number | undefined)[];
}

const queues = perOwner<ThreadBlock, Map<Queue, QueueState>>(() => new Map());

function queueOf(m: Machine, queue: Queue): QueueState {
  const all = queues(runningBlock(m));
  const state = all.get(queue) ?? { entries: [], committed: 0, agents: [] };
  all.set(queue, state);
  return state;
}

/** `due` gives 1 for each thread for which the entry lands now. */
function landWhere(state: QueueState, due: (entry: Entry) => Lanes, agent?: number): void {
  state.entries = state.entries.filter((entry) => {
    const flags = due(entry);
    const [now, later] = [entry.threads.where(flags), entry.threads.where(flags, false)];
    if (now) entry.operation.land(now, agent);
    entry.threads = later ?? entry.threads;
    return later !== undefined;
  });
}

/** 1 for each running thread. */
function flagsOf({ on, count, lanes }: Mask): Lanes {
  return count === lanes ? 1 : Float64Array.from(on);
}

/** `commit_group` */
export function commitGroup(m: Machine, queue: Queue): void {
  if (!isScheduled(m)) return;
  const state = queueOf(m, queue);
  state.committed = addLanes(state.committed, flagsOf(m.mask));
  m.probe?.signalled?.({ kind: 'commit', name: queue });
}

/** `wait_group`: lands all but the newest `pending` committed groups of each running thread. */
export function waitForGroups(m: Machine, queue: Queue, pending: number): void {
  if (!isScheduled(m)) return;
  const state = queueOf(m, queue);
  const landed = zipLanes(state.committed, flagsOf(m.mask), (groups, runs) => (runs ? groups - pending : 0));
  landWhere(state, ({ group }) => zipLanes(group, landed, (own, limit) => Number(own < limit)));
  m.probe?.signalled?.({ kind: 'wait_group', name: queue, amount: pending });
  if (queue === 'wgmma') syncWarpgroup(m);
}

/** For a queue that has no groups: lands all that each running thread has in it. */
export function waitForAll(m: Machine, queue: Queue): void {
  if (isScheduled(m)) landWhere(queueOf(m, queue), () => flagsOf(m.mask));
}

/**
 * `cp.async.mbarrier.arrive` and `tcgen05.commit`: all that each running thread has queued lands, and it makes
 * `arrivals` arrivals. Call it once for each barrier of a multicast.
 */
export function arriveWhenLanded(m: Machine, queue: Queue, barrier: Pointer, arrivals = 1): void {
  if (!isScheduled(m)) return;
  const state = queueOf(m, queue);
  const { mask } = m;
  const block = runningBlock(m);
  const { order } = block.cluster;
  for (const warp of block.warps(mask)) {
    const first = (warp - block.firstWarp) * WARP;
    const agent = (state.agents[warp] ??= order.newAgent());
    const own = Float64Array.from(mask.on)
      .fill(0, 0, first)
      .fill(0, first + WARP);
    landWhere(state, () => own, agent);
    order.release([agent], barrierAt(barrier, mask.on.indexOf(1, first)).gathering);
  }
  arriveOnMBarrier(m, barrier, { count: arrivals });
}

/** What is still queued when a block ends lands then. */
export function landAll(m: Machine, block: ThreadBlock): void {
  const store = queues(block).get('bulk')?.entries.at(0);
  if (store && !m.trace.partlyFollowed.has(m.launch)) {
    const { name, site } = store.operation;
    const message = `a block ends while this ${name} may still be reading its shared memory. Commit it, and wait for its group`;
    if (!m.trace.faults.some(({ parties }) => parties[0].span === site.span))
      reportFault(m, {
        kind: 'race',
        severity: 'warning',
        message,
        parties: [partyOf(block.index, store.threads.first, site)],
      });
  }
  for (const state of queues(block).values()) landWhere(state, () => 1);
}
