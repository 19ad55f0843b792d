import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import { constantOf } from '../../../cute/builtin.ts';
import { convert } from '../../../machine/conversion.ts';
import { isUnsetPointer } from '../../../machine/heap.ts';
import { copyOf, load, oneOfPlaces, read, write } from '../../../machine/memory.ts';
import type { Run } from '../../../machine/signals.ts';
import { Paused, type Step, after, atOnce, catching, finish, later, start } from '../../../machine/step.ts';
import { describeKind } from '../../../machine/summary.ts';
import type { BindingRecord } from '../../../machine/trace.ts';
import {
  ArrayType,
  PointerType,
  type ReferenceKind,
  type Type,
  ValueType,
  alignmentOf,
  isConstType,
  isScalarType,
  isType,
  isVolatileType,
  pointee,
  referenceOf,
  sameType,
  similarTypes,
  typeOf,
  unqualified,
} from '../../../machine/type.ts';
import { narrowed } from '../../../machine/per-thread.ts';
import {
  Cell,
  PerThread,
  type Result,
  Stored,
  Struct,
  Unknown,
  type Value,
  isRef,
  isTupleValue,
} from '../../../machine/value.ts';
import type { Mask } from '../../../tensor/mask.ts';
import { isExpiring, isReadOnly, partOf, requalified, viewAs, withConst } from '../../../machine/view.ts';
import { Pointer, baseIterator } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { type BindingDecl, type Expr, PRELUDE_FILE, type VariableDecl } from '../syntax/ast.ts';
import { perNode } from '../syntax/walk.ts';
import { isLibraryFile } from '../types/context.ts';
import { declareOutOfLine, declareTemplate, onHost } from '../types/declaration.ts';
import { LibraryTemplate } from '../types/library-template.ts';
import { recordOf } from '../types/member-lookup.ts';
import { UserRecord } from '../types/record.ts';
import { Deferred, InitList, type Scope, instanceKey } from '../types/scope.ts';
import { asConstant } from '../types/template.ts';
import {
  DeducedType,
  decayed,
  declaredType,
  deducedPart,
  evaluateQualifiedType,
  typeOfResult,
} from '../types/type-expression.ts';
import { elementsOf, storeUnions } from './aggregate.ts';
import { construct, constructDeduced, constructedFrom, initialized } from './construction.ts';
import type { Context } from './context.ts';
import { evaluateNow, runExpression, runList } from './expression.ts';
import { endWithScope, keepTemporary, runsCodeToEnd } from './lifetime.ts';
import { fieldOf } from './member.ts';
import { pointedTo } from './operator.ts';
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
  if (isLibraryFile(cx, site.span.file)) return;
  const { name, span, endLine, role } = site;
  const sample = m.bind({ name, span, endLine, role, scope: cx.owner }, value);
  if (place instanceof Cell && !memory && m.unevaluated === 0) m.probe?.named?.(name, place);
  if (sample && value instanceof Struct) show(cx, value, sample);
  const isUnset =
    value instanceof Pointer ? isUnsetPointer(value) : value instanceof Unknown && value.reason === NEVER_ASSIGNED;
  if (place instanceof Cell && isUnset) {
    place.onFirstAssignment = (first) => sample && (sample.value = first);
  }
}

export const NEVER_ASSIGNED = 'it was never given a value';

/** What these threads have of a variable, if none of them has assigned it. */
export function unsetFor(threads: Mask, value: Value): Unknown | undefined {
  const own = value instanceof PerThread ? narrowed(threads, value) : value;
  return own instanceof Unknown && !(own instanceof PerThread) && own.reason === NEVER_ASSIGNED ? own : undefined;
}

/** A variable's integer remembers its name, and stays a compile-time constant only if the variable is `const`. */
export function cellFor(cx: Context, name: string, given: Value, isConst: boolean): Cell {
  const { m } = cx;
  if (given instanceof Scalar) {
    const origin = given.origin ?? `\`${name}\`, line ${m.span.line}`;
    return new Cell(
      name,
      new Scalar(given.type, given.data, given.constant && isConst, given.wide, origin),
      m.mask.count,
      isConst,
    );
  }
  const isArray = given instanceof Pointer && given.extent !== undefined;
  const cell = new Cell(
    name,
    isArray ? withConst(given, isConst) : given,
    m.mask.count,
    isConst && !(given instanceof Pointer),
  );
  if (given instanceof Struct) storeUnions(cx, cell);
  return cell;
}

/** Whether a reference to `type` needs a temporary for an object of the type `own`. */
function needsTemporary(type: Type, own: Type): boolean {
  if (type instanceof DeducedType || type instanceof Unknown || own instanceof Unknown || sameType(type, own))
    return false;
  if (own instanceof UserRecord) return !own.derivesFrom(type) && own.staticBase === undefined;
  if (type instanceof PointerType)
    return own instanceof ArrayType || (own instanceof PointerType && !deducedPart(type) && !similarTypes(type, own));
  return isScalarType(type) || type instanceof UserRecord || (type instanceof ValueType && isTupleValue(type.example));
}

/** The place that a reference of that type is bound to. */
export function referenceTo(cx: Context, name: string, declared: Type, given: Result): Step<Result> {
  const [type, isConst] = [unqualified(declared), isConstType(declared)];
  if (given instanceof InitList || needsTemporary(type, typeOfResult(cx, given)))
    return after(initialized(cx, deducedPart(type) ? undefined : type, given), (value) =>
      cellFor(cx, name, value, isConst),
    );
  if (given instanceof Stored && isVolatileType(declared) && !given.pointer.isVolatile)
    return referenceTo(cx, name, declared, new Stored(given.pointer.with({ isVolatile: true })));
  if (given instanceof Unknown && given.cause.places.length > 0 && !isConst)
    return oneOfPlaces(cx.m, given, given.cause);
  const place = isRef(given) ? given : cellFor(cx, name, given, isConst);
  const part = (type instanceof UserRecord && viewAs(place, type)) || place;
  return requalified(part, isConst || isReadOnly(part));
}

/** The value of an object whose type may be left to its initialiser. */
function valueFor(cx: Context, type: Type, given: Result): Step<Value> {
  if (!deducedPart(type)) return initialized(cx, type, given);
  const step = initialized(cx, undefined, given);
  if (!(type instanceof PointerType && type.readOnly)) return step;
  return after(step, (value) => {
    const own = typeOf(value);
    return own instanceof PointerType ? convert(cx.m, value, new PointerType(own.to, true)) : value;
  });
}

/** `auto&&` and `decltype(auto)` take their kind of reference from what they are given. */
function referenceKind(declared: Type, given: Result): ReferenceKind {
  const [type, reference] = [unqualified(declared), referenceOf(declared)];
  const follows = type instanceof DeducedType && (type.isExact || (reference === '&&' && !isConstType(declared)));
  return !follows || !isRef(given) ? reference : isExpiring(given) ? '&&' : '&';
}

/** The place that a name of that declared type stands for, given its initialiser. */
export function placeOf(cx: Context, name: string, declared: Type, given: Result, scope: Scope): Step<Result> {
  const reference = referenceKind(declared, given);
  try {
    if (reference) (scope.references ??= []).push(name, reference);
    if (reference) return referenceTo(cx, name, declared, given);
    const type = unqualified(declared);
    const step = valueFor(
      cx,
      type instanceof ArrayType && !(given instanceof InitList) ? decayed(declared) : type,
      given,
    );
    const isConst = isConstType(declared) && !(type instanceof ArrayType);
    return step instanceof Paused
      ? after(step, (value) => cellFor(cx, name, value, isConst))
      : cellFor(cx, name, step, isConst);
  } catch (error) {
    return cellFor(cx, name, cx.m.recover(error), false);
  }
}

export function placeFor(cx: Context, name: string, declared: Expr, given: Result, scope: Scope): Run<Result> {
  return later(() => placeOf(cx, name, declaredType(cx, declared, scope), given, scope));
}

/** What a function that is declared to return that type gives its caller. */
export function returnedValue(cx: Context, declared: Type | undefined, given: Result): Step<Result> {
  const reference = declared ? referenceKind(declared, given) : '';
  if (!declared || !reference || !isRef(given))
    return declared ? valueFor(cx, unqualified(declared), given) : initialized(cx, undefined, given);
  return after(referenceTo(cx, '', declared, given), (place) =>
    reference === '&&' && isRef(place) ? requalified(place, isReadOnly(place), true) : place,
  );
}

function startingValue(
  cx: Context,
  { init, span }: VariableDecl,
  type: Type,
  scope: Scope,
  zeroed: boolean,
): Step<Value> {
  const deduced = deducedPart(type);
  if (!deduced)
    return zeroed && !init ? start(construct(cx, type, [], 'braces')) : constructedFrom(cx, type, init, scope);
  return after(runList(cx, init?.args ?? [], scope), (args) => {
    const items = args[0] instanceof InitList ? args[0].items : args;
    const { template } = deduced;
    cx.at(init?.args[0]?.span ?? span);
    const isCopy =
      items.length === 1 &&
      (!template ||
        (items === args && (template instanceof LibraryTemplate || typeOfResult(cx, items[0]) instanceof Unknown)));
    if (isCopy) return valueFor(cx, type, items[0]);
    return template
      ? start(constructDeduced(cx, template, items, items === args ? 'parens' : 'braces'))
      : load(cx.m, args[0] ?? new Unknown(NEVER_ASSIGNED));
  });
}

export function initialValue(cx: Context, decl: VariableDecl, scope: Scope): Run<Value> {
  return later(() => startingValue(cx, decl, unqualified(declaredType(cx, decl.type, scope)), scope, false));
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

/** Its value is set where it is defined, which may be a file that is not read. */
const isExternal = ({ specifiers, init }: VariableDecl): boolean => !init && specifiers.includes('extern');

function isDefinedOutside(name: string, scope: Scope | undefined): boolean {
  return !!scope && ((!scope.names.slots && scope.names.has(name)) || isDefinedOutside(name, scope.parent));
}

/** In bytes. nvcc declares dynamic shared memory with at least this alignment, whatever its type. */
const DYNAMIC_ALIGNMENT = 16;

function inSpace(cx: Context, decl: VariableDecl, declared: Type, space: 'shared' | 'global', scope: Scope): Stored {
  const type = unqualified(declared);
  const isDynamic = space === 'shared' && decl.specifiers.includes('extern') && cx.block;
  const alignment = declaredAlignment(cx, decl, type, scope);
  const pointer = isDynamic
    ? isDynamic.dynamicShared(alignment)
    : cx.m.heap.allocate({
        space,
        type,
        count: 1,
        alignment,
        zeroed: space === 'global' && !decl.init && !isExternal(decl),
      });
  pointer.buffer.name ||= decl.name;
  pointer.buffer.isConstant = decl.specifiers.includes('__constant__');
  if (space === 'shared')
    pointer.buffer.declared ??= {
      alignment: Math.max(alignment, isDynamic ? DYNAMIC_ALIGNMENT : 1),
      isDynamic: !!isDynamic,
    };
  return new Stored(pointer.with({ type, isVolatile: isVolatileType(declared) }));
}

function onDevice(cx: Context, decl: VariableDecl, type: Type, scope: Scope): Step<Result> {
  if (!decl.init) return inSpace(cx, decl, type, 'global', scope);
  return after(startingValue(cx, decl, type, scope, false), (first) => {
    const place = inSpace(cx, decl, typeOf(first), 'global', scope);
    write(cx.m, place.pointer, first);
    return place;
  });
}

/** Parentheses leave no node, but they make the declaration longer than its initialiser. */
const isParenthesized = (decl: VariableDecl, init: Expr): boolean => decl.span.endColumn !== init.span.endColumn;

function newVariable(cx: Context, decl: VariableDecl, scope: Scope): Step<Result> {
  const { name, specifiers, init } = decl;
  if (specifiers.includes('__shared__')) {
    return persistent(decl, instanceKey(scope), cx.block?.statics ?? cx.statics, () =>
      inSpace(cx, decl, evaluateQualifiedType(cx, decl.type, scope), 'shared', scope),
    );
  }
  const declared = declaredType(cx, decl.type, scope);
  const type = unqualified(declared);
  if (init && (referenceOf(declared) || (type instanceof DeducedType && type.isExact))) {
    const isCopy = !referenceOf(declared) && init.args[0].kind === 'name' && !isParenthesized(decl, init.args[0]);
    return after(runExpression(cx, init.args[0], scope), (given) => {
      const only =
        given instanceof InitList && given.items.length === 1 && isRef(given.items[0]) ? given.items[0] : given;
      if (keepTemporary(cx, only)) endWithScope(cx, scope, cellFor(cx, name, only as Struct, false));
      return placeOf(cx, name, isCopy ? new DeducedType() : declared, only, scope);
    });
  }
  const isConstexpr = specifiers.includes('constexpr');
  const isConst = isConstexpr || isConstType(declared);
  if (
    !isConst &&
    specifiers.some((word) => word === '__device__' || word === '__constant__' || word === '__managed__') &&
    !cx.m.launch
  )
    return onDevice(cx, decl, type, scope);
  const isStatic = specifiers.includes('static') && !isConst;
  const instance = isStatic ? instanceKey(scope) : '';
  const earlier = isStatic ? cx.statics.get(decl)?.get(instance) : undefined;
  if (earlier !== undefined) return earlier;
  // What a kernel leaves in a static variable, the next launch reads.
  if (isStatic && cx.m.launch && isScalarType(type))
    return persistent(decl, instance, cx.statics, () =>
      onHost(cx, cx.owner, () => atOnce(onDevice(cx, decl, type, scope))),
    );
  const zeroed = isStatic || (!scope.names.slots && !cx.inputs.assuming && !isExternal(decl));
  return after(startingValue(cx, decl, type, scope, zeroed), (value) => {
    cx.at(decl.nameSpan);
    const cell = cellFor(cx, name, isConstexpr ? asConstant(value) : value, isConst);
    if (isStatic) return persistent(decl, instance, cx.statics, () => cell);
    if (!(value instanceof Scalar) && runsCodeToEnd(value instanceof Struct ? value.type : type))
      endWithScope(cx, scope, cell);
    return cell;
  });
}

export function createVariable(cx: Context, decl: VariableDecl, scope: Scope): Run<Result> {
  return later(() => newVariable(cx, decl, scope));
}

const siteOf = perNode(({ name, nameSpan, span }: VariableDecl): Site => ({
  name,
  span: nameSpan,
  endLine: span.endLine,
  role: 'variable',
}));

export function declareVariable(cx: Context, decl: VariableDecl, scope: Scope): Step<void> {
  if (decl.owner) return declareOutOfLine(cx, decl, decl.owner, scope);
  if (decl.template) return declareTemplate(cx, decl, scope);
  if (isExternal(decl) && !decl.specifiers.includes('__shared__') && isDefinedOutside(decl.name, scope)) return;
  if (decl.specifiers.includes('__shared__') && !cx.block)
    return void scope.with(decl.name, new Deferred(() => atOnce(newVariable(cx, decl, scope))));
  const failed = (error: unknown): Result => new Cell(decl.name, cx.m.recover(error), cx.m.mask.count);
  let step: Step<Result>;
  try {
    step = newVariable(cx, decl, scope);
  } catch (error) {
    step = failed(error);
  }
  if (!(step instanceof Paused)) return bindName(cx, scope, siteOf(decl), step);
  return after(catching(step, failed), (place) => bindName(cx, scope, siteOf(decl), place));
}

export function partsOf(cx: Context, whole: Result, wanted: number): readonly Result[] {
  const record = recordOf(whole);
  // `std::tie` keeps a tuple of addresses.
  if (record?.isLibrary && record.hasField('__places'))
    return partsOf(cx, load(cx.m, fieldOf(cx, whole, '__places')), wanted).map((place) =>
      pointedTo(cx, load(cx.m, place)),
    );
  if (record && !(record.fields.length === 1 && record.isLibrary))
    return record.fields.map(({ name }) => fieldOf(cx, whole, name));
  const value = load(cx.m, record ? fieldOf(cx, whole, record.fields[0].name) : whole);
  if (value instanceof Unknown) return Array<Value>(wanted).fill(new Unknown(value.cause));
  if (isTupleValue(value)) return value.map((item, i) => (isRef(whole) ? partOf(whole, i, item) : item));
  if (value instanceof Pointer && value.extent !== undefined) return elementsOf(value);
  throw new CuteError(`${describeKind(value)} cannot be taken apart`);
}

/** `auto [a, b] = given` */
export function* declareBindings(cx: Context, decl: BindingDecl, given: Result, scope: Scope): Run<void> {
  const declared = declaredType(cx, decl.type, scope);
  let parts: readonly Result[];
  // The names are those of the parts of one hidden variable. A tuple's parts are plain values, so each is copied alone.
  const isWhole = recordOf(given) !== undefined || typeOfResult(cx, given) instanceof ArrayType;
  try {
    cx.at(decl.span);
    const whole = !isWhole
      ? given
      : referenceOf(declared) || recordOf(given)
        ? yield* finish(placeOf(cx, '', declared, given, scope))
        : copyOf(cx.m, load(cx.m, given), true);
    parts = partsOf(cx, whole, decl.names.length);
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
      isWhole && isRef(parts[i]) ? parts[i] : yield* finish(placeOf(cx, name, declared, parts[i], scope)),
    );
  }
}
