import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { asType } from '../../../cute/builtin.ts';
import { LIMITS } from '../../../machine/limits.ts';
import { copyOf, load } from '../../../machine/memory.ts';
import { type Run, Unsupported } from '../../../machine/signals.ts';
import { ArrayType, PointerType, type Type, ValueType, isScalarType, sameType } from '../../../machine/type.ts';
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
import { callFunction, callOverloads } from '../compile/call.ts';
import { type Style, construct, constructFrom, initialize } from './construction.ts';
import type { Context } from '../compile/context.ts';
import { Deduction } from './deduction.ts';
import { evaluate } from '../compile/expression.ts';
import { methodOf, recordOf } from '../compile/member.ts';
import { addressOf } from '../compile/operator.ts';
import { findMatch } from './overload.ts';
import { type DeclaredField, UserRecord, isField } from './record.ts';
import { InitList, Scope, type Template } from './scope.ts';
import type { FunctionDecl } from '../syntax/ast.ts';
import { instantiate } from './template.ts';
import { evaluateType, typeOfResult } from './type-expression.ts';
import { bareType, isReference, mentionedNames } from '../syntax/walk.ts';

// How the objects of a struct come to be: by a constructor, as a copy, or field by field.

function hasCopyConstructor(record: UserRecord): boolean {
  return !!record.constructors?.candidates.some(({ decl }) => {
    const type = decl.params.length === 1 ? bareType(decl.params[0].type) : undefined;
    const doesWork = (decl.body?.body.length ?? 0) + (decl.memberInits?.length ?? 0) > 0;
    return type?.kind === 'name' && type.name === record.decl.name && doesWork;
  });
}

function someRecord(type: Type, test: (record: UserRecord) => boolean): boolean {
  if (type instanceof ArrayType) return someRecord(type.of, test);
  if (!(type instanceof UserRecord)) return false;
  return test(type) || type.fields.some((field) => field.type !== type && someRecord(field.type, test));
}

/** Whether copying the bytes copies the object. */
export const copiesPlainly = (type: Type): boolean => !someRecord(type, hasCopyConstructor);

/** Whether a new object needs nothing but zeroed or untouched memory. */
export function startsPlainly(type: Type): boolean {
  if (type instanceof ValueType || type instanceof PointerType) return false;
  return !someRecord(type, (record) => !!record.constructors || record.fields.some(({ decl }) => decl.init));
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
  const parts = type instanceof UserRecord ? type.fields.length : type instanceof ArrayType ? type.length : 0;
  if (isWhole || !(parts > 0)) return rest.splice(0, 1)[0];
  const items: Result[] = [];
  for (let i = 0; i < parts && rest.length > 0; i++) {
    items.push(takeItems(type instanceof UserRecord ? type.fields[i].type : (type as ArrayType).of, rest));
  }
  return new InitList(items);
}

/** A reference is kept as a pointer, so that a copy of the struct refers to the same object. */
function* fieldFrom(cx: Context, { type, decl }: DeclaredField, given: Result): Run<Value> {
  if (!isReference(decl.type)) return yield* initialize(cx, type, given);
  return addressOf(cx, given instanceof InitList ? (given.items[0] ?? NOTHING) : given);
}

function* defaultField(cx: Context, { type, decl, owner }: DeclaredField, self: Result, style: Style): Run<Value> {
  if (!decl.init) return yield* construct(cx, type, [], style);
  const scope = new Scope(owner.scope);
  scope.self = self;
  return yield* constructFrom(cx, type, decl.init, scope);
}

function adopt(fields: Map<string, Cell>, part: Value): void {
  if (part instanceof Struct) for (const [name, cell] of part.fields) fields.set(name, cell);
}

function* fieldByField(
  cx: Context,
  record: UserRecord,
  items: readonly Result[],
  style: Style,
  designators?: InitList['designators'],
): Run<Struct> {
  if (record.parts > LIMITS.parts)
    cx.m.halt(`\`${record.label}\` has more than ${LIMITS.parts} fields in all, which is the limit`);
  const fields = new Map<string, Cell>();
  const struct = new Struct(record, fields);
  const rest = designators?.some(Boolean) ? [] : [...items];
  for (const parent of record.parents) {
    const given = rest.length > 0 && (parent.fields.length > 0 || rest[0] instanceof InitList);
    adopt(fields, yield* given ? initialize(cx, parent, takeItems(parent, rest)) : construct(cx, parent, [], style));
  }
  for (const field of record.fields) {
    if (field.owner !== record) continue;
    const given = rest.length > 0 ? takeItems(field.type, rest) : items[designators?.indexOf(field.name) ?? -1];
    const value = yield* given === undefined ? defaultField(cx, field, struct, style) : fieldFrom(cx, field, given);
    fields.set(field.name, new Cell(field.name, value, cx.m.mask.count));
  }
  if (rest.length > 0 && !record.gap)
    throw new CuteError(
      `\`${record.label}\` has ${count(record.fields.length, 'field')}, and got ${items.length} values`,
    );
  return struct;
}

/** Runs a constructor's `: x(…), Base(…)`. Bases come first and fields in their own order, whatever the list says. */
export function* initializeMembers(cx: Context, decl: FunctionDecl, self: Struct, scope: Scope): Run<void> {
  const record = self.type as UserRecord;
  const fields = self.fields as Map<string, Cell>;
  const inits = decl.memberInits ?? [];
  const bases = inits
    .filter(({ target }) => !record.hasField(target.name))
    .map(({ target, init }) => {
      const parent = record.parents.find(({ decl: { name } }) => name === target.name && !target.args);
      return { type: parent ?? evaluateType(cx, target, scope), init };
    });
  const delegate = bases.find(({ type }) => sameType(type, record));
  if (delegate) return adopt(fields, yield* constructFrom(cx, record, delegate.init, scope));
  for (const parent of record.parents) {
    const init = bases.find(({ type }) => sameType(type, parent))?.init;
    adopt(fields, yield* constructFrom(cx, parent, init, scope));
  }
  // `= default` leaves a body with no text, and value-initialisation then zeroes the fields.
  const style = decl.body?.body.length === 0 && inits.length === 0 ? 'braces' : 'default';
  for (const field of record.fields) {
    if (field.owner !== record) continue;
    const init = inits.find(({ target }) => target.name === field.name)?.init;
    const value = !init
      ? yield* defaultField(cx, field, self, style)
      : isReference(field.decl.type)
        ? yield* fieldFrom(cx, field, yield* evaluate(cx, init.args[0], scope))
        : yield* constructFrom(cx, field.type, init, scope);
    fields.set(field.name, new Cell(field.name, value, cx.m.mask.count));
  }
}

function* copyRecord(cx: Context, original: Ref): Run<Value> {
  const { m } = cx;
  const copy = copyOf(m, load(m, original));
  if (!(copy instanceof Struct)) return copy;
  for (const { name, type } of copy.type.fields) {
    const cell = copy.fields.get(name);
    if (!cell || copiesPlainly(type)) continue;
    const { value } = cell;
    const elements = value instanceof Pointer && type instanceof ArrayType ? elementsOf(value) : undefined;
    cell.value = yield* initialize(cx, type, elements ? new InitList(elements) : cell);
  }
  return copy;
}

export function elementsOf(array: Pointer): Stored[] {
  return Array.from({ length: array.extent ?? 0 }, (_, i) => new Stored(array.element(i)));
}

export function* constructRecord(
  cx: Context,
  record: UserRecord,
  args: readonly Result[],
  style: Style,
  designators?: InitList['designators'],
): Run<Value> {
  const { m } = cx;
  const [first] = args;
  if (args.length === 1 && recordOf(first)?.derivesFrom(record) && !(isRef(first) && hasCopyConstructor(record))) {
    return isRef(first) ? yield* copyRecord(cx, first) : first;
  }
  const { constructors } = record;
  const unknown = args.length === 1 && style !== 'braces' && typeOfResult(cx, first);
  if (unknown instanceof Unknown && !(record.isLibrary && constructors)) return unknown;
  // `using Base::Base` is the only way for arguments in parentheses to reach a struct with no constructor.
  const inherits = style === 'parens' && args.length > 0 && record.parents[0]?.constructors;
  if (!constructors && inherits) return yield* fieldByField(cx, record, [new InitList(args)], 'braces');
  if (!constructors) return yield* fieldByField(cx, record, args, style === 'default' ? style : 'braces', designators);

  const listed =
    style === 'braces' &&
    args.length > 0 &&
    constructors.candidates.some(
      ({ decl }) => decl.params.length === 1 && mentionedNames(decl.params[0].type).has('initializer_list'),
    );
  const given = listed ? [new InitList(args)] : args;
  const match = findMatch(cx, constructors, given);
  if (!match) {
    const message = `no constructor of \`${record.label}\` takes (${args.map((arg) => typeOfResult(cx, arg).name).join(', ')})`;
    if (record.isLibrary || record.gap) return m.unknown(message);
    throw new CuteError(message);
  }
  const self = new Cell('*this', new Struct(record, new Map()), m.mask.count);
  const result = yield* callFunction(cx, match, given, self, record.decl.name ?? '');
  return result instanceof Unknown ? result : load(m, self);
}

/** The instance of a class template that a constructor's parameters, or else the fields, call for. */
export function deduceRecord(cx: Context, template: Template, args: readonly Result[]): Type {
  const params = template.decl.template ?? [];
  const members = template.decl.kind === 'struct' ? (template.decl.members ?? []) : [];
  const constructor = members.find(
    (member) => member.kind === 'function' && member.name === 'constructor' && member.params.length === args.length,
  );
  const patterns = constructor?.kind === 'function' ? constructor.params : members.filter(isField);
  const deduction = new Deduction(cx, params, template.scope);
  const types = args.map((arg) => typeOfResult(cx, arg));
  const isArray = patterns.length === 1 && patterns[0].type.kind === 'array' && args.length > 0;
  const actuals = isArray ? [new ArrayType(types[0], types.length)] : types;
  patterns.slice(0, actuals.length).forEach(({ type }, i) => deduction.unify(type, actuals[i]));
  const found = params.map(({ name }) => deduction.scope.names.get(name ?? '') as Value | undefined);
  const known = found.includes(undefined) ? found.slice(0, found.indexOf(undefined)) : found;
  if (known.length < params.length && template.decl.kind === 'alias')
    throw new Unsupported(`the template arguments of \`${template.name}\` are not deduced here`);
  return asType(load(cx.m, instantiate(cx, template, known as Value[])));
}

/** Runs the destructors of a scope's variables, the last one first. */
export function* destroy(cx: Context, objects: readonly Result[]): Run<void> {
  for (const object of objects.toReversed()) {
    const destructor = methodOf(object, 'destructor');
    if (destructor) yield* callOverloads(cx, destructor, []);
  }
}
