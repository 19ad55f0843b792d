import { type Lanes, addLanes, laneOf, zipLanes } from '../../../algebra/lanes.ts';
import { resume } from '../../../machine/branch.ts';
import { LoopBudget } from '../../../machine/loop-budget.ts';
import { forget } from '../../../machine/memory.ts';
import type { Run } from '../../../machine/signals.ts';
import { FIRST_ROUNDS, ROUNDS_TO_BREAK, isTooLong, noteSkip } from '../../../machine/skipped-rounds.ts';
import { finish, start } from '../../../machine/step.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { INT } from '../../../numerics/scalar-type.ts';
import { type Mask, union } from '../../../tensor/mask.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { effectsOf } from '../syntax/assigned.ts';
import type { Of } from '../syntax/ast.ts';
import { type Store, compileTarget } from './assignment.ts';
import { assignedBy, carry, compileCondition, doubtfully, eachArm, isRunTime, regionIn } from './branch.ts';
import type { Code, Flow } from './code.ts';
import { known } from './collection.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { compileExpression } from './expression.ts';
import { boundsOf, streamOf } from './iteration.ts';
import { dryly } from './jit.ts';
import { anyLike, asNumeric, seenBy } from './merge.ts';
import { promotedType } from './number.ts';
import { truthOf } from './operator.ts';
import type { Exits, Scope } from './scope.ts';
import { compileBlock } from './statement.ts';
import { Symbols } from './symbols.ts';
import { Range, type Variable, now, standsFor } from './value.ts';
import { assign } from './variable.ts';

interface Loop {
  readonly body: Flow;
  readonly otherwise: Flow;
  readonly store?: Store;
  readonly assigned: (scope: Scope) => Variable[];
}

/** One run of a loop statement. */
class LoopRun {
  /** The threads that have left by the loop's own test. */
  done: Mask | undefined = undefined;
  rounds = 0;
  /** Whether it is a loop of the compiled code. */
  isDynamic = false;
  private readonly exits: Exits = {};
  private readonly before;
  private mark: number | undefined = undefined;
  private loopBudget: LoopBudget | undefined = undefined;

  constructor(
    private readonly cx: Context,
    private readonly node: Of<'for' | 'while'>,
    private readonly scope: Scope,
    readonly code: Loop,
  ) {
    const { m, repeatedLaunches } = cx;
    const { mask, round, steps, trace } = m;
    this.before = {
      exits: scope.frame.exits,
      repeatedLaunches,
      mask,
      round,
      steps,
      printed: trace.output.length,
      projected: m.projected,
      born: now(),
    };
    scope.frame.exits = this.exits;
    if (m.mode === 'inspect') this.watch();
  }

  private watch(): number {
    return (this.mark ??= this.cx.m.undoLog.begin());
  }

  /** Runs the body once. False if no thread is left for another round. */
  *round(item?: Value, afterSkip = false): Run<boolean> {
    const { cx, node, exits } = this;
    const { m } = cx;
    const scope = this.isDynamic ? regionIn(cx, this.scope) : this.scope;
    if (m.spend(1)) yield 'tick';
    if (!scope.frame.isLibrary) {
      const name =
        node.kind === 'for' && node.target.kind === 'name' && node.target.name !== '_' ? node.target.name : undefined;
      const value = item instanceof Scalar ? m.mask.uniform(item.data) : typeof item === 'number' ? item : undefined;
      const own = name === undefined || value === undefined ? { name: 'round', value: this.rounds } : { name, value };
      m.round = { outer: this.before.round, ...own, afterSkip };
    }
    this.rounds++;
    const entered = m.mask;
    if (node.kind === 'for' && item !== undefined) {
      // The counter of a compiled loop is its own, whatever had the name before.
      if (scope !== this.scope && node.target.kind === 'name') scope.slots[scope.symbols.slots.get(node.target.name) ?? -1] = undefined;
      yield* finish(this.code.store?.(cx, scope, item));
    }
    const staying = union((yield* finish(this.code.body(cx, scope))) ? m.mask : undefined, exits.continued);
    exits.continued = undefined;
    const goesOn = resume(m, staying, entered);
    if (scope !== this.scope) carry(cx, this.code.assigned(this.scope));
    if (exits.doubt !== undefined) yield* this.forgetChanges(exits.doubt);
    return goesOn;
  }

  private get isInGenerator(): boolean {
    return this.scope.frame.closure?.definition.isGenerator ?? false;
  }

  get launchesRepeat(): boolean {
    return this.cx.repeatedLaunches > this.before.repeatedLaunches;
  }

  /** For the loopBudget. A bound that a `break` may cut short says nothing of the cost, but the loop does end. */
  private roundsLeft(bound: number | undefined): number | undefined {
    const { node, scope } = this;
    const { mayLeave } = effectsOf(node);
    if (node.kind === 'for') return mayLeave ? 0 : (bound ?? 0);
    if (scope.frame.isLibrary) return node.condition.kind === 'constant' && this.isInGenerator ? undefined : 0;
    const isEndless = node.condition.kind === 'constant' && !mayLeave && !this.isInGenerator;
    return isEndless && this.cx.handlers.length === 0 ? Infinity : undefined;
  }

  /** A loop that the DSL unrolls is never cut short, since what it leaves in Python's variables is part of the code. */
  isTooLong(left: number | undefined, isStatic: boolean): boolean {
    const { cx, rounds } = this;
    const { isLibrary } = this.scope.frame;
    if (cx.m.mode === 'execute' || (!this.isDynamic && (cx.phase !== 'host' || isLibrary))) {
      this.loopBudget ??= new LoopBudget(cx.m, isLibrary ? cx.m.span : this.node.span, 'rounds', !this.isInGenerator);
      this.loopBudget.check(rounds, () => this.roundsLeft(left));
      return false;
    }
    if ((left ?? 2) <= 1) return false;
    const trusted = !effectsOf(this.node).mayLeave || rounds >= ROUNDS_TO_BREAK ? left : undefined;
    return (
      this.launchesRepeat ||
      (rounds >= FIRST_ROUNDS && isTooLong(cx.m, rounds, cx.m.steps - this.before.steps, trusted, isStatic))
    );
  }

  /** One round stands for any number of them. */
  *unknownRounds(reason: string, item?: Value): Run<void> {
    const { cx, node } = this;
    this.watch();
    if (this.rounds === 0) yield* eachArm(cx, reason, [doubtfully(cx, reason, this.scope, this.round(item))]);
    yield* this.forgetChanges(
      `it is assigned in the loop on line ${node.span.line}, whose length is not known: ${reason}`,
      item,
    );
    this.done = union(this.done, cx.m.mask);
  }

  *skip(left: number | undefined, item?: Value): Run<void> {
    const { cx, node, scope } = this;
    const span = scope.frame.isLibrary ? cx.m.span : node.span;
    yield* this.forgetChanges(
      noteSkip(
        cx.m,
        span,
        this.rounds,
        left,
        this.before.printed,
        this.launchesRepeat ? cx.m.projected : this.before.projected,
      ).text,
      item,
    );
    this.done = union(this.done, cx.m.mask);
  }

  /** Whatever the rounds so far have assigned, or others could, becomes unknown. */
  private *forgetChanges(reason: string, item?: Value): Run<void> {
    const { cx, scope, isDynamic } = this;
    const { m } = cx;
    const mark = this.watch();
    if (isDynamic && !cx.isDry) {
      const [{ rounds }, { doubt }] = [this, this.exits];
      this.exits.doubt = undefined;
      yield* dryly(
        cx,
        'probed',
        eachArm(cx, reason, [doubtfully(cx, reason, scope, this.round(item))], () => false),
      );
      this.rounds = rounds;
      this.exits.doubt = doubt;
    }
    const { cells, buffers } = m.undoLog.since(mark);
    const named = this.code.assigned(scope);
    for (const variable of new Set([...cells.keys(), ...named]) as Set<Variable>) {
      const value = seenBy(m.mask, variable.value);
      if (!isDynamic || variable.born <= this.before.born)
        assign(cx, variable, anyLike(m.mask, value, reason, isDynamic));
    }
    if (!cx.isDry) for (const buffer of buffers) forget(m, buffer, reason);
  }

  *finish(): Run<boolean> {
    const { cx, before, scope } = this;
    const { m } = cx;
    const ended = resume(m, this.done, before.mask) && (yield* finish(this.code.otherwise(cx, scope)));
    return resume(m, union(ended ? m.mask : undefined, this.exits.broke), before.mask);
  }

  close(): void {
    this.loopBudget?.close();
    if (this.mark !== undefined) this.cx.m.undoLog.end();
    this.cx.m.round = this.before.round;
    this.scope.frame.exits = this.before.exits;
  }
}

/** A compiled loop over a range, of which each thread may have its own bounds. */
function* countOver(cx: Context, run: LoopRun, range: Range, mayLeave: boolean): Run<void> {
  const { m } = cx;
  const given = [range.start, range.stop, range.step].map(standsFor);
  const bounds = given.map((bound) => asNumeric(bound));
  const unknown = bounds.find((bound) => bound instanceof Unknown);
  if (!unknown && !bounds.every((bound) => bound instanceof Scalar && bound.type.category !== 'float'))
    fail('TypeError', 'the bounds of a range must be integers');
  const [start, stop, step] = bounds as Scalar[];
  const type = bounds.map((bound) => (bound as Scalar).type ?? INT).reduce(promotedType, INT);
  if (unknown || cx.isDry) {
    const reason = unknown?.reason ?? 'it is run at run time';
    return yield* run.unknownRounds(reason, unknown ? new Unknown(reason, type) : new Scalar(type, start.data));
  }
  const total = zipLanes(
    zipLanes(stop.data, start.data, (a, b) => a - b),
    step.data,
    (length, by) => Math.max(0, Math.ceil(length / by)),
  );
  const counter = (round: Lanes): Scalar =>
    new Scalar(
      type,
      addLanes(
        start.data,
        zipLanes(round, step.data, (i, by) => i * by),
      ),
    );
  let most = typeof total === 'number' ? total : 0;
  if (typeof total !== 'number') m.mask.forEach((lane) => (most = Math.max(most, laneOf(total, lane))));
  for (let i = 0; ; i++) {
    const stays = zipLanes(total, i, (rounds) => Number(i < rounds));
    run.done = union(run.done, m.mask.where(stays, false));
    if (!resume(m, m.mask.where(stays), m.mask)) return;
    if (
      run.isTooLong(
        most - i,
        given.every((bound) => typeof bound === 'number'),
      )
    ) {
      const last = counter(zipLanes(total, 1, (rounds) => rounds - 1));
      yield* run.skip(most - i, last);
      if (!mayLeave && !run.launchesRepeat) yield* run.round(last, true);
      return;
    }
    if (!(yield* run.round(counter(i)))) return;
  }
}

function* runFor(cx: Context, run: LoopRun, node: Of<'for'>, items: Value, scope: Scope): Run<void> {
  const isCompiled =
    items instanceof Range &&
    (items.style === 'dynamic' || (items.style === 'python' && scope.frame.isJit && node.items.kind === 'call'));
  if (isCompiled && cx.phase !== 'host') {
    run.isDynamic = true;
    carry(cx, run.code.assigned(scope));
    return yield* countOver(cx, run, items, effectsOf(node).mayLeave);
  }
  const unknown = (items instanceof Range ? [items.start, items.stop, items.step] : [items]).find(
    (part) => part instanceof Unknown,
  );
  if (unknown)
    return yield* run.unknownRounds(
      unknown.reason,
      scope.frame.isLibrary ? known(unknown) : new Unknown(unknown.cause, items instanceof Range ? INT : undefined),
    );
  const length = items instanceof Range ? boundsOf(cx, items).length : undefined;
  const stream = yield* finish(streamOf(cx, items));
  for (let item = yield* finish(stream.next()); item !== undefined; item = yield* finish(stream.next())) {
    const left = length === undefined ? undefined : length - run.rounds;
    if (run.isTooLong(left, true)) return yield* run.skip(left);
    if (!(yield* run.round(item))) return;
  }
  run.done = cx.m.mask;
}

function* runWhile(cx: Context, run: LoopRun, node: Of<'while'>, head: Code, scope: Scope): Run<void> {
  const { m } = cx;
  if (
    scope.frame.isJit &&
    !(node.condition.kind === 'call' && 'name' in node.condition.callee && node.condition.callee.name === 'const_expr')
  )
    carry(cx, run.code.assigned(scope));
  for (;;) {
    const condition = yield* finish(head(cx, scope));
    run.isDynamic ||= isRunTime(condition, scope);
    const lanes = yield* finish(truthOf(cx, condition));
    if (lanes instanceof Unknown || (run.isDynamic && cx.isDry))
      return yield* run.unknownRounds(lanes instanceof Unknown ? lanes.reason : 'it is run at run time');
    run.done = union(run.done, m.mask.where(lanes, false));
    if (!resume(m, m.mask.where(lanes), m.mask)) return;
    if (run.isTooLong(undefined, false)) return yield* run.skip(undefined);
    if (!(yield* run.round())) return;
  }
}

export function compileLoop(symbols: Symbols, node: Of<'for' | 'while'>): Flow {
  const head =
    node.kind === 'while'
      ? compileCondition(symbols, node.condition)
      : (symbols.isLibrary ? compileExpression : compileCondition)(symbols, node.items);
  const code = {
    body: compileBlock(symbols, node.body),
    otherwise: compileBlock(symbols, node.otherwise),
    store: node.kind === 'for' ? compileTarget(symbols, node.target, node.items.span.endLine) : undefined,
    assigned: assignedBy(symbols, node),
  };
  function* execute(cx: Context, scope: Scope): Run<boolean> {
    const items = node.kind === 'for' ? yield* finish(head(cx, scope)) : 0;
    const run = new LoopRun(cx, node, scope, code);
    try {
      yield* node.kind === 'for' ? runFor(cx, run, node, items, scope) : runWhile(cx, run, node, head, scope);
    } finally {
      run.close();
    }
    return yield* run.finish();
  }
  return (cx, scope) => start(execute(cx, scope));
}
