import { CuteError } from '../../../algebra/error.ts';
import { MOST_CLUSTER } from '../../../atoms/capability.ts';
import { LIMITS } from '../limits.ts';
import type { Machine } from '../machine.ts';
import { Pace } from '../pace.ts';
import type { Dim3, RunOptions } from '../report.ts';
import type { Run } from '../signals.ts';
import type { Launch } from '../trace.ts';
import { Cluster, type Geometry, Grid, coordinatesIn, volume } from './block.ts';
import { remembering, skipsRepeat } from './repetition.ts';
import { type KernelBody, runCluster, runThreads } from './schedule.ts';

/** What one block can have on the largest GPUs. */
const MOST_SHARED_BYTES = 227 * 1024;

export interface LaunchRequest extends Geometry, Pick<Launch, 'kernel' | 'args' | 'names'> {
  /** Equal for launches of the same code, geometry and arguments. */
  readonly key?: string;
}

function checkGeometry({ grid, blockDim, cluster }: Geometry): void {
  if (volume(blockDim) > LIMITS.threadsPerBlock || Math.min(...blockDim, ...(grid ?? [])) < 1) {
    throw new CuteError(
      `a launch needs at least one block, of 1 to ${LIMITS.threadsPerBlock} threads, and this one has (${grid?.join(',') ?? '?'}) blocks of (${blockDim.join(',')})`,
    );
  }
  if (cluster && (volume(cluster) > MOST_CLUSTER || cluster.some((n, i) => n < 1 || (grid?.[i] ?? n) % n))) {
    throw new CuteError(
      `a cluster has 1 to ${MOST_CLUSTER} blocks and divides the grid, and this launch has clusters of (${cluster.join(',')}) in a grid of (${grid?.join(',') ?? '?'})`,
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

/** One block of each cluster, or only the given one. */
function* clustersOf({ geometry, clusterDim }: Grid, only: Dim3 | undefined): Generator<Dim3> {
  if (only) return yield only;
  const [x, y, z] = clusterDim.map((extent, i) => (geometry.grid?.[i] ?? extent) / extent);
  for (let i = 0; i < x * y * z; i++) {
    const [a, b, c] = coordinatesIn([x, y, z], i).map((index, axis) => index * clusterDim[axis]);
    yield [a, b, c];
  }
}

/** Gives the function that runs the blocks. It keeps the groups of threads that it has found must run apart. */
function gridRunner(m: Machine, grid: Grid, body: KernelBody): (only?: Dim3) => Run<void> {
  const start = m.position();
  let groups = [grid.threads];
  return function* run(only?: Dim3): Run<void> {
    const printed = m.trace.output.length;
    const before = m.heap.buffersIn('global').map((buffer) => buffer.snapshot());
    const pace = new Pace(m, m.span, 'blocks');
    const total = volume(grid.geometry.grid ?? [1, 1, 1]) / volume(grid.clusterDim);
    let done = 0;
    for (const member of clustersOf(grid, only)) {
      start();
      pace.check(done++, () => total - done + 1);
      if (m.spend(1)) yield 'tick';
      const finer = yield* runCluster(m, new Cluster(grid, member), groups, body);
      if (!finer) continue;
      groups = finer;
      for (const restore of before) restore();
      m.trace.output = m.trace.output.slice(0, printed);
      return yield* run(only);
    }
    start();
  };
}

function* executeGrid(
  m: Machine,
  { observer }: RunOptions,
  launch: Launch,
  request: LaunchRequest,
  body: KernelBody,
): Run<void> {
  const grid = new Grid(request, m.heap, MOST_SHARED_BYTES);
  const runner = gridRunner(m, grid, body);
  // Of a grid of unknown size, only the chosen block runs.
  const run = (block = request.grid ? undefined : launch.block): Run<void> => runner(block);
  yield* remembering(m, request, grid, observer?.launch({ m, launch, grid, run }) ?? run());
}

function* inspectBlock(m: Machine, launch: Launch, request: LaunchRequest, body: KernelBody): Run<void> {
  const grid = new Grid(request, m.heap);
  const { blocks } = new Cluster(grid, launch.block);
  const block = blocks.find(({ index }) => index.join() === launch.block.join()) ?? blocks[0];
  const before = m.projected;
  yield* runThreads(m, block, grid.threads, body);
  launch.declaredBytes = block.declaredBytes;
  m.unspent += (m.projected - before + 1) * (volume(request.grid ?? [1, 1, 1]) - 1);
}

/** Records a launch, and runs the chosen block of it; in `execute` mode, every block. */
export function* runLaunch(m: Machine, options: RunOptions, request: LaunchRequest, body: KernelBody): Run<void> {
  checkGeometry(request);
  if (m.mode === 'execute' && skipsRepeat(m, request, options.everyLaunch ?? false)) return;
  const { kernel, grid, blockDim, args, names, cluster, sharedBytes } = request;
  const { span } = m;
  const { file, line } = span;
  const block = shownBlock(m, options.block ?? [0, 0, 0], grid);
  const launch = {
    index: m.trace.launches.length,
    kernel,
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
  };
  m.trace.launches.push(launch);
  const host = m.position();
  Object.assign(m, { path: m.path.enter(kernel, m.span, launch), round: undefined });
  try {
    yield* m.mode === 'execute'
      ? executeGrid(m, options, launch, request, body)
      : inspectBlock(m, launch, request, body);
  } finally {
    host();
  }
}
