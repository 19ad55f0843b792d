import { CuteError } from '../../algebra/error.ts';
import { CHAR } from '../../numerics/scalar-type.ts';
import { isIterator } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { asScalar, convert } from '../runtime/conversion.ts';
import { dereference } from '../runtime/library/elements.ts';
import { load, store } from '../runtime/memory.ts';
import { operate, operateOnOne } from '../runtime/operators.ts';
import { printed } from '../runtime/printed.ts';
import { type Run, Unsupported } from '../runtime/signals.ts';
import { describeKind } from '../runtime/summary.ts';
import {
  Address,
  Cell,
  Entity,
  Part,
  type Result,
  Stored,
  Unknown,
  type Value,
  intValue,
  isRef,
} from '../runtime/value.ts';
import { callOverloads } from './call.ts';
import { requireSameStaticParts } from './constant.ts';
import { assignRecord, builtInValue } from './construction.ts';
import type { Context } from './context.ts';
import { evaluate, evaluateNow } from './expression.ts';
import { Stream, writeToStream } from './library/stream.ts';
import { characterAt, methodOf, recordOf } from './member.ts';
import { lookUp } from './name.ts';
import { findMatch } from './overload.ts';
import { InitList, Overloads, type Scope } from './scope.ts';
import type { BinaryOp, Expr } from './syntax/ast.ts';
import { isPure } from './walk.ts';

type Of<K extends Expr['kind']> = Extract<Expr, { kind: K }>;

/** The program's own `operator…` for these operands, as a member or a free function. */
function* overloaded(cx: Context, op: string, operands: readonly Result[], scope: Scope): Run<Result | undefined> {
  const name = `operator${op}`;
  const method = methodOf(operands[0], name);
  if (method && findMatch(cx, method, operands.slice(1))) return yield* callOverloads(cx, method, operands.slice(1));
  const scopes = [scope, ...operands.flatMap((operand) => recordOf(operand)?.scope ?? [])];
  for (const free of scopes.map((where) => lookUp(cx, where, name))) {
    if (free instanceof Overloads && findMatch(cx, free, operands)) return yield* callOverloads(cx, free, operands);
  }
  return undefined;
}

export function* applyBinary(cx: Context, op: BinaryOp, left: Result, right: Result, scope: Scope): Run<Result> {
  const { m } = cx;
  if (op === ',' || op === '&&' || op === '||') return right;
  if (recordOf(left) || recordOf(right)) {
    const result = yield* overloaded(cx, op, [left, right], scope);
    if (result !== undefined) return result;
    [left, right] = [yield* builtInValue(cx, left), yield* builtInValue(cx, right)];
    const opaque = [left, right].map(recordOf).find((record) => record?.gap);
    if (opaque) throw new Unsupported(`${op} on \`${opaque.label}\` is not modelled`);
  }
  const [a, b] = [load(m, left), load(m, right)];
  return a instanceof Stream && op === '<<' ? writeToStream(cx, a, b) : operate(m, op, a, b);
}

export function addressOf(cx: Context, target: Result): Value {
  if (target instanceof Stored) return target.pointer;
  if (target instanceof Cell || target instanceof Part)
    return target instanceof Cell && target.memory ? target.memory : new Address(target);
  if (target instanceof Unknown) return new Unknown(target.reason);
  return target instanceof Entity ? target : new Address(new Cell('a temporary', target, cx.m.mask.count));
}

export function pointedTo(cx: Context, pointer: Value): Result {
  if (pointer instanceof Address) return pointer.target;
  if (pointer instanceof Unknown) return new Unknown(pointer.reason, undefined, pointer.input);
  if (typeof pointer === 'string') return characterAt(pointer, 0);
  if (isIterator(pointer)) return dereference(cx.m, pointer);
  if (pointer instanceof Entity) return pointer;
  throw new CuteError(`${describeKind(pointer)} is not a pointer`);
}

export function* evaluateUnary(cx: Context, node: Of<'unary'>, scope: Scope): Run<Result> {
  const operand = yield* evaluate(cx, node.operand, scope);
  cx.at(node.span);
  if (node.op === '&') return addressOf(cx, operand);
  const own = recordOf(operand) && (yield* overloaded(cx, node.op, [operand], scope));
  if (own !== undefined) return own;
  const value = yield* builtInValue(cx, operand);
  return node.op === '*' ? pointedTo(cx, value) : operateOnOne(cx.m, node.op, value);
}

function assignTo(cx: Context, target: Result, value: Value, node: Expr): void {
  if (target instanceof Unknown) return;
  if (!isRef(target) || (target instanceof Cell && target.constant)) {
    throw new CuteError(`\`${cx.textOf(node.span)}\` is not a variable, so it cannot be assigned`);
  }
  if (target instanceof Cell && !(target.value instanceof Scalar)) requireSameStaticParts(cx, target.value, value);
  store(cx.m, target, value);
}

/** A string is one value here, so `s[i] = c` assigns the whole of it. */
function* assignCharacter(cx: Context, node: Of<'index'>, given: Result, scope: Scope): Run<Result> {
  const { m } = cx;
  const whole = yield* evaluate(cx, node.object, scope);
  const [text, character] = [load(m, whole), convert(m, load(m, given), CHAR)];
  const at = isPure(node) ? asScalar(evaluateNow(cx, node.index, scope))?.data : undefined;
  const changed =
    typeof text === 'string' && typeof at === 'number' && character instanceof Scalar
      ? text.slice(0, at) + printed(character, m.mask.first) + text.slice(at + 1)
      : m.unknown('this change to a string is not followed');
  assignTo(cx, whole, changed, node.object);
  return character;
}

export function* evaluateAssign(cx: Context, node: Of<'assign'>, scope: Scope): Run<Result> {
  const { m } = cx;
  const given = yield* evaluate(cx, node.value, scope);
  cx.at(node.value.span);
  const plain = recordOf(given) ? given : load(m, given);
  const target = yield* evaluate(cx, node.target, scope);
  cx.at(node.target.span);
  if (!isRef(target) && node.target.kind === 'index' && target instanceof Scalar && target.type === CHAR)
    return yield* assignCharacter(
      cx,
      node.target,
      yield* node.op ? applyBinary(cx, node.op, target, plain, scope) : builtInValue(cx, plain),
      scope,
    );
  if (recordOf(target) || recordOf(plain) || plain instanceof InitList) {
    const own = yield* overloaded(cx, `${node.op ?? ''}=`, [target, plain], scope);
    if (own !== undefined) return own;
    if (!node.op) {
      assignTo(cx, target, yield* assignRecord(cx, target, plain, node.value.span), node.target);
      return target;
    }
  }
  const value = node.op ? yield* applyBinary(cx, node.op, target, plain, scope) : plain;
  cx.at(node.target.span);
  assignTo(cx, target, load(m, value), node.target);
  return target;
}

export function* evaluateIncrement(cx: Context, node: Of<'increment'>, scope: Scope): Run<Result> {
  const target = yield* evaluate(cx, node.operand, scope);
  cx.at(node.span);
  const own =
    recordOf(target) &&
    (yield* overloaded(cx, node.op + node.op, node.prefix ? [target] : [target, intValue(0)], scope));
  if (own !== undefined) return own;
  const before = load(cx.m, target);
  assignTo(cx, target, operate(cx.m, node.op, before, intValue(1)), node.operand);
  return node.prefix ? target : before;
}
