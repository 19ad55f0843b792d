import { volume } from '../block.ts';
import type { Cluster, ThreadBlock } from '../block.ts';
import { perOwner, runningBlock } from '../block.ts';
import { partyOf, reportFault } from '../fault.ts';
import type { Machine } from '../machine.ts';
import { type Clock, join } from '../order.ts';
import type { Run } from '../signals.ts';
import { isScheduled, waitUntil } from '../strand.ts';
import { syncThreads } from './barrier.ts';
import { Ancestry, type Release, gathered } from './release.ts';
import { isNew } from './reported.ts';

// Ordering through memory: data, a fence, and then a flag or an atomic, which another thread waits for. Between clusters, a flag
// vouches only for what its writer knew. Within one, flags are not told apart.

export interface Signals {
  /** What the cluster's fences have covered: all of them, those that reach other blocks, and its proxy fences. */
  fenced?: Clock;
  readonly fencedWidely: Clock;
  readonly proxyFenced: Clock;
  /** What it has made known through flags, to itself and to others. Each release holds all the earlier ones. */
  readonly released: Clock;
  readonly home: object;
  latest?: Release;
  /** The releases that its flags have shown it. Each holds all the earlier ones. */
  readonly seen: Release[];
  /** The one that it saw last, which a thread that spins sees again and again. */
  newest?: Release;
  readonly ancestries: Map<Release, Ancestry>;
  /** Agents whose epochs count into `seen`: how many a warp knows of, and how many it knew of at its last fence. */
  outside?: { readonly seen: number; readonly fenced: number };
}

export const signalsOf = perOwner<Cluster, Signals>(() => ({
  fencedWidely: [],
  proxyFenced: [],
  released: [],
  home: {},
  seen: [],
  ancestries: new Map(),
}));

/** What the running threads have seen flags for, they may now read. */
export function acquireFence(m: Machine): void {
  const outside = m.block && isScheduled(m) ? signalsOf(m.block.cluster).outside : undefined;
  if (!m.block || !outside) return;
  for (const warp of m.block.warps(m.mask)) {
    const clock = m.block.cluster.order.clocks[warp];
    clock[outside.fenced] = clock[outside.seen];
  }
}

/** `__threadfence` and its kin. Alone it orders nothing. */
export function fence(m: Machine, scope: 'block' | 'device' = 'device'): void {
  m.barrier('block');
  if (!m.block || !isScheduled(m)) return;
  const [signals, { order }] = [signalsOf(m.block.cluster), m.block.cluster];
  if (scope === 'device') acquireFence(m);
  const covered = order.release(m.block.warps(m.mask), []);
  join((signals.fenced ??= []), covered);
  if (scope === 'device') join(signals.fencedWidely, covered);
  m.probe?.signalled?.({ kind: 'fence', name: scope });
}

/** `fence.proxy.async`: lets TMA and the asynchronous MMAs see what ordinary stores have put in shared memory. */
export function fenceProxy(m: Machine): void {
  if (!m.block || !isScheduled(m)) return;
  const { cluster } = m.block;
  cluster.order.release(m.block.warps(m.mask), signalsOf(cluster).proxyFenced);
  m.probe?.signalled?.({ kind: 'fence', name: 'proxy' });
}

/** Setting a flag makes known what a fence has covered, as far as these warps are ordered after it. */
export function release({ cluster }: ThreadBlock, warps: readonly number[]): Release | undefined {
  const signals = signalsOf(cluster);
  const { fenced, fencedWidely, released, home, latest, outside } = signals;
  const seen = (agent: number): number => Math.max(...warps.map((warp) => cluster.order.clocks[warp][agent]));
  const passedOn: Release | undefined = outside && signals.seen[seen(outside.seen) - 1];
  if (!fenced) return passedOn;
  const known = (clock: Clock): Clock =>
    clock.map((epoch, agent) => (warps.includes(agent) ? epoch : Math.min(epoch, seen(agent))));
  join(released, known(fenced));
  const before = latest?.clock ?? [];
  const clock = join(known(fencedWidely), before);
  if (latest?.after.at(0) !== passedOn || clock.some((epoch, agent) => epoch !== before[agent]))
    signals.latest = { home, clock, after: passedOn ? [passedOn] : [] };
  return signals.latest;
}

/**
 * These warps have seen a flag that vouches for a release. One that was not waited for needs no fence after it, as in the
 * programming guide's reduction, where the last block reads what the others stored.
 */
export function acquire({ cluster }: ThreadBlock, warps: readonly number[], shown?: Release, isFenced = false): void {
  const [signals, { order }] = [signalsOf(cluster), cluster];
  const clock = [...signals.released];
  if (shown) {
    const { seen, fenced } = (signals.outside ??= { seen: order.newAgent(), fenced: order.newAgent() });
    if (shown !== signals.newest) {
      signals.seen.push(gathered([shown, signals.seen.at(-1)]) ?? shown);
      signals.ancestries.clear();
    }
    signals.newest = shown;
    while (clock.length <= fenced) clock.push(0);
    clock[seen] = signals.seen.length;
    if (isFenced) clock[fenced] = signals.seen.length;
  }
  order.acquire(warps, clock);
}

/** Whether a warp knows of what an agent of another cluster did in that epoch, and whether it has run a fence since. */
export function hasAcquired(
  cluster: Cluster,
  warp: number,
  home: object,
  agent: number,
  epoch: number,
): 'seen' | 'fenced' | undefined {
  const { outside, seen, ancestries } = signalsOf(cluster);
  const covers = (count: number): boolean => {
    if (count === 0) return epoch === 0;
    const ancestry = ancestries.get(seen[count - 1]) ?? new Ancestry(seen[count - 1]);
    ancestries.set(seen[count - 1], ancestry);
    return ancestry.covers(home, agent, epoch);
  };
  return outside && (['fenced', 'seen'] as const).find((how) => covers(cluster.order.clocks[warp][outside[how]]));
}

interface GridBarrier {
  arrived: number;
  generation: number;
  /** Those of the threads that have come, and of the use that ended last. */
  releases: (Release | undefined)[];
  passed?: Release;
}

const gridBarrierOf = perOwner<readonly Cluster[], GridBarrier>(() => ({ arrived: 0, generation: 0, releases: [] }));

/** `grid_group::sync`, which needs all blocks to run together. */
export function* syncGrid(m: Machine): Run<void> {
  yield* syncThreads(m);
  if (!isScheduled(m)) return;
  const block = runningBlock(m);
  const { grid } = block.cluster;
  if (grid.geometry.isUncooperative && isNew(m, 'uncooperative')) {
    const message =
      "a GPU stops the kernel at the grid's barrier, since <<<…>>> is no cooperative launch. Use cudaLaunchCooperativeKernel";
    reportFault(m, { kind: 'launch', severity: 'error', message, parties: [partyOf(block.index, m.mask.first, m)] });
  }
  const [warps, { running }] = [block.warps(m.mask), grid];
  const blocks = running.flatMap((cluster) => cluster.blocks);
  const areAll = blocks.length >= volume(grid.geometry.grid ?? [1, 1, 1]);
  grid.needsAllBlocks ||= !areAll;
  fence(m);
  const state = gridBarrierOf(running);
  state.releases.push(release(block, warps));
  const { generation } = state;
  const missing = (): number => blocks.reduce((sum, { live }) => sum + (live?.count ?? 0), 0) - state.arrived;
  state.arrived += m.mask.count;
  if (missing() <= 0 && areAll)
    Object.assign(state, { arrived: 0, generation: generation + 1, releases: [], passed: gathered(state.releases) });
  const reason = (): string => `at the grid's barrier, for ${missing()} more threads`;
  const signal = { name: 'grid', phase: { barrier: state, number: generation } };
  m.probe?.signalled?.({ ...signal, kind: 'arrive' });
  m.probe?.signalled?.({ ...signal, kind: 'wait', reason });
  yield* waitUntil(m, () => state.generation > generation, reason);
  m.probe?.signalled?.({ ...signal, kind: 'pass' });
  acquire(block, warps, state.passed, true);
}
