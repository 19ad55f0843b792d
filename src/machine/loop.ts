import { type Lanes, laneOf } from '../algebra/lanes.ts';
import { type Cause, type Reason, causeOf } from '../tensor/cause.ts';
import { type Mask, union } from '../tensor/mask.ts';
import { type Exits, type Frame, type Merge, bothWays, doubtfully, resume } from './branch.ts';
import { asScalar } from './conversion.ts';
import { LoopBudget } from './loop-budget.ts';
import type { Machine } from './machine.ts';
import type { Run } from './signals.ts';
import { FIRST_ROUNDS, ROUNDS_TO_BREAK, isTooLong, noteSkip } from './skipped-rounds.ts';
import type { Span } from './span.ts';
import { Paused, type Step, after, finish } from './step.ts';
import type { Changes } from './undo-log.ts';
import { type Cell, Unknown } from './value.ts';

// Loops under masks, with unknown bounds, and with the middle rounds that `inspect` skips, for every language.

/** What can be told of the rounds to come without running them. */
export interface Outlook {
  /** The rounds that each thread has left, the next one included. */
  readonly left: Lanes;
  /** Whether the bound is known at compile time. */
  readonly isStatic: boolean;
  /** Sets the counter to what it is with that many rounds left. Absent if no round can be run out of turn. */
  readonly moveTo?: (left: number) => void;
}

/** A loop statement, as its language describes it. */
export interface Loop {
  readonly span: Span;
  /** Whether its text has a `break`, a `return` or the like, which may cut its count short. */
  readonly mayLeave: boolean;
  /** Whether its text has a `break` or a `continue`. */
  readonly mayCutRound: boolean;
  /** Whether its text has no way out. */
  readonly isEndless: boolean;
  /** Set if `inspect` must run every round. */
  readonly isWhole?: boolean;
  /** Set if it hands control back between its rounds, as a generator's does. */
  readonly isSuspended?: boolean;
  readonly merge?: Merge;
  /** 1 for each thread that runs another round. */
  test(round: number): Step<Lanes | Unknown>;
  body(round: number): Step<boolean>;
  /** What follows each round, such as `++i`. */
  advance?(): Step<unknown>;
  /** The variable that counts the rounds, if one does. */
  counter(): Cell | undefined;
  outlook(round: number): Outlook | undefined;
  /** Makes unknown what the rounds so far have assigned, and what others could, but for `except`. */
  forget(changes: Changes, reason: Cause, except?: Cell): Step<unknown>;
}

function mostOf(mask: Mask, { left }: Outlook): number {
  let most = 0;
  mask.forEach((lane) => (most = Math.max(most, laneOf(left, lane))));
  return most;
}

/** One run of a loop statement. */
export class LoopRun {
  /** The threads that have left by the loop's own test. */
  done: Mask | undefined = undefined;
  readonly exits: Exits = {};
  private rounds = 0;
  private mark: number | undefined = undefined;
  private readonly before;

  constructor(
    private readonly m: Machine,
    private readonly frame: Frame,
    private readonly loop: Loop,
  ) {
    const { mask, round, steps, projected, trace } = m;
    const { exits } = frame;
    this.before = { exits, mask, round, steps, projected, repeats: trace.repeats, printed: trace.output.length };
  }

  /** Gives whether any thread comes out of the loop, and leaves those in the mask. */
  *run(): Run<boolean> {
    const { m, frame, loop, before, exits } = this;
    const skips = m.mode === 'inspect' && !loop.isWhole && !m.rerun?.wholeLoops.has(loop.span);
    const budget = skips || m.rerun ? undefined : new LoopBudget(m, loop.span, 'rounds', !loop.isSuspended);
    const roundsLeft = (): number | undefined => this.roundsLeft();
    // Where no round is skipped, an undo log of all of them would grow with the run.
    if (skips || loop.mayCutRound) this.watch();
    frame.exits = exits;
    try {
      for (let nextLook = FIRST_ROUNDS; ;) {
        const tested = loop.test(this.rounds);
        const holds = tested instanceof Paused ? yield* tested.rest : tested;
        if (holds instanceof Unknown) {
          yield* this.runUnknownRounds(holds);
          break;
        }
        if (holds !== 1 && !this.admit(holds)) break;
        if (skips && (this.rounds >= nextLook || this.launchesRepeat)) {
          nextLook = this.rounds * 2;
          if (yield* this.skipIfTooLong()) break;
        }
        budget?.check(this.rounds, roundsLeft);
        const ran = this.round();
        if (!(ran instanceof Paused ? yield* ran.rest : ran)) break;
        const advanced = loop.advance?.();
        if (advanced instanceof Paused) yield* advanced.rest;
      }
      if (exits.doubt !== undefined) yield* finish(this.forget(exits.doubt));
    } finally {
      budget?.close();
      if (this.mark !== undefined) m.undoLog.end();
      m.round = before.round;
      frame.exits = before.exits;
    }
    return resume(m, union(this.done, exits.broke), before.mask);
  }

  /** Starts to note what is assigned. */
  private watch(): number {
    return (this.mark ??= this.m.undoLog.begin());
  }

  /** Lets go of the threads whose test failed. False if none is left. */
  private admit(holds: Lanes): boolean {
    const { m } = this;
    this.done = union(this.done, m.mask.where(holds, false));
    return resume(m, m.mask.where(holds), m.mask);
  }

  /** Runs the body once. False if no thread is left for another round. */
  private round(afterSkip = false): Step<boolean> {
    const { m, loop } = this;
    const entered = m.mask;
    if (m.mode === 'inspect' || m.probe?.ran) this.label(afterSkip);
    const step = loop.body(this.rounds++);
    return step instanceof Paused ? this.endRoundLater(step, entered) : this.endRound(step, entered);
  }

  private label(afterSkip: boolean): void {
    const { m } = this;
    const counter = this.loop.counter();
    const data = counter && asScalar(counter.value)?.data;
    const value = data === undefined ? undefined : m.mask.uniform(data);
    const name = counter && value !== undefined ? counter.name : 'round';
    m.round = { outer: this.before.round, name, value: value ?? this.rounds, afterSkip };
  }

  private endRoundLater(step: Paused<boolean>, entered: Mask): Step<boolean> {
    return after(step, (goesOn) => this.endRound(goesOn, entered));
  }

  private endRound(goesOn: boolean, entered: Mask): Step<boolean> {
    const { m, exits } = this;
    const staying = union(goesOn ? m.mask : undefined, exits.continued);
    exits.continued = undefined;
    const isAnyLeft = resume(m, staying, entered);
    return exits.doubt === undefined ? isAnyLeft : this.forgetAfterDoubt(exits.doubt, isAnyLeft);
  }

  private forgetAfterDoubt(doubt: Reason, isAnyLeft: boolean): Step<boolean> {
    return after(this.forget(doubt, this.loop.counter()), () => isAnyLeft);
  }

  private forget(reason: Reason, except?: Cell): Step<unknown> {
    return this.loop.forget(this.m.undoLog.since(this.watch()), causeOf(reason), except);
  }

  /** For the budget. A bound that a `break` may cut short says nothing of the cost, but the loop does end. */
  private roundsLeft(): number | undefined {
    const { loop, m } = this;
    if (loop.isEndless) return Infinity;
    const outlook = loop.outlook(this.rounds);
    return outlook && (loop.mayLeave ? 0 : mostOf(m.mask, outlook));
  }

  private get launchesRepeat(): boolean {
    return this.m.mode === 'inspect' && this.m.trace.repeats > this.before.repeats;
  }

  /** A round that may not run at all. */
  private *possibleRound(reason: Reason, afterSkip: boolean): Run<void> {
    const { m, frame, loop } = this;
    const round = (): Step<boolean> =>
      after(this.round(afterSkip), (goesOn) => after(goesOn && loop.advance?.(), () => goesOn));
    yield* bothWays(m, reason, doubtfully(m, frame, reason, round, loop.merge), undefined, undefined, loop.merge);
  }

  /** In a kernel, one round with nothing known of what the loop carries stands for all later ones. */
  private *runAnyRound(reason: Cause): Run<void> {
    yield* finish(this.forget(reason));
    if (!this.m.launch) return;
    yield* this.possibleRound(reason, true);
    yield* finish(this.forget(reason));
  }

  private *runUnknownRounds({ cause }: Unknown): Run<void> {
    const { m, loop } = this;
    const isFirst = this.mark === undefined || this.rounds === 0;
    this.watch();
    if (isFirst) yield* this.possibleRound(cause, false);
    const text = `it is assigned in the loop on line ${loop.span.line}, whose length is not known: ${cause.text}`;
    yield* this.runAnyRound(cause.reworded(text));
    this.done = union(this.done, m.mask);
  }

  /** Skips to the last round, runs it, and leaves the counter where the loop would. False if every round is to run. */
  private *skipIfTooLong(): Run<boolean> {
    const { m, loop, before, rounds, launchesRepeat } = this;
    const { mask } = m;
    const outlook = loop.outlook(rounds);
    const left = outlook && (!loop.mayLeave || rounds >= ROUNDS_TO_BREAK) ? mostOf(mask, outlook) : undefined;
    if (left !== undefined && left <= 1) return false;
    if (!launchesRepeat && !isTooLong(m, rounds, m.steps - before.steps, left, outlook?.isStatic ?? false))
      return false;
    this.done = union(this.done, mask);
    const projected = launchesRepeat ? m.projected : before.projected;
    const reason = noteSkip(m, loop.span, rounds, loop.mayLeave ? undefined : left, before.printed, projected);
    const moveTo = loop.mayLeave ? undefined : outlook?.moveTo;
    if (!moveTo || m.rerun?.anyRound) {
      yield* this.runAnyRound(reason);
      moveTo?.(0);
      return true;
    }
    yield* finish(this.forget(reason, loop.counter()));
    moveTo(1);
    if (!launchesRepeat) yield* finish(this.round(true));
    m.mask = mask;
    moveTo(0);
    return true;
  }
}
