import { CuteError } from '../../../algebra/error.ts';
import { Builtin } from '../../../cute/builtin.ts';
import { load } from '../../../machine/memory.ts';
import { SubstitutionFailure } from '../../../machine/signals.ts';
import { describeKind } from '../../../machine/summary.ts';
import { VOID, isType, unqualified } from '../../../machine/type.ts';
import { type Result, Selected, Unknown, type Value, isRef } from '../../../machine/value.ts';
import { viewAs } from '../../../machine/view.ts';
import { type Expr, type Name, PRELUDE_FILE } from '../syntax/ast.ts';
import { plainName } from '../syntax/walk.ts';
import { standIn } from '../types/constraint.ts';
import type { Role } from '../types/context.ts';
import { enumeratorsOf } from '../types/declaration.ts';
import { LibraryTemplate } from '../types/library-template.ts';
import { boundTo, memberOn, recordOf } from '../types/member-lookup.ts';
import { joined } from '../types/overload.ts';
import { UserRecord } from '../types/record.ts';
import { Deferred, Namespace, Overloads, type Scope, Template, resolved } from '../types/scope.ts';
import { instantiate, specializedBuiltIn, trial } from '../types/template.ts';
import type { Context } from './context.ts';
import { evaluateNow, evaluateTemplateArgs } from './expression.ts';
import { fieldOf } from './member.ts';

/** What a scope declares under a name, or takes in by `using namespace`. */
export function declaredIn(scope: Scope, name: string, depth = 0): Result | undefined {
  const own = scope.names.get(name);
  let found = own instanceof Deferred ? own.resolve() : own;
  for (let i = 0; i < scope.usings.length && depth < 8 && (found === undefined || found instanceof Overloads); i++) {
    const more = declaredIn(scope.usings[i], name, depth + 1);
    found = found && more instanceof Overloads ? joined(found, more) : (found ?? more);
  }
  return found;
}

/** A field by its name alone. With no object it can only be asked for its type. */
function ownField(cx: Context, record: UserRecord, name: string, self: Result | undefined): Result | undefined {
  const object =
    self !== undefined && isRef(self)
      ? (viewAs(self, record) ?? (self instanceof Selected ? self : undefined))
      : undefined;
  if (object) return fieldOf(cx, object, name);
  return cx.m.unevaluated > 0 ? standIn(cx, record.typeOfField(name)) : undefined;
}

/** What the program itself declares under an unqualified name. With `inAnyBase`, a base that depends on a template counts. */
export function lookUp(cx: Context, start: Scope, name: string, inAnyBase = false): Result | undefined {
  let self: Result | undefined;
  for (let scope: Scope | undefined = start; scope; scope = scope.parent) {
    self ??= scope.self;
    const { record } = scope;
    if (!record) {
      const found = declaredIn(scope, name);
      if (found !== undefined) return found;
      continue;
    }
    const field = record.hasField(name, !inAnyBase) ? ownField(cx, record, name, self) : undefined;
    const found = field ?? record.member(name, !inAnyBase);
    if (found !== undefined) return field ?? memberOn(record, name, found, self);
  }
  return cx.block?.variables.names.get(name) as Result | undefined;
}

export function selfOf(scope: Scope | undefined): Result | undefined {
  return scope && (scope.self ?? selfOf(scope.parent));
}

function qualifiedName(cx: Context, node: Name, given: Value, scope: Scope, role: Role): Result {
  const { name } = node;
  const owner = given instanceof Template ? load(cx.m, instantiate(cx, given, [])) : unqualified(given);
  if (owner instanceof Namespace) {
    // A namespace of the program is taken to say `using namespace cute`.
    const own = owner.scope && !owner.isLibrary ? declaredIn(owner.scope, name) : undefined;
    const found = own ?? cx.library.name(cx, owner.library ?? 'cute', name);
    return (
      found ??
      (owner.scope && owner.isLibrary ? declaredIn(owner.scope, name) : undefined) ??
      // CuTe takes in names of CUTLASS, and the other way round.
      (/^(cute|cutlass)\b/.test(owner.library ?? '') ? cx.library.strayName(cx, name) : undefined) ??
      cx.inputs.undeclared(`${owner.name}::${name}`, role, scope, owner.library !== undefined)
    );
  }
  if (owner instanceof Unknown) return cx.inputs.member(owner, '::', name, role, scope);
  if (owner instanceof UserRecord) {
    const self = selfOf(scope);
    if (owner.hasField(name))
      return ownField(cx, owner, name, self) ?? cx.m.unknown(`a pointer to the member \`${name}\` is not followed`);
    const found = owner.member(name);
    if (found !== undefined)
      return boundTo(resolved(found), self !== undefined && recordOf(self)?.derivesFrom(owner) ? self : undefined);
    if (owner.gap) return owner.gap;
    throw new SubstitutionFailure(`\`${owner.label}\` has no member \`${name}\``);
  }
  // `std::thread` finds CuTe's function of that name.
  if (owner instanceof Builtin || (owner instanceof Overloads && owner.candidates[0]?.decl.span.file === PRELUDE_FILE))
    return cx.m.unknown(`\`${owner.name}::${name}\` is not a library name that is known here`);
  if (!isType(owner)) throw new CuteError(`:: needs a type or a namespace before it, and got ${describeKind(owner)}`);
  return (enumeratorsOf(owner)?.names.get(name) as Result | undefined) ?? cx.library.memberOfType(cx, owner, name);
}

/** What the program's own specialization gives, also where a trait is named with `_v` or `_t`. */
function specializedTrait(cx: Context, name: string, args: readonly Value[]): Result | undefined {
  if (cx.specializedBuiltIns.size === 0) return undefined;
  const [, stem = name, suffix] = /^(.*)_([vt])$/.exec(name) ?? [];
  const whole = specializedBuiltIn(cx, stem, args);
  const part = whole instanceof UserRecord && suffix ? whole.member(suffix === 'v' ? 'value' : 'type') : undefined;
  return part === undefined ? specializedBuiltIn(cx, name, args) : resolved(part);
}

export function withTemplateArgs(cx: Context, found: Result, args: readonly Value[]): Result {
  if (found instanceof Template) return instantiate(cx, found, args);
  if (found instanceof LibraryTemplate) return specializedTrait(cx, found.name, args) ?? found.instance(cx, args);
  if (found instanceof Overloads) return new Overloads(found.name, found.candidates, args, found.self);
  if (found instanceof Builtin)
    return new Builtin(found.definition, found.definition.keepsQualifiers ? args : args.map(unqualified));
  if (found instanceof UserRecord && found.template) return instantiate(cx, found.template, args);
  if (found instanceof Unknown) return new Unknown(found.cause);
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
  const found = cx.library.strayName(cx, name);
  return found instanceof Overloads && role !== 'callee' && !args ? undefined : found;
}

/** What stands before a `::`. Only a namespace or a type can, so `layout` there is not CuTe's function. */
function ownerOf(cx: Context, node: Expr, member: string, scope: Scope): Value {
  const name = plainName(node);
  const own =
    name === undefined ? undefined : lookUp(cx, node.kind === 'name' && node.global ? cx.globals : scope, name);
  const isHidden = own instanceof Overloads || (own !== undefined && isRef(own));
  for (let outer = scope.parent; isHidden && name !== undefined && outer; outer = outer.parent) {
    const hidden = outer.record ? undefined : declaredIn(outer, name);
    if (hidden instanceof Namespace || hidden instanceof UserRecord) return hidden;
  }
  const isOpen = name !== undefined && (own === undefined || isHidden);
  return (isOpen && cx.library.strayNamespace(cx, name, member)) || evaluateNow(cx, node, scope, 'type');
}

/** The name without its own template arguments. */
export function findName(cx: Context, node: Name, scope: Scope, role: Role): Result {
  if (node.scope) {
    const owner = ownerOf(cx, node.scope, node.name, scope);
    cx.at(node.span);
    return qualifiedName(cx, node, owner, scope, role);
  }
  const own = lookUp(cx, node.global ? cx.globals : scope, node.name);
  const isHidden = node.args ? !takesArgs(own) : own instanceof Namespace && own.isLibrary && role === 'callee';
  if (own !== undefined && !isHidden) return own;
  // Calls and templates of the standard library are also found without `std::`, whatever the paste leaves out.
  const mayBeStandard = node.args !== undefined || role === 'callee';
  const found =
    cx.library.name(cx, '', node.name) ??
    own ??
    (mayBeStandard ? cx.library.name(cx, 'std', node.name) : undefined) ??
    lookUp(cx, scope, node.name, true) ??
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

/** Naming a class does not make it in C++, so an argument that a template has no use for need not make sense. */
function argumentsFor(cx: Context, found: Result, nodes: readonly Expr[], scope: Scope): Value[] {
  if (!(found instanceof LibraryTemplate && found.rule.uses) || nodes.some(({ kind }) => kind === 'expand'))
    return evaluateTemplateArgs(cx, nodes, scope);
  const [first] = evaluateTemplateArgs(cx, nodes.slice(0, 1), scope);
  const used = found.rule.uses(first);
  return nodes.map((node, i) => (i === 0 ? first : i === used ? evaluateTemplateArgs(cx, [node], scope)[0] : VOID));
}

export function evaluateName(cx: Context, node: Name, scope: Scope, role: Role): Result {
  try {
    const found = findName(cx, node, scope, role);
    if (!node.args) return found;
    if (found instanceof Unknown) return new Unknown(found.cause);
    const args = argumentsFor(cx, found, node.args, scope);
    cx.at(node.span);
    // A fragment may have left behind the namespace of another template of that name, which takes these arguments.
    const rival = found instanceof LibraryTemplate && !node.scope && cx.library.strayName(cx, node.name);
    if (!(rival instanceof Template)) return withTemplateArgs(cx, found, args);
    return trial(cx, () => withTemplateArgs(cx, found, args)) ?? withTemplateArgs(cx, rival, args);
  } catch (error) {
    return cx.m.recover(error, node.args ? `${node.name}: ` : '');
  }
}
