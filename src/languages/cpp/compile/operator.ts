import { CuteError } from '../../../algebra/error.ts';
import { isIterator } from '../../../tensor/iterator.ts';
import { dereference } from '../../../cute/elements.ts';
import { load } from '../../../machine/memory.ts';
import { operate, operateOnOne } from '../../../machine/operators.ts';
import { type Run, Unsupported } from '../../../machine/signals.ts';
import { describeKind } from '../../../machine/summary.ts';
import { Address, Cell, Entity, Part, type Result, Stored, Unknown, type Value } from '../../../machine/value.ts';
import { callOverloads } from './call.ts';
import { builtInValue } from '../types/construction.ts';
import type { Context } from './context.ts';
import { evaluate } from './expression.ts';
import { Stream, writeToStream } from '../builtins/stream.ts';
import { characterAt, methodOf, recordOf } from './member.ts';
import { lookUp } from './name.ts';
import { findMatch } from '../types/overload.ts';
import { Overloads, type Scope } from '../types/scope.ts';
import type { BinaryOp, Expr } from '../syntax/ast.ts';

export type Of<K extends Expr['kind']> = Extract<Expr, { kind: K }>;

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
