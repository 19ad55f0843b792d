import { promoted } from '../../../machine/arithmetic.ts';
import { convert } from '../../../machine/conversion.ts';
import { operate } from '../../../machine/operators.ts';
import { isScalarType, serialNumber } from '../../../machine/type.ts';
import { type Result, type Value, intValue } from '../../../machine/value.ts';
import { INT, LONG, type ScalarType, UINT, ULONG } from '../../../numerics/scalar-type.ts';
import { Mask } from '../../../tensor/mask.ts';
import { Scalar, convertScalar } from '../../../tensor/scalar.ts';
import type { EnumDecl, Expr, FunctionDecl, Name, StructDecl, VariableDecl } from '../syntax/ast.ts';
import { perNode, shapeOf } from '../syntax/walk.ts';
import { type TypeContext, isLibraryFile } from './context.ts';
import { LibraryTemplate } from './library-template.ts';
import { UserRecord } from './record.ts';
import { Deferred, Namespace, Overloads, Scope, Template, type TemplateDecl, resolved } from './scope.ts';
import { asConstant, defineOutOfLine, trial } from './template.ts';
import { evaluateType } from './type-expression.ts';

// The declarations of functions, templates, structs and enums.

/** Runs what the compiler works out once, such as a static member, whatever the run was doing when it came up. */
export function onHost<T>(cx: TypeContext, owner: string, body: () => T): T {
  const { m } = cx;
  const { mask, round, span, trials, uncertainty, unevaluated, lockstep } = m;
  const outer = cx.owner;
  Object.assign(m, {
    mask: lockstep ? Mask.all(1) : mask.count === mask.lanes ? mask : Mask.all(mask.lanes),
    lockstep: undefined,
    round: undefined,
    trials: 0,
    uncertainty: undefined,
    unevaluated: 0,
  });
  cx.owner = owner;
  try {
    return m.undoLog.apart(body);
  } finally {
    Object.assign(m, { mask, round, span, trials, uncertainty, unevaluated, lockstep });
    cx.owner = outer;
  }
}

/** A friend is found through the arguments of a call, and is no member. */
export const friendName = (name: string): string => `friend ${name}`;

const signatureOf = perNode(({ params, qualifiers, specializes, template, returns, name }: FunctionDecl): string =>
  shapeOf([
    params.map(({ type }) => (type.kind === 'const' ? type.of : type)),
    qualifiers,
    specializes,
    template?.length,
    name === 'conversion' && returns,
  ]),
);

/** A definition takes its default arguments and its specifiers from its prototype. */
function completed(decl: FunctionDecl, prototype: FunctionDecl): FunctionDecl {
  const defaulted = <T extends { readonly fallback?: Expr }>(own: readonly T[], given: readonly T[] = []): T[] =>
    own.map((param, i) => ({ ...param, fallback: param.fallback ?? given[i]?.fallback }));
  const hasDefaults = [...prototype.params, ...(prototype.template ?? [])].some(({ fallback }) => fallback);
  if (!hasDefaults && prototype.specifiers.every((word) => decl.specifiers.includes(word))) return decl;
  return {
    ...decl,
    specifiers: [...new Set([...decl.specifiers, ...prototype.specifiers])],
    params: defaulted(decl.params, prototype.params),
    ...(decl.template && { template: defaulted(decl.template, prototype.template) }),
  };
}

/** Enters a function in `home`. Its body sees `scope`. */
export function addFunction(decl: FunctionDecl, home: Scope, scope = home): void {
  // `operator=(…) = default` asks for the assignment that every struct has anyway.
  if (decl.name === 'operator=' && decl.defined === 'default') return;
  const key = decl.specifiers.includes('friend') ? friendName(decl.name) : decl.name;
  const earlier = home.names.get(key);
  const others = earlier instanceof Overloads ? earlier.candidates : [];
  const open = others.filter(
    ({ decl: other }) => !other.body && !other.defined && other.params.length === decl.params.length,
  );
  const written = open.find((other) => signatureOf(other.decl) === signatureOf(decl));
  // The two may spell a type in other words.
  const prototype = written ?? (open.length === 1 && !!open[0].decl.template === !!decl.template ? open[0] : undefined);
  const isSame = decl.body && (written || (prototype && (decl.owner || !decl.template === !prototype.decl.template)));
  const added =
    isSame && prototype
      ? { decl: completed(decl, prototype.decl), scope, declaredAt: prototype.decl.span }
      : { decl, scope };
  const replaced = decl.body && (written ?? (decl.owner && prototype));
  // An explicit specialization of a member comes after the general one, and hides it.
  const hidden =
    scope !== home || decl.owner ? others.find((other) => signatureOf(other.decl) === signatureOf(decl)) : undefined;
  const kept = others.filter((other) => other !== replaced && other !== hidden);
  home.with(key, new Overloads(decl.name, [...kept, hidden ? { decl: completed(decl, hidden.decl), scope } : added]));
}

/** The class template whose member this defines, or else the scope that it belongs in. */
function homeOf(cx: TypeContext, owner: Name, scope: Scope): Template | Scope | undefined {
  const found = cx.findName(owner, scope, 'type');
  if (found instanceof Template) return found;
  if (found instanceof UserRecord) return found.scope;
  return found instanceof Namespace ? (found.isLibrary ? scope : found.scope) : undefined;
}

/** `void S::f() {…}` and `int S::n = 1;` */
export function declareOutOfLine(cx: TypeContext, decl: FunctionDecl | VariableDecl, owner: Name, scope: Scope): void {
  const home = homeOf(cx, owner, scope);
  if (home instanceof Template) {
    home.outOfLine.push(decl);
    for (const instance of new Set(home.instances.values()))
      if (instance instanceof UserRecord && instance.isComplete) defineOutOfLine(cx, instance, decl);
  } else if (home && decl.kind === 'function') addFunction(decl, home);
  else if (home && decl.kind === 'variable') defineStaticMember(cx, decl, home, home);
}

export function defineStaticMember(cx: TypeContext, decl: VariableDecl, home: Scope, scope: Scope): void {
  if (!decl.init && home.names.has(decl.name)) return;
  const define = (): Result => onHost(cx, cx.owner, () => cx.createVariable(decl, scope));
  home.with(decl.name, new Deferred(() => home.with(decl.name, define()).names.get(decl.name) as Result));
}

export function declareFunction(cx: TypeContext, decl: FunctionDecl, scope: Scope): void {
  if (decl.owner) declareOutOfLine(cx, decl, decl.owner, scope);
  else addFunction(decl, scope);
}

/** The template that a specialization is of. One that is built in gets a stand-in that takes any arguments. */
function specializedTemplate(cx: TypeContext, decl: TemplateDecl, scope: Scope): Template | undefined {
  const { name = '', span } = decl;
  const owner = decl.kind === 'alias' ? undefined : decl.owner;
  const own = owner ? undefined : scope.names.get(name);
  if (own instanceof Template) return own;
  const found = trial(cx, () => cx.findName({ kind: 'name', span, name, args: [], scope: owner }, scope, 'type'));
  if (found instanceof Template || !(found instanceof LibraryTemplate))
    return found instanceof Template ? found : undefined;
  const known = cx.specializedBuiltIns;
  const primary = { ...decl, template: [{ span, pack: true }], specializes: undefined, constraints: undefined };
  if (!known.has(found.name)) known.set(found.name, new Template(name, primary, scope));
  return known.get(found.name);
}

export function declareTemplate(cx: TypeContext, decl: TemplateDecl, scope: Scope): void {
  const name = decl.name ?? '';
  const earlier = scope.names.get(name);
  if (decl.specializes) {
    const template = specializedTemplate(cx, decl, scope);
    template?.specializations.push({ decl, scope });
  } else if (!(earlier instanceof Template)) {
    scope.with(name, new Template(name, decl, scope));
  } else if (decl.kind !== 'struct' || decl.members) {
    const params = decl.template?.map((param, i) => ({
      ...param,
      fallback: param.fallback ?? earlier.decl.template?.[i]?.fallback,
    }));
    earlier.decl = { ...decl, template: params };
  }
}

export function declareStruct(cx: TypeContext, decl: StructDecl, outer: Scope): void {
  if (decl.name === undefined) return;
  const home = decl.owner?.kind === 'name' ? homeOf(cx, decl.owner, outer) : outer;
  const scope = home instanceof Scope ? home : outer;
  const found = scope.names.get(decl.name);
  const earlier = found && resolved(found);
  if (earlier instanceof UserRecord && !decl.members) return;
  const record =
    earlier instanceof UserRecord && earlier.define({ decl, scope }) ? earlier : new UserRecord(cx, { decl, scope });
  scope.with(decl.name, record);
  // A struct inside a template is only made if it is used.
  if (!isLibraryFile(cx, decl.span.file) && !(scope.record && isInTemplate(scope))) record.complete();
}

export function isInTemplate(scope: Scope | undefined): boolean {
  return !!scope && (scope.holdsArguments || isInTemplate(scope.parent));
}

const enumerators = new WeakMap<object, Scope>();

/** An enum is a copy of its underlying integer type, by which its enumerators can be found. */
export function enumeratorsOf(type: object): Scope | undefined {
  return enumerators.get(type);
}

/** An enum with no fixed type takes the first of these that holds all its values. */
function holderOf(values: readonly Value[]): ScalarType {
  const holds = (type: ScalarType): boolean =>
    values.every((value) => !(value instanceof Scalar) || convertScalar(value, type).exact(0) === value.exact(0));
  return [INT, UINT, LONG].find(holds) ?? ULONG;
}

export function declareEnum(cx: TypeContext, decl: EnumDecl, scope: Scope): void {
  const { m } = cx;
  const given = decl.underlying ? evaluateType(cx, decl.underlying, scope) : decl.scoped ? INT : undefined;
  const fixed = isScalarType(given) ? given : undefined;
  const members = new Scope(scope);
  let next: Value = intValue(0, true);
  const values = decl.members.map(({ name, value }) => {
    const written = value ? cx.builtInValue(cx.evaluate(value, members)) : next;
    const own = asConstant(convert(m, written, fixed ?? (written instanceof Scalar ? promoted(written.type) : INT)));
    members.with(name, own);
    next = operate(m, '+', own, intValue(1, true));
    return own;
  });
  const underlying = fixed ?? holderOf(values);
  const name = decl.scoped ? `enum ${decl.name ?? ''}` : underlying.name;
  const type = decl.name === undefined ? underlying : { ...underlying, name, underlying, identity: serialNumber() };
  for (const [i, member] of decl.members.entries()) {
    const value = asConstant(convert(m, values[i], type));
    members.with(member.name, value);
    if (!decl.scoped) scope.with(member.name, value);
  }
  if (decl.name === undefined) return;
  enumerators.set(type, members);
  scope.with(decl.name, type);
}
