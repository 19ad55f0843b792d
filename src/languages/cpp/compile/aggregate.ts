import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import { placeholder } from '../../../machine/conversion.ts';
import { LIMITS } from '../../../machine/limits.ts';
import { copyOf, load, spill } from '../../../machine/memory.ts';
import type { Run } from '../../../machine/signals.ts';
import { finish } from '../../../machine/step.ts';
import {
  ArrayType,
  PointerType,
  type Type,
  ValueType,
  isScalarType,
  referenceOf,
  sameType,
} from '../../../machine/type.ts';
import {
  Cell,
  NOTHING,
  type Ref,
  type Result,
  Stored,
  Struct,
  Unknown,
  type Value,
  isRef,
} from '../../../machine/value.ts';
import { isExpiring, requalified, viewAs } from '../../../machine/view.ts';
import type { Pointer } from '../../../tensor/iterator.ts';
import type { FunctionDecl } from '../syntax/ast.ts';
import { bareType, mentionedNames, perNode } from '../syntax/walk.ts';
import { conversionFor } from '../types/conversion-rank.ts';
import { recordOf } from '../types/member-lookup.ts';
import { findMatch } from '../types/overload.ts';
import { expansions } from '../types/pack.ts';
import type { DeclaredField } from '../types/placement.ts';
import { UserRecord, enclosingRecord } from '../types/record.ts';
import { InitList, Overloads, Scope, type Candidate } from '../types/scope.ts';
import { evaluateType, typeOfResult } from '../types/type-expression.ts';
import { callFunction } from './call.ts';
import { type Style, construct, constructFrom, initialize } from './construction.ts';
import type { Context } from './context.ts';
import { evaluate } from './expression.ts';
import { keepTemporary } from './lifetime.ts';
import { fieldOf } from './member.ts';
import { addressOf } from './operator.ts';
import { NEVER_ASSIGNED, referenceTo } from './variable.ts';

// How the objects of a struct come to be, by a constructor, as a copy or field by field, and how they end.

const hasCopyConstructor = perNode(
  (record: UserRecord): boolean =>
    !!record.constructors?.candidates.some(({ decl, scope }) => {
      const type = decl.params.length === 1 ? bareType(decl.params[0].type) : undefined;
      return (
        type?.kind === 'name' && type.name === record.decl.name && !decl.defined && enclosingRecord(scope) === record
      );
    }),
);

export function someRecord(type: Type, test: (record: UserRecord) => boolean): boolean {
  if (type instanceof ArrayType) return someRecord(type.of, test);
  if (!(type instanceof UserRecord)) return false;
  const inner = [...type.parents, ...type.fields.flatMap((field) => (field.owner === type ? [field.type] : []))];
  return test(type) || inner.some((each) => each !== type && someRecord(each, test));
}

const runsCodeToCopy = perNode((type: Type) => someRecord(type, hasCopyConstructor));
const runsCodeToStart = perNode((type: Type) =>
  someRecord(type, (record) => !!record.constructors || record.fields.some(({ decl }) => decl.init)),
);

/** A library's `operator=` only does what copying its bytes would, unless its struct owns memory and so has a copy constructor. */
export const runsCodeToAssign = perNode((type: Type) =>
  someRecord(
    type,
    (record) => record.scope.names.has('operator=') && (!record.isLibrary || hasCopyConstructor(record)),
  ),
);

/** Whether copying the bytes copies the object. */
export const copiesPlainly = (type: Type): boolean => !runsCodeToCopy(type);

/** Whether a new object needs nothing but zeroed or untouched memory. */
export const startsPlainly = (type: Type): boolean =>
  !(type instanceof ValueType || type instanceof PointerType || runsCodeToStart(type));

/** Whether all new objects are the same, so that one may be copied. Only the program's own code can make them differ. */
export const startsAlike = (type: Type): boolean =>
  !someRecord(type, (record) => !record.isLibrary && runsCodeToStart(record));

/** The bases and the fields that a list of values fills. Of a union it is the first member. */
function elementTypes(record: UserRecord): Type[] {
  const fields = record.fields.filter((field) => field.owner === record && isActive(record, field, undefined));
  return [...record.parents.filter((parent) => parent.fields.length > 0), ...fields.map(({ type }) => type)];
}

/** Takes the items that initialise one object off the front of `rest`. The braces around its parts may be left out. */
export function takeItems(type: Type, rest: Result[]): Result {
  const [first] = rest;
  const isWhole =
    first instanceof InitList ||
    (type instanceof ArrayType
      ? typeof first === 'string' && isScalarType(type.of)
      : !(type instanceof UserRecord) ||
        type.constructors !== undefined ||
        type.fields.length === 0 ||
        recordOf(first)?.derivesFrom(type) ||
        (first instanceof Cell ? first.value : first) instanceof Unknown);
  const types = type instanceof UserRecord && !isWhole ? elementTypes(type) : [];
  const parts = type instanceof ArrayType ? type.length : types.length;
  if (isWhole || !(parts > 0)) return rest.splice(0, 1)[0];
  const items: Result[] = [];
  for (let i = 0; i < parts && rest.length > 0; i++)
    items.push(takeItems(type instanceof ArrayType ? type.of : types[i], rest));
  return new InitList(items);
}

/** A reference is kept as a pointer, so that a copy of the struct refers to the same object. */
function* fieldFrom(cx: Context, { name, type, declared }: DeclaredField, given: Result): Run<Value> {
  if (!referenceOf(declared)) return yield* initialize(cx, type, given);
  const only = given instanceof InitList ? (given.items[0] ?? NOTHING) : given;
  return addressOf(cx, yield* finish(referenceTo(cx, name, declared, only)));
}

function* defaultField(cx: Context, field: DeclaredField, self: Struct, style: Style): Run<Value> {
  const { type, decl, owner } = field;
  if (!decl.init) return yield* construct(cx, type, [], style);
  const scope = new Scope(owner.scope);
  scope.self = new Cell('*this', self, cx.m.mask.count);
  if (referenceOf(field.declared)) return yield* fieldFrom(cx, field, yield* evaluate(cx, decl.init.args[0], scope));
  return yield* constructFrom(cx, type, decl.init, scope);
}

/** Whether a field gets a value. Of a union, the member does that is named, or has a default, or else comes first. */
function isActive(
  record: UserRecord,
  { variant }: DeclaredField,
  named: readonly (string | undefined)[] | undefined,
): boolean {
  if (!variant) return true;
  const rivals = record.fields.filter((field) => field.variant?.union === variant.union);
  const chosen = rivals.find(({ name }) => named?.includes(name)) ?? rivals.find(({ decl }) => decl.init) ?? rivals[0];
  return chosen.variant?.member === variant.member;
}

function fieldsOf(self: Struct): Map<string, Cell> {
  return self.fields as Map<string, Cell>;
}

function adopt(self: Struct, base: UserRecord, part: Value): void {
  const names = self.type.basePart(base)?.names;
  base.fields.forEach(({ name }, i) => {
    const cell = part instanceof Struct ? part.fields.get(name) : new Cell(name, part, 1);
    if (cell) fieldsOf(self).set(names?.[i] ?? name, cell);
  });
}

/** The members of a union share their bytes, so a variable that has one lives in memory. */
export function storeUnions(cx: Context, cell: Cell): void {
  const { value, memory } = cell;
  if (memory || !(value instanceof Struct && value.type instanceof UserRecord && value.type.holdsUnion)) return;
  if (value.type.overlaps) spill(cx.m, cell);
  else for (const field of value.fields.values()) storeUnions(cx, field);
}

/** Each member of a new union gets what the bytes of the chosen one mean to it. */
function withUnionsSettled(cx: Context, struct: Struct): Value {
  if (!struct.type.overlaps) return struct;
  const cell = new Cell('a union', struct, cx.m.mask.count);
  spill(cx.m, cell);
  return load(cx.m, cell);
}

function* fieldByField(
  cx: Context,
  record: UserRecord,
  items: readonly Result[],
  style: Style,
  designators?: InitList['designators'],
  made?: Struct,
): Run<Value> {
  const { m } = cx;
  if (record.parts > LIMITS.parts)
    m.halt(`\`${record.label}\` has more than ${LIMITS.parts} fields in all, which is the limit`);
  const struct = new Struct(record, new Map());
  const rest = designators?.some(Boolean) ? [] : [...items];
  for (const parent of record.parents) {
    const given =
      rest.length > 0 && (parent.fields.length > 0 || rest[0] instanceof InitList || recordOf(rest[0]) === parent);
    const isMade = made && parent.derivesFrom(made.type);
    const part = isMade
      ? made.type === parent
        ? made
        : yield* fieldByField(cx, parent, [], style, undefined, made)
      : yield* given ? initialize(cx, parent, takeItems(parent, rest)) : construct(cx, parent, [], style);
    adopt(struct, parent, part);
  }
  for (const field of record.fields) {
    if (field.owner !== record) continue;
    const active = isActive(record, field, designators);
    const given = !active
      ? undefined
      : rest.length > 0
        ? takeItems(field.type, rest)
        : items[designators?.indexOf(field.name) ?? -1];
    const value =
      given !== undefined
        ? yield* fieldFrom(cx, field, given)
        : active || (items.length === 0 && style !== 'default' && !record.fields.some(({ decl }) => decl.init))
          ? yield* defaultField(cx, field, struct, style)
          : placeholder(m, field.type, NEVER_ASSIGNED);
    fieldsOf(struct).set(field.name, new Cell(field.name, value, m.mask.count));
  }
  if (rest.length > 0 && !record.gap && !record.bases.some((base) => base instanceof ValueType))
    throw new CuteError(
      `\`${record.label}\` has ${count(record.fields.length, 'field')}, and got ${items.length} values`,
    );
  return withUnionsSettled(cx, struct);
}

/** Runs a constructor's `: x(…), Base(…)`. Bases come first and fields in their own order, whatever the list says. */
export function* initializeMembers(cx: Context, decl: FunctionDecl, cell: Cell, scope: Scope): Run<void> {
  const self = cell.value as Struct;
  const record = self.type as UserRecord;
  const inits = decl.memberInits ?? [];
  const isOwnField = (name: string): boolean => record.field(name)?.owner === record;
  const bases = inits
    .filter(({ target }) => target.scope || !isOwnField(target.name))
    .flatMap(({ target, init, expands }) =>
      (expands ? expansions(target, scope) : [scope]).map((outer, i) => {
        const named = record.parents.filter(({ decl: { name } }) => name === target.name && !target.args);
        const type = named.length === 1 && !expands ? named[0] : evaluateType(cx, target, outer);
        const inner = expands
          ? expansions({ kind: 'braces', span: target.span, items: [target, ...init.args] }, scope)[i]
          : outer;
        return { type, init, scope: inner };
      }),
    );
  const delegate = bases.find(({ type }) => sameType(type, record));
  if (delegate) {
    adopt(self, record, yield* constructFrom(cx, record, delegate.init, scope));
    return storeUnions(cx, cell);
  }
  for (const parent of record.parents) {
    const given = bases.find(({ type }) => sameType(type, parent));
    adopt(self, parent, yield* constructFrom(cx, parent, given?.init, given?.scope ?? scope));
  }
  // Value-initialisation zeroes the fields of a struct whose constructor is `= default`.
  const style = decl.body?.body.length === 0 && inits.length === 0 ? 'braces' : 'default';
  for (const field of record.fields) {
    if (field.owner !== record) continue;
    const init = inits.find(({ target }) => target.name === field.name)?.init;
    const value = !init
      ? !field.variant ||
        isActive(
          record,
          field,
          inits.map(({ target }) => target.name),
        )
        ? yield* defaultField(cx, field, self, style)
        : placeholder(cx.m, field.type, NEVER_ASSIGNED)
      : referenceOf(field.declared)
        ? yield* fieldFrom(cx, field, yield* evaluate(cx, init.args[0], scope))
        : yield* constructFrom(cx, field.type, init, scope);
    fieldsOf(self).set(field.name, new Cell(field.name, value, cx.m.mask.count));
  }
  storeUnions(cx, cell);
}

export function elementsOf(array: Pointer): Stored[] {
  return Array.from({ length: array.extent ?? 0 }, (_, i) => new Stored(array.element(i)));
}

/** The copy that the compiler writes: each base and each field is copied, or moved, in its own way. */
function* copyRecord(cx: Context, record: UserRecord, original: Ref): Run<Value> {
  const { m } = cx;
  if (copiesPlainly(record)) return copyOf(m, load(m, original));
  const copy = new Struct(record, new Map());
  const source = (place: Result): Result =>
    isExpiring(original) && isRef(place) ? requalified(place, false, true) : place;
  for (const parent of record.parents) adopt(copy, parent, yield* initialize(cx, parent, original));
  for (const { name, type, owner, declared } of record.fields) {
    if (owner !== record) continue;
    const place = fieldOf(cx, original, name);
    const value = referenceOf(declared)
      ? addressOf(cx, place)
      : copiesPlainly(type)
        ? copyOf(m, load(m, place), true)
        : yield* initialize(
            cx,
            type,
            type instanceof ArrayType ? new InitList(elementsOf(load(m, place) as Pointer)) : source(place),
          );
    fieldsOf(copy).set(name, new Cell(name, value, m.mask.count));
  }
  return copy;
}

/** The constructors that take an `initializer_list`. Braces prefer them to all others. */
const listConstructors = perNode((candidates: readonly Candidate[]) =>
  candidates.filter(
    ({ decl: { params } }) => params.length === 1 && mentionedNames(params[0].type).has('initializer_list'),
  ),
);

export function* constructRecord(
  cx: Context,
  record: UserRecord,
  args: readonly Result[],
  style: Style,
  designators?: InitList['designators'],
): Run<Value> {
  const { m } = cx;
  const [first] = args;
  const source = args.length === 1 && !designators ? recordOf(first) : undefined;
  if (source === record && !isRef(first)) return (keepTemporary(cx, first), first);
  const isDeleted = (): boolean =>
    m.trials > 0 && !!record.constructors && findMatch(cx, record.constructors, args)?.decl.defined === 'delete';
  if (source?.derivesFrom(record) && !hasCopyConstructor(record) && !isDeleted()) {
    const whole = isRef(first) ? first : new Cell('', first, m.mask.count);
    return yield* copyRecord(cx, record, viewAs(whole, record) ?? whole);
  }
  const { constructors } = record;
  const unknown = args.length === 1 && style !== 'braces' && typeOfResult(cx, first);
  if (unknown instanceof Unknown && !(record.isLibrary && constructors)) return unknown;
  const forLists =
    style === 'braces' && args.length > 0 && source !== record && constructors
      ? listConstructors(constructors.candidates)
      : [];
  const list = [new InitList(args)];
  const asList = forLists.length > 0 ? findMatch(cx, new Overloads('constructor', forLists), list) : undefined;
  const given = asList ? list : args;
  const match = asList ?? (constructors && findMatch(cx, constructors, args));
  const conversion = !match && source && conversionFor(cx, first, record, true);
  if (conversion) return yield* initialize(cx, record, yield* callFunction(cx, conversion, [], first, 'conversion'));
  // `T({…})` copies from the T that the list makes.
  if (constructors && !match && style === 'parens' && args.length === 1 && first instanceof InitList)
    return yield* constructRecord(cx, record, first.items, 'braces', first.designators);
  const isImplicit = !record.scope.names.has('constructor') && args.length === 0;
  if (!constructors || isImplicit || (!match && isAggregate(constructors))) {
    if (style === 'parens' && args.length > 0 && m.trials > 0 && !record.isLibrary)
      throw new CuteError(`\`${record.label}\` has no constructor`);
    return yield* fieldByField(cx, record, args, style === 'default' ? style : 'braces', designators);
  }
  if (!match || (match.decl.defined === 'delete' && m.trials > 0)) {
    const message = `no constructor of \`${record.label}\` takes (${args.map((arg) => typeOfResult(cx, arg).name).join(', ')})`;
    if (record.gap) return m.unknown(message);
    throw new CuteError(message);
  }
  const owner = enclosingRecord(match.scope) ?? record;
  const self = new Cell('*this', new Struct(owner, new Map()), m.mask.count);
  const result = yield* callFunction(cx, match, given, self, record.decl.name ?? '');
  const made = result instanceof Unknown ? result : load(m, self);
  return owner === record || !(made instanceof Struct)
    ? made
    : yield* fieldByField(cx, record, [], 'default', undefined, made);
}

/** In C++17, a struct whose constructors are all defaulted or deleted is still filled from a list. */
const isAggregate = ({ candidates }: Overloads): boolean => candidates.every(({ decl }) => decl.defined);
