import { CuteError } from '../../../algebra/error.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { modest } from '../../../machine/size-limit.ts';
import { truth } from '../../../machine/conversion.ts';
import { Builtin } from '../../../cute/builtin.ts';
import { load } from '../../../machine/memory.ts';
import { SubstitutionFailure, Unsupported } from '../../../machine/signals.ts';
import { describeKind } from '../../../machine/summary.ts';
import { asValue, isType, sameType } from '../../../machine/type.ts';
import { type Result, Unknown, type Value, isRef } from '../../../machine/value.ts';
import type { Context } from './context.ts';
import { enumeratorsOf } from '../types/declaration.ts';
import { evaluateNow, evaluateTemplateArgs } from './expression.ts';
import { LibraryTemplate } from '../builtins/library-template.ts';
import { libraryMember } from '../builtins/member-types.ts';
import { libraryName, strayName, strayNamespace } from '../builtins/names.ts';
import { PRELUDE_FILE } from '../builtins/prelude.ts';
import { fieldOf, recordOf } from './member.ts';
import { UserRecord } from '../types/record.ts';
import { type Declared, Deferred, Namespace, Overloads, type Scope, Template } from '../types/scope.ts';
import type { Expr, Name } from '../syntax/ast.ts';
import { plainName } from '../syntax/walk.ts';
import { instantiate } from '../types/template.ts';

/** Where a name stands, which says what to assume if the paste does not declare it. */
export type Role = 'value' | 'callee' | 'type' | 'argument';

export function resolved(found: Declared): Result {
  return found instanceof Deferred ? found.resolve() : found;
}

function inScope(scope: Scope, name: string, depth = 0): Declared | undefined {
  let found = scope.names.get(name);
  for (let i = 0; i < scope.usings.length && depth < 8 && (found === undefined || found instanceof Overloads); i++) {
    const more = inScope(scope.usings[i], name, depth + 1);
    found =
      found && more instanceof Overloads
        ? new Overloads(name, [...found.candidates, ...more.candidates])
        : (found ?? more);
  }
  return found;
}

function lookUpIn(scope: Scope, name: string): Result | undefined {
  const found = inScope(scope, name);
  return found === undefined ? undefined : resolved(found);
}

export function boundTo(found: Result, self: Result | undefined): Result {
  return found instanceof Overloads && self !== undefined
    ? new Overloads(found.name, found.candidates, found.templateArgs, self)
    : found;
}

/** A virtual method is the one of the object's own struct. */
function overriding(found: Result, self: Result | undefined): Result {
  if (!(found instanceof Overloads) || self === undefined || !found.candidates[0].decl.specifiers.includes('virtual'))
    return found;
  return resolved(recordOf(self)?.member(found.name) ?? found);
}

/** What the program itself declares under an unqualified name. */
export function lookUp(cx: Context, start: Scope, name: string): Result | undefined {
  let self: Result | undefined;
  for (let scope: Scope | undefined = start; scope; scope = scope.parent) {
    self ??= scope.self;
    const { record } = scope;
    if (record && self !== undefined && record.hasField(name)) return fieldOf(cx, self, name);
    const found = record ? record.member(name) : inScope(scope, name);
    if (found !== undefined) return record ? boundTo(overriding(resolved(found), self), self) : resolved(found);
  }
  return cx.block?.variables.names.get(name) as Result | undefined;
}

export function selfOf(scope: Scope | undefined): Result | undefined {
  return scope && (scope.self ?? selfOf(scope.parent));
}

function qualified(cx: Context, node: Name, given: Value, scope: Scope, role: Role): Result {
  const { name } = node;
  const owner = given instanceof Template ? load(cx.m, instantiate(cx, given, [])) : given;
  if (owner instanceof Namespace) {
    // A namespace of the program is taken to say `using namespace cute`.
    const own = owner.scope && !owner.isLibrary ? inScope(owner.scope, name) : undefined;
    const found = own === undefined ? libraryName(cx, owner.library ?? 'cute', name) : resolved(own);
    return (
      found ??
      (owner.scope && owner.isLibrary ? lookUpIn(owner.scope, name) : undefined) ??
      // CuTe takes in names of CUTLASS, and the other way round.
      (/^(cute|cutlass)\b/.test(owner.library ?? '') ? strayName(cx, name) : undefined) ??
      cx.inputs.undeclared(`${owner.name}::${name}`, role, scope, owner.library !== undefined)
    );
  }
  if (owner instanceof Unknown) return cx.inputs.member(owner, '::', name, role, scope);
  if (owner instanceof UserRecord) {
    const self = selfOf(scope);
    if (self !== undefined && owner.hasField(name)) return fieldOf(cx, self, name);
    const found = owner.member(name);
    if (found !== undefined) return boundTo(resolved(found), self);
    if (owner.gap) return owner.gap;
    throw new SubstitutionFailure(`\`${owner.label}\` has no member \`${name}\``);
  }
  if (owner instanceof Builtin)
    return cx.m.unknown(`\`${owner.name}::${name}\` is not a library name that is known here`);
  if (!isType(owner)) throw new CuteError(`:: needs a type or a namespace before it, and got ${describeKind(owner)}`);
  return (enumeratorsOf(owner)?.names.get(name) as Result | undefined) ?? libraryMember(cx, owner, name);
}

export function withTemplateArgs(cx: Context, found: Result, args: readonly Value[]): Result {
  if (found instanceof Template) return instantiate(cx, found, args);
  if (found instanceof LibraryTemplate) {
    const made = modest(found.make(cx, args), 'this type');
    cx.m.made(made, found.name, args);
    return made;
  }
  if (found instanceof Overloads) return new Overloads(found.name, found.candidates, args, found.self);
  if (found instanceof Builtin) return new Builtin(found.definition, args);
  if (found instanceof UserRecord && found.template) return instantiate(cx, found.template, args);
  if (found instanceof Unknown) return new Unknown(found.reason);
  throw new CuteError(`${describeKind(load(cx.m, found))} is not a template`);
}

function takesArgs(found: Result | undefined): boolean {
  return (
    found instanceof Template ||
    found instanceof Overloads ||
    found instanceof UserRecord ||
    found instanceof LibraryTemplate ||
    found instanceof Builtin
  );
}

/** Libraries have functions with common names, such as `real`, so those count only where they are called. */
function inOtherNamespace(cx: Context, { name, args }: Name, role: Role): Result | undefined {
  const found = strayName(cx, name);
  return found instanceof Overloads && role !== 'callee' && !args ? undefined : found;
}

/** What stands before a `::`. Only a namespace or a type can, so `layout` there is not CuTe's function. */
function ownerOf(cx: Context, node: Expr, member: string, scope: Scope): Value {
  const name = plainName(node);
  const own =
    name === undefined ? undefined : lookUp(cx, node.kind === 'name' && node.global ? cx.globals : scope, name);
  const isOpen = name !== undefined && (own === undefined || isRef(own) || own instanceof Overloads);
  return (isOpen && strayNamespace(cx, name, member)) || evaluateNow(cx, node, scope, 'type');
}

/** The name without its own template arguments. */
export function findName(cx: Context, node: Name, scope: Scope, role: Role): Result {
  if (node.scope) {
    const owner = ownerOf(cx, node.scope, node.name, scope);
    cx.at(node.span);
    return qualified(cx, node, owner, scope, role);
  }
  const own = lookUp(cx, node.global ? cx.globals : scope, node.name);
  if (own !== undefined && (!node.args || takesArgs(own))) return own;
  // Calls and templates of the standard library are also found without `std::`, whatever the paste leaves out.
  const mayBeStandard = node.args !== undefined || role === 'callee';
  const found =
    libraryName(cx, '', node.name) ??
    own ??
    (mayBeStandard ? libraryName(cx, 'std', node.name) : undefined) ??
    inOtherNamespace(cx, node, role);
  // In a fragment, `layout` or `C` used as a value is a variable from the lines before it, not the library's name.
  const isMisread =
    cx.inputs.isFragment &&
    role === 'value' &&
    !node.args &&
    found !== own &&
    takesArgs(found) &&
    node.span.file !== PRELUDE_FILE;
  if (found !== undefined && !isMisread && !(found instanceof Namespace && role === 'value')) return found;
  cx.at(node.span);
  return cx.inputs.undeclared(node.name, role, scope, node.args !== undefined);
}

function qualifiersOf(type: Expr): string {
  return type.kind === 'const' || type.kind === 'reference'
    ? type.kind + qualifiersOf(type.of)
    : type.kind === 'pointer'
      ? qualifiersOf(type.of)
      : '';
}

function differInQualifiers([a, b]: readonly Expr[], [x, y]: readonly Value[]): boolean {
  return b !== undefined && isType(x) && isType(y) && sameType(x, y) && qualifiersOf(a) !== qualifiersOf(b);
}

/** Naming a class does not instantiate it in C++, so the arm that `conditional` leaves out need not make sense. */
function chosenOnly(cx: Context, found: Result, args: readonly Expr[], scope: Scope): readonly Expr[] {
  const isChoice = found instanceof LibraryTemplate && /^conditional(_t)?$/.test(found.name) && args.length === 3;
  if (!isChoice || args.some(({ kind }) => kind === 'expand')) return args;
  const holds = truth(cx.m, asValue(evaluateNow(cx, args[0], scope, 'argument')));
  return typeof holds === 'number' ? [args[0], args[holds ? 1 : 2], args[holds ? 1 : 2]] : args;
}

export function evaluateName(cx: Context, node: Name, scope: Scope, role: Role): Result {
  try {
    const found = findName(cx, node, scope, role);
    if (!node.args) return found;
    if (found instanceof Unknown) return new Unknown(found.reason);
    const args = evaluateTemplateArgs(cx, chosenOnly(cx, found, node.args, scope), scope);
    cx.at(node.span);
    if (found instanceof LibraryTemplate && /^is_same(_v)?$/.test(found.name) && differInQualifiers(node.args, args))
      throw new Unsupported('const and & are not kept as part of a type');
    // CuTe's Coord takes types, and CUTLASS's takes a rank.
    const isRanked = found instanceof LibraryTemplate && found.name === 'Coord' && args[0] instanceof Scalar;
    return withTemplateArgs(cx, (isRanked && strayName(cx, 'Coord')) || found, args);
  } catch (error) {
    return cx.m.recover(error, node.args ? `${node.name}: ` : '');
  }
}
