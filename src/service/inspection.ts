import { analyseAccesses } from '../analysis/access/analysis.ts';
import type { BankPicture, BankRequest } from '../analysis/access/bank-picture.ts';
import { Excerpts } from '../analysis/access/excerpts.ts';
import type { AnalysedReport } from '../analysis/access/summary.ts';
import { Unknowns } from '../analysis/access/unknowns.ts';
import { type Surveys, coverageOf, surveyLaunches } from '../analysis/coverage/coverage.ts';
import { bankDrawing, fixSearch, journeys, maps, sweeps } from '../analysis/demand.ts';
import type { FixGroup } from '../analysis/fix/fix.ts';
import type { Setting, SweepRow } from '../analysis/fix/setting.ts';
import type { Journey, JourneyRequest } from '../analysis/journey/journey.ts';
import { checkLaunches } from '../analysis/launch-checks.ts';
import { unusedInputs } from '../analysis/unused-inputs.ts';
import type { KernelMap, ThreadsRequest } from '../analysis/map/map.ts';
import { pictureOfBinding } from '../analysis/pictures/binding.ts';
import type { Picture, PictureRequest } from '../analysis/pictures/picture.ts';
import { DEFAULT_FILES, run } from '../entries/run.ts';
import { type Include, includeAmong } from '../machine/include.ts';
import { type Outcome, reportOf } from '../machine/outcome.ts';
import type { RunOptions } from '../machine/report.ts';
import { type Run, drain } from '../machine/signals.ts';

/** One run of a text. It keeps the values, and gives summaries and pictures of them as they are asked for. */
export interface Inspection {
  readonly outcome: Outcome;
  /** Looks at the blocks and rounds that the run left out, if it has not yet. Until then a report is pending. */
  survey(): Generator<void, void>;
  report(thread?: number): AnalysedReport;
  picture(request: PictureRequest): Picture;
  banks(request: BankRequest): BankPicture;
  follow(request: JourneyRequest): Journey;
  map(launch: number): KernelMap;
  threads(request: ThreadsRequest): Picture;
  /** The first call searches, and runs the text again for each edit. */
  fixes(): readonly FixGroup[];
  /** Runs the text with these values in place of its own. */
  sweep(setting: Setting): readonly SweepRow[];
}

function once<T>(make: () => T): () => T {
  let made: { readonly value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}

function* ticking<T>(running: Run<T>): Generator<void, T> {
  let step = running.next();
  for (; !step.done; step = running.next()) if (step.value === 'tick') yield;
  return step.value;
}

/** Runs one block of each launch, which is all that pictures need. Yields every few milliseconds, so that the caller can drop the run. */
export function* startInspection(
  text: string,
  options: RunOptions = {},
  include?: Include,
): Generator<void, Inspection> {
  const excerpts = new Excerpts(text);
  const find = include ?? includeAmong(options, text);
  const keeping: Include = (path, from) => excerpts.keep(find?.(path, from));
  const running = run(text, options, 'inspect', find && Object.assign(keeping, { neighbours: find.neighbours }));
  const outcome = yield* ticking(running);
  const unknowns = new Unknowns(outcome.trace, excerpts);
  let surveys: Surveys | undefined;
  let analysis = once(() => analyseAccesses(outcome, unknowns, excerpts));
  const inspection: Inspection = {
    outcome,
    *survey() {
      if (surveys) return;
      surveys = yield* ticking(surveyLaunches(outcome, unknowns));
      analysis = once(() => analyseAccesses(outcome, unknowns, excerpts));
    },
    report(thread = 0) {
      const [report, { accesses, diagnostics }] = [reportOf(outcome, thread), analysis()];
      const all = [
        ...report.diagnostics,
        ...diagnostics,
        ...checkLaunches(outcome),
        ...unusedInputs(outcome, options),
      ].sort((a, b) => a.line - b.line || a.column - b.column);
      const coverage = coverageOf(outcome, accesses, surveys, options.file ?? DEFAULT_FILES[outcome.language]);
      return { ...report, ...coverage, accesses, diagnostics: all };
    },
    picture(request) {
      const picture = pictureOfBinding(outcome.trace, request);
      return outcome.respell ? { ...picture, subtitle: outcome.respell(picture.subtitle) } : picture;
    },
    banks: (request) => bankDrawing.get().drawBanks(outcome.trace, analysis().accesses, request),
    follow: (request) => journeys.get().followElement(outcome.trace, excerpts, request),
    map: (launch) => maps.get().mapOf(outcome, excerpts, inspection.report(), launch),
    threads: ({ access, pass }) => maps.get().drawThreads(outcome.trace, outcome.trace.accesses.at(access), pass),
    sweep: (setting) =>
      sweeps
        .get()
        .sweepRows(outcome, { text, options, include }, setting, (other) =>
          inspectNow(other.text, other.options, other.include),
        ),
    fixes: once(() => fixSearch.get().findFixes(inspection, text, options, include)),
  };
  return inspection;
}

export function* inspect(text: string, options?: RunOptions, include?: Include): Generator<void, Inspection> {
  const inspection = yield* startInspection(text, options, include);
  yield* inspection.survey();
  return inspection;
}

export function inspectNow(text: string, options?: RunOptions, include?: Include): Inspection {
  return drain(inspect(text, options, include));
}
