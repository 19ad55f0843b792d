import { volume } from '../../machine/block.ts';
import { LIMITS } from '../../machine/limits.ts';
import type { Dim3 } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import { type Span, encloses } from '../../machine/span.ts';
import {
  type Access,
  type CallPath,
  type Gap,
  type Instruction,
  type Launch,
  type Rerun,
  type RerunRequest,
  type Trace,
  isAfterSkip,
} from '../../machine/trace.ts';
import type { Cause } from '../../tensor/cause.ts';
import { Judge, type Verdict, isWorse } from '../access/verdict.ts';
import { otherBlocks } from './blocks.ts';
import { Sites, isShared } from './sites.ts';

// The first run of a launch sees one block, and some rounds of its long loops. A rerun in which the block's index and
// the counters of skipped rounds are unknown takes every branch that any block or round could, and an address that it
// still knows is the same in all of them. Such a run can only raise a doubt, since it also takes branches that no
// block does. Doubts are settled by running real rounds and real blocks.

/** A place that may cost more than its count says, in rounds or blocks that were not run. */
export interface Doubt {
  readonly span: Span;
  readonly path: CallPath;
  /** As the rerun saw it. Absent where it could not follow the code. */
  readonly access?: Access;
  /** What it may cost. Absent if its addresses are not known. */
  readonly bound?: Verdict;
}

/** What is still in doubt about a launch. */
export interface Survey {
  readonly rounds: readonly Doubt[];
  readonly blocks: readonly Doubt[];
  readonly blocksRun: number;
}

type Inspected = NonNullable<Launch['inspected']>;

const isConflict = (verdict: Verdict | undefined): verdict is Verdict =>
  !!verdict && verdict.wavefronts > verdict.ideal;
const isSamePlace = (a: Doubt, b: Doubt): boolean => a.span === b.span && a.path === b.path;
const mayBeShared = ({ pointer, kind }: Gap): boolean =>
  (pointer?.buffer.space ?? kind?.space ?? 'shared') === 'shared';

/** Whether an instruction ran only because skipped rounds left its condition unknown. */
const restsOnSkip = ({ condition }: Access, { round, uncertain }: Instruction): boolean =>
  uncertain && (condition ? condition.kind === 'rounds' : isAfterSkip(round));

class Surveyor {
  private readonly sites: Sites;
  private readonly judge = new Judge();
  private readonly wholeLoops = new Set<Span>();
  private blocksRun = 1;
  /** The steps that are left for settling doubts. */
  private steps: number = LIMITS.surveySteps;

  constructor(
    private readonly trace: Trace,
    private readonly launch: Launch,
    private readonly inspected: Inspected,
    private readonly causeFor: (access: Access) => Cause,
  ) {
    this.sites = new Sites(trace, inspected.path);
  }

  *survey(): Run<Survey> {
    const { grid } = this.launch;
    const hasOthers = !grid || volume(grid) > 1;
    if (!hasOthers && this.trace.shortcuts.size === 0) return { rounds: [], blocks: [], blocksRun: 1 };
    this.dropUnfounded();
    let any = yield* this.rerun({ anyBlock: hasOthers });
    let doubts = this.doubtsOf(any);
    let rounds: Doubt[] = [];
    if (doubts.length > 0 && (!hasOthers || this.trace.shortcuts.size > 0)) {
      const shown = yield* this.settleRounds(hasOthers ? yield* this.rerun({}) : any);
      rounds = this.doubtsOf(shown);
      if (!hasOthers) any = shown;
      else if (this.wholeLoops.size > 0) any = yield* this.rerun({ anyBlock: true });
      doubts = this.doubtsOf(any).filter((doubt) => !rounds.some((other) => isSamePlace(doubt, other)));
    }
    const blocks = doubts.length > 0 ? yield* this.settleBlocks(doubts) : [];
    this.addHarmless(any);
    this.dropUnreached();
    // A conflict that was found stands, whether or not it is worse somewhere.
    const matters = ({ access }: Doubt): boolean => !isConflict(this.costOf(access && this.sites.find(access)));
    return { rounds: rounds.filter(matters), blocks: blocks.filter(matters), blocksRun: this.blocksRun };
  }

  private *rerun(wanted: Partial<RerunRequest>): Run<Rerun> {
    const { launch, inspected, wholeLoops } = this;
    const steps = LIMITS.surveySteps + 8 * inspected.steps;
    const request = { block: launch.block, anyBlock: false, anyRound: true, wholeLoops, steps, ...wanted };
    const rerun = yield* inspected.rerun(request);
    if (!request.anyBlock) this.adopt(rerun, request.block);
    return rerun;
  }

  /** Runs more and more loops whole, from the innermost around each doubt. Gives the last run that reached its end. */
  private *settleRounds(first: Rerun): Run<Rerun> {
    for (let run = first; ;) {
      const skipped = [...run.trace.shortcuts.keys()].filter((loop) => !this.wholeLoops.has(loop));
      const loops = this.doubtsOf(run).flatMap(({ span, path }) => {
        const places = [
          span,
          ...path
            .chain()
            .map((call) => call.span)
            .reverse(),
        ];
        const around = places.flatMap((place) =>
          skipped.filter((loop) => encloses(loop, place)).sort((a, b) => (encloses(a, b) ? 1 : -1)),
        );
        return around.length > 0 ? [around[0]] : skipped;
      });
      if (loops.length === 0 || this.steps <= 0) return run;
      const next = yield* this.rerun({
        wholeLoops: new Set([...this.wholeLoops, ...loops]),
        steps: this.steps + this.inspected.steps,
      });
      this.steps -= Math.max(0, next.steps - this.inspected.steps);
      if (!next.isWhole) return run;
      for (const loop of loops) this.wholeLoops.add(loop);
      run = next;
    }
  }

  /** Runs other blocks until each doubt has proved true, and gives those that are left. */
  private *settleBlocks(doubts: readonly Doubt[]): Run<Doubt[]> {
    const { grid, block: shown } = this.launch;
    const isOpen = ({ access, bound }: Doubt): boolean => {
      const known = this.costOf(access && this.sites.find(access));
      return !isConflict(known) || (!!bound && isWorse(bound, known));
    };
    const found: Doubt[] = [];
    let steps = LIMITS.surveySteps + 4 * this.inspected.steps;
    for (const block of otherBlocks(grid, shown)) {
      if (steps <= 0 || this.blocksRun >= LIMITS.surveyBlocks || !doubts.some(isOpen)) return doubts.filter(isOpen);
      const run = yield* this.rerun({ block });
      steps -= run.steps;
      this.blocksRun++;
      const own = this.doubtsOf(run, false);
      const left = own.length > 0 ? this.doubtsOf(yield* this.settleRounds(run), false) : [];
      found.push(...left.filter((doubt) => !found.some((other) => isSamePlace(doubt, other))));
    }
    return grid ? found : doubts.filter(isOpen);
  }

  private costOf(access: Access | undefined, instructions = access?.instructions): Verdict | undefined {
    return access && instructions && this.judge.verdict(access, 'shared', instructions);
  }

  /** Whether the first run lost this access's addresses for a reason that no rerun can end. */
  private isLost(access: Access | undefined): boolean {
    return !!access?.unknown && this.causeFor(access).kind !== 'rounds';
  }

  /** `seesAll` says that the run should have met every access that is known. */
  private doubtsOf({ trace, isWhole }: Rerun, seesAll = true): Doubt[] {
    const { sites } = this;
    const accesses = trace.accesses.filter(isShared);
    const doubts = accesses.flatMap((access): Doubt[] => {
      const own = sites.find(access);
      const doubt = { span: access.span, path: sites.pathOf(access.path), access };
      if (this.isLost(own)) return [];
      if (access.unknown || access.lacksFrom !== undefined) return [doubt];
      const [bound, known] = [this.costOf(access), this.costOf(own)];
      return isConflict(bound) && (!known || isWorse(bound, known)) ? [{ ...doubt, bound }] : [];
    });
    for (const { span, path: theirs } of [...trace.gaps.filter(mayBeShared), ...trace.unfollowed]) {
      const place = { span, path: sites.pathOf(theirs) };
      const isKnown = (other: Doubt): boolean => other.span === span && other.path.launch === this.launch;
      if (![...this.trace.gaps, ...this.trace.unfollowed, ...doubts].some(isKnown)) doubts.push(place);
    }
    if (!isWhole) doubts.push({ span: this.launch.span, path: this.inspected.path });
    else if (seesAll) {
      // An access that has gone is made through a pointer that differs.
      const met = new Set(accesses.map((access) => sites.find(access)));
      const gone = sites.accesses.filter((own) => !met.has(own) && own.instructions.some(({ rerun }) => !rerun));
      doubts.push(...gone.map((access) => ({ span: access.span, path: access.path, access })));
    }
    return doubts;
  }

  /** Takes over what a real block was seen to do, where that is new or worse. */
  private adopt({ trace, isWhole }: Rerun, block: Dim3): void {
    const { sites } = this;
    sites.nextRun();
    for (const access of trace.accesses.filter(isShared)) {
      const real = access.instructions.filter((one) => !isAfterSkip(one.round) && !restsOnSkip(access, one));
      const [own, cost] = [sites.find(access), this.costOf(access, real)];
      const known = this.costOf(own);
      const regains = isWhole && block === this.launch.block && !access.unknown && !!own?.unknown && !this.isLost(own);
      if (!cost || (known && !regains && !isWorse(cost, known))) continue;
      const added = sites.add(access, real, block);
      if (regains) added.unknown = undefined;
      if (real[cost.instruction].uncertain) added.condition ??= access.condition;
    }
  }

  /** Takes out the conflicts that may be of our own making. They come back as doubts. */
  private dropUnfounded(): void {
    for (const access of this.sites.accesses) {
      const unfounded = access.instructions.filter((instruction) => restsOnSkip(access, instruction));
      if (isConflict(this.costOf(access, unfounded))) {
        const founded = access.instructions.filter((instruction) => !restsOnSkip(access, instruction));
        access.instructions.splice(0, Infinity, ...founded);
      }
      if (access.condition?.kind === 'rounds') access.condition = undefined;
    }
  }

  private dropUnreached(): void {
    for (const access of this.sites.accesses)
      if (access.instructions.length === 0 && !access.unknown) this.sites.remove(access);
  }

  /** Lists the accesses that no real run reached, and that have no conflict whichever threads take part. */
  private addHarmless({ trace }: Rerun): void {
    this.sites.nextRun();
    for (const access of trace.accesses.filter(isShared)) {
      const bound = this.costOf(access);
      if (bound && !isConflict(bound) && !access.unknown && !this.sites.find(access))
        this.sites.add(access, access.instructions, 'any');
    }
  }
}

/**
 * Looks at the blocks and rounds that the first run of a launch left out, and adds to the trace the instructions that
 * change a count. `causeFor` tells why an access's addresses are not known.
 */
export function* surveyLaunch(
  trace: Trace,
  launch: Launch,
  causeFor: (access: Access) => Cause,
): Run<Survey | undefined> {
  return launch.inspected && (yield* new Surveyor(trace, launch, launch.inspected, causeFor).survey());
}
