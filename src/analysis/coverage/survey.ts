import { laneOf } from '../../algebra/lanes.ts';
import { volume } from '../../machine/block.ts';
import { LIMITS } from '../../machine/limits.ts';
import type { Dim3 } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import { type Span, encloses } from '../../machine/span.ts';
import { dropGeneralRun, generalRun, stepsForRerun } from '../../machine/threads/rerun.ts';
import type { Access, Inspected, Launch, Rerun, RerunRequest, Trace } from '../../machine/trace.ts';
import type { Unknowns } from '../access/unknowns.ts';
import { otherBlocks } from './blocks.ts';
import { type Doubt, Evidence, isSamePlace } from './evidence.ts';

// The first run of a launch sees one block, and some rounds of its long loops. A rerun in which the block's index and
// the counters of skipped rounds are unknown takes every branch that any block or round could, and an address that it
// still knows is the same in all of them. Such a run can only raise a doubt, since it also takes branches that no
// block does. Doubts are settled by running real rounds and real blocks.

/** What is still in doubt about a launch. */
export interface Survey {
  readonly rounds: readonly Doubt[];
  readonly blocks: readonly Doubt[];
  readonly blocksRun: number;
  /** Whether the counts hold whatever numbers the kernel is given. */
  readonly isGeneral: boolean;
}

/** This many blocks are run for a conflict that is already known, to see whether it gets worse. */
const FEW_BLOCKS = 4;

/** The skipped loop that is innermost around a place. With none around it, any of them may have led there. */
function loopsBehind({ span, path }: Doubt, skipped: readonly Span[]): readonly Span[] {
  for (const place of [
    span,
    ...path
      .chain()
      .map((call) => call.span)
      .reverse(),
  ]) {
    const around = skipped.filter((loop) => encloses(loop, place));
    if (around.length > 0) return [around.reduce((a, b) => (encloses(a, b) ? b : a))];
  }
  return skipped;
}

/** A row starts at one of this many places in a line of 128 bytes, if it is copied 16 bytes at a time. */
const LINE_OFFSETS = 8;
const SPARE_STEPS = 50;

/** Where in its line the source of each cp.async first lies. Empty if there is none. */
function sourceOffsets(accesses: readonly Access[]): string {
  return accesses
    .flatMap(({ instructions: [first] }) =>
      first?.sources === undefined ? [] : laneOf(first.sources, first.mask.first) % 1024,
    )
    .join();
}

/** What the launches of one report have in common. */
export class SharedWork {
  readonly generalRuns = new Map<string | undefined, Rerun>();
  /** The steps that are left for settling doubts. */
  steps = 4 * LIMITS.surveySteps;
}

class Surveyor {
  private readonly wholeLoops = new Set<Span>();
  private blocksRun = 1;
  /** The steps that are left for running loops whole. */
  private steps: number = LIMITS.surveySteps;

  constructor(
    private readonly launch: Launch,
    private readonly inspected: Inspected,
    private readonly evidence: Evidence,
    private readonly shared: SharedWork,
  ) {}

  *survey(): Run<Survey> {
    const { evidence } = this;
    const { generalRuns } = this.shared;
    const key = this.launch.sweep;
    const earlier = generalRuns.get(key);
    const general =
      earlier && evidence.doubtsOf(earlier, true).length === 0
        ? earlier
        : yield* generalRun(this.inspected, this.launch.block);
    dropGeneralRun(this.inspected);
    if (key !== undefined) generalRuns.set(key, general);
    const isGeneral = evidence.doubtsOf(general, true).length === 0;
    const { rounds, blocks } =
      isGeneral && !evidence.isNews(general) && !evidence.isWanting ? { rounds: [], blocks: [] } : yield* this.settle();
    const { freeArguments: anyOf } = this.launch;
    if (!isGeneral && anyOf?.size && evidence.unmetConflicts(general).length > 0)
      evidence.addPossible(yield* this.rerun({ anyOf, anyRound: false }), general);
    yield* this.followSources();
    evidence.noteGeneral(general);
    evidence.tidy();
    const matters = (doubt: Doubt): boolean => !evidence.isUnknown(doubt);
    return { rounds: rounds.filter(matters), blocks: blocks.filter(matters), blocksRun: this.blocksRun, isGeneral };
  }

  private *settle(): Run<Pick<Survey, 'rounds' | 'blocks'>> {
    const { evidence } = this;
    const { grid, block } = this.launch;
    const hasOthers = !grid || volume(grid) > 1;
    let any = yield* this.rerun({ anyBlock: hasOthers });
    let rounds: Doubt[] = [];
    if (evidence.doubtsOf(any, true).length > 0 || evidence.isWanting) {
      const shown = yield* this.settleRounds(hasOthers ? yield* this.rerun({}) : any, block);
      rounds = evidence.doubtsOf(shown, true);
      if (!hasOthers) any = shown;
      else if (this.wholeLoops.size > 0) any = yield* this.rerun({ anyBlock: true });
    }
    const doubts = evidence.doubtsOf(any, true).filter((doubt) => !rounds.some((other) => isSamePlace(doubt, other)));
    const blocks = doubts.length > 0 ? yield* this.settleBlocks(doubts, rounds) : [];
    evidence.addHarmless(any);
    return { rounds, blocks };
  }

  /**
   * The count of a cp.async depends on where its rows start in a global line, which a run for any block does not know.
   * Blocks along the diagonal are run until one starts its rows as an earlier one did.
   */
  private *followSources(): Run<void> {
    const { grid, block: shown } = this.launch;
    const copies = this.evidence.accesses.filter(({ instructions: [first] }) => first?.sources !== undefined);
    const seen = new Set([sourceOffsets(copies)]);
    // A block that starts its rows as an earlier one did need not run past the first instruction of each copy.
    const steps = Math.max(...copies.map(({ start }) => start)) - this.inspected.start + SPARE_STEPS;
    const isPartEnough = 2 * steps < this.inspected.steps;
    for (let step = 1; grid && !seen.has('') && step < Math.min(LINE_OFFSETS, Math.max(...grid)); step++) {
      const [x, y, z] = shown.map((at, axis) => (at + step) % grid[axis]);
      const request: Partial<RerunRequest> = { block: [x, y, z], anyRound: false };
      if (isPartEnough && seen.has(sourceOffsets((yield* this.rerun({ ...request, steps })).trace.accesses))) return;
      const { trace } = yield* this.rerun(request);
      if (seen.size === seen.add(sourceOffsets(trace.accesses)).size) return;
    }
  }

  private *rerun(wanted: Partial<RerunRequest>): Run<Rerun> {
    const { launch, inspected, wholeLoops } = this;
    const steps = stepsForRerun(inspected);
    const request = {
      block: launch.block,
      anyBlock: false,
      anyArguments: false,
      anyRound: true,
      wholeLoops,
      steps,
      ...wanted,
    };
    const rerun = yield* inspected.rerun(request);
    if (!request.anyBlock && !wanted.anyOf) this.evidence.adopt(rerun, request.block);
    return rerun;
  }

  /** Runs more and more loops of a block whole. Gives the last run that reached its end. */
  private *settleRounds(first: Rerun, block: Dim3): Run<Rerun> {
    for (let run = first; ;) {
      const skipped = [...run.trace.shortcuts.keys()];
      const doubts = this.evidence
        .doubtsOf(run, block === this.launch.block)
        .filter(({ cause }) => cause?.kind !== 'data');
      const loops = doubts.flatMap((doubt) => loopsBehind(doubt, skipped));
      if (loops.length === 0 || this.steps <= 0 || this.shared.steps <= 0) return run;
      const wholeLoops = new Set([...this.wholeLoops, ...loops]);
      const next = yield* this.rerun({ block, wholeLoops, steps: this.steps + run.steps });
      this.steps -= Math.max(1, next.steps - run.steps);
      this.shared.steps -= next.steps;
      if (!next.isWhole) return run;
      for (const loop of loops) this.wholeLoops.add(loop);
      run = next;
    }
  }

  /** Runs other blocks until each doubt has proved true, and gives those that are left. It adds to `rounds`. */
  private *settleBlocks(doubts: readonly Doubt[], rounds: Doubt[]): Run<Doubt[]> {
    const { evidence } = this;
    const { grid, block: shown } = this.launch;
    const open = (isThorough = true): Doubt[] => doubts.filter((doubt) => evidence.isOpen(doubt, isThorough));
    let steps = LIMITS.surveySteps + 4 * this.inspected.steps;
    for (const block of otherBlocks(grid, shown)) {
      if (
        Math.min(steps, this.shared.steps) <= 0 ||
        this.blocksRun >= LIMITS.surveyBlocks ||
        open(this.blocksRun < FEW_BLOCKS).length === 0
      )
        return open();
      const run = yield* this.settleRounds(yield* this.rerun({ block }), block);
      steps -= run.steps;
      this.shared.steps -= run.steps;
      this.blocksRun++;
      rounds.push(
        ...evidence.doubtsOf(run, false).filter((doubt) => !rounds.some((other) => isSamePlace(doubt, other))),
      );
    }
    return grid ? [] : open();
  }
}

/**
 * Looks at the blocks and rounds that the first run of a launch left out, and adds to the trace the instructions that
 * change a count.
 */
export function* surveyLaunch(
  trace: Trace,
  launch: Launch,
  unknowns: Unknowns,
  shared: SharedWork,
): Run<Survey | undefined> {
  const { inspected } = launch;
  return (
    inspected &&
    (yield* new Surveyor(launch, inspected, new Evidence(trace, inspected.path, unknowns), shared).survey())
  );
}
