import type { Include } from '../../machine/include.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { Access, Launch, Trace } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import type { Program as Runnable } from '../execution/size.ts';
import { Builds, inspected, traceWith } from './builds.ts';
import { whyNotEquivalent } from './check.ts';
import { type Count, Costs } from './costs.ts';
import { afterEdits, applyEdits, byFile } from './edits.ts';
import type { Candidate, Edit } from './fix.ts';
import { type Footprint, footprintsOf, occupancyLost, whyTooLarge } from './footprint.ts';
import { type Executed, Executions, confirmationOf } from './results.ts';
import { type Source, keyOf, push } from './source.ts';
import type { Member, Program, Proposal } from './subject.ts';

/** Edits to run, and the accesses that they are for. */
export interface Trial {
  readonly edits: readonly Edit[];
  readonly members: readonly Member[];
  readonly moves: Proposal['moves'];
  readonly apart?: Proposal['apart'];
  readonly isFirstStep?: boolean;
  /** Why the edit is not worth making, if it gives these counts. */
  readonly whyNoGain: (counts: Passed['counts']) => string | undefined;
}

/** What the run of a trial showed. */
export interface Passed extends Pick<Candidate, 'extraBytes' | 'occupancy'> {
  /** For each member. Undefined for one that another block or round makes, which this run does not have. */
  readonly counts: readonly (Count | undefined)[];
  readonly confirmation: string;
}

interface Rerun {
  readonly trace: Trace;
  readonly costs: Costs;
  readonly footprints: readonly Footprint[];
}

/** Edits whose trace has passed. What takes longer is done only for those that are worth making. */
interface Traced extends Rerun {
  readonly confirm: () => ReadonlyMap<string, Executed> | string;
}

/** A macro may use its argument twice, and several tensors may share one expression. */
export function distinct(edits: readonly Edit[]): Edit[] {
  return [...new Map(edits.map((edit) => [`${keyOf(edit.span)} ${edit.text}`, edit])).values()];
}

/** The program with the edits, of which those in included files are served by its `include`. */
export function withEdits({ text, options, include }: Runnable, edits: readonly Edit[], mainFile: string): Runnable {
  const isHeld = ({ span }: Edit): boolean => span.file === mainFile || Object.hasOwn(options.files ?? {}, span.file);
  const files = byFile(edits);
  const edited = <F extends { file: string; text: string } | undefined>(found: F): F => {
    const own = found && files.get(found.file);
    return own ? { ...found, text: applyEdits(found.text, own) } : found;
  };
  const neighbours = include?.neighbours;
  const serving: Include | undefined =
    include &&
    Object.assign((path: string, from: string) => edited(include(path, from)), include, {
      neighbours:
        neighbours &&
        function* () {
          for (const neighbour of neighbours()) yield edited(neighbour);
        },
    });
  return { ...afterEdits(text, options, edits.filter(isHeld)), include: serving };
}

/** Whether two trials each put a call around one expression. */
function wrapsTwice(trials: readonly Trial[]): boolean {
  const places = trials.flatMap(({ edits }) => [
    ...new Set(edits.filter(({ text }) => /^[(*]*\w+\(?&?$/.test(text)).map(({ span }) => keyOf(span))),
  ]);
  return new Set(places).size < places.length;
}

function launchesOf({ members }: Pick<Trial, 'members'>): Launch[] {
  return [...new Set(members.flatMap(({ access }) => access.path.launch ?? []))];
}

function rerunOf(
  { trace }: Outcome,
  { texts, mainFile }: Source,
  edited: ReadonlyMap<string, string> = new Map(),
): Rerun {
  return { trace, costs: new Costs(trace, new Map([...texts, ...edited]), mainFile), footprints: footprintsOf(trace) };
}

/** Names an access within its run, so that it can be found in another run of the same text. */
function placeOf({ span, path, op, bytes, pointer }: Access): string {
  return [
    path.launch?.index,
    ...path.chain().map((call) => keyOf(call.span)),
    keyOf(span),
    op,
    bytes,
    pointer.name,
  ].join();
}

/** Runs edits, as many at once as will pass together, so that the time grows with the program and not with its square. */
export class Trials {
  private readonly old: Rerun;
  private readonly ids = new Map<Access, number | undefined>();
  private last?: { readonly key: string; readonly traced: Traced | string };
  private readonly builds: Builds;
  private readonly executions: Executions;

  constructor(
    private readonly program: Program,
    private readonly runnable: Runnable,
    tooLong: Set<string>,
  ) {
    // The given trace also has what other blocks and rounds do, which depends on their conflicts.
    const outcome = inspected(runnable);
    this.old = rerunOf(outcome, program.source);
    this.builds = new Builds(program, runnable, outcome.trace);
    this.executions = new Executions(runnable, outcome, tooLong);
    const byPlace = new Map<string, number[]>();
    for (const [id, access] of this.old.trace.accesses.entries()) push(byPlace, placeOf(access), id);
    for (const access of program.trace.accesses) this.ids.set(access, byPlace.get(placeOf(access))?.shift());
  }

  /** For each trial, what it showed or why it fails. */
  each(trials: readonly Trial[]): (Passed | string)[] {
    const isMixed = trials.some(({ moves }) => moves !== trials[0].moves);
    const traced = isMixed ? '' : this.traced(trials);
    const useless =
      typeof traced === 'string' ? [] : trials.map((trial) => trial.whyNoGain(this.countsOf(trial, traced)));
    if (useless.some(Boolean)) {
      const rest = trials.filter((_, i) => !useless[i]);
      const results = rest.length > 0 ? this.each(rest) : [];
      return useless.map((why, i) => why ?? results[rest.indexOf(trials[i])]);
    }
    const executed = typeof traced === 'string' ? traced : traced.confirm();
    if (typeof traced !== 'string' && typeof executed !== 'string')
      return trials.map((trial) => this.passed(trial, traced, executed));
    if (trials.length === 1 && typeof executed === 'string') return [executed];
    const half = isMixed ? trials.findIndex(({ moves }) => moves !== trials[0].moves) : trials.length >> 1;
    return [...this.each(trials.slice(0, half)), ...this.each(trials.slice(half))];
  }

  /** Those of the trials that pass on top of `kept`, and of each other. */
  compatible(trials: readonly Trial[], kept: readonly Trial[] = []): readonly Trial[] {
    if (trials.length === 0) return kept;
    const traced = this.traced([...kept, ...trials]);
    if (typeof traced !== 'string' && typeof traced.confirm() !== 'string') return [...kept, ...trials];
    const half = trials.length >> 1;
    return half === 0 ? kept : this.compatible(trials.slice(half), this.compatible(trials.slice(0, half), kept));
  }

  private traced(trials: readonly Trial[]): Traced | string {
    const edits = distinct(trials.flatMap((trial) => trial.edits));
    const key = JSON.stringify(edits);
    if (this.last?.key !== key) this.last = { key, traced: this.attempt(edits, trials) };
    return this.last.traced;
  }

  private attempt(edits: readonly Edit[], trials: readonly Trial[]): Traced | string {
    const { program, old } = this;
    const { source } = program;
    const texts = new Map<string, string>();
    try {
      for (const [file, own] of byFile(edits)) texts.set(file, applyEdits(source.texts.get(file) ?? '', own));
    } catch (error) {
      if (error instanceof RangeError) return 'one of its uses stands inside another, so both cannot be rewritten';
      throw error;
    }
    if (trials.length > 1 && wrapsTwice(trials)) return 'another edit changes the same index';
    const edited = withEdits(this.runnable, edits, source.mainFile);
    const now = rerunOf(inspected(edited), source, texts);
    const apart = new Set(trials.flatMap((trial) => trial.apart ?? []).map(({ access }) => this.ids.get(access)));
    const why =
      whyTooLarge(program, now.footprints, old.footprints) ??
      whyNotEquivalent(program, old.trace, now.trace, trials[0].moves, apart) ??
      this.whyWorse(now);
    let confirmed: ReturnType<Traced['confirm']> | undefined;
    const confirm: Traced['confirm'] = () =>
      (confirmed ??=
        this.whyNotInOtherBuilds(edited, now, [...texts.keys()], trials) ??
        this.executions.compare(edited, now.trace, trials.flatMap(launchesOf)));
    return why ?? { ...now, confirm };
  }

  private whyNotInOtherBuilds(
    edited: Runnable,
    { footprints }: Rerun,
    files: readonly string[],
    trials: readonly Trial[],
  ): string | undefined {
    const { program, builds } = this;
    const apartAt = new Set(trials.flatMap(({ apart }) => apart ?? []).map(({ access }) => keyOf(access.span)));
    const grows = footprints.some(({ total }, i) => total > this.old.footprints[i]?.total);
    for (const defines of [builds.others(files), grows ? builds.largest(files) : []]) {
      for (const define of defines) {
        const old = builds.traceOf(define);
        if (!old) continue;
        const now = traceWith(edited, define);
        const apart = new Set(old.accesses.flatMap(({ span }, id) => (apartAt.has(keyOf(span)) ? id : [])));
        const why =
          whyTooLarge(program, footprintsOf(now), footprintsOf(old)) ??
          whyNotEquivalent(program, old, now, trials[0].moves, apart);
        if (why) return `with -D${define} ${why}`;
      }
    }
    return undefined;
  }

  private whyWorse(now: Rerun): string | undefined {
    const { trace, costs } = this.old;
    for (const [id, access] of trace.accesses.entries()) {
      const other = now.trace.accesses[id];
      const [before, after] = [costs.of(access).total, now.costs.of(other).total];
      const place = `the access on ${this.program.source.placeOf(access.span)}`;
      if (now.costs.compiled(other).bytes < costs.compiled(access).bytes)
        return `the compiler could no longer merge ${place} into vectors`;
      if (after.wavefronts * before.ideal > before.wavefronts * after.ideal)
        return access.pointer.buffer.space === 'shared'
          ? `${place} would take more wavefronts`
          : `${place} would touch more sectors of global memory`;
    }
    return undefined;
  }

  private countsOf({ members }: Trial, now: Rerun): Passed['counts'] {
    return members.map(({ access }) => {
      const id = access.instructions.some(({ rerun }) => rerun) ? undefined : this.ids.get(access);
      return id === undefined ? undefined : now.costs.of(now.trace.accesses[id]);
    });
  }

  private passed(trial: Trial, now: Rerun, executed: ReadonlyMap<string, Executed>): Passed {
    const { members } = trial;
    // Other trials of the same run may have padded other buffers.
    const growth = new Map<Launch | undefined, Map<Buffer, number>>();
    for (const { access } of members) {
      const [id, { buffer }, { launch }] = [this.ids.get(access), access.pointer, access.path];
      const bits = id === undefined ? 0 : now.trace.accesses[id].pointer.buffer.bits - buffer.bits;
      if (bits > 0) growth.set(launch, (growth.get(launch) ?? new Map<Buffer, number>()).set(buffer, bits / 8));
    }
    const launches = launchesOf({ members });
    const sizes = launches.map((launch) => {
      const before = this.old.footprints[launch.index].total;
      const extraBytes = [...(growth.get(launch)?.values() ?? [])].reduce((sum, bytes) => sum + bytes, 0);
      return { extraBytes, occupancy: occupancyLost(this.program.arch, launch, before, before + extraBytes) };
    });
    return {
      counts: this.countsOf(trial, now),
      extraBytes: Math.max(0, ...sizes.map(({ extraBytes }) => extraBytes)),
      occupancy: sizes.find(({ occupancy }) => occupancy)?.occupancy,
      confirmation: confirmationOf(executed, launches),
    };
  }
}
