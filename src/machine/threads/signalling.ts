import { volume } from '../block.ts';
import type { Cluster, Grid, ThreadBlock } from '../block.ts';
import { perOwner, runningBlock } from '../block.ts';
import type { Machine } from '../machine.ts';
import { type Clock, join } from '../order.ts';
import type { Run } from '../signals.ts';
import { isScheduled, waitUntil } from '../strand.ts';
import { syncThreads } from './barrier.ts';

// Ordering through memory: data, a fence, and then a flag or an atomic, which another thread waits for. Flags are not told
// apart, so a thread that has seen one counts as having seen all that were set by then.

export interface Release {
  /** On the clock of the whole grid. */
  readonly time: number;
  readonly clock: Clock;
}

export interface Signals {
  /** What the cluster's fences, and its proxy fences, have covered. */
  fenced?: Clock;
  readonly proxyFenced: Clock;
  /** What it has made known through flags. Each holds all the earlier ones. */
  readonly releases: Release[];
  /** The agent that stands for other clusters. Its epoch is a time on the grid's clock. */
  outside?: number;
}

export const signalsOf = perOwner<Cluster, Signals>(() => ({ proxyFenced: [], releases: [] }));

/** `time` is 0 until the first release. */
const timeOf = perOwner<Grid, { time: number }>(() => ({ time: 0 }));

/** `__threadfence` and its kin. Alone it orders nothing. */
export function fence(m: Machine): void {
  if (!m.block || !isScheduled(m)) return;
  const { cluster } = m.block;
  cluster.order.release(m.block.warps(m.mask), (signalsOf(cluster).fenced ??= []));
  m.probe?.signalled?.({ kind: 'fence', name: 'memory' });
}

/** `fence.proxy.async`: lets TMA and the asynchronous MMAs see what ordinary stores have put in shared memory. */
export function fenceProxy(m: Machine): void {
  if (!m.block || !isScheduled(m)) return;
  const { cluster } = m.block;
  cluster.order.release(m.block.warps(m.mask), signalsOf(cluster).proxyFenced);
  m.probe?.signalled?.({ kind: 'fence', name: 'proxy' });
}

/** Setting a flag makes known what a fence has covered, as far as these warps are ordered after it. */
export function release({ cluster }: ThreadBlock, warps: readonly number[]): void {
  const { fenced, releases } = signalsOf(cluster);
  if (!fenced) return;
  const before = releases.at(-1)?.clock ?? [];
  const seen = (agent: number): number =>
    warps.includes(agent) ? Infinity : Math.max(...warps.map((warp) => cluster.order.clocks[warp][agent]));
  const clock = join(
    fenced.map((epoch, agent) => Math.min(epoch, seen(agent))),
    before,
  );
  if (clock.some((epoch, agent) => epoch !== before[agent]))
    releases.push({ time: ++timeOf(cluster.grid).time, clock });
}

/** These warps have seen a flag. */
export function acquire({ cluster }: ThreadBlock, warps: readonly number[]): void {
  const [signals, { time }] = [signalsOf(cluster), timeOf(cluster.grid)];
  if (time === 0) return;
  const clock = [...(signals.releases.at(-1)?.clock ?? [])];
  signals.outside ??= cluster.order.newAgent();
  while (clock.length <= signals.outside) clock.push(0);
  clock[signals.outside] = time;
  cluster.order.acquire(warps, clock);
}

/** Whether a warp knows of what an agent of another cluster did in that epoch. */
export function hasAcquired(
  cluster: Cluster,
  warp: number,
  releases: readonly Release[],
  agent: number,
  epoch: number,
): boolean {
  const { outside } = signalsOf(cluster);
  if (outside === undefined) return false;
  const known = cluster.order.clocks[warp][outside];
  return epoch <= (releases.findLast(({ time }) => time <= known)?.clock[agent] ?? 0);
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
  acquire(block, warps);
}
