import { type Lanes, addLanes, zipLanes } from '../../../algebra/lanes.ts';
import { affineOf, isUniform } from '../../../machine/affine-arithmetic.ts';
import { type Arm, bothWays, doubtfully, resume } from '../../../machine/branch.ts';
import { type Loop, LoopRun } from '../../../machine/loop.ts';
import { forget } from '../../../machine/memory.ts';
import { type Run, drain } from '../../../machine/signals.ts';
import { type Step, after, finish, start } from '../../../machine/step.ts';
import type { Changes } from '../../../machine/undo-log.ts';
import { Cell, Unknown, type Value } from '../../../machine/value.ts';
import { BOOL, INT, type ScalarType } from '../../../numerics/scalar-type.ts';
import { UNIFORM, commonStep } from '../../../tensor/affine.ts';
import { Cause } from '../../../tensor/cause.ts';
import { union } from '../../../tensor/mask.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { effectsOf, mayVary } from '../syntax/assigned.ts';
import type { Of } from '../syntax/ast.ts';
import { compileTarget } from './assignment.ts';
import { type Assigned, assignedBy, carry, compileCondition, isRunTime, mergeIn, regionIn } from './branch.ts';
import { type Code, type Flow, withValue } from './code.ts';
import { known } from './collection.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { compileExpression } from './expression.ts';
import { boundsOf, streamOf } from './iteration.ts';
import { dryly } from './jit.ts';
import { anyLike, asNumeric, seenBy } from './merge.ts';
import { converted, promotedType } from './number.ts';
import { truthOf } from './operator.ts';
import type { Scope } from './scope.ts';
import { compileBlock } from './statement.ts';
import type { Symbols } from './symbols.ts';
import { NONE, Range, type Variable, now, standsFor } from './value.ts';
import { assign } from './variable.ts';

/** What a loop goes over. */
interface Course extends Pick<Loop, 'test' | 'outlook'> {
  /** Whether it is a loop of the compiled code. */
  isDynamic: boolean;
  /** That of the round that has just passed its test. */
  item?: Value;
  /** What stands for the item of any round. */
  readonly anyItem?: (cause: Cause) => Unknown;
}

/** The counter of a range in a round that is not known. */
function anyCounter(cx: Context, cause: Cause, type: ScalarType, first: Value, by: Value): Unknown {
  const [start, step] = [affineOf(first), by instanceof Scalar ? cx.m.mask.uniform(by.data) : undefined];
  const stride = step ?? (by instanceof Unknown && by.affine?.base === 0 ? by.affine.step : undefined);
  return new Unknown(
    cause,
    type,
    undefined,
    start && stride !== undefined ? { base: start.base, step: commonStep(start.step, stride) } : undefined,
  );
}

/** A compiled loop over a range, of which each thread may have its own bounds. */
function counting(cx: Context, range: Range): Course {
  const given = [range.start, range.stop, range.step].map(standsFor);
  const bounds = given.map((bound) => asNumeric(bound));
  const unknown = bounds.find((bound) => bound instanceof Unknown);
  if (!unknown && !bounds.every((bound) => bound instanceof Scalar && bound.type.category !== 'float'))
    fail('TypeError', 'the bounds of a range must be integers');
  const [first, stop, step] = bounds as Scalar[];
  const type = bounds.map((bound) => (bound as Scalar).type ?? INT).reduce(promotedType, INT);
  const anyItem = (cause: Cause): Unknown => anyCounter(cx, cause, type, first, step);
  if (unknown || cx.isDry) {
    const item = converted(cx, bounds[0] instanceof Unknown ? bounds[0] : new Scalar(type, first.data), type);
    const isShared = bounds.every((bound) => isUniform(cx.m, bound));
    const holds = new Unknown(
      unknown?.cause ?? 'it is run at run time',
      BOOL,
      undefined,
      isShared ? UNIFORM : undefined,
    );
    return { isDynamic: true, item, anyItem, test: () => holds, outlook: () => undefined };
  }
  const length = zipLanes(stop.data, first.data, (a, b) => a - b);
  const total = zipLanes(length, step.data, (all, by) => Math.max(0, Math.ceil(all / by)));
  const minus = (n: number): Lanes => zipLanes(total, n, (rounds) => rounds - n);
  const moveTo = (round: Lanes): void => {
    course.item = new Scalar(
      type,
      addLanes(
        first.data,
        zipLanes(round, step.data, (i, by) => i * by),
      ),
    );
  };
  const isStatic = given.every((bound) => typeof bound === 'number');
  const course: Course = {
    isDynamic: true,
    anyItem,
    test: (round) => (moveTo(round), zipLanes(total, round, (rounds) => Number(round < rounds))),
    outlook: (round) => ({
      left: minus(round),
      isStatic,
      moveTo: (left) => (left instanceof Cause ? (course.item = anyItem(left)) : moveTo(minus(left))),
    }),
  };
  return course;
}

function iterating(cx: Context, scope: Scope, items: Value): Step<Course> {
  const isRange = items instanceof Range;
  const unknown = (isRange ? [items.start, items.stop, items.step] : [items]).find((part) => part instanceof Unknown);
  if (unknown) {
    const item = scope.frame.isLibrary ? known(unknown) : new Unknown(unknown.cause, isRange ? INT : undefined);
    return { isDynamic: false, item, test: () => unknown, outlook: () => undefined };
  }
  const length = isRange ? boundsOf(cx, items).length : undefined;
  return after(streamOf(cx, items), (stream) => {
    const take = (item: Value | undefined): number => Number((course.item = item) !== undefined);
    const course: Course = {
      isDynamic: false,
      test: () => after(stream.next(), take),
      outlook: (round) => (length === undefined ? undefined : { left: length - round, isStatic: true }),
    };
    return course;
  });
}

function testing(cx: Context, scope: Scope, condition: Code, first: Value): Course {
  const decide = (value: Value): Step<Lanes | Unknown> => {
    course.isDynamic ||= isRunTime(value, scope);
    return course.isDynamic && cx.isDry && !(value instanceof Unknown)
      ? new Unknown('it is run at run time')
      : truthOf(cx, value);
  };
  const course: Course = {
    isDynamic: isRunTime(first, scope),
    test: (round) => (round === 0 ? decide(first) : after(condition(cx, scope), decide)),
    outlook: () => undefined,
  };
  return course;
}

function compileCourse(symbols: Symbols, node: Of<'for' | 'while'>, assigned: Assigned): Code<Course> {
  if (node.kind === 'while') {
    const condition = compileCondition(symbols, node.condition);
    const { callee } = node.condition.kind === 'call' ? node.condition : {};
    const isStatic = callee && 'name' in callee && callee.name === 'const_expr';
    return (cx, scope) => {
      if (scope.frame.isJit && !isStatic) carry(cx, assigned(scope));
      return after(condition(cx, scope), (first) => testing(cx, scope, condition, first));
    };
  }
  return withValue(
    (symbols.isLibrary ? compileExpression : compileCondition)(symbols, node.items),
    (cx, scope, items) => {
      const isCompiled =
        items instanceof Range &&
        (items.style === 'dynamic' || (items.style === 'python' && scope.frame.isJit && node.items.kind === 'call'));
      if (!isCompiled || cx.phase === 'host') return iterating(cx, scope, items);
      carry(cx, assigned(scope));
      return counting(cx, items);
    },
  );
}

export function compileLoop(symbols: Symbols, node: Of<'for' | 'while'>): Flow {
  const { isLibrary } = symbols;
  const [body, otherwise] = [node.body, node.otherwise].map((block) => compileBlock(symbols, block));
  const store = node.kind === 'for' ? compileTarget(symbols, node.target, node.items.span.endLine) : undefined;
  const name = node.kind === 'for' && node.target.kind === 'name' ? node.target.name : undefined;
  const slot = name === undefined ? undefined : symbols.slots.get(name);
  const assigned = assignedBy(symbols, node);
  const { mayLeave, mayCutRound } = effectsOf(node);
  let varies: boolean | undefined;

  function* round(cx: Context, outer: Scope, { isDynamic }: Course, item: Value | undefined): Run<boolean> {
    const scope = isDynamic ? regionIn(cx, outer) : outer;
    if (cx.m.spend(1)) yield 'tick';
    // The counter of a compiled loop is its own, whatever had the name before.
    if (scope !== outer && slot !== undefined) scope.slots[slot] = undefined;
    if (store && item !== undefined) yield* finish(store(cx, scope, item));
    const goesOn = yield* finish(body(cx, scope));
    if (scope !== outer) carry(cx, assigned(outer));
    return goesOn;
  }

  /** What any round of a compiled loop could assign, in whichever arms of its branches. */
  function probe(cx: Context, { frame }: Scope, reason: Cause, arm: Arm): Changes {
    const { m } = cx;
    const { exits, doubt } = frame;
    frame.exits = {};
    try {
      // Its values stand only for their types, so they must not count among those that the rounds have had.
      return m.undoLog.apart(() => {
        const mark = m.undoLog.begin();
        drain(
          dryly(
            cx,
            'probed',
            bothWays(m, reason, doubtfully(m, frame, reason, arm, mergeIn(cx)), undefined, () => false),
          ),
        );
        return m.undoLog.since(mark);
      });
    } finally {
      Object.assign(frame, { exits, doubt });
    }
  }

  function* run(cx: Context, scope: Scope, course: Course): Run<boolean> {
    const { m } = cx;
    const [{ mask, round: outerRound }, born] = [m, now()];
    const isSuspended = scope.frame.mailbox !== undefined;
    let anyItem: Unknown | undefined;
    let isProbed = false;
    const next = (): Step<boolean> => start(round(cx, scope, course, anyItem ?? course.item));
    function forgetChanges(seen: Changes, reason: Cause, except?: Cell): void {
      const { isDynamic } = course;
      const changes = [seen];
      if (isDynamic && !cx.isDry && !isProbed) changes.push(probe(cx, scope, reason, next));
      isProbed = true;
      if (!except) anyItem = course.anyItem?.(reason) ?? new Unknown(reason);
      for (const variable of new Set([
        ...changes.flatMap(({ cells }) => [...cells.keys()]),
        ...assigned(scope),
      ]) as Set<Variable>)
        if (!isDynamic || variable.born <= born)
          assign(cx, variable, anyLike(m.mask, seenBy(m.mask, variable.value), reason, isDynamic));
      if (!cx.isDry) for (const { buffers } of changes) for (const buffer of buffers) forget(m, buffer, reason);
    }
    const loop = new LoopRun(m, scope.frame, {
      span: isLibrary ? m.span : node.span,
      mayLeave,
      mayCutRound,
      mayVary: !isLibrary && !m.launch && (varies ??= mayVary(node)),
      isEndless:
        node.kind === 'while' &&
        node.condition.kind === 'constant' &&
        !mayLeave &&
        !isSuspended &&
        cx.handlers.length === 0,
      // What a loop that the DSL unrolls leaves in Python's variables is part of the code.
      isWhole: !course.isDynamic && (cx.phase !== 'host' || isLibrary),
      isSuspended,
      merge: mergeIn(cx),
      seen: (value) => seenBy(m.mask, value),
      test: course.test,
      outlook: course.outlook,
      body: isLibrary ? () => ((m.round = outerRound), next()) : next,
      counter: () =>
        new Cell(name ?? '', name === undefined || name === '_' ? NONE : (anyItem ?? course.item ?? NONE), 0),
      forget: forgetChanges,
    });
    const goesOn = yield* loop.run();
    if (node.otherwise.length === 0) return goesOn;
    const ended = resume(m, loop.done, mask) && (yield* finish(otherwise(cx, scope)));
    return resume(m, union(ended ? m.mask : undefined, loop.exits.broke), mask);
  }

  return withValue(compileCourse(symbols, node, assigned), (cx, scope, course) => start(run(cx, scope, course)));
}
