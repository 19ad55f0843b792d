import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { convertScalar } from '../../../tensor/scalar.ts';
import { convert, placeholder, zeroValue } from '../../../machine/conversion.ts';
import { asType } from '../../../cute/builtin.ts';
import { allocateLocal, copyOf, load, write } from '../../../machine/memory.ts';
import type { Run } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import {
  ArrayType,
  PointerType,
  type Type,
  VOID,
  ValueType,
  isScalarType,
  isStaticType,
  sameType,
} from '../../../machine/type.ts';
import { Cell, NOTHING, type Result, Stored, Unknown, type Value, isRef, plainNumber } from '../../../machine/value.ts';
import { constructRecord, deduceRecord, startsPlainly, takeItems } from './aggregate.ts';
import { callOverloads, invoke } from '../compile/call.ts';
import { requireSameStaticParts } from './constant.ts';
import type { Context } from '../compile/context.ts';
import { evaluate, evaluateList, evaluateNow } from '../compile/expression.ts';
import { LibraryTemplate } from '../builtins/library-template.ts';
import { Stream } from '../builtins/stream.ts';
import { constructLibraryValue } from '../builtins/types.ts';
import { methodOf, recordOf } from '../compile/member.ts';
import { addressOf } from '../compile/operator.ts';
import { UserRecord } from './record.ts';
import { InitList, Overloads, type Scope, Template } from './scope.ts';
import type { Braces, Expr, Initializer } from '../syntax/ast.ts';
import { arrayLength, evaluateType, typeOfResult } from './type-expression.ts';
import { NEVER_ASSIGNED } from '../compile/variable.ts';

/** `default` is a declaration with no initialiser, which leaves numbers unknown. */
export type Style = 'parens' | 'braces' | 'default';

/** A struct as the number or pointer that its conversion operator gives, or as the CuTe value that it derives from. */
export function* builtInValue(cx: Context, result: Result, wanted?: Type): Run<Value> {
  const record = recordOf(result);
  const conversions = record && methodOf(result, 'conversion')?.candidates;
  if (!conversions) return record?.staticBase ?? load(cx.m, result);
  const exact = conversions.find(
    ({ decl, scope }) =>
      wanted && decl.returns && !decl.template && sameType(wanted, evaluateType(cx, decl.returns, scope)),
  );
  return load(cx.m, yield* callOverloads(cx, new Overloads('conversion', [exact ?? conversions[0]], [], result), []));
}

/** The value of a new object of that type, made from `given` as by `T x = given`. With no type, a plain copy. */
export function* initialize(cx: Context, type: Type | undefined, given: Result): Run<Value> {
  const { m } = cx;
  const number = plainNumber(given);
  if (number && isScalarType(type)) return convertScalar(number, type);
  if (given instanceof InitList)
    return type ? yield* construct(cx, type, given.items, 'braces', given.designators) : given;
  const record = recordOf(given);
  const target = type === undefined || type instanceof Unknown ? record : type;
  if (target instanceof UserRecord) return yield* construct(cx, target, [given], 'parens');
  const value = type === undefined || type instanceof Unknown ? load(m, given) : yield* builtInValue(cx, given, type);
  if (value instanceof Unknown && type instanceof ValueType && isStaticType(type)) return type.example;
  if (type instanceof ValueType) requireSameStaticParts(cx, type.example, value);
  const own = isRef(given) || value instanceof Pointer ? copyOf(m, value) : value;
  return type ? convert(m, own, type instanceof ArrayType ? new PointerType(type.of) : type) : own;
}

function* constructArray(cx: Context, type: ArrayType, items: readonly Result[], style: Style): Run<Value> {
  const { m } = cx;
  const [first] = items;
  if (typeof first === 'string' && items.length === 1 && isScalarType(type.of)) {
    return yield* constructArray(
      cx,
      type,
      [...first, '\0'].map((character) => character.charCodeAt(0)),
      style,
    );
  }
  const [rest, parts]: Result[][] = [[...items], []];
  while (rest.length > 0) parts.push(takeItems(type.of, rest));
  const length = Number.isNaN(type.length) && style !== 'default' ? parts.length : type.length;
  if (parts.length > length) throw new CuteError(`the array has ${count(length, 'element')}, and got ${parts.length}`);
  const array = allocateLocal(m, type.of, length, style !== 'default');
  for (const [i, part] of parts.entries()) write(m, array.element(i), yield* initialize(cx, type.of, part));
  if (!startsPlainly(type.of) && array.buffer.held && (style !== 'default' || !(type.of instanceof PointerType))) {
    for (let i = parts.length; i < length; i++) write(m, array.element(i), yield* construct(cx, type.of, [], style));
  }
  return array.with({ extent: length });
}

export function* construct(
  cx: Context,
  type: Type,
  args: readonly Result[],
  style: Style,
  designators?: InitList['designators'],
): Run<Value> {
  const { m } = cx;
  if (type instanceof UserRecord) return yield* constructRecord(cx, type, args, style, designators);
  if (type instanceof ArrayType) return yield* constructArray(cx, type, args, style);
  if (type === VOID) return NOTHING;
  if (type instanceof Unknown) return args.length === 0 ? type : load(m, yield* invoke(cx, type, args));
  if (type instanceof ValueType && type.example instanceof Stream && args.length === 0)
    return new Stream(type.example.target);
  if (args.length === 0)
    return style === 'default' && !(type instanceof ValueType)
      ? placeholder(m, type, NEVER_ASSIGNED)
      : zeroValue(m, type);
  if (type instanceof ValueType)
    return constructLibraryValue(
      cx,
      type,
      args.map((arg) => load(m, arg)),
    );
  if (args.length > 1) throw new CuteError(`${type.name} is made from one value, and got ${args.length}`);
  return yield* initialize(cx, type, args[0]);
}

/** `Layout{shape, stride}`: a template whose arguments follow from those of its constructor. */
export function* constructDeduced(
  cx: Context,
  template: Template | LibraryTemplate,
  args: readonly Result[],
  style: Style,
): Run<Value> {
  if (template instanceof Template) return yield* construct(cx, deduceRecord(cx, template, args), args, style);
  if (!template.maker) throw new CuteError(`\`${template.name}\` needs its template arguments here`);
  return load(cx.m, yield* invoke(cx, template.maker(), args));
}

export function* evaluateBraces(cx: Context, node: Braces, scope: Scope): Run<Result> {
  const named = node.type && evaluateNow(cx, node.type, scope, 'type');
  const items = yield* evaluateList(cx, node.items, scope);
  cx.at(node.span);
  if (!node.type) return new InitList(items, node.designators);
  if (named instanceof Template || named instanceof LibraryTemplate)
    return yield* constructDeduced(cx, named, items, 'braces');
  return yield* construct(
    cx,
    named instanceof Unknown ? named : asType(named ?? NOTHING),
    items,
    'braces',
    node.designators,
  );
}

export function* evaluateCast(cx: Context, node: Extract<Expr, { kind: 'cast' }>, scope: Scope): Run<Result> {
  const type = evaluateType(cx, node.type, scope);
  const operand = yield* evaluate(cx, node.operand, scope);
  cx.at(node.span);
  if (type === VOID) return NOTHING;
  if (type instanceof Unknown) return new Unknown(type.reason);
  if (node.type.kind !== 'reference') return yield* initialize(cx, type, operand);
  if (
    !isRef(operand) ||
    sameType(type, typeOfResult(cx, operand)) ||
    type instanceof ValueType ||
    recordOf(operand)?.derivesFrom(type)
  )
    return operand;
  const pointer = convert(cx.m, addressOf(cx, operand), new PointerType(type));
  return pointer instanceof Pointer ? new Stored(pointer) : operand;
}

export function* evaluateNew(cx: Context, node: Extract<Expr, { kind: 'new' }>, scope: Scope): Run<Result> {
  const { m } = cx;
  const type = evaluateType(cx, node.type, scope);
  const args = yield* evaluateList(cx, node.args ?? [], scope);
  if (node.count) {
    const length = arrayLength(cx, node.count, scope);
    if (length > 0 && (args.length > 0 || !startsPlainly(type)))
      return copyOf(m, yield* constructArray(cx, new ArrayType(type, length), args, node.args ? 'braces' : 'default'));
    return m.heap.allocate({ space: 'host', type, count: length, zeroed: node.args !== undefined });
  }
  return addressOf(
    cx,
    new Cell('a new object', yield* construct(cx, type, args, node.args ? 'parens' : 'default'), m.mask.count),
  );
}

/** What `target = given` stores, where either is a struct or a list. A struct in memory is read in one piece. */
export function* assignRecord(cx: Context, target: Result, given: Result, source: Span): Run<Value> {
  const { span } = cx.m;
  cx.at(source);
  const value = yield* initialize(cx, typeOfResult(cx, target), given);
  cx.at(span);
  return value;
}

export function* constructFrom(cx: Context, type: Type, init: Initializer | undefined, scope: Scope): Run<Value> {
  if (!init) return yield* construct(cx, type, [], 'default');
  const args = yield* evaluateList(cx, init.args, scope);
  cx.at(init.args[0]?.span ?? cx.m.span);
  const [only] = args;
  const copies = init.style === 'equals' && !(type instanceof ArrayType && !(only instanceof InitList));
  return yield* copies ? initialize(cx, type, only) : construct(cx, type, args, 'parens');
}
