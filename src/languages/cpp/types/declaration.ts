import { convert, truth } from '../../../machine/conversion.ts';
import { operate } from '../../../machine/operators.ts';
import { printed } from '../../../machine/printed.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Entity, Unknown, type Value, intValue } from '../../../machine/value.ts';
import { INT } from '../../../numerics/scalar-type.ts';
import { Mask } from '../../../tensor/mask.ts';
import { libraryNamespace, strayNamespace } from '../builtins/names.ts';
import { PRELUDE_FILE } from '../builtins/prelude.ts';
import type { Context } from '../compile/context.ts';
import { evaluateNow } from '../compile/expression.ts';
import { evaluateCondition } from '../compile/logic.ts';
import { findName, lookUp } from '../compile/name.ts';
import { bindName } from '../compile/variable.ts';
import type { AliasDecl, EnumDecl, FunctionDecl, Name, Statement, StructDecl } from '../syntax/ast.ts';
import { asConstant, requireConstant } from './constant.ts';
import { UserRecord } from './record.ts';
import { Namespace, Overloads, Scope, Template, type TemplateDecl } from './scope.ts';
import { evaluateType } from './type-expression.ts';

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

export function declareFunction(cx: Context, decl: FunctionDecl, scope: Scope): void {
  // `operator=(…) = default` has an empty body, and asks for the assignment that every struct has anyway.
  if (decl.name === 'operator=' && decl.body?.body.length === 0) return;
  const owner = decl.owner && findName(cx, decl.owner, scope, 'type');
  if (owner instanceof Template) return void owner.outOfLine.push(decl);
  const home =
    owner instanceof UserRecord || owner instanceof Namespace ? owner.scope : owner === undefined ? scope : undefined;
  const earlier = home?.names.get(decl.name);
  const others = earlier instanceof Overloads ? earlier.candidates : [];
  home?.with(decl.name, new Overloads(decl.name, [...others, { decl: withDefaults(decl, others), scope: home }]));
}

/** A definition takes its default arguments from the prototype before it. */
function withDefaults(decl: FunctionDecl, others: Overloads['candidates']): FunctionDecl {
  const prototype = others.find((other) => !other.decl.body && other.decl.params.length === decl.params.length)?.decl;
  if (!prototype?.params.some((param) => param.fallback)) return decl;
  return {
    ...decl,
    params: decl.params.map((param, i) => ({ ...param, fallback: param.fallback ?? prototype.params[i].fallback })),
  };
}

export function declareTemplate(decl: TemplateDecl, scope: Scope): void {
  const name = decl.name ?? '';
  const earlier = scope.names.get(name);
  if (!(earlier instanceof Template)) {
    if (!decl.specializes) scope.with(name, new Template(name, decl, scope));
  } else if (decl.specializes) {
    earlier.specializations.push(decl);
  } else if (decl.kind !== 'struct' || decl.members) {
    const params = decl.template?.map((param, i) => ({
      ...param,
      fallback: param.fallback ?? earlier.decl.template?.[i]?.fallback,
    }));
    earlier.decl = { ...decl, template: params };
  }
}

export function declareStruct(cx: Context, decl: StructDecl, scope: Scope): void {
  if (decl.name === undefined || (!decl.members && scope.names.has(decl.name))) return;
  const record = new UserRecord(cx, decl, scope);
  scope.with(decl.name, record);
  record.define();
}

export function declareAlias(cx: Context, decl: AliasDecl, scope: Scope): void {
  bindName(
    cx,
    scope,
    { name: decl.name, span: decl.nameSpan, endLine: decl.span.endLine, role: 'alias' },
    evaluateType(cx, decl.type, scope),
  );
}

const enumerators = new WeakMap<object, Scope>();

/** An enum is a copy of its underlying integer type, by which its enumerators can be found. */
export function enumeratorsOf(type: object): Scope | undefined {
  return enumerators.get(type);
}

export function declareEnum(cx: Context, decl: EnumDecl, scope: Scope): void {
  const given = decl.underlying && evaluateType(cx, decl.underlying, scope);
  const type = isScalarType(given) ? given : INT;
  const enumType = { ...type, name: decl.scoped ? `enum ${decl.name ?? ''}` : type.name };
  const members = new Scope(scope);
  let next: Value = intValue(0, true);
  for (const { name, value } of decl.members) {
    const own: Value = convert(cx.m, value ? evaluateNow(cx, value, members) : next, type);
    members.with(name, asConstant(decl.scoped ? convert(cx.m, own, enumType) : own));
    if (!decl.scoped) scope.with(name, asConstant(own));
    next = operate(cx.m, '+', own, intValue(1, true));
  }
  enumerators.set(enumType, members);
  if (decl.name !== undefined) scope.with(decl.name, enumType);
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
  const found = (isOpen && strayNamespace(cx, target.name, '')) || findName(cx, target, scope, 'callee');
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
