import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import { convert } from '../../../machine/conversion.ts';
import { LIMITS } from '../../../machine/limits.ts';
import { SubstitutionFailure, UnknownOperand } from '../../../machine/signals.ts';
import { QualifiedType, isScalarType, isType, sameType, unqualified } from '../../../machine/type.ts';
import { type Result, Unknown, type Value, boolValue } from '../../../machine/value.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { Expr, FunctionDecl, StructDecl, TemplateParam, VariableDecl } from '../syntax/ast.ts';
import { mentionedNames, perNode } from '../syntax/walk.ts';
import { satisfied } from './constraint.ts';
import type { TypeContext } from './context.ts';
import { addFunction, defineStaticMember, onHost } from './declaration.ts';
import { Deduction } from './deduction.ts';
import { recordOf } from './member-lookup.ts';
import { type Patterns, compareSpecialty } from './ordering.ts';
import { type Definition, UserRecord, withoutMembers } from './record.ts';
import { Pack, Scope, type Template, type TemplateDecl, argumentKey, argumentsKey } from './scope.ts';
import { declaredType, deducedPart, evaluateQualifiedType } from './type-expression.ts';

/** A non-type argument takes the type of its parameter, and is a constant from then on. */
export function asArgument(cx: TypeContext, param: TemplateParam, given: Value, scope: Scope): Value {
  if (!param.type) return given instanceof QualifiedType && given.of instanceof Unknown ? given.of : given;
  const type = declaredType(cx, param.type, scope);
  if (isType(given)) return given;
  const value = recordOf(given) && isScalarType(unqualified(type)) ? cx.builtInValue(given) : given;
  return asConstant(deducedPart(type) ? value : convert(cx.m, value, unqualified(type)));
}

/** Binds the parameters in a new scope, and gives all arguments, defaults included. */
function bindArguments(cx: TypeContext, template: Template, given: readonly Value[]): { scope: Scope; args: Value[] } {
  const params = template.decl.template ?? [];
  const scope = new Scope(template.scope);
  scope.holdsArguments = true;
  const args: Value[] = [];
  if (given.length > params.length && !params.at(-1)?.pack) {
    throw new CuteError(`it takes ${count(params.length, 'template argument')}, and got ${given.length}`);
  }
  params.forEach((param, i) => {
    const supplied = param.pack ? given.slice(i) : given.slice(i, i + 1);
    if (supplied.length === 0 && !param.pack) {
      if (!param.fallback)
        throw new CuteError(`the template argument \`${param.name ?? i + 1}\` of \`${template.name}\` is missing`);
      supplied.push(cx.evaluate(param.fallback, scope, 'argument'));
    }
    const values = supplied.map((value) => asArgument(cx, param, value, scope));
    args.push(...values);
    if (param.name !== undefined) scope.with(param.name, param.pack ? new Pack(values) : values[0]);
  });
  return { scope, args };
}

/** Runs `body` as the compiler tries a template: a refusal only means that it does not apply. */
export function trial<T>(cx: TypeContext, body: () => T): T | undefined {
  const { span } = cx.m;
  cx.m.trials++;
  try {
    return body();
  } catch (error) {
    if (error instanceof CuteError || error instanceof UnknownOperand) return undefined;
    throw error;
  } finally {
    cx.m.trials--;
    cx.m.span = span;
  }
}

export function sameArgument(a: Value, b: Value): boolean {
  return isType(a) && isType(b) ? sameType(a, b) : argumentKey(a) === argumentKey(b);
}

/** Saves trying most specializations: a pattern that holds no parameter is compared first, and worked out once. */
const fixedPatterns = perNode((_scope: Scope) => new Map<Expr, Value | undefined>());

function differsPlainly(cx: TypeContext, { params, patterns, scope }: Patterns, args: readonly Value[]): boolean {
  const known = fixedPatterns(scope);
  return patterns.some((pattern, i) => {
    if (!known.has(pattern)) {
      const names = mentionedNames(pattern);
      const isFixed = pattern.kind !== 'expand' && !params.some(({ name = '' }) => names.has(name));
      known.set(pattern, isFixed ? trial(cx, () => cx.evaluate(pattern, scope, 'argument')) : undefined);
    }
    const fixed = known.get(pattern);
    return fixed !== undefined && isType(fixed) && i < args.length && isType(args[i]) && !sameType(fixed, args[i]);
  });
}

/** The scope with the parameters under which the patterns spell `args`. An unknown if that cannot be told. */
function fitting(
  cx: TypeContext,
  template: Template,
  pattern: Patterns,
  args: readonly Value[],
): Scope | Unknown | undefined {
  if (differsPlainly(cx, pattern, args)) return undefined;
  return trial(cx, () => {
    const deduction = new Deduction(cx, pattern.params, pattern.scope);
    if (!deduction.unifyAll(pattern.patterns, args) || deduction.finish() !== undefined) return undefined;
    const spelled = bindArguments(cx, template, cx.templateArgs(pattern.patterns, deduction.scope)).args;
    const agrees = (arg: Value, i: number): boolean =>
      arg instanceof Unknown || args[i] instanceof Unknown || sameArgument(arg, args[i]);
    if (spelled.length !== args.length || !spelled.every(agrees)) return undefined;
    const holds = satisfied(cx, pattern.constraints, deduction.scope);
    const doubt = [holds, ...spelled, ...args].find((each) => each instanceof Unknown);
    return holds === false ? undefined : (doubt ?? deduction.scope);
  });
}

interface Chosen {
  readonly decl: TemplateDecl;
  readonly scope: Scope;
}

const patternOf = ({ decl, scope }: Chosen): Patterns => ({
  params: decl.template ?? [],
  patterns: decl.specializes ?? [],
  constraints: decl.constraints,
  scope,
});

/** The most specialized of those that fit. */
function specializations(cx: TypeContext, template: Template, args: readonly Value[]): Chosen[] | Unknown {
  const matches: Chosen[] = [];
  let doubt: Unknown | undefined;
  for (const each of template.specializations) {
    const scope = fitting(cx, template, patternOf(each), args);
    if (scope instanceof Scope) matches.push({ decl: each.decl, scope });
    else doubt ??= scope;
  }
  if (doubt && matches.length === 0) return new Unknown(doubt.cause);
  const isDefined = ({ decl }: Chosen): number => Number(decl.kind !== 'struct' || decl.members !== undefined);
  return matches.sort((a, b) => compareSpecialty(cx, patternOf(b), patternOf(a)) || isDefined(b) - isDefined(a));
}

/** `scope` holds the arguments under the primary template's names. */
export function definitionOf(cx: TypeContext, template: Template, args: readonly Value[], scope: Scope): Definition {
  const found = specializations(cx, template, args);
  const decl = template.decl as StructDecl;
  if (found instanceof Unknown) return { decl: withoutMembers(decl), scope, doubt: found };
  if (found.length > 0) return found[0] as Definition;
  // The definition may have come after the instance was first named, and call its parameters otherwise.
  return {
    decl,
    scope: decl.template?.every(({ name }) => name === undefined || scope.names.has(name))
      ? scope
      : bindArguments(cx, template, args).scope,
  };
}

/** Gives an instance a member that is defined outside its class, if it is meant for that instance. */
export function defineOutOfLine(cx: TypeContext, record: UserRecord, member: FunctionDecl | VariableDecl): void {
  const pattern = { params: member.ownerTemplate ?? [], patterns: member.owner?.args ?? [], scope: record.home };
  const found = record.template && fitting(cx, record.template, pattern, record.args);
  if (!(found instanceof Scope)) return;
  const scope = new Scope(record.scope);
  for (const [name, value] of found.names) scope.with(name, value);
  if (member.kind === 'function') addFunction(member, record.scope, scope);
  else defineStaticMember(cx, member, record.scope, scope);
}

function valueOf(cx: TypeContext, template: Template, args: readonly Value[], primary: Scope): Value {
  const found = specializations(cx, template, args);
  if (found instanceof Unknown) return found;
  const { decl, scope } = found.at(0) ?? { decl: template.decl, scope: primary };
  if (decl.kind === 'alias') return evaluateQualifiedType(cx, decl.type, scope);
  if (decl.kind !== 'variable' || !decl.concept)
    return onHost(cx, template.name, () => asConstant(cx.initialValue(decl as VariableDecl, scope)));
  const holds = satisfied(cx, decl.init?.args, scope);
  return holds instanceof Unknown ? holds : boolValue(holds, true);
}

/** A static integer does not keep the type of its value. So `true_type` and `Int<1>` share a struct, unless it tells them apart. */
function keyOf({ decl, specializations }: Template, args: readonly Value[]): string {
  const namesBool = ({ specializes = [] }: TemplateDecl): boolean =>
    ['true_type', 'false_type', 'bool_constant'].some((name) => mentionedNames(specializes).has(name));
  return argumentsKey(
    args,
    decl.kind !== 'struct' ||
      !!decl.template?.some(({ type }) => type?.kind === 'auto') ||
      specializations.some((each) => namesBool(each.decl)),
  );
}

/** What such a specialization makes of these arguments, if one fits them. */
export function specializedBuiltIn(cx: TypeContext, name: string, args: readonly Value[]): Result | undefined {
  const template = cx.specializedBuiltIns.get(name);
  const found = template && specializations(cx, template, args);
  return template && Array.isArray(found) && found.length > 0 ? instantiate(cx, template, args) : undefined;
}

export function instantiate(cx: TypeContext, template: Template, given: readonly Value[]): Result {
  const asked = `(${argumentsKey(given, true)})`;
  if (asked.length > LIMITS.typeCharacters)
    throw new CuteError(`its arguments spell out to more than ${LIMITS.typeCharacters} characters, which is the limit`);
  const isKnown = !given.some((arg) => arg instanceof Unknown);
  const earlier = isKnown ? template.instances.get(asked) : undefined;
  if (earlier !== undefined) return earlier;
  const { scope, args } = bindArguments(cx, template, given);
  const unknown = args.find((arg) => arg instanceof Unknown);
  if (unknown && template.specializations.length > 0) return new Unknown(unknown.cause);
  const key = keyOf(template, args);
  const instance = template.instances.get(key) ?? newInstance(cx, template, args, scope);
  if (instance instanceof Unknown) return instance;
  template.instances.set(key, instance).set(asked, instance);
  return instance;
}

function newInstance(cx: TypeContext, template: Template, args: readonly Value[], scope: Scope): Result {
  const { decl } = template;
  if (cx.instantiations >= LIMITS.callDepth)
    cx.m.halt(`templates nest more than ${LIMITS.callDepth} deep here, which is the limit`);
  if (++cx.instances > LIMITS.templateInstances)
    cx.m.halt(`templates have more than ${LIMITS.templateInstances} instances, which is the limit`);
  if (satisfied(cx, decl.constraints, scope) === false)
    throw new SubstitutionFailure(`its arguments do not satisfy the constraints of \`${template.name}\``);
  cx.m.charge(5);
  if (decl.kind === 'struct') return new UserRecord(cx, { decl, scope }, template, args);
  cx.instantiations++;
  try {
    return valueOf(cx, template, args, scope);
  } finally {
    cx.instantiations--;
  }
}

export function asConstant(value: Value): Value {
  return value instanceof Scalar && !value.constant
    ? new Scalar(value.type, value.data, true, value.wide, value.origin)
    : value;
}
