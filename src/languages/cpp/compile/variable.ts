import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import { constantOf } from '../../../cute/builtin.ts';
import { isUnsetPointer } from '../../../machine/heap.ts';
import { load, read, spill, write } from '../../../machine/memory.ts';
import { type Run, drain } from '../../../machine/signals.ts';
import { describeKind } from '../../../machine/summary.ts';
import type { BindingRecord } from '../../../machine/trace.ts';
import {
  ArrayType,
  type Type,
  alignmentOf,
  isScalarType,
  isType,
  pointee,
  sameType,
  typeOf,
} from '../../../machine/type.ts';
import {
  Cell,
  Part,
  type Result,
  Stored,
  Struct,
  Unknown,
  type Value,
  isRef,
  isTupleValue,
} from '../../../machine/value.ts';
import { Pointer, baseIterator } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { LibraryTemplate } from '../builtins/library-template.ts';
import { PRELUDE_FILE } from '../builtins/prelude.ts';
import type { BindingDecl, Expr, VariableDecl } from '../syntax/ast.ts';
import { bareType, isReference } from '../syntax/walk.ts';
import { elementsOf } from '../types/aggregate.ts';
import { asConstant } from '../types/constant.ts';
import { construct, constructDeduced, constructFrom, initialize } from '../types/construction.ts';
import { UserRecord } from '../types/record.ts';
import { Deferred, InitList, type Scope, Template } from '../types/scope.ts';
import { evaluateType, isDeduced, typeOfResult } from '../types/type-expression.ts';
import type { Context } from './context.ts';
import { evaluate, evaluateList, evaluateNow } from './expression.ts';
import { fieldOf, recordOf } from './member.ts';
import { lookUp } from './name.ts';
import { show } from './shown.ts';

type Site = Omit<BindingRecord, 'path' | 'samples' | 'scope'>;

/** A buffer is called after the first variable that holds it. */
export function nameBuffers(value: Value, name: string): void {
  const target = value instanceof Tensor ? baseIterator(value.iterator) : value;
  if (target instanceof Pointer) target.buffer.name ||= name;
  if (!(target instanceof Struct)) return;
  const isLibrary = target.type instanceof UserRecord && target.type.isLibrary;
  for (const [field, cell] of target.fields) nameBuffers(cell.value, isLibrary ? name : `${name}.${field}`);
}

/** Declares a name, and remembers its value for the report. */
export function bindName(cx: Context, scope: Scope, site: Site, place: Result): void {
  const { m } = cx;
  scope.with(site.name, place);
  if (site.span.file === PRELUDE_FILE) return;
  const memory = place instanceof Stored ? place.pointer : place instanceof Cell ? place.memory : undefined;
  const value = !memory ? load(m, place) : pointee(memory) instanceof ArrayType ? read(m, memory) : memory;
  if (!(value instanceof Scalar)) nameBuffers(value, site.name);
  const { name, span, endLine, role } = site;
  const sample = m.bind({ name, span, endLine, role, scope: cx.owner }, value);
  if (sample && value instanceof Struct) show(cx, value, sample);
  const isUnset =
    value instanceof Pointer ? isUnsetPointer(value) : value instanceof Unknown && value.reason === NEVER_ASSIGNED;
  if (place instanceof Cell && isUnset) {
    place.onFirstAssignment = (first) => sample && (sample.value = first);
  }
}

export const NEVER_ASSIGNED = 'it was never given a value';

/** A variable's integer remembers its name, and stays a compile-time constant only if the variable is `const`. */
function cellFor(cx: Context, name: string, given: Value, isConst: boolean): Cell {
  const { m } = cx;
  let value = given;
  if (value instanceof Scalar) {
    const origin = value.origin ?? `\`${name}\`, line ${m.span.line}`;
    value = new Scalar(value.type, value.data, value.constant && isConst, value.wide, origin);
  }
  return new Cell(name, value, m.mask.count, isConst && !(value instanceof Pointer));
}

/** The place that a name of that declared type stands for, given its initialiser. */
export function* placeFor(cx: Context, name: string, declared: Expr, given: Result, scope: Scope): Run<Result> {
  const type = isDeduced(cx, declared, scope) ? undefined : evaluateType(cx, declared, scope);
  if (isReference(declared) && !(given instanceof InitList)) {
    const converts =
      type &&
      !(type instanceof Unknown) &&
      (isScalarType(type)
        ? !sameType(type, typeOfResult(cx, given))
        : type instanceof UserRecord && !recordOf(given)?.derivesFrom(type));
    if (!converts) return isRef(given) ? given : cellFor(cx, name, given, false);
  }
  try {
    return cellFor(cx, name, yield* initialize(cx, type, given), declared.kind === 'const');
  } catch (error) {
    return cellFor(cx, name, cx.m.recover(error), false);
  }
}

export function* initialValue(cx: Context, decl: VariableDecl, scope: Scope, zeroed = false): Run<Value> {
  const { init } = decl;
  if (!isDeduced(cx, decl.type, scope)) {
    const type = evaluateType(cx, decl.type, scope);
    return yield* zeroed && !init ? construct(cx, type, [], 'braces') : constructFrom(cx, type, init, scope);
  }
  const args = yield* evaluateList(cx, init?.args ?? [], scope);
  const items = args[0] instanceof InitList ? args[0].items : args;
  const named = evaluateNow(cx, bareType(decl.type), scope, 'type');
  cx.at(init?.args[0]?.span ?? decl.span);
  const isCopy =
    items.length === 1 && (items === args || !(named instanceof Template || named instanceof LibraryTemplate));
  if (isCopy && (init?.style === 'equals' || !(named instanceof Template)))
    return yield* initialize(cx, undefined, items[0]);
  if (named instanceof Template || named instanceof LibraryTemplate)
    return yield* constructDeduced(cx, named, items, 'braces');
  return load(cx.m, args[0] ?? new Unknown(NEVER_ASSIGNED));
}

/** Memory that outlives the call: one for each block, or one for the program. */
function persistent(decl: VariableDecl, key: string, store: Context['statics'], make: () => Result): Result {
  const instances = store.get(decl) ?? new Map<string, Result>();
  const found = instances.get(key) ?? make();
  store.set(decl, instances.set(key, found));
  return found;
}

/** In bytes: what `alignas` asks for, or else the type's own. */
function declaredAlignment(cx: Context, { alignment }: VariableDecl, type: Type, scope: Scope): number {
  const asked = alignment && load(cx.m, evaluateNow(cx, alignment, scope));
  const bytes = asked === undefined ? 0 : isType(asked) ? alignmentOf(asked) / 8 : constantOf(asked);
  return Math.max(bytes || 1, alignmentOf(type) / 8 || 1);
}

function inSpace(cx: Context, decl: VariableDecl, type: Type, space: 'shared' | 'global', scope: Scope): Stored {
  const isDynamic = space === 'shared' && decl.specifiers.includes('extern') && cx.block;
  const pointer = isDynamic
    ? isDynamic.dynamicShared()
    : cx.m.heap.allocate({ space, type, count: 1, zeroed: space === 'global' && !decl.init });
  pointer.buffer.name ||= decl.name;
  if (space === 'shared')
    pointer.buffer.declared ??= { alignment: declaredAlignment(cx, decl, type, scope), isDynamic: !!isDynamic };
  return new Stored(pointer.with({ type }));
}

function* createVariable(cx: Context, decl: VariableDecl, scope: Scope): Run<Result> {
  const { name, specifiers, init } = decl;
  if (specifiers.includes('__shared__')) {
    return persistent(decl, cx.frame.instance(), cx.block?.statics ?? cx.statics, () =>
      inSpace(cx, decl, evaluateType(cx, decl.type, scope), 'shared', scope),
    );
  }
  if (isReference(decl.type) && init)
    return yield* placeFor(cx, name, decl.type, yield* evaluate(cx, init.args[0], scope), scope);
  const isConst = specifiers.includes('constexpr') || decl.type.kind === 'const';
  if (!isConst && ['__device__', '__constant__'].some((space) => specifiers.some((given) => given === space))) {
    const first = init && (yield* initialValue(cx, decl, scope));
    const place = inSpace(
      cx,
      decl,
      first === undefined ? evaluateType(cx, decl.type, scope) : typeOf(first),
      'global',
      scope,
    );
    if (first !== undefined) write(cx.m, place.pointer, first);
    return place;
  }
  const isStatic = specifiers.includes('static') && !isConst;
  const instance = isStatic ? (scope.record?.name ?? cx.frame.instance()) : '';
  const earlier = isStatic ? cx.statics.get(decl)?.get(instance) : undefined;
  if (earlier !== undefined) return earlier;
  const value = yield* initialValue(cx, decl, scope, isStatic || (scope === cx.globals && !cx.inputs.assuming));
  cx.at(decl.nameSpan);
  const cell = cellFor(cx, name, specifiers.includes('constexpr') ? asConstant(value) : value, isConst);
  if (value instanceof Struct && value.type instanceof UserRecord && value.type.decl.union) spill(cx.m, cell);
  return isStatic ? persistent(decl, instance, cx.statics, () => cell) : cell;
}

export function* declareVariable(cx: Context, decl: VariableDecl, scope: Scope): Run<void> {
  const site: Site = { name: decl.name, span: decl.nameSpan, endLine: decl.span.endLine, role: 'variable' };
  if (decl.name.includes('::')) {
    // `int S::n = 1;` gives a static member its value.
    const [owner, name] = decl.name.split('::');
    const record = lookUp(cx, scope, owner);
    if (record instanceof UserRecord && decl.init)
      record.scope.with(name, yield* createVariable(cx, decl, record.scope));
    return;
  }
  if (decl.specifiers.includes('__shared__') && !cx.block) {
    scope.with(decl.name, new Deferred(() => drain(createVariable(cx, decl, scope))));
    return;
  }
  let place: Result;
  try {
    place = yield* createVariable(cx, decl, scope);
  } catch (error) {
    place = new Cell(decl.name, cx.m.recover(error), cx.m.mask.count);
  }
  bindName(cx, scope, site, place);
  const isOwn = !isReference(decl.type) && !decl.specifiers.includes('static') && place instanceof Cell;
  if (isOwn && recordOf(place)?.member('destructor')) (scope.mortals ??= []).push(place);
}

export function partsOf(cx: Context, whole: Result, wanted: number): readonly Result[] {
  const record = recordOf(whole);
  if (record && !(record.fields.length === 1 && record.isLibrary))
    return record.fields.map(({ name }) => fieldOf(cx, whole, name));
  const value = load(cx.m, record ? fieldOf(cx, whole, record.fields[0].name) : whole);
  if (value instanceof Unknown) return Array<Value>(wanted).fill(new Unknown(value.cause));
  if (isTupleValue(value)) return value.map((item, i) => (isRef(whole) ? new Part(whole, i) : item));
  if (value instanceof Pointer && value.extent !== undefined) return elementsOf(value);
  throw new CuteError(`${describeKind(value)} cannot be taken apart`);
}

/** `auto [a, b] = given` */
export function* declareBindings(cx: Context, decl: BindingDecl, given: Result, scope: Scope): Run<void> {
  let parts: readonly Result[];
  try {
    cx.at(decl.span);
    parts = partsOf(cx, given, decl.names.length);
    if (parts.length !== decl.names.length)
      throw new CuteError(
        `the value has ${count(parts.length, 'part')}, and there are ${count(decl.names.length, 'name')}`,
      );
  } catch (error) {
    parts = Array<Value>(decl.names.length).fill(cx.m.recover(error));
  }
  for (const [i, { name, span }] of decl.names.entries()) {
    bindName(
      cx,
      scope,
      { name, span, endLine: decl.span.endLine, role: 'variable' },
      yield* placeFor(cx, name, decl.type, parts[i], scope),
    );
  }
}
