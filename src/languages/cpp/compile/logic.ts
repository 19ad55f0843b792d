import { mapLanes } from '../../../algebra/lanes.ts';
import { convertUnknown, isUniform } from '../../../machine/affine-arithmetic.ts';
import { commonType } from '../../../machine/arithmetic.ts';
import { bothWays, isShared, under } from '../../../machine/branch.ts';
import { asScalar, convert, truth } from '../../../machine/conversion.ts';
import { load, oneOfPlaces } from '../../../machine/memory.ts';
import { either, select } from '../../../machine/merge.ts';
import type { Run } from '../../../machine/signals.ts';
import { type Step, after, atOnce, finish, later, start } from '../../../machine/step.ts';
import { type Type, ValueType, isScalarType, sameType, typeOf } from '../../../machine/type.ts';
import {
  Cell,
  type Ref,
  type Result,
  Selected,
  Stored,
  Unknown,
  type Value,
  boolValue,
  isRef,
} from '../../../machine/value.ts';
import { BOOL, INT } from '../../../numerics/scalar-type.ts';
import type { Mask } from '../../../tensor/mask.ts';
import { Scalar, convertScalar } from '../../../tensor/scalar.ts';
import type { Expr } from '../syntax/ast.ts';
import { isPure, perNode } from '../syntax/walk.ts';
import { recordOf } from '../types/member-lookup.ts';
import type { Scope } from '../types/scope.ts';
import { trial } from '../types/template.ts';
import { evaluateType, typeOfResult, typeOfUnevaluated } from '../types/type-expression.ts';
import { type Code, unary } from './code.ts';
import { builtInValue } from './construction.ts';
import type { Context } from './context.ts';
import { compile } from './expression.ts';
import type { Of } from './operator.ts';

// The operators that run an operand for some threads only.

function* recordAsCondition(cx: Context, object: Result): Run<Value> {
  return asCondition(cx, yield* builtInValue(cx, object, BOOL));
}

function asCondition({ m }: Context, value: Value): Value {
  return typeof value === 'number' ? value : convert(m, value, BOOL);
}

/** Gives a `bool`, or one of CuTe's static integers. */
export function compileCondition(node: Expr): Code<Value> {
  return unary(compile(node), (cx, _scope, result) => {
    if (result instanceof Scalar && result.type === BOOL) return result;
    cx.at(node.span);
    return recordOf(result) ? start(recordAsCondition(cx, result)) : asCondition(cx, load(cx.m, result));
  });
}

export const conditionOf = perNode(compileCondition);

export function evaluateCondition(cx: Context, node: Expr, scope: Scope): Value {
  return atOnce(conditionOf(node)(cx, scope));
}

const isConstant = (value: Value): boolean => asScalar(value)?.constant ?? false;

/** The map leaves out the arm that the compiler does. */
export function noteCondition({ m }: Context, { span }: Expr, value: Value): void {
  if (m.mode !== 'inspect' || !m.launch) return;
  const conditions = (m.path.conditions ??= new Map());
  const now = isConstant(value) ? truth(m, value) !== 0 : 'varies';
  conditions.set(span, (conditions.get(span) ?? now) === now ? now : 'varies');
}

export function compileLogical({ op, left, right }: Of<'binary'>): Code {
  return shortCircuit(op === '||', compileCondition(left), compileCondition(right));
}

/** `settles` is the truth value of the first operand that makes the second needless. */
export function shortCircuit(settles: boolean, first: Code<Value>, second: Code<Value>): Code<Value> {
  function* afterUnknown(cx: Context, scope: Scope, holds: Unknown): Run<Value> {
    const [right] = yield* bothWays(
      cx.m,
      holds,
      later(() => second(cx, scope)),
    );
    if (truth(cx.m, right) === Number(settles)) return boolValue(settles);
    return isUniform(cx.m, right) ? holds : new Unknown(holds.cause, BOOL);
  }
  const combined = (left: Value, right: Value): Value => {
    if (right instanceof Unknown) return right;
    if (typeof right === 'number' && (typeof left === 'number' || (right !== 0) === settles))
      return Number(right !== 0);
    return new Scalar(BOOL, mapLanes(asScalar(right)?.data ?? 0, BOOL.round), isConstant(left) && isConstant(right));
  };
  return unary(first, (cx, scope, left): Step<Value> => {
    const { m } = cx;
    const holds = truth(m, left);
    if (holds instanceof Unknown) return start(afterUnknown(cx, scope, holds));
    const open = m.mask.where(holds, !settles);
    if (!open) return typeof left === 'number' ? Number(settles) : boolValue(settles, isConstant(left));
    if (open === m.mask) return after(second(cx, scope), (right) => combined(left, right));
    return after(
      under(m, open, () => second(cx, scope)),
      (right) => select(open, convert(m, right, BOOL), boolValue(settles)),
    );
  });
}

/** Both arms of `?:` have one type, so a static integer that meets any other number becomes run-time. */
function reconciled(value: Value, other: Type | undefined): Value {
  const own = asScalar(value) ?? (value instanceof Unknown ? value : undefined);
  if (!own?.type || (other && sameType(other, typeOf(value)))) return value;
  const type = other instanceof ValueType && typeof other.example === 'number' ? INT : other;
  if (!isScalarType(type) || sameType(type, own.type)) return own;
  const common = commonType(own.type, type);
  return own instanceof Unknown ? convertUnknown(own, common) : convertScalar(own, common);
}

function typeOfSkipped(cx: Context, arm: Expr, scope: Scope): Type | undefined {
  const named = arm.kind === 'cast' ? arm.type : arm.kind === 'call' && arm.callee.kind === 'fundamental' && arm.callee;
  if (named) return trial(cx, () => evaluateType(cx, named, scope));
  return isPure(arm) ? trial(cx, () => typeOfUnevaluated(cx, arm, scope)) : undefined;
}

const isPlace = (result: Result): result is Ref => isRef(result) && !(result instanceof Cell && result.constant);

/** The result of the one arm that all threads took. It stays a place if the other arm has its type. */
function takenArm(cx: Context, result: Result, other: Expr, condition: Value, scope: Scope): Result {
  const type = typeOfResult(cx, result);
  if (!isScalarType(type) && !(type instanceof ValueType && typeof type.example === 'number')) return result;
  const otherType = typeOfSkipped(cx, other, scope);
  const staysPlace = isPlace(result) && isScalarType(type);
  if (staysPlace && (!otherType || sameType(type, otherType))) return result;
  const value = reconciled(load(cx.m, result), otherType);
  return value instanceof Scalar && !isConstant(condition)
    ? new Scalar(value.type, value.data, false, value.wide)
    : value;
}

export function compileConditional(node: Of<'conditional'>): Code {
  const nodes = [node.then, node.otherwise];
  const arms = nodes.map((arm) => compile(arm));
  function* onUnknown(cx: Context, scope: Scope, holds: Unknown): Run<Result> {
    const places: object[] = [];
    const valueOf = (arm: number): Step<Value> =>
      after(arms[arm](cx, scope), (result) => {
        cx.at(nodes[arm].span);
        if (result instanceof Stored) places.push(result.pointer.buffer);
        else if (result instanceof Cell && !result.constant) places.push(result);
        return load(cx.m, result);
      });
    const [first, second] = [0, 1].map((arm) => later(() => valueOf(arm)));
    const [a, b] = yield* bothWays(cx.m, holds, first, second);
    const value = either(
      reconciled(a, typeOf(b)),
      reconciled(b, typeOf(a)),
      holds.cause,
      isShared(cx.m, holds) ? cx.m.mask : undefined,
    );
    return places.length < 2 ? value : oneOfPlaces(cx.m, value, holds.cause.pointingAt(places));
  }
  function* onBoth(cx: Context, scope: Scope, yes: Mask, no: Mask): Run<Result> {
    const { m } = cx;
    const first = yield* finish(under(m, yes, () => arms[0](cx, scope)));
    const second = yield* finish(under(m, no, () => arms[1](cx, scope)));
    if (isPlace(first) && isPlace(second) && sameType(typeOfResult(cx, first), typeOfResult(cx, second)))
      return new Selected([
        [yes, first],
        [no, second],
      ]);
    const read = (threads: Mask, arm: number, result: Result): Value => (
      cx.at(nodes[arm].span),
      atOnce(under(m, threads, () => load(m, result)))
    );
    const [a, b] = [read(yes, 0, first), read(no, 1, second)];
    return select(yes, reconciled(a, typeOf(b)), reconciled(b, typeOf(a)));
  }
  return unary(compileCondition(node.condition), (cx, scope, condition) => {
    const { m } = cx;
    noteCondition(cx, node.condition, condition);
    const holds = truth(m, condition);
    if (holds instanceof Unknown) return start(onUnknown(cx, scope, holds));
    const [yes, no] = [m.mask.where(holds), m.mask.where(holds, false)];
    if (yes && no) return start(onBoth(cx, scope, yes, no));
    const taken = yes ? 0 : 1;
    return after(arms[taken](cx, scope), (result) => takenArm(cx, result, nodes[1 - taken], condition, scope));
  });
}
