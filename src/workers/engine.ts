import type { BankPicture, BankRequest } from '../analysis/access/bank-picture.ts';
import type { AnalysedReport } from '../analysis/access/summary.ts';
import { bankDrawing, fixSearch, journeys, maps, sweeps } from '../analysis/demand.ts';
import type { Derivation, DerivationRequest } from '../analysis/explain/derivation/derivation.ts';
import type { Transcript, TranscriptRequest } from '../analysis/explain/transcript/transcript.ts';
import type { FixGroup } from '../analysis/fix/fix.ts';
import type { Setting, SweepRow } from '../analysis/fix/setting.ts';
import type { Journey, JourneyRequest } from '../analysis/journey/journey.ts';
import type { KernelMap, ThreadsRequest } from '../analysis/map/map.ts';
import type { Picture, PictureRequest } from '../analysis/pictures/picture.ts';
import { loadFrontEnd } from '../entries/run.ts';
import type { Lifted } from '../gemm/lift/lift.ts';
import type { Include } from '../machine/include.ts';
import type { OnDemand } from '../machine/on-demand.ts';
import type { HelpEntry, RunOptions } from '../machine/report.ts';
import type { Inspection } from '../service/inspection.ts';
import { inSlices } from '../service/slices.ts';
import { Supplier, type Supply } from './supply.ts';

/** What the worker offers. A call about a run that a newer one has replaced gives null. */
export interface Engine {
  /** False if a newer run cancelled this one. */
  run(id: number, text: string, options: RunOptions, supply?: Supply): Promise<boolean>;
  /** With `atOnce` it does not wait for the other blocks and rounds, and may be pending. */
  report(id: number, thread: number, atOnce?: boolean): Promise<AnalysedReport | null>;
  picture(id: number, request: PictureRequest): Picture | null;
  banks(id: number, request: BankRequest): Promise<BankPicture | null>;
  fixes(id: number): Promise<readonly FixGroup[] | null>;
  sweep(id: number, setting: Setting): Promise<readonly SweepRow[] | null>;
  follow(id: number, request: JourneyRequest): Promise<Journey | null>;
  map(id: number, launch: number): Promise<KernelMap | null>;
  threads(id: number, request: ThreadsRequest): Promise<Picture | null>;
  derive(id: number, request: DerivationRequest): Promise<Derivation | null>;
  transcribe(id: number, request: TranscriptRequest): Promise<Transcript | null>;
  lift(id: number, launch: number | undefined): Promise<Lifted | null>;
  /** The paths of CUTLASS's files that the run asked for in vain. */
  lacking(id: number): readonly string[] | null;
  /** Of a file that the run read and that its options do not hold. */
  textOf(id: number, file: string): string | undefined | null;
  help(): Promise<readonly HelpEntry[]>;
  ping(): void;
}

type Inspect = (text: string, options: RunOptions, include: Include) => Generator<void, Inspection>;

export function createEngine(inspect: Inspect, help: Engine['help']): Engine {
  const supplier = new Supplier();
  let newest = 0;
  let finished: { readonly id: number; readonly inspection: Inspection } | undefined;
  let surveying: Promise<unknown> | undefined;
  async function attempt(id: number, text: string, options: RunOptions, supply?: Supply): Promise<boolean> {
    const done = await inSlices(
      inspect(text, options, supplier.includeFor(text, options, supply)),
      () => newest === id,
    );
    if (done) [finished, surveying] = [{ id, inspection: done.value }, undefined];
    return done !== undefined;
  }
  async function surveyed(id: number): Promise<Inspection | undefined> {
    const inspection = finished?.id === id ? finished.inspection : undefined;
    return inspection && (await (surveying ??= inSlices(inspection.survey(), () => newest === id)))
      ? inspection
      : undefined;
  }
  async function withPart<T>(
    part: OnDemand<unknown>,
    id: number,
    ask: (inspection: Inspection) => T,
  ): Promise<T | null> {
    await part.load();
    return finished?.id === id ? ask(finished.inspection) : null;
  }

  return {
    async run(id, text, options, supply) {
      newest = id;
      await loadFrontEnd({ text, options });
      return newest === id && attempt(id, text, options, supply);
    },
    async report(id, thread, atOnce) {
      const inspection = atOnce && finished?.id === id ? finished.inspection : await surveyed(id);
      return inspection?.report(thread) ?? null;
    },
    picture: (id, request) => (finished?.id === id ? finished.inspection.picture(request) : null),
    banks: (id, request) => withPart(bankDrawing, id, (inspection) => inspection.banks(request)),
    async fixes(id) {
      const inspection = await surveyed(id);
      await fixSearch.load();
      return inspection?.fixes() ?? null;
    },
    sweep: (id, setting) => withPart(sweeps, id, (inspection) => inspection.sweep(setting)),
    follow: (id, request) => withPart(journeys, id, (inspection) => inspection.follow(request)),
    map: (id, launch) => withPart(maps, id, (inspection) => inspection.map(launch)),
    threads: (id, request) => withPart(maps, id, (inspection) => inspection.threads(request)),
    async derive(id, request) {
      const { derive } = await import('../analysis/explain/derivation/derive.ts');
      return finished?.id === id ? derive(finished.inspection.outcome, request) : null;
    },
    async transcribe(id, request) {
      const { transcribe } = await import('../analysis/explain/transcript/transcript.ts');
      return finished?.id === id ? transcribe(finished.inspection.outcome.trace, request) : null;
    },
    async lift(id, launch) {
      const { liftPlan } = await import('../gemm/lift/lift.ts');
      return finished?.id === id ? liftPlan(finished.inspection.outcome, launch) : null;
    },
    lacking: (id) => (newest === id ? supplier.lacking : null),
    textOf: (id, file) => (newest === id ? supplier.textOf(file) : null),
    help,
    ping: () => undefined,
  };
}
