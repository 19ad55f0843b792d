import { ANY_CONTENTS } from '../any-argument.ts';
import { Cluster, type Grid } from '../block.ts';
import { Diagnostics } from '../diagnostics.ts';
import { LIMITS } from '../limits.ts';
import type { Machine } from '../machine.ts';
import { Recorder } from '../recorder.ts';
import type { Dim3 } from '../report.ts';
import { Halt, type Run } from '../signals.ts';
import { CallPath, type Inspected, type Launch, type Rerun, type RerunRequest } from '../trace.ts';
import type { KernelBody } from './launch.ts';
import { globalSnapshot } from './snapshot.ts';

const generalRuns = new WeakMap<Inspected, Rerun>();

/** The most steps that a rerun of a launch gets. */
export const stepsForRerun = ({ steps }: Inspected): number => 2 * LIMITS.surveySteps + 16 * steps;

/** The run that knows no more than the compiler does: no block, no argument and no round after the first few. */
export function* generalRun(inspected: Inspected, block: Dim3): Run<Rerun> {
  const any = { anyBlock: true, anyArguments: true, anyRound: true };
  const run =
    generalRuns.get(inspected) ??
    (yield* inspected.rerun({ ...any, block, wholeLoops: new Set(), steps: stepsForRerun(inspected) }));
  generalRuns.set(inspected, run);
  return run;
}

/** Once a survey has read that run, nothing else needs it. */
export function dropGeneralRun(inspected: Inspected): void {
  generalRuns.delete(inspected);
}

/**
 * Call where a launch starts. Gives the function that runs a block of it again, at any later time, on the memory that
 * the launch started with. Such a run has a trace of its own, and leaves the program as it was.
 */
export function rerunner(
  m: Machine,
  launch: Launch,
  grid: Grid,
  body: KernelBody,
): (request: RerunRequest) => Run<Rerun> {
  const atLaunch = m.position();
  const rewind = globalSnapshot(m);
  return function* (request) {
    const { recorder, diagnostics, steps, stepLimit, unspent, calls, rerun } = m;
    const [back, restore, mark] = [m.position(), globalSnapshot(m), m.undoLog.begin()];
    atLaunch();
    rewind();
    if (request.anyArguments) for (const buffer of m.heap.buffersIn('global')) buffer.forget(ANY_CONTENTS);
    const own = new Recorder(m);
    const path = new CallPath(launch.kernel, m.path.call, launch);
    Object.assign(m, { recorder: own, diagnostics: new Diagnostics(own.trace), rerun: request, path });
    Object.assign(m, { stepLimit: steps + request.steps, calls: 0, uncertainty: undefined, mask: grid.threads });
    m.enter(new Cluster(grid, request.block).blockAt(request.block));
    try {
      if (m.block) yield* body(m.block);
      return { trace: own.trace, steps: m.steps - steps, isWhole: true };
    } catch (error) {
      if (!(error instanceof Halt)) m.recover(error);
      return { trace: own.trace, steps: m.steps - steps, isWhole: false };
    } finally {
      for (const [cell, before] of m.undoLog.since(mark).cells) cell.value = before;
      m.undoLog.end();
      restore();
      Object.assign(m, { recorder, diagnostics, steps, stepLimit, unspent, calls, rerun });
      back();
    }
  };
}
