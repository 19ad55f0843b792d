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
import { type Inspection, startInspection } from '../service/inspection.ts';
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
  /** Set if only one block of one launch was run: those of the last whole answer's findings that may well still hold. */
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

/** Those findings of a whole answer that a first look at one launch cannot make again: gaps, other launches, and other blocks. */
function beyondFirstLook({ findings, run }: Answer, launch: number): Finding[] {
  const [{ accesses = [] } = {}, traced] = [run?.report, run?.inspection.outcome.trace.accesses];
  const isSurveyed = (id: number): boolean => traced?.at(id)?.instructions.some(({ rerun }) => rerun) ?? true;
  const isBeyond = linesOf(accesses.filter((access) => access.launch !== launch || isSurveyed(access.id)));
  return findings.filter((finding) => finding.code === 'not-covered' || isBeyond(finding));
}

/** Gives the answer for one block of the launch that was edited, and then the whole one. Ends early once it is not wanted. */
export async function* answersFor(snapshot: Snapshot, last: Answer | undefined, host: Host): AsyncGenerator<Answer> {
  try {
    const source = sourceOf(snapshot, host);
    await loadFrontEnd(source);
    const start = async (inView?: RunOptions['inView']): Promise<Inspection | undefined> => {
      const steps = startInspection(source.text, { ...source.options, inView }, source.include);
      return (await inSlices(steps, host.isWanted, SLICING))?.value;
    };
    const answerOf = (inspection: Inspection): Required<Omit<Answer, 'kept'>> => {
      const report = inspection.report();
      const hasVerdict = runsKernels(report) || hasKernel(snapshot.file, source.text, snapshot.language);
      const findings = hasVerdict
        ? findingsOf(inspection.outcome, report)
        : findingsWithoutKernel(inspection.outcome, report, snapshot.file);
      // A first answer does not wait for a search of the project.
      const warnings = report.isPending ? [] : source.warnings();
      return { snapshot, findings: [...findings, ...warnings], run: { inspection, report, hasVerdict } };
    };
    let whole: Inspection | undefined;
    const launch = last && editedLaunch(last, host.read);
    if (last?.run && launch !== undefined) {
      const inView = launchesInView(last.run.report.launches, [launch]);
      const inspection = await start(inView);
      if (!inspection) return;
      const first = answerOf(inspection);
      if (!first.run.report.isPartial) whole = inspection;
      if (hasAllInView({ inView }, first.run.report.launches)) yield { ...first, kept: beyondFirstLook(last, launch) };
    }
    whole ??= await start();
    if (whole && (await inSlices(whole.survey(), host.isWanted, SLICING))) yield answerOf(whole);
  } catch (error) {
    yield failure(snapshot, error);
  }
}
