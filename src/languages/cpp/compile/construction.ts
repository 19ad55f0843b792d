import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import { asType } from '../../../cute/builtin.ts';
import { convert, convertNumber, placeholder, zeroValue } from '../../../machine/conversion.ts';
import { isNull } from '../../../machine/heap.ts';
import { allocateLocal, copyOf, load, store, write } from '../../../machine/memory.ts';
import { isSplit } from '../../../machine/per-thread.ts';
import type { Run } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import { type Step, after, finish, later, start, atOnce } from '../../../machine/step.ts';
import {
  ArrayType,
  PointerType,
  QualifiedType,
  type Type,
  VOID,
  ValueType,
  isConstType,
  isScalarType,
  isStaticType,
  referenceOf,
  sameType,
  typeOf,
  unqualified,
  pointee,
} from '../../../machine/type.ts';
import {
  Address,
  Cell,
  NOTHING,
  type Ref,
  type Result,
  Struct,
  Unknown,
  type Value,
  isRef,
  isTupleValue,
  plainNumber,
} from '../../../machine/value.ts';
import { originOf, requalified, viewAs } from '../../../machine/view.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { ULONG } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { Braces, Expr, Initializer } from '../syntax/ast.ts';
import { conversionFor } from '../types/conversion-rank.ts';
import { deduceRecord } from '../types/deduced-class.ts';
import { LibraryTemplate } from '../types/library-template.ts';
import { recordOf } from '../types/member-lookup.ts';
import { UserRecord } from '../types/record.ts';
import { InitList, Overloads, type Scope, Template, resolved } from '../types/scope.ts';
import { trial } from '../types/template.ts';
import { arrayLength, evaluateType, typeOfResult } from '../types/type-expression.ts';
import { constructRecord, startsPlainly, storeUnions, takeItems, elementsOf } from './aggregate.ts';
import { callFunction, invoke } from './call.ts';
import { requireSameStaticParts } from './constant.ts';
import { callOverloads } from './call.ts';
import type { Context } from './context.ts';
import { evaluate, evaluateList, evaluateNow, runList } from './expression.ts';
import { destroy, runsCodeToEnd } from './lifetime.ts';
import { addressOf, pointedTo } from './operator.ts';
import { Stream } from './stream.ts';
import { NEVER_ASSIGNED } from './variable.ts';

/** `default` is a declaration with no initialiser, which leaves numbers unknown. */
export type Style = 'parens' | 'braces' | 'default';

/** A struct as the number or pointer that its conversion operator gives, or as the CuTe value that it derives from. */
export function* builtInValue(cx: Context, result: Result, wanted?: Type, isCast = true): Run<Value> {
  const record = recordOf(result);
  const match = record && (conversionFor(cx, result, wanted, isCast) ?? conversionFor(cx, result, undefined, true));
  if (!match) return record?.staticBase ?? load(cx.m, result);
  return load(cx.m, yield* callFunction(cx, match, [], result, 'conversion'));
}

/** As `copyOf`, but a struct is copied by its own constructor, also inside a tuple. */
export function copied(cx: Context, value: Value, isField = false): Value {
  if (!holdsStruct(value)) return copyOf(cx.m, value, isField);
  if (isTupleValue(value)) return value.map((item) => copied(cx, item));
  return atOnce(initialized(cx, undefined, new Cell('an original', value, cx.m.mask.count)));
}

function converted(cx: Context, type: Type | undefined, value: Value, isShared: boolean): Value {
  const { m } = cx;
  if (value instanceof Unknown && type instanceof ValueType && isStaticType(type)) return type.example;
  if (type instanceof ValueType) requireSameStaticParts(cx, type.example, value);
  const own = isShared || value instanceof Pointer ? copied(cx, value) : value;
  return type ? convert(m, own, type instanceof ArrayType ? new PointerType(type.of) : type) : own;
}

/** The value of a new object of that type, made from `given` as by `T x = given`. With no type, a plain copy. */
export function initialized(cx: Context, declared: Type | undefined, given: Result): Step<Value> {
  const number = plainNumber(given);
  if (number && isScalarType(declared)) return convertNumber(cx.m, number, declared);
  if (given instanceof InitList)
    return declared ? start(construct(cx, declared, given.items, 'braces', given.designators)) : given;
  const type = declared instanceof Unknown ? undefined : declared;
  const record = recordOf(given);
  const target = type ?? record;
  if (target instanceof UserRecord) return start(constructRecord(cx, target, [given], 'parens'));
  if (record) return after(start(builtInValue(cx, given, type, false)), (value) => converted(cx, type, value, true));
  const value = load(cx.m, given);
  // A copy of a bit-field is a whole integer.
  const whole = !type && value instanceof Scalar && !value.type.identity ? value.type.underlying : type;
  return converted(cx, whole, value, isRef(given));
}

export function initialize(cx: Context, type: Type | undefined, given: Result): Run<Value> {
  return later(() => initialized(cx, type, given));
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

const holdsStruct = (value: Value): boolean =>
  value instanceof Struct || (isTupleValue(value) && value.some(holdsStruct));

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
  if (type instanceof QualifiedType) return yield* construct(cx, type.of, args, style, designators);
  if (type === VOID) return NOTHING;
  if (type instanceof Unknown) return args.length === 0 ? type : load(m, yield* invoke(cx, type, args));
  if (type instanceof ValueType && type.example instanceof Stream && args.length === 0)
    return new Stream(type.example.target);
  if (args.length === 0 && type instanceof ValueType && isTupleValue(type.example) && holdsStruct(type.example)) {
    const items: Value[] = [];
    for (const item of type.example) items.push(yield* construct(cx, typeOf(item), [], 'braces'));
    return items;
  }
  if (args.length === 0)
    return style === 'default' && !(type instanceof ValueType)
      ? placeholder(m, type, NEVER_ASSIGNED)
      : zeroValue(m, type);
  if (type instanceof ValueType) {
    const [list] = args;
    const length = isTupleValue(type.example) ? type.example.length : 0;
    if (args.length === 1 && length > 1 && list instanceof InitList && list.items.length === length)
      return yield* construct(cx, type, list.items, 'braces');
    const values: Value[] = [];
    const parts = isTupleValue(type.example) && type.example.length === args.length ? type.example : [];
    for (const [i, arg] of args.entries()) {
      const part =
        parts[i] instanceof Struct || (arg instanceof InitList && isTupleValue(parts[i] ?? 0))
          ? typeOf(parts[i])
          : undefined;
      const isWhole = args.length === 1 && isTupleValue(load(m, arg));
      values.push(
        part && !isWhole
          ? yield* initialize(cx, part, arg)
          : recordOf(arg)
            ? yield* builtInValue(cx, arg)
            : isRef(arg)
              ? copied(cx, load(m, arg))
              : arg,
      );
    }
    return cx.library.construct(cx, type, values);
  }
  if (args.length > 1) throw new CuteError(`${type.name} is made from one value, and got ${args.length}`);
  return yield* initialize(cx, type, recordOf(args[0]) ? yield* builtInValue(cx, args[0], type) : args[0]);
}

/** `Layout{shape, stride}`: a template whose arguments follow from those of its constructor. */
export function* constructDeduced(
  cx: Context,
  template: Template | LibraryTemplate,
  args: readonly Result[],
  style: Style,
): Run<Value> {
  if (template instanceof Template) return yield* construct(cx, deduceRecord(cx, template, args), args, style);
  const [only] = args.map((arg) => load(cx.m, arg));
  if (args.length === 1 && template.split?.(cx, only)) return yield* initialize(cx, undefined, args[0]);
  const defaulted = !template.maker && args.length === 0 ? trial(cx, () => template.instance(cx, [])) : undefined;
  if (defaulted !== undefined) return yield* construct(cx, asType(defaulted), args, style);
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
  if (named instanceof QualifiedType && named.reference && items.length === 1)
    return yield* finish(castTo(cx, named, items[0]));
  return yield* construct(
    cx,
    named instanceof Unknown ? named : asType(named ?? NOTHING),
    items,
    'braces',
    node.designators,
  );
}

/** A cast to a reference names the same place: as a base, as what it is the base of, or as other bytes altogether. */
function castPlace(cx: Context, type: Type, operand: Ref, reinterprets: boolean): Result {
  const bare = unqualified(type);
  const isSame = bare instanceof ValueType || sameType(bare, typeOfResult(cx, operand));
  const related = isSame ? operand : reinterprets ? undefined : viewAs(operand, bare);
  const pointer = related ? undefined : castPointer(cx, addressOf(cx, operand), new PointerType(bare), true);
  const place =
    related ??
    (pointer && (pointer instanceof Pointer || pointer instanceof Address || isSplit(pointer))
      ? pointedTo(cx, pointer)
      : operand);
  return isRef(place) ? requalified(place, isConstType(type), referenceOf(type) === '&&') : place;
}

/** Going through `void*` leaves out the step to a base. */
function castPointer({ m }: Context, value: Value, type: Type, reinterprets: boolean): Value {
  return convert(m, reinterprets && value instanceof Pointer ? value.with({ type: VOID }) : value, type);
}

export function castTo(cx: Context, type: Type, operand: Result, reinterprets = false): Step<Result> {
  const bare = unqualified(type);
  if (bare === VOID) return NOTHING;
  if (bare instanceof Unknown) return new Unknown(bare.cause);
  if (referenceOf(type) && isRef(operand)) return castPlace(cx, type, operand, reinterprets);
  if (referenceOf(type) && recordOf(operand))
    return castPlace(cx, type, new Cell('a temporary', operand as Value, cx.m.mask.count), reinterprets);
  if (reinterprets && bare instanceof PointerType)
    return castPointer(cx, copyOf(cx.m, load(cx.m, operand)), bare, true);
  if (!recordOf(operand) || bare instanceof UserRecord) return initialized(cx, bare, operand);
  return after(start(builtInValue(cx, operand, bare)), (value) => initialized(cx, bare, value));
}

export function* evaluateNew(cx: Context, node: Extract<Expr, { kind: 'new' }>, scope: Scope): Run<Result> {
  const { m } = cx;
  const type = evaluateType(cx, node.type, scope);
  const args = yield* evaluateList(cx, node.args ?? [], scope);
  const allocator =
    type instanceof UserRecord && !node.count ? resolved(type.member('operator new') ?? NOTHING) : undefined;
  const memory = node.place
    ? yield* evaluate(cx, node.place, scope)
    : allocator instanceof Overloads && (yield* callOverloads(cx, allocator, [new Scalar(ULONG, type.bits / 8)]));
  if (memory !== false) {
    const address = convert(m, load(m, memory), new PointerType(type));
    const [place, value] = [pointedTo(cx, address), yield* construct(cx, type, args, node.args ? 'parens' : 'default')];
    if (isRef(place) && (node.args || !startsPlainly(type))) store(m, place, value);
    return address;
  }
  if (node.count) {
    const length = arrayLength(cx, node.count, scope);
    if (length > 0 && (args.length > 0 || !startsPlainly(type)))
      return copyOf(m, yield* constructArray(cx, new ArrayType(type, length), args, node.args ? 'braces' : 'default'));
    return m.heap.allocate({ space: 'host', type, count: length, zeroed: node.args !== undefined });
  }
  const object = new Cell(
    'a new object',
    yield* construct(cx, type, args, node.args ? 'parens' : 'default'),
    m.mask.count,
  );
  storeUnions(cx, object);
  return addressOf(cx, object);
}

export function* evaluateDelete(cx: Context, operand: Expr | undefined, scope: Scope): Run<Result> {
  const pointer = operand && load(cx.m, yield* evaluate(cx, operand, scope));
  if (pointer instanceof Address) yield* destroy(cx, [originOf(pointer.target)]);
  else if (pointer instanceof Pointer && pointer.at === 0 && !isNull(pointer) && runsCodeToEnd(pointee(pointer)))
    yield* destroy(cx, elementsOf(pointer.with({ extent: Math.floor(pointer.buffer.bits / pointer.type.bits) })));
  const type = pointer instanceof Pointer && !isNull(pointer) && pointee(pointer);
  const release = type instanceof UserRecord && resolved(type.member('operator delete') ?? NOTHING);
  if (pointer && release instanceof Overloads) yield* callOverloads(cx, release, [pointer]);
  return NOTHING;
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
  return yield* finish(constructedFrom(cx, type, init, scope));
}

export function constructedFrom(cx: Context, type: Type, init: Initializer | undefined, scope: Scope): Step<Value> {
  if (!init) return start(construct(cx, type, [], 'default'));
  return after(runList(cx, init.args, scope), (args) => {
    cx.at(init.args[0]?.span ?? cx.m.span);
    const [only] = args;
    const copies = init.style === 'equals' && !(type instanceof ArrayType && !(only instanceof InitList));
    return copies ? initialized(cx, type, only) : start(construct(cx, type, args, 'parens'));
  });
}
