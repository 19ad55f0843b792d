import type * as ast from '../syntax/ast.ts';
import { CuteError } from '../../../algebra/error.ts';
import type { Lanes } from '../../../algebra/lanes.ts';
import { constantOf } from '../../../cute/builtin.ts';
import { truth } from '../../../machine/conversion.ts';
import { type Loop, LoopRun } from '../../../machine/loop.ts';
import { forget, load } from '../../../machine/memory.ts';
import { operate } from '../../../machine/operators.ts';
import type { Run } from '../../../machine/signals.ts';
import { type Step, after, start } from '../../../machine/step.ts';
import { describeKind } from '../../../machine/summary.ts';
import { Cell, type Result, Stored, Struct, Unknown, type Value } from '../../../machine/value.ts';
import { UNIFORM } from '../../../tensor/affine.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import type { Statement } from '../syntax/ast.ts';
import { isReference, walk } from '../syntax/walk.ts';
import { methodOf } from '../types/member-lookup.ts';
import { InitList, Scope } from '../types/scope.ts';
import { withInit } from './branch.ts';
import { callOverloads } from './call.ts';
import type { Code } from './code.ts';
import type { Context } from './context.ts';
import { compile, evaluate } from './expression.ts';
import { compileCondition } from './logic.ts';
import { allowsLockstep, couldChange, counterOf, isGeometric, lastingGuard, mayVary, outlookOf } from './loop-shape.ts';
import { characterAt } from './member.ts';
import { overloaded, runBinary } from './operator.ts';
import { slotsOf } from './slots.ts';
import { compileStatement } from './statement.ts';
import { unsetFor, bindName, declareBindings, placeFor } from './variable.ts';

function contains(...kinds: readonly Statement['kind'][]): (body: Statement) => boolean {
  return (body) => {
    let found = false;
    walk(body, (node) => {
      found ||= kinds.some((kind) => kind === node.kind);
      return node.kind !== 'lambda';
    });
    return found;
  };
}

const leavesLoop = contains('break', 'return', 'goto');
const cutsRound = contains('break', 'continue');

/** What the text of a loop says, whatever its values. */
function traitsOf({ span, body }: ast.Loop | ast.RangeLoop): Pick<Loop, 'span' | 'mayLeave' | 'mayCutRound'> {
  return { span, mayLeave: leavesLoop(body), mayCutRound: cutsRound(body) };
}

function forgetting({ m }: Context): Loop['forget'] {
  return ({ cells, buffers }, reason, except) => {
    for (const target of [...cells.keys(), ...buffers]) if (target !== except) forget(m, target, reason);
  };
}

/** No round reads a number before it is assigned, so its start does not tell the threads apart. */
function unsetAsUniform({ m }: Context, value: Value): Value {
  const unset = unsetFor(m.mask, value);
  return unset?.type ? new Unknown(unset.cause, unset.type, undefined, UNIFORM) : value;
}

export function compileLoop(node: ast.Loop): Code<boolean> {
  const guard = lastingGuard(node);
  const tested: ast.Expr | undefined =
    guard && node.condition
      ? { kind: 'binary', op: '&&', span: guard.condition.span, left: node.condition, right: guard.condition }
      : node.condition;
  const condition = tested && compileCondition(tested);
  const [body, step] = [compileStatement(guard?.then ?? node.body), node.step && compile(node.step)];
  const { span, mayCutRound, mayLeave: hasExit } = traitsOf(node);
  const mayLeave = hasExit || guard !== undefined;
  const halves = isGeometric(node);
  const kind = node.condition?.kind;
  const varies = mayVary(node);
  const isEndless = !mayLeave && !node.testsLast && (kind === undefined || kind === 'bool' || kind === 'integer');

  return withInit(node.init, (cx, scope) => {
    const { m } = cx;
    const holds = (value: Value): Lanes | Unknown => truth(m, value);
    const loop: Loop = {
      span,
      mayLeave,
      mayCutRound,
      isEndless,
      mayVary: varies,
      isGeometric: halves,
      allowsLockstep: !m.launch && !mayLeave && !node.testsLast && allowsLockstep(node),
      test: (round) => (!condition || (node.testsLast && round === 0) ? 1 : after(condition(cx, scope), holds)),
      body: () => body(cx, scope),
      advance: step && (() => step(cx, scope)),
      counter: () => counterOf(cx, node, scope),
      outlook: () => outlookOf(cx, node, scope),
      couldChange: () => couldChange(cx, node, scope),
      seen: (value) => unsetAsUniform(cx, value),
      forget: forgetting(cx),
    };
    return start(new LoopRun(m, cx.frame, loop).run());
  });
}

interface Items {
  readonly length: number;
  readonly item: (i: number) => Result;
}

/** `last` is what `end()` gave, if the range has that method. */
function itemsOf({ m }: Context, first: Value, last: Value | undefined): Items | Unknown {
  if (first instanceof InitList) return { length: first.items.length, item: (i) => first.items[i] };
  if (typeof first === 'string') return { length: first.length, item: (i) => characterAt(first, i) };
  if (first instanceof Unknown) return first;
  const length =
    last !== undefined ? operate(m, '-', last, first) : first instanceof Pointer ? first.extent : undefined;
  if (length instanceof Unknown) return length;
  if (!(first instanceof Pointer) || length === undefined) throw new CuteError(`${describeKind(first)} is not a range`);
  return { length: constantOf(length), item: (i) => new Stored(first.element(i)) };
}

export function compileRangeLoop(node: ast.RangeLoop): Code<boolean> {
  const { variable } = node;
  const [body, slots, traits] = [compileStatement(node.body), slotsOf([variable]), traitsOf(node)];

  function* declare(cx: Context, item: Result, scope: Scope): Run<void> {
    if (variable.kind === 'bindings') return yield* declareBindings(cx, variable, item, scope);
    const { name, nameSpan: span, type } = variable;
    const place = yield* placeFor(cx, name, type, item, scope);
    bindName(cx, scope, { name, span, endLine: variable.span.endLine, role: 'variable' }, place);
  }

  function round(cx: Context, outer: Scope, item: Result): Step<boolean> {
    const scope = new Scope(outer, slots);
    return after(start(declare(cx, item, scope)), () => body(cx, scope));
  }

  /** A range with iterators of the program's own. */
  function iterate(cx: Context, outer: Scope, first: Value, last: Value): Run<boolean> {
    const { m } = cx;
    const at = new Cell('an iterator', first, m.mask.count);
    const apply = (op: string): Step<Result> =>
      after(start(overloaded(cx, op, [at], outer)), (result) => result ?? m.unknown(`this iterator has no ${op}`));
    return new LoopRun(m, cx.frame, {
      ...traits,
      isEndless: false,
      mayVary: true,
      test: () => after(runBinary(cx, '!=', at, last, outer), (holds) => truth(m, load(m, holds))),
      body: () => after(apply('*'), (item) => round(cx, outer, item)),
      advance: () => apply('++'),
      counter: () => undefined,
      outlook: () => undefined,
      forget: forgetting(cx),
    }).run();
  }

  function* run(cx: Context, outer: Scope): Run<boolean> {
    const { m } = cx;
    const range = yield* evaluate(cx, node.range, outer);
    const [begin, end] = [methodOf(range, 'begin'), methodOf(range, 'end')];
    const first = load(m, begin ? yield* callOverloads(cx, begin, []) : range);
    const last = end && load(m, yield* callOverloads(cx, end, []));
    if (first instanceof Struct && last !== undefined) return yield* iterate(cx, outer, first, last);
    const items = itemsOf(cx, first, last);
    const forgetChanges = forgetting(cx);
    let skippedItem: Unknown | undefined;
    return yield* new LoopRun(m, cx.frame, {
      ...traits,
      isEndless: false,
      mayVary: true,
      test: (round) => (items instanceof Unknown ? items : Number(round < items.length)),
      body: (index) => round(cx, outer, items instanceof Unknown ? items : (skippedItem ?? items.item(index))),
      counter: () => undefined,
      outlook: (round) => (items instanceof Unknown ? undefined : { left: items.length - round, isStatic: true }),
      couldChange: () => couldChange(cx, node, outer),
      forget(changes, reason) {
        if (reason.kind === 'rounds') skippedItem = new Unknown(reason);
        const first = items instanceof Unknown ? undefined : items.item(0);
        if (first instanceof Stored && isReference(variable.type)) forget(m, first.pointer.buffer, reason);
        forgetChanges(changes, reason);
      },
    }).run();
  }

  return (cx, scope) => start(run(cx, scope));
}
