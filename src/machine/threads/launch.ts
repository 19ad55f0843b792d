import { CuteError } from '../../algebra/error.ts';
import { MOST_CLUSTER } from '../../atoms/capability.ts';
import type { Mask } from '../../tensor/mask.ts';
import { Cluster, type Geometry, Grid, type ThreadBlock, volume } from '../block.ts';
import { isDeferred } from '../in-view.ts';
import { LIMITS } from '../limits.ts';
import type { Machine } from '../machine.ts';
import type { Dim3, RunOptions } from '../report.ts';
import type { Run } from '../signals.ts';
import type { Launch } from '../trace.ts';
import { executeGrid } from './executing.ts';
import { skipsRepeat } from './repetition.ts';
import { rerunner } from './rerun.ts';
import { isCovered, sweepOf } from './size-sweep.ts';

export interface LaunchRequest extends Geometry, Pick<Launch, 'kernel' | 'instance' | 'args' | 'names'> {
  /** Equal for launches of the same code, geometry and arguments. */
  readonly key?: string;
  /** In `inspect`: equal for launches of the same code. */
  readonly code?: string;
}

export function geometryProblem({
  grid,
  blockDim,
  cluster,
}: Geometry): { message: string; isOfCluster?: boolean } | undefined {
  if (volume(blockDim) > LIMITS.threadsPerBlock || Math.min(...blockDim, ...(grid ?? [])) < 1) {
    return {
      message: `a launch needs at least one block, of 1 to ${LIMITS.threadsPerBlock} threads, and this one has (${grid?.join(',') ?? '?'}) blocks of (${blockDim.join(',')})`,
    };
  }
  if (cluster && (volume(cluster) > MOST_CLUSTER || cluster.some((n, i) => n < 1 || (grid?.[i] ?? n) % n))) {
    return {
      message: `a cluster has 1 to ${MOST_CLUSTER} blocks and divides the grid, and this launch has clusters of (${cluster.join(',')}) in a grid of (${grid?.join(',') ?? '?'})`,
      isOfCluster: true,
    };
  }
  return undefined;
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

/** Runs a kernel for the threads of `m.mask`, in `m.block`. It may be called for several groups of one block. */
export type KernelBody = (block: ThreadBlock) => Run<unknown>;

export function* runThreads(m: Machine, block: ThreadBlock, threads: Mask, body: KernelBody): Run<void> {
  m.mask = threads;
  m.enter(block);
  yield* body(block);
  if (m.launch && !m.rerun) m.launch.declaredBytes = Math.max(m.launch.declaredBytes ?? 0, block.declaredBytes);
  block.exit(threads);
}

function* inspectBlock(m: Machine, launch: Launch, request: LaunchRequest, body: KernelBody): Run<void> {
  const grid = new Grid(request, m.heap);
  const block = new Cluster(grid, launch.block).blockAt(launch.block);
  const { projected: before, steps, path } = m;
  const rerun = rerunner(m, launch, grid, body);
  yield* runThreads(m, block, grid.threads, body);
  m.unspent += (m.projected - before + 1) * (volume(request.grid ?? [1, 1, 1]) - 1);
  launch.inspected = { path, start: steps, steps: m.steps - steps, projected: m.projected, rerun };
}

/** Records a launch, and runs the chosen block of it; in `execute` mode, every block. Gives false if it was left out. */
export function* runLaunch(m: Machine, options: RunOptions, request: LaunchRequest, body: KernelBody): Run<boolean> {
  const problem = geometryProblem(request);
  if (problem) throw new CuteError(problem.message);
  if (m.mode === 'execute' && skipsRepeat(m, request, options.everyLaunch ?? false)) return true;
  const { kernel, instance, grid, blockDim, args, names, cluster, sharedBytes } = request;
  const { span } = m;
  const { file, line } = span;
  const sweep = request.code !== undefined ? sweepOf(request.code, { ...request, span }) : undefined;
  if (yield* isCovered(m, sweep)) {
    m.trace.launchesPassedOver++;
    return false;
  }
  const block = shownBlock(m, options.block ?? [0, 0, 0], grid);
  const launch = {
    index: m.trace.launches.length,
    kernel,
    instance,
    file,
    line,
    grid,
    blockDim,
    block,
    args,
    names,
    span,
    cluster,
    sharedBytes,
    sweep,
  };
  m.trace.launches.push(launch);
  if (isDeferred(options, kernel)) {
    m.trace.isPartial = true;
    return false;
  }
  const host = m.position();
  Object.assign(m, { path: m.path.enter(kernel, m.span, launch), round: undefined });
  try {
    yield* m.mode === 'execute'
      ? executeGrid(m, options, launch, request, body)
      : inspectBlock(m, launch, request, body);
  } finally {
    host();
  }
  return true;
}
