import { useMemo } from 'react';
import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import type { AccessSummary, AnalysedReport } from '../../analysis/access/summary.ts';
import type { FixGroup } from '../../analysis/fix/fix.ts';
import { type SweepRow, settingsOf } from '../../analysis/fix/setting.ts';
import type { RunOptions } from '../../machine/report.ts';
import { createClient, type Run } from '../../workers/client.ts';
import { connectToWorker } from '../../workers/connection.ts';
import { type Answer, useAnswer } from './answer.ts';
import { supplyNow, useStore } from './store.ts';
import type { Step } from './workspace.ts';

// The search for fixes, and runs of a text other than the editor's: a fixed one, or the Banks page's. They have a
// worker of their own, which starts when it is first needed, so they neither cancel nor delay the main run.

const client = createClient(connectToWorker, supplyNow);
let newest: Run | undefined;

export interface TrialRequest extends Step {
  readonly text: string;
  readonly options: RunOptions;
  readonly choose: (report: AnalysedReport) => AccessSummary | undefined;
}

export interface Trial {
  readonly text: string;
  readonly report: AnalysedReport;
  readonly access?: AccessSummary;
  readonly picture?: BankPicture;
}

function runOf(text: string, options: RunOptions): Run {
  if (newest?.text !== text || newest.options !== options) newest = client.start(text, options);
  return newest;
}

async function tryOut({ text, options, choose, instruction, warp }: TrialRequest): Promise<Trial | null> {
  const run = runOf(text, options);
  const report = await run.report(0);
  const access = report && choose(report);
  if (!report || !access) return report && { text, report };
  const picture = await run.banks({ access: access.id, instruction, warp });
  return picture && { text, report, access, picture };
}

/** `request` must keep its identity until it changes. */
export function useTrial(request: TrialRequest | undefined): Answer<Trial> {
  return useAnswer(useMemo(() => request && (() => tryOut(request)), [request]));
}

const searches = new WeakMap<Run, readonly FixGroup[]>();

/** The fixes for the text of the main run. A finished search is not repeated. */
export function useFixes(): Answer<readonly FixGroup[]> {
  const run = useStore((state) => state.run);
  return useAnswer(useMemo(() => run && (() => search(run)), [run]));
}

async function search(main: Run): Promise<readonly FixGroup[] | null> {
  const groups = searches.get(main) ?? (await runOf(main.text, main.options).fixes());
  if (groups) searches.set(main, groups);
  return groups;
}

/** The fixes for a text other than the editor's. */
export function fixesOf(text: string, options: RunOptions): Promise<readonly FixGroup[] | null> {
  return runOf(text, options).fixes();
}

/** The table for axes such as `BK=8,16,32`, on the text of the main run. */
export function useSweep(axes: readonly string[] | undefined): Answer<readonly SweepRow[]> {
  const run = useStore((state) => state.run);
  return useAnswer(useMemo(() => run && axes && (() => sweep(run, axes)), [run, axes]));
}

async function sweep({ text, options }: Run, axes: readonly string[]): Promise<readonly SweepRow[] | null> {
  const [run, rows] = [runOf(text, options), [] as SweepRow[]];
  for (const setting of settingsOf(axes)) {
    const own = await run.sweep(setting);
    if (!own) return null;
    rows.push(...own);
  }
  return rows;
}
