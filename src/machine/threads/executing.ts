import { Buffer } from '../../tensor/buffer.ts';
import type { Mask } from '../../tensor/mask.ts';
import { Cluster, Grid, coordinatesIn, volume } from '../block.ts';
import { reportFault } from '../fault.ts';
import { LoopBudget } from '../loop-budget.ts';
import type { Machine } from '../machine.ts';
import { forget } from '../memory.ts';
import { reachable } from '../merge.ts';
import type { Dim3, RunOptions } from '../report.ts';
import type { Run } from '../signals.ts';
import type { Launch } from '../trace.ts';
import { checkAlignment, checkArguments, checkTouch } from './checks.ts';
import { type Watch, watchGlobalMemory } from './global-order.ts';
import type { KernelBody, LaunchRequest } from './launch.ts';
import { remembering } from './repetition.ts';
import { unwrittenReads } from './reported.ts';
import { runClusters } from './schedule.ts';
import { type FinishedLaunch, ignoresUnwritten, runSecondTimes } from './second-run.ts';
import { globalSnapshot } from './snapshot.ts';

/** What one block can have on the largest GPUs. */
const MOST_SHARED_BYTES = 227 * 1024;

/** One block of each cluster, or only the given one. */
function* clustersOf({ geometry, clusterDim }: Grid, only: Dim3 | undefined, isReversed = false): Generator<Dim3> {
  if (only) return yield only;
  const [x, y, z] = clusterDim.map((extent, i) => (geometry.grid?.[i] ?? extent) / extent);
  for (let i = 0; i < x * y * z; i++) {
    const [a, b, c] = coordinatesIn([x, y, z], isReversed ? x * y * z - 1 - i : i).map(
      (index, axis) => index * clusterDim[axis],
    );
    yield [a, b, c];
  }
}

/** The clusters that run together, turn by turn. */
function* turnsOf(grid: Grid, only: Dim3 | undefined, isReversed: boolean): Generator<Dim3[]> {
  if (grid.needsAllBlocks) yield [...clustersOf(grid, undefined)];
  else for (const member of clustersOf(grid, only, isReversed)) yield [member];
}

/** Gives the function that runs the blocks. It keeps the groups of threads that it has found must run apart. */
function gridRunner(m: Machine, grid: Grid, body: KernelBody, keepsAll: boolean): (only?: Dim3) => Run<void> {
  const start = m.position();
  let groups: readonly Mask[] = [grid.threads];
  function* run(only: Dim3 | undefined, isReversed = false): Run<Watch> {
    const [printed, rewind] = [m.trace.output.length, globalSnapshot(m, keepsAll)];
    const loopBudget = new LoopBudget(m, m.span, 'blocks');
    const total = volume(grid.geometry.grid ?? [1, 1, 1]) / volume(grid.clusterDim);
    let done = 0;
    const watch = watchGlobalMemory(grid);
    grid.mustRestart = false;
    for (const members of turnsOf(grid, only, isReversed)) {
      start();
      loopBudget.check(done++, () => (only || grid.needsAllBlocks ? 1 : total - done + 1));
      if (m.spend(1)) yield 'tick';
      grid.running = members.map((member) => new Cluster(grid, member));
      const finer = yield* runClusters(m, grid, groups, body);
      if (!finer) continue;
      groups = finer;
      loopBudget.close();
      rewind();
      m.trace.output = m.trace.output.slice(0, printed);
      return yield* run(only, isReversed);
    }
    start();
    return watch;
  }
  /** Set once the launch has been found to read shared memory that it has not written, to no effect. */
  let usualFill: number | undefined;
  function* runOn(only: Dim3 | undefined, isReversed: boolean, sharedFill = usualFill): Run<Watch> {
    m.heap.sharedFill = sharedFill;
    try {
      return yield* run(only, isReversed);
    } finally {
      m.heap.sharedFill = undefined;
    }
  }
  let hasRun = false;
  return function* (only) {
    const [isReplay, { length }, rewind] = [hasRun, m.trace.output, globalSnapshot(m, keepsAll)];
    const [faults, unwritten] = [m.trace.faults.length, unwrittenReads(grid)];
    hasRun = true;
    try {
      const watch = yield* runOn(only, false);
      if (isReplay) return;
      const hasTurns =
        !only && !grid.needsAllBlocks && volume(grid.geometry.grid ?? [1, 1, 1]) > volume(grid.clusterDim);
      const finished = (): FinishedLaunch => ({
        grid,
        rewind,
        printed: m.trace.output.slice(length),
        trustsAtomics: watch.trustsAtomics && !watch.hasWaits && hasTurns,
        run: (isReversed, sharedFill) => runOn(only, isReversed, sharedFill),
      });
      const isInDoubt = unwritten.length > 0 && m.trace.faults.length === faults && grid.written.size > 0;
      if (isInDoubt && (yield* ignoresUnwritten(m, finished()))) {
        usualFill = 0;
        for (const { message, parties } of unwritten.splice(0))
          m.report('info', `${message}. The kernel's result does not depend on it`, parties[0].span);
      }
      yield* runSecondTimes(m, finished());
    } finally {
      for (const fault of unwritten.splice(0)) reportFault(m, fault);
    }
  };
}

export function* executeGrid(
  m: Machine,
  { observer, everySnapshot = false }: RunOptions,
  launch: Launch,
  request: LaunchRequest,
  body: KernelBody,
): Run<void> {
  const grid = new Grid(request, m.heap, MOST_SHARED_BYTES);
  checkArguments(m, launch);
  m.checks = { checkTouch, checkAlignment };
  const runner = gridRunner(m, grid, body, everySnapshot);
  // Of a grid of unknown size, only the chosen block runs.
  const run = (block = request.grid ? undefined : launch.block): Run<void> => runner(block);
  yield* remembering(m, request, grid, observer?.launch({ m, launch, grid, run }) ?? run());
  if (!m.trace.partlyFollowed.has(launch)) return;
  // What seems unused may be what the code that was not followed writes.
  for (const target of reachable(request.args ?? []))
    if (target instanceof Buffer && target.space === 'global' && !grid.read.has(target) && !grid.written.has(target))
      forget(m, target, `some code of \`${launch.kernel}\` was not followed`);
}
