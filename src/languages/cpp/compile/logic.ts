import { mapLanes } from '../../../algebra/lanes.ts';
import { BOOL, INT } from '../../../numerics/scalar-type.ts';
import type { Mask } from '../../../tensor/mask.ts';
import { Scalar, convertScalar } from '../../../tensor/scalar.ts';
import { commonType } from '../../../machine/arithmetic.ts';
import { asScalar, convert, truth } from '../../../machine/conversion.ts';
import { load } from '../../../machine/memory.ts';
import { either, select } from '../../../machine/merge.ts';
import type { Run } from '../../../machine/signals.ts';
import { type Type, ValueType, isScalarType, sameType, typeOf } from '../../../machine/type.ts';
import { Cell, type Result, Unknown, type Value, boolValue, isRef } from '../../../machine/value.ts';
import { bothWays } from '../../../machine/branching.ts';
import { builtInValue } from '../types/construction.ts';
import type { Context } from './context.ts';
import { evaluate, evaluateValue, immediate } from './expression.ts';
import type { Scope } from '../types/scope.ts';
import type { Expr } from '../syntax/ast.ts';
import { trial } from '../types/template.ts';
import { evaluateType, typeOfResult, typeOfUnevaluated } from '../types/type-expression.ts';
import { isPure } from '../syntax/walk.ts';

// The operators that run an operand for some threads only.

export function* evaluateCondition(cx: Context, node: Expr, scope: Scope): Run<Value> {
  const result = immediate(cx, node, scope) ?? (yield* evaluate(cx, node, scope));
  cx.at(node.span);
  try {
    const value = result instanceof Scalar ? result : yield* builtInValue(cx, result, BOOL);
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
    const [right] = yield* bothWays(cx.m, holds.reason, evaluateCondition(cx, node.right, scope));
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

/** Both arms of `?:` have one type, so a static integer that meets any other number becomes run-time. */
function reconciled(value: Value, other: Type | undefined): Value {
  const own = asScalar(value) ?? (value instanceof Unknown ? value : undefined);
  if (!own?.type || (other && sameType(other, typeOf(value)))) return value;
  const type = other instanceof ValueType && typeof other.example === 'number' ? INT : other;
  if (!isScalarType(type) || sameType(type, own.type)) return own;
  const common = commonType(own.type, type);
  return own instanceof Unknown ? new Unknown(own.reason, common) : convertScalar(own, common);
}

function typeOfSkipped(cx: Context, arm: Expr, scope: Scope): Type | undefined {
  const named = arm.kind === 'cast' ? arm.type : arm.kind === 'call' && arm.callee.kind === 'fundamental' && arm.callee;
  if (named) return trial(cx, () => evaluateType(cx, named, scope));
  return isPure(arm) ? trial(cx, () => typeOfUnevaluated(cx, arm, scope)) : undefined;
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
    const [a, b = a] = yield* bothWays(cx.m, holds.reason, ...arms);
    return either(reconciled(a, typeOf(b)), reconciled(b, typeOf(a)), holds.reason);
  }
  const [yes, no] = [m.mask.where(holds), m.mask.where(holds, false)];
  if (yes && no) {
    const [a, b] = [yield* under(cx, yes, arms[0]), yield* under(cx, no, arms[1])];
    return select(yes, reconciled(a, typeOf(b)), reconciled(b, typeOf(a)));
  }
  const [taken, other] = yes ? [node.then, node.otherwise] : [node.otherwise, node.then];
  const result = yield* evaluate(cx, taken, scope);
  const type = typeOfResult(cx, result);
  if (!isScalarType(type) && !(type instanceof ValueType && typeof type.example === 'number')) return result;
  const otherType = typeOfSkipped(cx, other, scope);
  const staysPlace = isRef(result) && isScalarType(type) && !(result instanceof Cell && result.constant);
  if (staysPlace && (!otherType || sameType(type, otherType))) return result;
  const value = reconciled(load(m, result), otherType);
  return value instanceof Scalar && !isConstant(condition)
    ? new Scalar(value.type, value.data, false, value.wide)
    : value;
}
