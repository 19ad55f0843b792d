import { volume } from '../block.ts';
import type { Cluster, Grid, ThreadBlock } from '../block.ts';
import { perOwner, runningBlock } from '../block.ts';
import type { Machine } from '../machine.ts';
import { type Clock, join } from '../order.ts';
import type { Run } from '../signals.ts';
import { isScheduled, waitUntil } from '../strand.ts';
import { syncThreads } from './barrier.ts';

// Ordering through memory: data, a fence, and then a flag or an atomic, which another thread waits for. Releases are numbered
// through the grid, and a thread that sees a flag counts as having seen all releases up to the one that set it.

export interface Release {
  /** On the clock of the whole grid. */
  readonly time: number;
  /** What it makes known to other clusters. */
  readonly clock: Clock;
}

export interface Signals {
  /** What the cluster's fences have covered: all of them, those that reach other blocks, and its proxy fences. */
  fenced?: Clock;
  readonly fencedWidely: Clock;
  readonly proxyFenced: Clock;
  /** What it has made known through flags, to itself and to others. Each release holds all the earlier ones. */
  readonly released: Clock;
  readonly releases: Release[];
  /** Agents whose epochs are times on the grid's clock: up to which a warp has seen flags, and has run a fence since. */
  outside?: { readonly seen: number; readonly fenced: number };
}

export const signalsOf = perOwner<Cluster, Signals>(() => ({
  fencedWidely: [],
  proxyFenced: [],
  released: [],
  releases: [],
}));

/** `time` is 0 until the first release. */
const timeOf = perOwner<Grid, { time: number }>(() => ({ time: 0 }));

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

/**
 * Setting a flag makes known what a fence has covered, as far as these warps are ordered after it. Gives the time up to
 * which the flag vouches for releases.
 */
export function release({ cluster }: ThreadBlock, warps: readonly number[]): number {
  const { fenced, fencedWidely, released, releases, outside } = signalsOf(cluster);
  const seen = (agent: number): number => Math.max(...warps.map((warp) => cluster.order.clocks[warp][agent]));
  if (!fenced) return outside ? seen(outside.seen) : 0;
  const known = (clock: Clock): Clock =>
    clock.map((epoch, agent) => (warps.includes(agent) ? epoch : Math.min(epoch, seen(agent))));
  join(released, known(fenced));
  const before = releases.at(-1)?.clock ?? [];
  const [clock, grid] = [join(known(fencedWidely), before), timeOf(cluster.grid)];
  if (clock.some((epoch, agent) => epoch !== before[agent])) releases.push({ time: ++grid.time, clock });
  return grid.time;
}

/**
 * These warps have seen a flag that vouches for releases up to `time`. One that was not waited for needs no fence after it,
 * as in the programming guide's reduction, where the last block reads what the others stored.
 */
export function acquire({ cluster }: ThreadBlock, warps: readonly number[], time = 0, isFenced = false): void {
  const [signals, { order }] = [signalsOf(cluster), cluster];
  const clock = [...signals.released];
  if (time > 0) {
    const { seen, fenced } = (signals.outside ??= { seen: order.newAgent(), fenced: order.newAgent() });
    while (clock.length <= fenced) clock.push(0);
    clock[seen] = time;
    if (isFenced) clock[fenced] = time;
  }
  order.acquire(warps, clock);
}

/** Whether a warp knows of what an agent of another cluster did in that epoch, and whether it has run a fence since. */
export function hasAcquired(
  cluster: Cluster,
  warp: number,
  releases: readonly Release[],
  agent: number,
  epoch: number,
): 'seen' | 'fenced' | undefined {
  const { outside } = signalsOf(cluster);
  const covers = (known: number): boolean =>
    epoch <= (releases.findLast(({ time }) => time <= known)?.clock[agent] ?? 0);
  return outside && (['fenced', 'seen'] as const).find((how) => covers(cluster.order.clocks[warp][outside[how]]));
}

/** The threads that have come to the grid's barrier, over all its uses. */
const arrivalsOf = perOwner<readonly Cluster[], { arrived: number; generation: number }>(() => ({
  arrived: 0,
  generation: 0,
}));

/** `grid_group::sync`, which needs all blocks to run together. */
export function* syncGrid(m: Machine): Run<void> {
  yield* syncThreads(m);
  if (!isScheduled(m)) return;
  const block = runningBlock(m);
  const { grid } = block.cluster;
  const [warps, { running }] = [block.warps(m.mask), grid];
  const blocks = running.flatMap((cluster) => cluster.blocks);
  const areAll = blocks.length >= volume(grid.geometry.grid ?? [1, 1, 1]);
  grid.needsAllBlocks ||= !areAll;
  fence(m);
  release(block, warps);
  const state = arrivalsOf(running);
  const { generation } = state;
  const missing = (): number => blocks.reduce((sum, { live }) => sum + (live?.count ?? 0), 0) - state.arrived;
  state.arrived += m.mask.count;
  if (missing() <= 0 && areAll) Object.assign(state, { arrived: 0, generation: generation + 1 });
  const reason = (): string => `at the grid's barrier, for ${missing()} more threads`;
  const signal = { name: 'grid', phase: { barrier: state, number: generation } };
  m.probe?.signalled?.({ ...signal, kind: 'arrive' });
  m.probe?.signalled?.({ ...signal, kind: 'wait', reason });
  yield* waitUntil(m, () => state.generation > generation, reason);
  m.probe?.signalled?.({ ...signal, kind: 'pass' });
  acquire(block, warps, timeOf(grid).time, true);
}
