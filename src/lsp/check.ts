import { setImmediate } from 'node:timers/promises';
import type { AnalysedReport } from '../analysis/access/summary.ts';
import { loadFrontEnd } from '../entries/run.ts';
import { hasAllInView, launchesInView } from '../machine/in-view.ts';
import type { RunOptions } from '../machine/report.ts';
import { ProjectError } from '../project/error.ts';
import { hasKernel } from '../project/kernel-files.ts';
import {
  type Finding,
  findingsOf,
  findingsWithoutKernel,
  launchNear,
  linesOf,
  runsKernels,
} from '../service/findings.ts';
import { type Inspection, inspect } from '../service/inspection.ts';
import { type Slicing, inSlices } from '../service/slices.ts';
import { editedLines } from './positions.ts';
import { type Files, type Snapshot, lookAt, sourceOf } from './snapshot.ts';

export interface Answer {
  readonly snapshot: Snapshot;
  readonly findings: readonly Finding[];
  /** Absent if the text could not be run. The findings then say why. */
  readonly run?: {
    readonly inspection: Inspection;
    readonly report: AnalysedReport;
    /** Not set for a file of layouts or helpers, which lacks no kernel and claims nothing. */
    readonly hasVerdict: boolean;
  };
  /** Set if only one launch was run: those of the last whole answer's findings that may well still hold. */
  readonly kept?: readonly Finding[];
}

export interface Host extends Files {
  isWanted(): boolean;
}

/** The next key is waiting. Its message takes two turns of the event loop to be read and handled. */
const SLICING: Slicing = { milliseconds: 1, pause: () => setImmediate().then(() => setImmediate()) };

function failure(snapshot: Snapshot, error: unknown): Answer {
  const message = error instanceof ProjectError ? error.message : `internal error: ${String(error)}`;
  if (error instanceof ProjectError && error.missing) lookAt(snapshot, error.missing);
  const own: Finding = {
    file: snapshot.file,
    line: 1,
    severity: 'warning',
    code: 'not-covered',
    message: `Not checked: ${message}`,
  };
  const atPlace: Finding[] =
    error instanceof ProjectError && error.place ? [{ ...error.place, severity: 'error', message: error.reason }] : [];
  return { snapshot, findings: [own, ...atPlace] };
}

/** The launch that the edit since a run is in, or nearest to. */
function editedLaunch({ run, snapshot: old }: Answer, read: Host['read']): number | undefined {
  if (!run) return undefined;
  const files = new Set([old.file, ...run.report.accesses.map(({ file }) => file)]);
  for (const [file, id] of old.ids) {
    const edit = files.has(file) && editedLines(old.texts.get(id) ?? '', read(id));
    if (edit) return launchNear(run.report, file, edit.first);
  }
  return undefined;
}

/** Gives the answer for the launch that was edited, if there are others, and then the whole one. Ends early once it is not wanted. */
export async function* answersFor(snapshot: Snapshot, last: Answer | undefined, host: Host): AsyncGenerator<Answer> {
  try {
    const source = sourceOf(snapshot, host);
    await loadFrontEnd(source);
    const attempt = async (inView?: RunOptions['inView']): Promise<Required<Omit<Answer, 'kept'>> | undefined> => {
      const steps = inspect(source.text, { ...source.options, inView }, source.include);
      const done = await inSlices(steps, host.isWanted, SLICING);
      if (!done) return undefined;
      const [inspection, report] = [done.value, done.value.report()];
      const hasVerdict = runsKernels(report) || hasKernel(snapshot.file, source.text, snapshot.language);
      const findings = hasVerdict
        ? findingsOf(inspection.outcome, report)
        : findingsWithoutKernel(inspection.outcome, report, snapshot.file);
      // A partial answer does not wait for a search of the project.
      const warnings = report.isPartial ? [] : source.warnings();
      return { snapshot, findings: [...findings, ...warnings], run: { inspection, report, hasVerdict } };
    };
    const launch = last && editedLaunch(last, host.read);
    if (last?.run && launch !== undefined) {
      const { launches, accesses } = last.run.report;
      const inView = launchesInView(launches, [launch]);
      const first = await attempt(inView);
      if (!first) return;
      if (!first.run.report.isPartial) return yield first;
      const isOfOthers = linesOf(accesses.filter((access) => access.launch !== launch));
      const kept = last.findings.filter((finding) => finding.code === 'not-covered' || isOfOthers(finding));
      if (hasAllInView({ inView }, first.run.report.launches)) yield { ...first, kept };
    }
    const whole = await attempt();
    if (whole) yield whole;
  } catch (error) {
    yield failure(snapshot, error);
  }
}
