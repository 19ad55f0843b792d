import { CuteError } from '../../../algebra/error.ts';
import { recycle } from '../../../algebra/lanes.ts';
import { dereference } from '../../../cute/elements.ts';
import { OPERATORS, type Operator, calculate } from '../../../machine/arithmetic.ts';
import { forgetReachable, load } from '../../../machine/memory.ts';
import { operate, operateOnOne } from '../../../machine/operators.ts';
import { eachGroup, isSplit } from '../../../machine/per-thread.ts';
import { type Run, Unsupported } from '../../../machine/signals.ts';
import { type Step, later, start } from '../../../machine/step.ts';
import { describeKind } from '../../../machine/summary.ts';
import { isScalarType } from '../../../machine/type.ts';
import {
  Address,
  Cell,
  Entity,
  Part,
  type Result,
  Selected,
  Stored,
  Unknown,
  type Value,
  boolValue,
  isRef,
  plainNumber,
} from '../../../machine/value.ts';
import { isIterator } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { BinaryOp, Expr } from '../syntax/ast.ts';
import { besideArguments } from '../types/argument-lookup.ts';
import { methodOf, recordOf } from '../types/member-lookup.ts';
import { findMatch, joined } from '../types/overload.ts';
import { Overloads, type Scope, argumentKey } from '../types/scope.ts';
import { callBest, callOverloads } from './call.ts';
import { type Code, binary, unary } from './code.ts';
import { builtInValue } from './construction.ts';
import type { Context } from './context.ts';
import { compile } from './expression.ts';
import { characterAt } from './member.ts';
import { declaredIn } from './name.ts';
import { Stream } from './stream.ts';

export type Of<K extends Expr['kind']> = Extract<Expr, { kind: K }>;

/** A struct's own operators do not hide those outside it. */
function freeFunctions(inner: Scope, name: string): Overloads | undefined {
  for (let scope: Scope | undefined = inner; scope; scope = scope.parent) {
    const found = scope.record ? undefined : declaredIn(scope, name);
    if (found instanceof Overloads) return found;
  }
  return undefined;
}

/** The program's own `operator…` for these operands, as a member or a free function. */
export function* overloaded(
  cx: Context,
  op: string,
  operands: readonly Result[],
  scope: Scope,
): Run<Result | undefined> {
  const name = `operator${op}`;
  const method = methodOf(operands[0], name);
  if (method && findMatch(cx, method, operands.slice(1))) return yield* callOverloads(cx, method, operands.slice(1));
  // CUDA's own structs are in the global namespace, so the library's templates find the program's operators for them.
  const near = freeFunctions(scope, name) ?? freeFunctions(cx.globals, name);
  const beside = besideArguments(name, operands);
  const free = near && beside ? joined(near, beside) : (near ?? beside);
  return free && findMatch(cx, free, operands) ? yield* callOverloads(cx, free, operands) : undefined;
}

/** Equal for two pointers to the same function. */
function functionKey(value: Value): string | undefined {
  return value instanceof Overloads
    ? `${value.name}<${value.templateArgs.map((arg) => argumentKey(arg)).join()}>`
    : undefined;
}

function onBuiltIn(cx: Context, op: Operator, left: Result, right: Result): Result {
  const [a, b] = [load(cx.m, left), load(cx.m, right)];
  if ((op === '==' || op === '!=') && (a instanceof Overloads || b instanceof Overloads))
    return boolValue((functionKey(a) === functionKey(b)) === (op === '=='));
  // What is not known to be a number may be a stream, such as std::cin.
  if (op === '>>' && a instanceof Unknown && !a.type && isRef(right) && !cx.m.launch)
    forgetReachable(cx.m, [addressOf(cx, right)], a.cause);
  if (a instanceof Stream) cx.m.lockstep?.refuse();
  if (a instanceof Stream && op === '>>' && isRef(right)) return cx.library.readFromStream(cx, a, right);
  return a instanceof Stream && op === '<<' ? cx.library.writeToStream(cx, a, b) : operate(cx.m, op, a, b);
}

function* onRecords(cx: Context, op: Operator, left: Result, right: Result, scope: Scope): Run<Result> {
  const result = yield* overloaded(cx, op, [left, right], scope);
  if (result !== undefined) return result;
  const equal = op === '!=' ? yield* overloaded(cx, '==', [left, right], scope) : undefined;
  if (equal !== undefined) return operateOnOne(cx.m, '!', load(cx.m, equal));
  const [a, b] = [yield* builtInValue(cx, left), yield* builtInValue(cx, right)];
  const opaque = [a, b].map(recordOf).find((record) => record?.gap);
  if (opaque) throw new Unsupported(`${op} on \`${opaque.label}\` is not modelled`);
  return onBuiltIn(cx, op, a, b);
}

function onEnums(cx: Context, op: Operator, left: Value, right: Value): Step<Result> {
  const own = besideArguments(`operator${op}`, [left, right]);
  return own && findMatch(cx, own, [left, right], true)
    ? callBest(cx, own, [left, right])
    : operate(cx.m, op, left, right);
}

export function runBinary(cx: Context, op: BinaryOp, left: Result, right: Result, scope: Scope): Step<Result> {
  if (op === ',' || op === '&&' || op === '||') return right;
  return recordOf(left) || recordOf(right)
    ? start(onRecords(cx, op, left, right, scope))
    : onBuiltIn(cx, op, left, right);
}

export function applyBinary(cx: Context, op: BinaryOp, left: Result, right: Result, scope: Scope): Run<Result> {
  return later(() => runBinary(cx, op, left, right, scope));
}

const isStoredNumber = (result: Result): boolean => result instanceof Stored && isScalarType(result.pointer.type);

export function compileBinary({ op, left, right, span }: Of<'binary'>): Code {
  const operator = OPERATORS.find((known) => known === op);
  return binary(compile(left), compile(right), (cx, scope, a, b) => {
    cx.at(span);
    const heldLeft = plainNumber(a);
    const heldRight = plainNumber(b);
    if (!operator || !(heldLeft || isStoredNumber(a)) || !(heldRight || isStoredNumber(b)))
      return runBinary(cx, op, a, b, scope);
    const x = heldLeft ?? load(cx.m, a);
    const y = heldRight ?? load(cx.m, b);
    if (!(x instanceof Scalar && y instanceof Scalar)) return operate(cx.m, operator, x, y);
    if (x.type.identity ?? y.type.identity) return onEnums(cx, operator, x, y);
    const result = calculate(cx.m, operator, x, y);
    if (cx.m.mode !== 'execute' || cx.m.onOperation) return result;
    // What was read from memory for this operator alone is not needed again.
    if (!heldLeft && x.data !== result.data) recycle(x.data);
    if (!heldRight && y.data !== result.data) recycle(y.data);
    return result;
  });
}

export function addressOf(cx: Context, target: Result): Value {
  if (target instanceof Stored) return target.pointer;
  if (target instanceof Selected) return eachGroup(cx.m, target.groups, (own) => addressOf(cx, own)) as Value;
  if (target instanceof Cell || target instanceof Part)
    return target instanceof Cell && target.memory ? target.memory : new Address(target);
  if (target instanceof Unknown) return new Unknown(target.cause);
  return target instanceof Entity ? target : new Address(new Cell('a temporary', target, cx.m.mask.count));
}

export function pointedTo(cx: Context, pointer: Value): Result {
  if (pointer instanceof Address) return pointer.target;
  if (isSplit(pointer)) return eachGroup(cx.m, pointer.groups, (own) => pointedTo(cx, own));
  if (pointer instanceof Unknown) return new Unknown(cx.m.recorder.through(pointer.cause), undefined, pointer.input);
  if (typeof pointer === 'string') return characterAt(pointer, 0);
  if (isIterator(pointer)) return dereference(cx.m, pointer);
  if (pointer instanceof Entity) return pointer;
  throw new CuteError(`${describeKind(pointer)} is not a pointer`);
}

export function compileUnary({ op, operand, span }: Of<'unary'>): Code {
  const onValue = (cx: Context, value: Value): Result =>
    op === '*' || op === '&' ? pointedTo(cx, value) : operateOnOne(cx.m, op, value);
  function* onRecord(cx: Context, scope: Scope, object: Result): Run<Result> {
    return (yield* overloaded(cx, op, [object], scope)) ?? onValue(cx, yield* builtInValue(cx, object));
  }
  return unary(compile(operand), (cx, scope, a) => {
    cx.at(span);
    if (op === '&') return addressOf(cx, a);
    return recordOf(a) ? start(onRecord(cx, scope, a)) : onValue(cx, load(cx.m, a));
  });
}
