import { bothWays, resume } from '../../../machine/branch.ts';
import type { Run } from '../../../machine/signals.ts';
import { finish, start } from '../../../machine/step.ts';
import { fork } from '../../../machine/strand.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { causeOf } from '../../../tensor/cause.ts';
import { type Mask, union } from '../../../tensor/mask.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { effectsOf } from '../syntax/assigned.ts';
import type { Expr, Of, Statement } from '../syntax/ast.ts';
import { type Code, type Flow, orElse, running, withValue } from './code.ts';
import { known } from './collection.ts';
import type { Context } from './context.ts';
import { compileExpression } from './expression.ts';
import { asNumeric, oneOf } from './merge.ts';
import { type Find, finderOf } from './name.ts';
import { plainTruth, truthOf } from './operator.ts';
import { Scope } from './scope.ts';
import { compileBlock } from './statement.ts';
import { Symbols } from './symbols.ts';
import { Variable } from './value.ts';
import { assign, read } from './variable.ts';

/** Whether a condition is decided by the compiled code. Outside a jit function, `Int32(3) > 2` is decided at once. */
export function isRunTime(condition: Value, { frame }: Scope): boolean {
  if (condition instanceof Unknown) return condition.type !== undefined;
  return condition instanceof Scalar && (frame.isJit || !condition.constant);
}

export function eachArm<T>(
  cx: Context,
  reason: string,
  arms: readonly Run<T>[],
  counts?: (result: T) => boolean,
): Run<T[]> {
  const { m } = cx;
  return bothWays(m, reason, arms[0], arms[1], counts, (a, b, why) => oneOf(m.mask, a, b, causeOf(why).text));
}

function carried(value: Value): Value {
  if (!isTupleValue(value)) return asNumeric(value, false);
  const items = value.map(carried);
  return items.every((item, i) => item === value[i]) ? value : items;
}

/** Finds the variables that a branch or a loop assigns. */
export function assignedBy(symbols: Symbols, node: Statement): (scope: Scope) => Variable[] {
  let finders: Find[] | undefined;
  return (scope) =>
    (finders ??= [...effectsOf(node).names].map((name) => finderOf(symbols, name))).flatMap((find) => find(scope) ?? []);
}

/** A Python number that a run-time branch or loop assigns becomes one of the DSL's, whichever way the run goes. */
export function carry(cx: Context, variables: readonly Variable[]): void {
  for (const variable of variables) {
    const value = read(cx, variable);
    if (value !== undefined && carried(value) !== value) assign(cx, variable, carried(value));
  }
}

export function regionIn(cx: Context, scope: Scope): Scope {
  return scope.frame.isJit ? scope.region(cx.threads) : scope;
}

/** The library's own code cannot be followed both ways on something that it knows nothing about. */
function libraryCondition(_cx: Context, scope: Scope, value: Value): Value {
  return isRunTime(value, scope) ? value : known(value);
}

export function compileCondition(symbols: Symbols, node: Expr): Code {
  const code = compileExpression(symbols, node);
  return symbols.isLibrary ? withValue(code, libraryCondition) : orElse(code, (cx, error) => cx.recover(error));
}

interface If {
  readonly node: Of<'if'>;
  readonly body: Flow;
  readonly otherwise: Flow;
  readonly assigned: (scope: Scope) => Variable[];
}

/** Whether an arm ends by raising or exiting, or by returning no value. Error handling does. */
function givesUp(arm: readonly Statement[]): boolean {
  const last = arm.at(-1);
  if (last?.kind === 'return') return !last.value;
  const callee = last?.kind === 'expression' && last.value.kind === 'call' ? last.value.callee : undefined;
  return (
    last?.kind === 'raise' ||
    ((callee?.kind === 'name' || callee?.kind === 'attribute') && /^(exit|quit|error)$/.test(callee.name))
  );
}

/** Threads that leave under an unknown condition are taken to stay, and what their leaving would change is put in doubt. */
export function* doubtfully(cx: Context, reason: string, { frame }: Scope, arm: Run<boolean>): Run<boolean> {
  const { exits, result } = frame;
  frame.exits = {};
  const goesOn = yield* arm;
  if (frame.exits.broke ?? frame.exits.continued ?? frame.exits.doubt) exits.doubt = reason;
  frame.exits = exits;
  if (frame.result !== result && frame.result !== undefined) {
    frame.doubt = {
      value: frame.doubt ? oneOf(cx.m.mask, frame.doubt.value, frame.result, reason) : frame.result,
      reason,
    };
    frame.result = result;
  }
  return goesOn;
}

function* onUnknown(cx: Context, reason: string, { node, body, otherwise }: If, scope: Scope, isDynamic: boolean): Run<boolean> {
  const inner = (): Scope => (isDynamic ? regionIn(cx, scope) : scope);
  const live = [body, otherwise].filter((_arm, i) => !givesUp(i === 0 ? node.body : node.otherwise));
  if (live.length < 2) return live.length > 0 && (yield* running(live[0], cx, inner()));
  const { tracedBytes } = cx;
  const arms = live.map(function* (arm): Run<boolean> {
    const taken = cx.tracedBytes;
    if (cx.armsShareMemory) cx.tracedBytes = tracedBytes;
    const goesOn = yield* doubtfully(cx, reason, scope, running(arm, cx, inner()));
    cx.tracedBytes = Math.max(cx.tracedBytes, taken);
    return goesOn;
  });
  const { frame } = scope;
  if ((yield* eachArm(cx, reason, arms, (goesOn) => goesOn)).includes(true) || !frame.doubt) return true;
  frame.result ??= frame.doubt.value;
  return false;
}

/** Runs an arm for some threads, and gives those that reach its end. */
function* forThreads(cx: Context, mask: Mask, arm: Flow, scope: Scope): Run<Mask | undefined> {
  cx.m.mask = mask;
  return (yield* running(arm, cx, regionIn(cx, scope))) ? cx.m.mask : undefined;
}

function* onRunTime(cx: Context, node: If, condition: Value, scope: Scope): Run<boolean> {
  const { m } = cx;
  const lanes = yield* finish(truthOf(cx, condition));
  if (lanes instanceof Unknown || cx.isDry)
    return yield* onUnknown(
      cx,
      lanes instanceof Unknown ? lanes.reason : 'it is decided at run time',
      node,
      scope,
      true,
    );
  const before = m.mask;
  const [yes, no] = [before.where(lanes), before.where(lanes, false)];
  if (!yes || !no) return yield* running(yes ? node.body : node.otherwise, cx, regionIn(cx, scope));
  const first = forThreads(cx, yes, node.body, scope);
  const [a, b] =
    node.node.otherwise.length === 0
      ? [yield* first, no]
      : yield* fork(m, [first, forThreads(cx, no, node.otherwise, scope)]);
  return resume(m, union(a, b), before);
}

function* branchOn(cx: Context, node: If, condition: Value, scope: Scope): Run<boolean> {
  if (!isRunTime(condition, scope)) {
    const lanes = yield* finish(truthOf(cx, condition));
    if (lanes instanceof Unknown) return yield* onUnknown(cx, lanes.reason, node, scope, false);
    if (typeof lanes === 'number') return yield* running(lanes ? node.body : node.otherwise, cx, scope);
  }
  if (scope.frame.isJit) carry(cx, node.assigned(scope));
  const goesOn = yield* onRunTime(cx, node, condition, scope);
  if (scope.frame.isJit) carry(cx, node.assigned(scope));
  return goesOn;
}

export function compileIf(symbols: Symbols, node: Of<'if'>): Flow {
  const [body, otherwise] = [node.body, node.otherwise].map((arm) => compileBlock(symbols, arm));
  const compiled = { node, body, otherwise, assigned: assignedBy(symbols, node) };
  return withValue(compileCondition(symbols, node.condition), (cx, scope, condition) => {
    const isTrue = plainTruth(condition);
    if (isTrue === undefined) return start(branchOn(cx, compiled, condition, scope));
    return isTrue ? body(cx, scope) : otherwise(cx, scope);
  });
}
