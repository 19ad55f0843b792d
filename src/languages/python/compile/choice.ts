import { bothWays, isShared, under } from '../../../machine/branch.ts';
import type { Run } from '../../../machine/signals.ts';
import { type Step, after, finish, later, start } from '../../../machine/step.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { BOOL } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { Of } from '../syntax/ast.ts';
import { isRunTime, mergeIn } from './branch.ts';
import { type Code, withBoth, withValue } from './code.ts';
import { known } from './collection.ts';
import { plainEntries, plainItems } from './collection.ts';
import type { Context } from './context.ts';
import { compileExpression } from './expression.ts';
import { asNumeric, oneOf, selected } from './merge.ts';
import { converted, promotedType } from './number.ts';
import { binary, compare, plainTruth, truthOf } from './operator.ts';
import type { Scope } from './scope.ts';
import type { Symbols } from './symbols.ts';

// `and`, `or`, chained comparisons and `a if c else b`, whose conditions may differ between threads or be unknown.

/** The two arms of a run-time choice have one type. */
function reconciled(cx: Context, arms: readonly Value[]): Value[] {
  const [a, b] = arms.map((arm) => asNumeric(arm, false));
  if (isTupleValue(a) && isTupleValue(b) && a.length === b.length) {
    const pairs = a.map((item, i) => (item === b[i] ? [item, item] : reconciled(cx, [item, b[i]])));
    return [0, 1].map((side) => pairs.map((pair) => pair[side]));
  }
  const [x, y] = [a, b].map((arm) => (arm instanceof Scalar || arm instanceof Unknown ? arm.type : undefined));
  return x && y ? [a, b].map((arm) => converted(cx, arm, promotedType(x, y))) : [a, b];
}

/** Runs each arm for the threads that take it. */
function* choose(cx: Context, condition: Value, codes: readonly [Code, Code], scope: Scope): Run<Value> {
  const arms = codes.map((code) => () => code(cx, scope));
  const { m } = cx;
  const lanes = yield* finish(truthOf(cx, condition));
  const isDynamic = isRunTime(condition, scope);
  if (lanes instanceof Unknown || (isDynamic && cx.isDry)) {
    if (scope.frame.isLibrary && !isDynamic) known(condition);
    const reason = lanes instanceof Unknown ? lanes.cause : 'it is chosen at run time';
    const results = yield* bothWays(
      m,
      lanes instanceof Unknown ? lanes : reason,
      later(arms[0]),
      later(arms[1]),
      undefined,
      mergeIn(cx),
    );
    const [a, b] = isDynamic ? reconciled(cx, results) : results;
    return oneOf(m.mask, a, b, reason, lanes instanceof Unknown && isShared(m, lanes) ? m.mask : undefined);
  }
  const [yes, no] = [m.mask.where(lanes), m.mask.where(lanes, false)];
  if (yes && no) {
    const [a, b] = reconciled(cx, [yield* finish(under(m, yes, arms[0])), yield* finish(under(m, no, arms[1]))]);
    return selected(yes, a, b);
  }
  const value = yield* finish(arms[yes ? 0 : 1]());
  return isDynamic ? asNumeric(value, false) : value;
}

function* shortCircuit(cx: Context, op: string, left: Value, code: Code, scope: Scope): Run<Value> {
  const right = (): Step<Value> => code(cx, scope);
  if (left instanceof Unknown && left.type === BOOL) {
    const [other] = yield* bothWays(cx.m, left, later(right), undefined, undefined, mergeIn(cx));
    return yield* finish(
      binary(cx, op === 'and' ? '&' : '|', left, asNumeric(other) === other ? other : converted(cx, other, BOOL)),
    );
  }
  return yield* choose(cx, left, op === 'and' ? [right, () => left] : [() => left, right], scope);
}

/** `left and right` or `left or right`, where the right one has yet to be evaluated. */
function joined(cx: Context, scope: Scope, op: string, left: Value, right: Code): Step<Value> {
  const isTrue = plainTruth(left);
  if (isTrue === undefined) return start(shortCircuit(cx, op, left, right, scope));
  return isTrue === (op === 'or') ? left : right(cx, scope);
}

export function compileBoolean(symbols: Symbols, node: Of<'boolean'>): Code {
  const right = compileExpression(symbols, node.right);
  return withValue(compileExpression(symbols, node.left), (cx, scope, left) => joined(cx, scope, node.op, left, right));
}

export function compileConditional(symbols: Symbols, node: Of<'conditional'>): Code {
  const [condition, then, otherwise] = [node.condition, node.then, node.otherwise].map((part) =>
    compileExpression(symbols, part),
  );
  return withValue(condition, (cx, scope, value) => {
    const isTrue = plainTruth(value);
    if (isTrue !== undefined) return isTrue ? then(cx, scope) : otherwise(cx, scope);
    return start(choose(cx, value, [then, otherwise], scope));
  });
}

const MOST_UNEQUAL = 6;

function noteComparison({ suspects: { unequal } }: Context, op: string, a: Value, b: Value): void {
  const others = op.endsWith('in')
    ? (plainItems(b) ?? [...(plainEntries(b)?.values() ?? [])].map(([key]) => key)).slice(0, 3).toReversed()
    : /^(==|!=|is)/.test(op)
      ? [b]
      : [];
  for (const other of others) if (other !== a && unequal.push([a, other]) > MOST_UNEQUAL) unequal.shift();
}

export function compileComparison(symbols: Symbols, { ops, operands, span }: Of<'comparison'>): Code {
  const codes = operands.map((operand) => compileExpression(symbols, operand));
  const link = (i: number, cx: Context, scope: Scope, a: Value, b: Value): Step<Value> => {
    cx.at(scope, span);
    if (cx.isTrial && !symbols.isLibrary && !cx.m.launch) noteComparison(cx, ops[i], a, b);
    const result = compare(cx, ops[i], a, b);
    return i + 1 === ops.length ? result : chained(i + 1, cx, scope, result, b);
  };
  const chained = (i: number, cx: Context, scope: Scope, before: Step<Value>, a: Value): Step<Value> =>
    after(before, (holds) =>
      joined(cx, scope, 'and', holds, () => after(codes[i + 1](cx, scope), (b) => link(i, cx, scope, a, b))),
    );
  return withBoth(codes[0], codes[1], (cx, scope, a, b) => link(0, cx, scope, a, b));
}
