import { mapLanes } from '../../algebra/lanes.ts';
import { BOOL } from '../../numerics/scalar-type.ts';
import type { Mask } from '../../tensor/mask.ts';
import { Scalar, convertScalar } from '../../tensor/scalar.ts';
import { commonType } from '../runtime/arithmetic.ts';
import { asScalar, convert, truth } from '../runtime/conversion.ts';
import { either, select } from '../runtime/merge.ts';
import { load } from '../runtime/memory.ts';
import type { Run } from '../runtime/signals.ts';
import { type Result, Unknown, type Value, boolValue } from '../runtime/value.ts';
import { bothWays } from './branch.ts';
import { builtInValue } from './construction.ts';
import type { Context } from './context.ts';
import { evaluate, evaluateNow, evaluateValue } from './expression.ts';
import type { Scope } from './scope.ts';
import type { Expr } from './syntax/ast.ts';

// The operators that run an operand for some threads only.

export function* evaluateCondition(cx: Context, node: Expr, scope: Scope): Run<Value> {
  const result = yield* evaluate(cx, node, scope);
  cx.at(node.span);
  try {
    const value = yield* builtInValue(cx, result);
    return typeof value === 'number' ? value : convert(cx.m, value, BOOL);
  } catch (error) {
    return cx.m.recover(error);
  }
}

function* under<T>(cx: Context, mask: Mask, run: Run<T>): Run<T> {
  const before = cx.m.mask;
  cx.m.mask = mask;
  try {
    return yield* run;
  } finally {
    cx.m.mask = before;
  }
}

const isConstant = (value: Value): boolean => asScalar(value)?.constant ?? false;

export function* evaluateLogical(cx: Context, node: Extract<Expr, { kind: 'binary' }>, scope: Scope): Run<Value> {
  const { m } = cx;
  // The truth value of the left operand that settles the result.
  const settles = node.op === '||';
  const left = yield* evaluateCondition(cx, node.left, scope);
  const holds = truth(m, left);
  if (holds instanceof Unknown) {
    const [right] = yield* bothWays(cx, holds.reason, evaluateCondition(cx, node.right, scope));
    return truth(m, right) === Number(settles) ? boolValue(settles) : holds;
  }
  const open = m.mask.where(holds, !settles);
  if (!open) return typeof left === 'number' ? Number(settles) : boolValue(settles, isConstant(left));
  const right = yield* under(cx, open, evaluateCondition(cx, node.right, scope));
  if (open !== m.mask) return select(open, convert(m, right, BOOL), boolValue(settles));
  if (right instanceof Unknown) return right;
  if (typeof right === 'number' && (typeof left === 'number' || (right !== 0) === settles)) return Number(right !== 0);
  return new Scalar(BOOL, mapLanes(asScalar(right)?.data ?? 0, BOOL.round), isConstant(left) && isConstant(right));
}

/** Both arms of `?:` have one type, so a static integer that meets another number becomes run-time. */
function reconciled(value: Value, other: Value | undefined): Value {
  const [a, b] = [asScalar(value), other === undefined ? undefined : asScalar(other)];
  if (!a || value === other) return value;
  return b && b.type !== a.type ? convertScalar(a, commonType(a.type, b.type)) : a;
}

export function* evaluateConditional(
  cx: Context,
  node: Extract<Expr, { kind: 'conditional' }>,
  scope: Scope,
): Run<Result> {
  const { m } = cx;
  const condition = yield* evaluateCondition(cx, node.condition, scope);
  const holds = truth(m, condition);
  const arms = [evaluateValue(cx, node.then, scope), evaluateValue(cx, node.otherwise, scope)] as const;
  if (holds instanceof Unknown) {
    const [a, b = a] = yield* bothWays(cx, holds.reason, ...arms);
    return either(reconciled(a, b), reconciled(b, a), holds.reason);
  }
  const [yes, no] = [m.mask.where(holds), m.mask.where(holds, false)];
  if (yes && no) {
    const [a, b] = [yield* under(cx, yes, arms[0]), yield* under(cx, no, arms[1])];
    return select(yes, reconciled(a, b), reconciled(b, a));
  }
  const [taken, other] = yes ? [node.then, node.otherwise] : [node.otherwise, node.then];
  const result = yield* evaluate(cx, taken, scope);
  if (typeof result !== 'number' && !(result instanceof Scalar) && other.kind !== 'float') return result;
  const harmless = other.kind === 'integer' || other.kind === 'float';
  const value = reconciled(load(m, result), harmless ? evaluateNow(cx, other, scope) : undefined);
  return value instanceof Scalar && !isConstant(condition)
    ? new Scalar(value.type, value.data, false, value.wide)
    : value;
}
