import { addLanes, laneOf, zipLanes } from '../../../algebra/lanes.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { type Mask, union } from '../../../tensor/mask.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { LONG } from '../../../numerics/scalar-type.ts';
import { CuteError } from '../../../algebra/error.ts';
import { bothWays, resume } from '../../../machine/branching.ts';
import { truth } from '../../../machine/conversion.ts';
import { FIRST_ROUNDS, ROUNDS_TO_BREAK, isTooLong, noteSkip } from '../../../machine/skipped-rounds.ts';
import { forget, load, store } from '../../../machine/memory.ts';
import { operate } from '../../../machine/operators.ts';
import { LoopBudget } from '../../../machine/loop-budget.ts';
import type { Run } from '../../../machine/signals.ts';
import { describeKind } from '../../../machine/summary.ts';
import { Cell, type Result, Stored, Unknown } from '../../../machine/value.ts';
import { callOverloads } from './call.ts';
import type { Context, Exits } from './context.ts';
import { evaluate } from './expression.ts';
import { evaluateCondition } from './logic.ts';
import { type Outlook, couldChange, countingOf, outlookOf } from './loop-shape.ts';
import { characterAt, methodOf } from './member.ts';
import { lookUp } from './name.ts';
import { InitList, Scope } from '../types/scope.ts';
import { type Flow, execute } from './statement.ts';
import type { Loop, RangeLoop, Statement } from '../syntax/ast.ts';
import { bindName, declareBindings, placeFor } from './variable.ts';
import { isReference, perNode, walk } from '../syntax/walk.ts';
import { constantOf } from '../../../cute/builtin.ts';

/** One run of a loop statement. */
class LoopRun {
  readonly exits: Exits = {};
  /** The threads that have left for good, by `break` or by the condition. */
  done: Mask | undefined = undefined;
  rounds = 0;
  private readonly before;
  private mark: number | undefined = undefined;

  constructor(
    private readonly cx: Context,
    private readonly node: Loop | RangeLoop,
    private readonly scope: Scope,
  ) {
    const { m, exits, repeatedLaunches } = cx;
    this.before = {
      exits,
      repeatedLaunches,
      mask: m.mask,
      round: m.round,
      steps: m.steps,
      projected: m.projected,
      printed: m.trace.output.length,
    };
    // In `execute` mode no round is skipped, and an undo log of all of them would grow with the run.
    if (m.mode === 'inspect' || leavesRound(node.body)) this.watch();
    cx.exits = this.exits;
  }

  /** Starts to note what is assigned. False if it had already. */
  watch(): boolean {
    if (this.mark !== undefined) return false;
    this.mark = this.cx.m.undoLog.begin();
    return true;
  }

  /** Runs the body once. False if no thread is left for another round. */
  *round(scope: Scope, afterSkip = false): Flow {
    const { cx, node, exits } = this;
    const { m } = cx;
    const name = node.kind === 'loop' && (m.mode === 'inspect' || m.probe?.ran) ? countingOf(node)?.name : undefined;
    const counter = name === undefined ? undefined : lookUp(cx, scope, name);
    const value =
      counter instanceof Cell && counter.value instanceof Scalar ? m.mask.uniform(counter.value.data) : undefined;
    m.round = {
      outer: this.before.round,
      name: value === undefined ? 'round' : (name ?? ''),
      value: value ?? this.rounds,
      afterSkip,
    };
    this.rounds++;
    const entered = m.mask;
    const staying = union((yield* execute(cx, node.body, scope)) ? m.mask : undefined, exits.continued);
    exits.continued = undefined;
    if (exits.doubt !== undefined) this.forgetChanges(exits.doubt, counter);
    return resume(cx.m, staying, entered);
  }

  get launchesRepeat(): boolean {
    return this.cx.repeatedLaunches > this.before.repeatedLaunches;
  }

  isTooLong(left: number | undefined, isStatic: boolean): boolean {
    const { m } = this.cx;
    if (m.mode === 'execute' || (left !== undefined && left <= 1)) return false;
    if (this.launchesRepeat) return true;
    return isTooLong(m, this.rounds, m.steps - this.before.steps, left, isStatic);
  }

  /** Whatever the rounds so far have assigned, or the text says that others could, becomes unknown. */
  forgetChanges(reason: string, except?: Result): void {
    const { cx, node } = this;
    const { cells, buffers } = cx.m.undoLog.since(this.mark ?? Infinity);
    for (const target of new Set([...cells.keys(), ...buffers, ...couldChange(cx, node, this.scope)])) {
      if (target !== except) forget(cx.m, target, reason);
    }
  }

  skip(left: number | undefined, counter?: Cell): void {
    const { m } = this.cx;
    const projected = this.launchesRepeat ? m.projected : this.before.projected;
    this.forgetChanges(noteSkip(m, this.node.span, this.rounds, left, this.before.printed, projected), counter);
  }

  finish(): boolean {
    const { cx, before, exits } = this;
    if (exits.doubt !== undefined) this.forgetChanges(exits.doubt);
    if (this.mark !== undefined) cx.m.undoLog.end();
    cx.m.round = before.round;
    cx.exits = before.exits;
    return resume(cx.m, union(this.done, exits.broke), before.mask);
  }
}

function mostOf(cx: Context, { left }: Outlook): number {
  let most = 0;
  cx.m.mask.forEach((lane) => (most = Math.max(most, laneOf(left, lane))));
  return most;
}

/** Skips to the last round, runs it, and leaves the counter where the loop would. */
function* skipToEnd(cx: Context, run: LoopRun, scope: Scope, outlook: Outlook): Run<void> {
  const { m } = cx;
  const { counter, step, left } = outlook;
  const { mask } = m;
  const start = counter.value instanceof Scalar ? counter.value.data : 0;
  const moveTo = (short: number): void =>
    store(
      m,
      counter,
      new Scalar(
        LONG,
        addLanes(
          start,
          zipLanes(left, step, (rounds, by) => (rounds - short) * by || 0),
        ),
      ),
    );
  run.skip(mostOf(cx, outlook), counter);
  moveTo(1);
  if (!run.launchesRepeat) yield* run.round(scope, true);
  m.mask = mask;
  moveTo(0);
}

function* withinBudget(loopBudget: LoopBudget, flow: Flow): Flow {
  try {
    return yield* flow;
  } finally {
    loopBudget.close();
  }
}

export function executeLoop(cx: Context, node: Loop, outer: Scope): Flow {
  const loopBudget = cx.m.mode === 'execute' ? new LoopBudget(cx.m, node.span, 'rounds') : undefined;
  const flow = runLoop(cx, node, outer, loopBudget);
  return loopBudget ? withinBudget(loopBudget, flow) : flow;
}

function* runLoop(cx: Context, node: Loop, outer: Scope, loopBudget: LoopBudget | undefined): Flow {
  const { m } = cx;
  const scope = new Scope(outer);
  if (node.init) yield* execute(cx, node.init, scope);
  const run = new LoopRun(cx, node, scope);
  const mayBreak = breaksOrReturns(node.body);
  const roundsLeft = (): number | undefined => {
    const { kind } = node.condition ?? {};
    if (!mayBreak && !node.testsLast && (kind === undefined || kind === 'bool' || kind === 'integer')) return Infinity;
    const outlook = outlookOf(cx, node, scope);
    // A bound that a `break` may cut short says nothing of the cost, but the loop does end.
    return outlook && (mayBreak ? 0 : mostOf(cx, outlook));
  };
  for (let nextLook = FIRST_ROUNDS; ;) {
    const tests = node.condition && !(node.testsLast && run.rounds === 0);
    const holds = tests ? truth(m, yield* evaluateCondition(cx, node.condition, scope)) : 1;
    if (holds instanceof Unknown) {
      if (run.watch() || run.rounds === 0) yield* bothWays(cx.m, holds.reason, run.round(scope));
      run.forgetChanges(
        `it is assigned in the loop on line ${node.span.line}, whose length is not known: ${holds.reason}`,
      );
      run.done = union(run.done, m.mask);
      break;
    }
    run.done = union(run.done, m.mask.where(holds, false));
    if (!resume(cx.m, m.mask.where(holds), m.mask)) break;
    if (m.mode === 'inspect' && (run.rounds >= nextLook || run.launchesRepeat)) {
      nextLook = run.rounds * 2;
      const outlook = outlookOf(cx, node, scope);
      const trustsBound = !mayBreak || run.rounds >= ROUNDS_TO_BREAK;
      if (run.isTooLong(outlook && trustsBound ? mostOf(cx, outlook) : undefined, outlook?.isStatic ?? false)) {
        run.done = union(run.done, m.mask);
        if (outlook && !mayBreak) yield* skipToEnd(cx, run, scope, outlook);
        else run.skip(undefined);
        break;
      }
    }
    loopBudget?.check(run.rounds, roundsLeft);
    if (!(yield* run.round(scope))) break;
    if (node.step) yield* evaluate(cx, node.step, scope);
  }
  return run.finish();
}

function contains(...kinds: readonly Statement['kind'][]): (body: Statement) => boolean {
  return perNode((body: Statement): boolean => {
    let found = false;
    walk(body, (node) => {
      found ||= kinds.some((kind) => kind === node.kind);
      return node.kind !== 'lambda';
    });
    return found;
  });
}

const breaksOrReturns = contains('break', 'return');
const leavesRound = contains('break', 'continue');

/** How many items a range has, and how to get each. */
function* itemsOf(cx: Context, range: Result): Run<{ length: number; item: (i: number) => Result } | Unknown> {
  const { m } = cx;
  const [begin, end] = [methodOf(range, 'begin'), methodOf(range, 'end')];
  const first = load(m, begin ? yield* callOverloads(cx, begin, []) : range);
  if (first instanceof InitList) return { length: first.items.length, item: (i) => first.items[i] };
  if (typeof first === 'string') return { length: first.length, item: (i) => characterAt(first, i) };
  if (first instanceof Unknown) return first;
  const length = end
    ? operate(m, '-', load(m, yield* callOverloads(cx, end, [])), first)
    : first instanceof Pointer
      ? first.extent
      : undefined;
  if (length instanceof Unknown) return length;
  if (!(first instanceof Pointer) || length === undefined) throw new CuteError(`${describeKind(first)} is not a range`);
  return { length: constantOf(length), item: (i) => new Stored(first.element(i)) };
}

export function* executeRangeLoop(cx: Context, node: RangeLoop, outer: Scope): Flow {
  const { m } = cx;
  const { variable } = node;
  const items = yield* itemsOf(cx, yield* evaluate(cx, node.range, outer));
  const run = new LoopRun(cx, node, outer);
  function* visit(item: Result): Flow {
    const scope = new Scope(outer);
    if (variable.kind === 'bindings') yield* declareBindings(cx, variable, item, scope);
    else {
      const site = {
        name: variable.name,
        span: variable.nameSpan,
        endLine: variable.span.endLine,
        role: 'variable',
      } as const;
      bindName(cx, scope, site, yield* placeFor(cx, variable.name, variable.type, item, scope));
    }
    return yield* run.round(scope);
  }
  let goesOn = true;
  if (items instanceof Unknown) {
    run.watch();
    yield* bothWays(cx.m, items.reason, visit(items));
    run.forgetChanges(items.reason);
  } else {
    for (let i = 0; i < items.length && goesOn; i++) {
      if (run.isTooLong(items.length - i, true)) {
        run.skip(items.length - i);
        const next = items.item(i);
        if (next instanceof Stored && isReference(variable.type))
          forget(m, next.pointer.buffer, `only some rounds of the loop on line ${node.span.line} were run`);
        break;
      }
      goesOn = yield* visit(items.item(i));
    }
  }
  if (goesOn) run.done = m.mask;
  return run.finish();
}
