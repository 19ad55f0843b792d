import type { Outcome } from '../../machine/outcome.ts';
import type { Coverage, Kernel } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import type { Launch } from '../../machine/trace.ts';
import type { AccessSummary } from '../access/summary.ts';
import type { Unknowns } from '../access/unknowns.ts';
import { gapsOf } from './gaps.ts';
import { SharedWork, type Survey, surveyLaunch } from './survey.ts';
import { verdictOf } from './verdict.ts';

export type Surveys = ReadonlyMap<Launch, Survey>;

/** Extends the trace to every block and round, as far as that changes a count. */
export function* surveyLaunches({ trace }: Outcome, unknowns: Unknowns): Run<Surveys> {
  const surveys = new Map<Launch, Survey>();
  const shared = new SharedWork();
  for (const launch of trace.launches) {
    const survey = yield* surveyLaunch(trace, launch, unknowns, shared);
    if (survey) surveys.set(launch, survey);
  }
  return surveys;
}

function kernelsOf({ kernels, entries, trace }: Outcome, file: string): readonly Kernel[] {
  return (
    kernels ??
    entries
      .filter(({ kind }) => kind === 'kernel')
      .map(({ name, file: own = file, line }) => ({
        name,
        file: own,
        line,
        launches: trace.launches.filter(({ kernel }) => kernel === name).map(({ index }) => index),
      }))
  );
}

/** What the counts cover, and the verdict that follows. `file` is the one that was run. */
export function coverageOf(
  outcome: Outcome,
  accesses: readonly AccessSummary[],
  surveys: Surveys | undefined,
  file: string,
): Coverage {
  const kernels = kernelsOf(outcome, file);
  if (outcome.trace.isPartial)
    return { verdict: verdictOf(accesses, [], true), kernels, gaps: [], isPending: true, isPartial: true };
  const all = gapsOf(outcome, kernels, accesses, surveys ?? new Map(), file);
  const gaps = [...new Map(all.map((gap) => [JSON.stringify(gap), gap])).values()];
  const isPending = !surveys && outcome.trace.launches.length > 0;
  return { verdict: verdictOf(accesses, gaps, isPending), kernels, gaps, isPending };
}
