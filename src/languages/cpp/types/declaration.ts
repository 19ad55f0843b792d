import { promoted } from '../../../machine/arithmetic.ts';
import { convert, truth } from '../../../machine/conversion.ts';
import { operate } from '../../../machine/operators.ts';
import { printed } from '../../../machine/printed.ts';
import { drain } from '../../../machine/signals.ts';
import { isScalarType, serialNumber, unqualified } from '../../../machine/type.ts';
import { Entity, type Result, Unknown, type Value, intValue } from '../../../machine/value.ts';
import { INT, LONG, type ScalarType, UINT, ULONG } from '../../../numerics/scalar-type.ts';
import { Mask } from '../../../tensor/mask.ts';
import { Scalar, convertScalar } from '../../../tensor/scalar.ts';
import { LibraryTemplate } from '../builtins/library-template.ts';
import { libraryNamespace, strayNamespace } from '../builtins/names.ts';
import { PRELUDE_FILE, isLibraryFile } from '../builtins/prelude.ts';
import type { Context } from '../compile/context.ts';
import { evaluateNow } from '../compile/expression.ts';
import { evaluateCondition } from '../compile/logic.ts';
import { evaluateName, findName, lookUp, resolved } from '../compile/name.ts';
import { bindName, createVariable } from '../compile/variable.ts';
import type {
  AliasDecl,
  EnumDecl,
  Expr,
  FunctionDecl,
  Name,
  Statement,
  StructDecl,
  VariableDecl,
} from '../syntax/ast.ts';
import { perNode, shapeOf } from '../syntax/walk.ts';
import { asConstant, requireConstant } from './constant.ts';
import { builtInValue } from './construction.ts';
import { joined } from './overload.ts';
import { UserRecord } from './record.ts';
import { Deferred, Namespace, Overloads, Scope, Template, type TemplateDecl } from './scope.ts';
import { showPicked } from './summary.ts';
import { defineOutOfLine, specializedBuiltIns, trial } from './template.ts';
import { evaluateQualifiedType, evaluateType } from './type-expression.ts';

// The declarations of things other than variables.

/** Runs what the compiler works out once, such as a static member, whatever the run was doing when it came up. */
export function onHost<T>(cx: Context, owner: string, body: () => T): T {
  const { m } = cx;
  const { mask, round, span, trials, uncertainty, unevaluated } = m;
  const outer = cx.owner;
  Object.assign(m, {
    mask: mask.count === mask.lanes ? mask : Mask.all(mask.lanes),
    round: undefined,
    trials: 0,
    uncertainty: undefined,
    unevaluated: 0,
  });
  cx.owner = owner;
  try {
    return m.undoLog.apart(body);
  } finally {
    Object.assign(m, { mask, round, span, trials, uncertainty, unevaluated });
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
  const added = { decl: isSame && prototype ? completed(decl, prototype.decl) : decl, scope };
  const replaced = decl.body && (written ?? (decl.owner && prototype));
  // An explicit specialization of a member comes after the general one, and hides it.
  const hidden =
    scope !== home || decl.owner ? others.find((other) => signatureOf(other.decl) === signatureOf(decl)) : undefined;
  const kept = others.filter((other) => other !== replaced && other !== hidden);
  home.with(key, new Overloads(decl.name, [...kept, hidden ? { decl: completed(decl, hidden.decl), scope } : added]));
}

/** The class template whose member this defines, or else the scope that it belongs in. */
function homeOf(cx: Context, owner: Name, scope: Scope): Template | Scope | undefined {
  const found = findName(cx, owner, scope, 'type');
  if (found instanceof Template) return found;
  if (found instanceof UserRecord) return found.scope;
  return found instanceof Namespace ? (found.isLibrary ? scope : found.scope) : undefined;
}

/** `void S::f() {…}` and `int S::n = 1;` */
export function declareOutOfLine(cx: Context, decl: FunctionDecl | VariableDecl, owner: Name, scope: Scope): void {
  const home = homeOf(cx, owner, scope);
  if (home instanceof Template) {
    home.outOfLine.push(decl);
    for (const instance of new Set(home.instances.values()))
      if (instance instanceof UserRecord && instance.isComplete) defineOutOfLine(cx, instance, decl);
  } else if (home && decl.kind === 'function') addFunction(decl, home);
  else if (home && decl.kind === 'variable') defineStaticMember(cx, decl, home, home);
}

export function defineStaticMember(cx: Context, decl: VariableDecl, home: Scope, scope: Scope): void {
  if (!decl.init && home.names.has(decl.name)) return;
  const define = (): Result => onHost(cx, cx.owner, () => drain(createVariable(cx, decl, scope)));
  home.with(decl.name, new Deferred(() => home.with(decl.name, define()).names.get(decl.name) as Result));
}

export function declareFunction(cx: Context, decl: FunctionDecl, scope: Scope): void {
  if (decl.owner) declareOutOfLine(cx, decl, decl.owner, scope);
  else addFunction(decl, scope);
}

/** The template that a specialization is of. One that is built in gets a stand-in that takes any arguments. */
function specializedTemplate(cx: Context, decl: TemplateDecl, scope: Scope): Template | undefined {
  const { name = '', span } = decl;
  const owner = decl.kind === 'alias' ? undefined : decl.owner;
  const own = owner ? undefined : scope.names.get(name);
  if (own instanceof Template) return own;
  const found = trial(cx, () => findName(cx, { kind: 'name', span, name, args: [], scope: owner }, scope, 'type'));
  if (found instanceof Template || !(found instanceof LibraryTemplate))
    return found instanceof Template ? found : undefined;
  const known = specializedBuiltIns(cx);
  const primary = { ...decl, template: [{ span, pack: true }], specializes: undefined, constraints: undefined };
  if (!known.has(found.name)) known.set(found.name, new Template(name, primary, scope));
  return known.get(found.name);
}

export function declareTemplate(cx: Context, decl: TemplateDecl, scope: Scope): void {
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

export function declareStruct(cx: Context, decl: StructDecl, outer: Scope): void {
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

function isInTemplate(scope: Scope | undefined): boolean {
  return !!scope && (scope.holdsArguments || isInTemplate(scope.parent));
}

export function declareUsing(cx: Context, name: string, target: Name, scope: Scope): void {
  const [own, found] = [scope.names.get(name), evaluateName(cx, target, scope, 'callee')];
  // A built-in function is found in any case, where none of the program's fits.
  if (!(own instanceof Overloads)) scope.with(name, found);
  else if (found instanceof Overloads) scope.with(name, joined(own, found));
}

export function declareAlias(cx: Context, decl: AliasDecl, scope: Scope): void {
  const type = evaluateQualifiedType(cx, decl.type, scope);
  // A struct that the program names for its own sake is made, so that its members are shown.
  const isShown =
    type instanceof UserRecord && !isLibraryFile(cx, decl.span.file) && !isInTemplate(scope) && !scope.record;
  if (isShown) type.complete();
  bindName(
    cx,
    scope,
    { name: decl.name, span: decl.nameSpan, endLine: decl.span.endLine, role: 'alias' },
    unqualified(type),
  );
  scope.with(decl.name, type);
  if (isShown && isLibraryFile(cx, type.decl.span.file) && !type.isLibrary) showPicked(cx, decl, type);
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

export function declareEnum(cx: Context, decl: EnumDecl, scope: Scope): void {
  const { m } = cx;
  const given = decl.underlying ? evaluateType(cx, decl.underlying, scope) : decl.scoped ? INT : undefined;
  const fixed = isScalarType(given) ? given : undefined;
  const members = new Scope(scope);
  let next: Value = intValue(0, true);
  const values = decl.members.map(({ name, value }) => {
    const written = value ? drain(builtInValue(cx, evaluateNow(cx, value, members))) : next;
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

/** The library's path for each scope of a namespace that the program has opened. */
const paths = new WeakMap<Scope, string>();

/** Names of these are found unqualified in any case, after CuTe's functions, which they must not hide. */
const isAlwaysFound = ({ library }: Namespace): boolean => library === 'cute' || library === 'std';

export function openNamespace(cx: Context, name: string | undefined, scope: Scope): Scope {
  if (name === undefined) return scope;
  const earlier = scope.names.get(name);
  if (earlier instanceof Namespace && earlier.scope) return earlier.scope;
  const inner = new Scope(scope);
  const outer = scope === cx.globals ? '' : paths.get(scope);
  const library = outer === undefined ? undefined : libraryNamespace(cx, outer, name);
  if (library?.library !== undefined) paths.set(inner, library.library);
  if (library?.scope && !isAlwaysFound(library)) inner.use(library.scope);
  // CuTe's names are found unqualified, and so are those that a program adds to them.
  if (name === 'cute') scope.use(inner);
  scope.with(name, new Namespace(name, inner, library?.library, false));
  return inner;
}

export function useNamespace(cx: Context, target: Name, scope: Scope): void {
  const isOpen = !target.scope && lookUp(cx, scope, target.name) === undefined;
  const found = (isOpen && strayNamespace(cx, target.name, '')) || findName(cx, target, scope, 'type');
  const ofEnum = isScalarType(found) && enumeratorsOf(found);
  for (const [name, value] of ofEnum ? ofEnum.names : []) scope.with(name, value);
  if (found instanceof Namespace && found.scope && !(found.isLibrary && isAlwaysFound(found))) scope.use(found.scope);
}

export function checkAssertion(
  cx: Context,
  { condition, message, span }: Extract<Statement, { kind: 'staticAssert' }>,
  scope: Scope,
): void {
  const { m } = cx;
  const holds = evaluateCondition(cx, condition, scope);
  cx.at(span);
  requireConstant(cx, condition, holds, scope, 'static_assert');
  if (truth(m, holds) !== 0) return;
  if (span.file === PRELUDE_FILE) return m.report('error', `static assertion failed: ${message ?? 'in the library'}`);
  const sides =
    condition.kind === 'binary' && /^[=!<>]=?$/.test(condition.op)
      ? [condition.left, condition.right].map((side) => evaluateNow(cx, side, scope))
      : [];
  const compared = sides.some((side) => side instanceof Entity || side instanceof Unknown)
    ? []
    : sides.map((side) => printed(side, m.mask.first));
  const numbers =
    compared.length > 0 && condition.kind === 'binary' ? `, here ${compared.join(` ${condition.op} `)}` : '';
  const text = `static assertion failed: ${message === undefined ? '' : `${message}: `}\`${cx.textOf(condition.span)}\`${numbers}`;
  m.report('error', text, span);
}
