import { CuteError } from '../../../algebra/error.ts';
import type { Mask } from '../../../tensor/mask.ts';
import { LIMITS } from '../limits.ts';
import type { Machine } from '../machine.ts';
import type { Dim3, RunOptions } from '../report.ts';
import type { Run } from '../signals.ts';
import type { Launch } from '../trace.ts';
import type { Value } from '../value.ts';
import { Cluster, type Geometry, Grid, coordinatesIn, volume } from './block.ts';
import { type KernelBody, runCluster, runThreads } from './schedule.ts';

const MOST_BLOCKS_PER_CLUSTER = 16;

export interface LaunchRequest extends Geometry {
  readonly kernel: string;
  /** The kernel's arguments, and their names. */
  readonly args?: readonly Value[];
  readonly names?: readonly string[];
  /** Equal for launches of the same code, geometry and arguments. */
  readonly key?: string;
}

function checkGeometry({ grid, blockDim, cluster }: Geometry): void {
  if (volume(blockDim) > LIMITS.threadsPerBlock || Math.min(...blockDim, ...(grid ?? [])) < 1) {
    throw new CuteError(
      `a launch needs at least one block, of 1 to ${LIMITS.threadsPerBlock} threads, and this one has (${grid?.join(',') ?? '?'}) blocks of (${blockDim.join(',')})`,
    );
  }
  if (cluster && (volume(cluster) > MOST_BLOCKS_PER_CLUSTER || cluster.some((n, i) => n < 1 || (grid?.[i] ?? n) % n))) {
    throw new CuteError(
      `a cluster has 1 to ${MOST_BLOCKS_PER_CLUSTER} blocks and divides the grid, and this launch has clusters of (${cluster.join(',')}) in a grid of (${grid?.join(',') ?? '?'})`,
    );
  }
}

function shownBlock(m: Machine, wanted: Dim3, grid: Dim3 | null): Dim3 {
  const [x, y, z] = wanted.map((index, i) => Math.min(index, (grid?.[i] ?? Infinity) - 1));
  if ([x, y, z].join() !== wanted.join())
    m.report(
      'warning',
      `block (${wanted.join(',')}) is outside this grid of (${grid?.join(',')}), so block (${x},${y},${z}) is shown`,
    );
  return [x, y, z];
}

/** One block of each cluster. Of a grid of unknown size, only the chosen one. */
function* clustersOf({ geometry, clusterDim }: Grid, chosen: Dim3): Generator<Dim3> {
  if (!geometry.grid) return yield chosen;
  const [x, y, z] = geometry.grid.map((extent, i) => extent / clusterDim[i]);
  for (let i = 0; i < x * y * z; i++) {
    const [a, b, c] = coordinatesIn([x, y, z], i).map((index, axis) => index * clusterDim[axis]);
    yield [a, b, c];
  }
}

function* runGrid(m: Machine, grid: Grid, launch: Launch, body: KernelBody): Run<void> {
  const [start, printed] = [m.position(), m.trace.output.length];
  const before = m.heap.buffersIn('global').map((buffer) => buffer.snapshot());
  for (let groups: Mask[] | undefined = [grid.threads]; groups;) {
    const tried: Mask[] = groups;
    for (const member of clustersOf(grid, launch.block)) {
      if (m.spend(1)) yield 'tick';
      groups = yield* runCluster(m, new Cluster(grid, member), tried, body);
      start();
      if (groups) break;
    }
    if (!groups) return;
    for (const restore of before) restore();
    m.trace.output = m.trace.output.slice(0, printed);
  }
}

/** Records a launch, and runs the chosen block of it; in `execute` mode, every block. */
export function* runLaunch(m: Machine, options: RunOptions, request: LaunchRequest, body: KernelBody): Run<void> {
  checkGeometry(request);
  const { kernel, blockDim } = request;
  const { file, line } = m.span;
  const block = shownBlock(m, options.block ?? [0, 0, 0], request.grid);
  const launch = { index: m.trace.launches.length, kernel, file, line, grid: request.grid, blockDim, block };
  m.trace.launches.push(launch);
  const grid = new Grid(request, m.heap);
  const host = m.position();
  Object.assign(m, { path: m.path.enter(kernel, m.span, launch), round: undefined });
  try {
    if (m.mode === 'execute') return yield* runGrid(m, grid, launch, body);
    const { blocks } = new Cluster(grid, block);
    yield* runThreads(m, blocks.find(({ index }) => index.join() === block.join()) ?? blocks[0], grid.threads, body);
  } finally {
    host();
  }
}
