import { type Lanes, laneOf } from '../algebra/lanes.ts';
import { BOOL } from '../numerics/scalar-type.ts';
import { UNIFORM } from '../tensor/affine.ts';
import { Buffer } from '../tensor/buffer.ts';
import type { Cause } from '../tensor/cause.ts';
import { type Mask, union } from '../tensor/mask.ts';
import {
  type Condition,
  type Exits,
  type Frame,
  type Merge,
  bothWays,
  causeOfCondition,
  doubtfully,
  isShared,
  resume,
} from './branch.ts';
import { type Forms, type Seen, hasNoForm, partsOf, suggestForms, takeForms, widenedForms } from './carried.ts';
import { asScalar } from './conversion.ts';
import { LANES_PER_STEP, ROUNDS_IN_TURN, runInLockstep } from './host-lockstep.ts';
import { LoopBudget } from './loop-budget.ts';
import { Pointer } from '../tensor/iterator.ts';
import { select } from './merge.ts';
import { LIMITS } from './limits.ts';
import type { Machine } from './machine.ts';
import type { Run } from './signals.ts';
import { FIRST_ROUNDS, ROUNDS_TO_BREAK, isTooLong, noteSkip } from './skipped-rounds.ts';
import type { Span } from './span.ts';
import { Paused, type Step, after, finish, later } from './step.ts';
import type { Changes } from './undo-log.ts';
import { type Cell, Unknown } from './value.ts';

// Loops under masks, with unknown bounds, and with the middle rounds that `inspect` skips, for every language.

/** What can be told of the rounds to come without running them. */
export interface Outlook {
  /** The rounds that each thread has left, the next one included. */
  readonly left: Lanes;
  /** Whether the bound is known at compile time. */
  readonly isStatic: boolean;
  /** What each round adds to the counter. */
  readonly stride?: Lanes;
  /** Sets the counter to what it is with that many rounds left, or in any round to come. Absent if no round can be run out of turn. */
  readonly moveTo?: (left: number | Cause) => void;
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
  /** Whether what it tests is halved, doubled or the like, so that it has few rounds and no two are alike. */
  readonly isGeometric?: boolean;
  /** Whether its text lets a later round launch what no earlier one did. */
  readonly mayVary?: boolean;
  /** Set if `inspect` must run every round. */
  readonly isWhole?: boolean;
  /** Set if it hands control back between its rounds, as a generator's does. */
  readonly isSuspended?: boolean;
  /** Whether its text lets several rounds run at once on the host. */
  readonly allowsLockstep?: boolean;
  readonly merge?: Merge;
  readonly seen?: Seen;
  /** 1 for each thread that runs another round. */
  test(round: number): Step<Lanes | Unknown>;
  body(round: number): Step<boolean>;
  /** What follows each round, such as `++i`. */
  advance?(): Step<unknown>;
  /** The variable that counts the rounds, if one does. */
  counter(): Cell | undefined;
  outlook(round: number): Outlook | undefined;
  /** What its text lets a round assign, where `forget` does not see to that. */
  couldChange?(): Iterable<Cell | Buffer>;
  /** Makes unknown what the rounds so far have assigned, and what others could, but for `except`. */
  forget(changes: Changes, reason: Cause, except?: Cell): Step<unknown>;
}

/**
 * What becomes of the rounds that have not run. They are `checked` if one that stands for every other will follow, so that forms
 * need only hold where a round starts.
 */
type Rest = 'none' | 'skipped' | 'checked';

const isAmong = ({ cells, buffers }: Changes, part: Cell | Buffer): boolean =>
  part instanceof Buffer ? buffers.has(part) : cells.has(part);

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
  /** What the text could change, and no round has. A round that stands for every other shows whether one does. */
  private steady: Set<Cell | Buffer> | undefined = undefined;
  private mark: number | undefined = undefined;
  /** Where in the undo log each round of a kernel's loop began. */
  private readonly starts: number[] = [];
  /** How many launches had run, and how many were left out as repeats, when the last round began. */
  private launched = NaN;
  private repeats = NaN;
  private listed = NaN;
  private hasForgotten = false;
  /** Where in the undo log the last round began. */
  private lastStart = 0;
  private readonly before;

  constructor(
    private readonly m: Machine,
    private readonly frame: Frame,
    private readonly loop: Loop,
  ) {
    const { mask, round, steps, projected, trace, effects } = m;
    const { exits } = frame;
    this.before = { exits, mask, round, steps, projected, effects, printed: trace.output.length };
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
    const { isPolling } = m;
    m.isPolling = m.mode === 'execute' && !!m.block && !loop.counter();
    try {
      for (let nextLook = FIRST_ROUNDS, nextBatch = loop.allowsLockstep ? ROUNDS_IN_TURN : NaN; ;) {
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
        if (this.rounds === nextBatch) {
          const batch = yield* runInLockstep(m, frame, loop, this.rounds);
          nextBatch = this.rounds += batch;
          if (batch > 0) continue;
        }
        const ran = this.round();
        if (!(ran instanceof Paused ? yield* ran.rest : ran)) break;
        const advanced = loop.advance?.();
        if (advanced instanceof Paused) yield* advanced.rest;
      }
      if (exits.doubt !== undefined) yield* finish(this.forgetAfterDoubt(exits.doubt, undefined));
      if (this.hasForgotten) this.spareOtherThreads();
    } finally {
      budget?.close();
      m.isPolling = isPolling;
      if (this.mark !== undefined) m.undoLog.end();
      m.round = before.round;
      frame.exits = before.exits;
    }
    return resume(m, union(this.done, exits.broke), before.mask);
  }

  /** Threads that did not enter the loop keep their values, as the consumers' copy of a producer's scheduler does. */
  private spareOtherThreads(): void {
    const { mask } = this.before;
    for (const [cell, old] of this.m.undoLog.since(this.watch()).cells) {
      const { value } = cell;
      const isLost = value instanceof Unknown || (value instanceof Pointer && value.unknownPart !== undefined);
      if (isLost && mask.count < cell.threads) cell.value = select(mask, value, old);
    }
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
    if (m.mode === 'inspect' || m.probe?.ran) this.beginRound(afterSkip);
    const step = loop.body(this.rounds++);
    return step instanceof Paused ? this.endRoundLater(step, entered) : this.endRound(step, entered);
  }

  private beginRound(afterSkip: boolean): void {
    const { m } = this;
    const start = (this.lastStart = m.undoLog.divide());
    if (m.launch && this.mark !== undefined) this.starts.push(start);
    this.launched = m.trace.launches.length + m.trace.launchesPassedOver;
    this.repeats = m.trace.repeats;
    this.listed = m.trace.launches.length;
    const counter = this.loop.counter();
    const data = counter && asScalar(counter.value)?.data;
    const value = data === undefined ? undefined : m.mask.uniform(data);
    const name = counter && value !== undefined ? counter.name : 'round';
    m.round = {
      outer: this.before.round,
      loop: this.loop.span,
      index: this.rounds,
      start: m.steps,
      name,
      value: value ?? this.rounds,
      afterSkip,
    };
  }

  private endRoundLater(step: Paused<boolean>, entered: Mask): Step<boolean> {
    return after(step, (goesOn) => this.endRound(goesOn, entered));
  }

  private endRound(goesOn: boolean, entered: Mask): Step<boolean> {
    const { m, exits } = this;
    const staying = union(goesOn ? m.mask : undefined, exits.continued);
    exits.continued = undefined;
    const isAnyLeft = resume(m, staying, entered);
    return exits.doubt === undefined ? isAnyLeft : this.endDoubtfulRound(exits.doubt, isAnyLeft);
  }

  private endDoubtfulRound(doubt: Condition, isAnyLeft: boolean): Step<boolean> {
    return after(this.forgetAfterDoubt(doubt, this.loop.counter()), () => isAnyLeft);
  }

  /** The threads that may have left go on, so all that the loop could assign, it does. */
  private forgetAfterDoubt(doubt: Condition, except: Cell | undefined): Step<unknown> {
    return this.forget(causeOfCondition(doubt), isShared(this.m, doubt), except, 'none');
  }

  /** `keepsForms` may be set if all running threads have run the same number of rounds. */
  private forget(cause: Cause, keepsForms: boolean, except?: Cell, rest: Rest = 'skipped'): Step<Forms> {
    const { m } = this;
    const [mark, isChecked] = [this.watch(), rest === 'checked'];
    const seen = m.undoLog.since(mark);
    const changes = rest === 'none' ? seen : this.withPossible(seen, isChecked && !!m.launch);
    this.hasForgotten = true;
    const start = m.undoLog.divide();
    return after(this.loop.forget(changes, cause, except), () => {
      if (!keepsForms || m.mode !== 'inspect' || !m.launch) return new Map();
      const cells = m.undoLog.since(start).cells.keys();
      const history = m.undoLog.history(mark, cells, isChecked ? [...this.starts, start] : undefined);
      const forms = suggestForms(m, history, cause, isChecked, this.loop.seen);
      return (takeForms(forms), forms);
    });
  }

  private withPossible(changes: Changes, isChecked: boolean): Changes {
    const possible = [...(this.loop.couldChange?.() ?? [])].flatMap(partsOf);
    if (isChecked) this.steady ??= new Set(possible.filter((part) => hasNoForm(part) && !isAmong(changes, part)));
    const [cells, buffers] = [new Map(changes.cells), new Set(changes.buffers)];
    for (const part of possible) {
      if (this.steady?.has(part)) continue;
      if (part instanceof Buffer) buffers.add(part);
      else if (!cells.has(part)) cells.set(part, part.value);
    }
    return { cells, buffers };
  }

  /** Takes out of `steady` what has changed after all, and gives whether anything has. */
  private dropUnsteady(): boolean {
    const changes = this.steady?.size ? this.m.undoLog.since(this.watch()) : undefined;
    const changed = changes ? [...(this.steady ?? [])].filter((part) => isAmong(changes, part)) : [];
    for (const part of changed) this.steady?.delete(part);
    return changed.length > 0;
  }

  /** Runs a round with the carried variables forgotten but for their forms, and again for as long as it breaks one. */
  private *fromForms(first: Forms, cause: Cause, round: () => Run<unknown>, except?: Cell): Run<void> {
    const { m } = this;
    const { mask } = m;
    for (let forms: Forms | undefined = first; forms;) {
      yield* round();
      m.mask = mask;
      const isUnsteady = this.dropUnsteady();
      forms = widenedForms(forms, cause, this.loop.seen) ?? (isUnsteady ? forms : undefined);
      if (!forms) return;
      yield* finish(this.forget(cause, false, except));
      takeForms(forms);
    }
  }

  /** For the budget. A bound that a `break` may cut short says nothing of the cost, but the loop does end. */
  private roundsLeft(): number | undefined {
    const { loop, m } = this;
    if (loop.isEndless) return Infinity;
    const outlook = loop.outlook(this.rounds);
    return outlook && (loop.mayLeave ? 0 : mostOf(m.mask, outlook));
  }

  /** Whether the last round launched nothing but what had been launched before. */
  private get launchesRepeat(): boolean {
    const { repeats, launches, launchesPassedOver } = this.m.trace;
    return !this.loop.mayVary && repeats > this.repeats && launches.length + launchesPassedOver === this.launched;
  }

  /** Whether the last round launched an instance that nothing had before, as a loop over the versions of a kernel does. */
  private get launchedNewKernel(): boolean {
    const names = this.m.launch ? [] : this.m.trace.launches.map(({ kernel, instance }) => instance ?? kernel);
    return names.some((name, i) => i >= this.listed && names.indexOf(name) === i);
  }

  /**
   * A round that may not run at all. The threads that do run it have run as many rounds as each other, so among them
   * the carried variables keep their forms even if the condition differs between threads.
   */
  private *possibleRound(condition: Unknown, afterSkip: boolean): Run<void> {
    const { m, frame, loop } = this;
    const round = (): Step<boolean> => {
      m.isDivergent ||= !isShared(m, condition);
      return after(this.round(afterSkip), (goesOn) => after(goesOn && loop.advance?.(), () => goesOn));
    };
    const together = new Unknown(condition.cause, BOOL, undefined, UNIFORM);
    yield* bothWays(m, together, doubtfully(m, frame, condition, round, loop.merge), undefined, undefined, loop.merge);
  }

  /** In a kernel, one round from the forms of what the loop carries stands for all later ones. */
  private *runAnyRound(condition: Unknown): Run<void> {
    const { m, exits } = this;
    const { cause } = condition;
    const leaveTogether = (): boolean => exits.doubt === undefined || isShared(m, exits.doubt);
    const forms = yield* finish(
      this.forget(cause, leaveTogether(), undefined, m.unevaluated === 0 ? 'checked' : 'skipped'),
    );
    if (!m.launch || m.unevaluated > 0) return;
    yield* this.fromForms(forms, cause, () => this.possibleRound(condition, true));
    if (!isShared(m, condition) || !leaveTogether()) yield* finish(this.forget(cause, false));
  }

  private *runUnknownRounds(holds: Unknown): Run<void> {
    const { m, loop } = this;
    const isFirst = this.mark === undefined || this.rounds === 0;
    this.watch();
    if (!m.launch && loop.mayVary) m.trace.unevenLoops.add(loop.span);
    if (isFirst) yield* this.possibleRound(holds, false);
    const text = `it is assigned in the loop on line ${loop.span.line}, whose length is not known: ${holds.reason}`;
    yield* this.runAnyRound(new Unknown(holds.cause.reworded(text), BOOL, undefined, holds.affine));
    this.done = union(this.done, m.mask);
  }

  /** Whether `execute` is likely to run its rounds in lockstep: they have no effect, and no two assign one variable. */
  private get looksIndependent(): boolean {
    const { m, loop, lastStart } = this;
    if (!loop.allowsLockstep || m.effects !== this.before.effects) return false;
    const [earlier, counter] = [m.undoLog.since(this.watch(), lastStart).cells, loop.counter()];
    return [...m.undoLog.since(lastStart).cells.keys()].every((cell) => cell === counter || !earlier.has(cell));
  }

  /** Skips to the last round, runs it, and leaves the counter where the loop would. False if every round is to run. */
  private *skipIfTooLong(): Run<boolean> {
    const { m, loop, before, rounds, launchesRepeat } = this;
    const { mask } = m;
    const outlook = loop.outlook(rounds);
    const left = outlook && (!loop.mayLeave || rounds >= ROUNDS_TO_BREAK) ? mostOf(mask, outlook) : undefined;
    if (left !== undefined && (left <= 1 || (left <= LIMITS.instances && this.launchedNewKernel))) return false;
    if (
      !launchesRepeat &&
      !isTooLong(m, rounds, m.steps - before.steps, left, outlook?.isStatic ?? loop.isGeometric ?? false)
    )
      return false;
    this.done = union(this.done, mask);
    const projected = launchesRepeat ? m.projected : before.projected;
    const [{ unspent }, inLockstep] = [m, this.looksIndependent];
    const reason = noteSkip(m, loop.span, rounds, loop.mayLeave ? undefined : left, before.printed, projected);
    if (inLockstep) {
      m.unspent = unspent + (m.unspent - unspent) / Math.min(LANES_PER_STEP, left ?? 1);
      m.effects++;
    }
    if (!m.launch && !launchesRepeat) m.trace.unevenLoops.add(loop.span);
    const moveTo = loop.mayLeave ? undefined : outlook?.moveTo;
    const isTogether = outlook ? mask.uniform(outlook.left) !== undefined : mask === before.mask;
    if (!moveTo) {
      yield* this.runAnyRound(new Unknown(reason, BOOL, undefined, isTogether ? UNIFORM : undefined));
      return true;
    }
    const [counter, isAny] = [loop.counter(), !!m.rerun?.anyRound];
    const forms = yield* finish(this.forget(reason, isTogether, counter, isAny ? 'checked' : 'skipped'));
    moveTo(isAny ? reason : 1);
    if (!launchesRepeat) yield* this.fromForms(forms, reason, () => later(() => this.round(true)), counter);
    moveTo(0);
    return true;
  }
}
