import { CuteError } from '../../algebra/error.ts';
import { count } from '../../algebra/format.ts';
import { asType } from '../runtime/library/builtin.ts';
import { copyOf, load } from '../runtime/memory.ts';
import type { Run } from '../runtime/signals.ts';
import { ArrayType, type Type } from '../runtime/type.ts';
import { Cell, type Result, Struct, Unknown, type Value, isRef } from '../runtime/value.ts';
import { callFunction } from './call.ts';
import { type Style, construct, constructFrom, initialize } from './construction.ts';
import type { Context } from './context.ts';
import { Deduction } from './deduction.ts';
import { recordOf } from './member.ts';
import { findMatch } from './overload.ts';
import type { UserRecord } from './record.ts';
import { InitList, Scope, type Template } from './scope.ts';
import { instantiate } from './template.ts';
import { typeOfResult } from './type-expression.ts';
import { bareType, mentionedNames } from './walk.ts';

// How the objects of a struct come to be: by a constructor, as a copy, or field by field.

function hasCopyConstructor(record: UserRecord): boolean {
  return !!record.constructors?.candidates.some(({ decl }) => {
    const type = decl.params.length === 1 ? bareType(decl.params[0].type) : undefined;
    return (
      type?.kind === 'name' &&
      type.name === record.decl.name &&
      (decl.body?.body.length ?? 0) + (decl.memberInits?.length ?? 0) > 0
    );
  });
}

function* fieldByField(
  cx: Context,
  record: UserRecord,
  items: readonly Result[],
  style: Style,
  designators?: InitList['designators'],
): Run<Struct> {
  const fields = new Map<string, Cell>();
  const struct = new Struct(record, fields);
  const rest = designators?.some(Boolean) ? [] : [...items];
  for (const { name, type, decl, owner } of record.fields) {
    // The braces around an array's elements may be left out.
    const spread =
      type instanceof ArrayType && rest.length > 0 && !(rest[0] instanceof InitList) && typeof rest[0] !== 'string';
    const given = spread
      ? new InitList(rest.splice(0, type.length))
      : (rest.shift() ?? items[designators?.indexOf(name) ?? -1]);
    const scope = new Scope(owner.scope);
    scope.self = struct;
    const value =
      given !== undefined
        ? yield* initialize(cx, type, given)
        : decl.init
          ? yield* constructFrom(cx, type, decl.init, scope)
          : yield* construct(cx, type, [], style);
    fields.set(name, new Cell(name, value, cx.m.mask.count));
  }
  if (rest.length > 0 && !record.gap)
    throw new CuteError(
      `\`${record.label}\` has ${count(record.fields.length, 'field')}, and got ${items.length} values`,
    );
  return struct;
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
    return isRef(first) ? copyOf(m, load(m, first)) : first;
  }
  const { constructors } = record;
  const unknown = args.length === 1 && style !== 'braces' && typeOfResult(cx, first);
  if (unknown instanceof Unknown && !record.isLibrary) return unknown;
  if (!constructors)
    return unknown instanceof Unknown
      ? unknown
      : yield* fieldByField(cx, record, args, style === 'default' ? style : 'braces', designators);

  const list = [new InitList(args)];
  const listed =
    style === 'braces' &&
    args.length > 0 &&
    constructors.candidates.some(
      ({ decl }) => decl.params.length === 1 && mentionedNames(decl.params[0].type).has('initializer_list'),
    );
  const given = listed ? list : args;
  const match = findMatch(cx, constructors, given);
  if (!match) {
    const message = `no constructor of \`${record.label}\` takes (${args.map((arg) => typeOfResult(cx, arg).name).join(', ')})`;
    if (record.isLibrary) return m.unknown(message);
    throw new CuteError(message);
  }
  const self = new Cell(
    '*this',
    yield* fieldByField(
      cx,
      record,
      [],
      match.decl.body?.body.length === 0 && style !== 'default' ? 'braces' : 'default',
    ),
    m.mask.count,
  );
  yield* callFunction(cx, match, given, self, record.decl.name ?? '');
  return load(m, self);
}

/** The instance of a class template that a constructor's parameters, or else the fields, call for. */
export function deduceRecord(cx: Context, template: Template, args: readonly Result[]): Type {
  const params = template.decl.template ?? [];
  const members = template.decl.kind === 'struct' ? (template.decl.members ?? []) : [];
  const constructor = members.find(
    (member) => member.kind === 'function' && member.name === 'constructor' && member.params.length === args.length,
  );
  const patterns =
    constructor?.kind === 'function' ? constructor.params : members.filter((member) => member.kind === 'variable');
  const deduction = new Deduction(cx, params, template.scope);
  patterns.slice(0, args.length).forEach(({ type }, i) => deduction.unify(type, typeOfResult(cx, args[i])));
  const found = params.map(({ name }) => deduction.scope.names.get(name ?? '') as Value | undefined);
  const known = found.includes(undefined) ? found.slice(0, found.indexOf(undefined)) : found;
  return asType(load(cx.m, instantiate(cx, template, known as Value[])));
}
