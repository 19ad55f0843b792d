import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import { asScalar, convert } from '../../../machine/conversion.ts';
import { LIMITS } from '../../../machine/limits.ts';
import { printed } from '../../../machine/printed.ts';
import { UnknownOperand, drain } from '../../../machine/signals.ts';
import { lineIn } from '../../../machine/span.ts';
import { isType } from '../../../machine/type.ts';
import { Entity, type Result, Struct, Unknown, type Value } from '../../../machine/value.ts';
import { asConstant } from './constant.ts';
import type { Context } from '../compile/context.ts';
import { onHost } from './declaration.ts';
import { Deduction, specificity } from './deduction.ts';
import { evaluateNow, evaluateTemplateArgs } from '../compile/expression.ts';
import { recordOf } from '../compile/member.ts';
import { resolved } from '../compile/name.ts';
import { UserRecord } from './record.ts';
import { Pack, Scope, type Template, type TemplateDecl } from './scope.ts';
import type { TemplateParam } from '../syntax/ast.ts';
import { evaluateType, isDeduced } from './type-expression.ts';
import { initialValue } from '../compile/variable.ts';

export function argumentKey(arg: Value): string {
  if (arg instanceof Pack) return arg.items.map((item) => argumentKey(item as Value)).join(', ');
  if (arg instanceof Unknown || arg instanceof Entity || isType(arg)) return arg.name;
  return printed(asScalar(arg) ?? arg, 0);
}

/** A non-type argument takes the type of its parameter, and is a constant from then on. */
export function asArgument(cx: Context, param: TemplateParam, given: Value, scope: Scope): Value {
  if (!param.type || isType(given)) return given;
  if (given instanceof Struct) given = recordOf(given)?.staticBase ?? given;
  const value = isDeduced(cx, param.type, scope) ? given : convert(cx.m, given, evaluateType(cx, param.type, scope));
  return asConstant(value);
}

/** Binds the parameters in a new scope, and gives all arguments, defaults included. */
function bindArguments(cx: Context, template: Template, given: readonly Value[]): { scope: Scope; args: Value[] } {
  const params = template.decl.template ?? [];
  const scope = new Scope(template.scope);
  const args: Value[] = [];
  if (given.length > params.length && !params.at(-1)?.pack) {
    throw new CuteError(`it takes ${count(params.length, 'template argument')}, and got ${given.length}`);
  }
  params.forEach((param, i) => {
    const supplied = param.pack ? given.slice(i) : given.slice(i, i + 1);
    if (supplied.length === 0 && !param.pack) {
      if (!param.fallback)
        throw new CuteError(`the template argument \`${param.name ?? i + 1}\` of \`${template.name}\` is missing`);
      supplied.push(evaluateNow(cx, param.fallback, scope, 'argument'));
    }
    const values = supplied.map((value) => asArgument(cx, param, value, scope));
    args.push(...values);
    if (param.name !== undefined) scope.with(param.name, param.pack ? new Pack(values) : values[0]);
  });
  return { scope, args };
}

/** Runs `body` as the compiler tries a template: a refusal only means that it does not apply. */
export function trial<T>(cx: Context, body: () => T): T | undefined {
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

function specialize(
  cx: Context,
  template: Template,
  args: readonly Value[],
): { decl: TemplateDecl; scope: Scope } | undefined {
  const key = args.map(argumentKey).join(', ');
  const matches = template.specializations.flatMap((decl) => {
    const patterns = decl.specializes ?? [];
    // Types are kept without const and &, so the plain form of the template stands for those too.
    if (patterns.some(({ kind }) => kind === 'const' || kind === 'reference')) return [];
    const scope = trial(cx, () => {
      const deduction = new Deduction(cx, decl.template ?? [], template.scope);
      if (!deduction.unifyAll(patterns, args) || deduction.finish() !== undefined) return undefined;
      const spelled = bindArguments(cx, template, evaluateTemplateArgs(cx, patterns, deduction.scope)).args;
      return spelled.map(argumentKey).join(', ') === key ? deduction.scope : undefined;
    });
    return scope ? [{ decl, scope, rank: specificity(patterns, decl.template ?? []) }] : [];
  });
  return matches.sort((a, b) => b.rank - a.rank)[0];
}

export function instantiate(cx: Context, template: Template, given: readonly Value[]): Result {
  const primary = bindArguments(cx, template, given);
  const key = primary.args.map(argumentKey).join(', ');
  if (key.length > LIMITS.typeCharacters)
    throw new CuteError(`its arguments spell out to more than ${LIMITS.typeCharacters} characters, which is the limit`);
  const known = template.instances.get(key);
  if (known !== undefined) return resolved(known);
  const unknown = primary.args.find((arg) => arg instanceof Unknown);
  if (unknown && template.specializations.length > 0) return new Unknown(unknown.reason);
  if (cx.instantiations >= LIMITS.callDepth)
    cx.m.halt(`templates nest more than ${LIMITS.callDepth} deep here, which is the limit`);
  if (++cx.instances > LIMITS.templateInstances)
    cx.m.halt(`templates have more than ${LIMITS.templateInstances} instances, which is the limit`);

  cx.instantiations++;
  cx.m.charge(5);
  try {
    const { decl, scope } = specialize(cx, template, primary.args) ?? { decl: template.decl, scope: primary.scope };
    if (decl.kind === 'struct') {
      const record = new UserRecord(cx, decl, scope, template, primary.args, key);
      template.instances.set(key, record);
      const { diagnostics } = cx.m.trace;
      const [before, { span }] = [diagnostics.length, cx.m];
      record.define();
      const failure = diagnostics.slice(before).find(({ severity }) => severity === 'error');
      if (failure && failure.line !== span.line)
        cx.m.report('error', `in \`${record.label}\`, at ${lineIn(failure, span)}: ${failure.message}`, span);
      return record;
    }
    const value =
      decl.kind === 'alias'
        ? evaluateType(cx, decl.type, scope)
        : onHost(cx, template.name, () => drain(initialValue(cx, decl, scope)));
    if (!(value instanceof Unknown)) template.instances.set(key, value);
    return value;
  } finally {
    cx.instantiations--;
  }
}
