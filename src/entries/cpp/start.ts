import { CuteError, unlessRefused } from '../../algebra/error.ts';
import { count } from '../../algebra/format.ts';
import { assumeElementType, assumeInteger, assumeObject } from '../../languages/cpp/compile/assumption.ts';
import type { Context } from '../../languages/cpp/compile/context.ts';
import { openNamespace } from '../../languages/cpp/compile/declaration.ts';
import { evaluateNow, evaluateTemplateArgs } from '../../languages/cpp/compile/expression.ts';
import { runBody } from '../../languages/cpp/compile/function.ts';
import { enumerators } from '../../languages/cpp/compile/inputs.ts';
import { kernelCall } from '../../languages/cpp/compile/kernel-call.ts';
import { declaredCluster, runKernel } from '../../languages/cpp/compile/launch.ts';
import { elementOf } from '../../languages/cpp/compile/tensor-argument.ts';
import type { FunctionDecl, Param, Statement, TemplateParam } from '../../languages/cpp/syntax/ast.ts';
import { bareType, mentionedNames, plainName, walk } from '../../languages/cpp/syntax/walk.ts';
import { Deduction } from '../../languages/cpp/types/deduction.ts';
import { makeComplete } from '../../languages/cpp/types/record.ts';
import { Pack, type Scope, Template } from '../../languages/cpp/types/scope.ts';
import { asArgument, instantiate } from '../../languages/cpp/types/template.ts';
import { evaluateType, isDeduced } from '../../languages/cpp/types/type-expression.ts';
import { asScalar } from '../../machine/conversion.ts';
import { nullPointer } from '../../machine/heap.ts';
import { allocateLocal, write } from '../../machine/memory.ts';
import type { Run } from '../../machine/signals.ts';
import { parseTensorInput } from '../../machine/tensor-input.ts';
import { ENTRY } from '../../machine/trace.ts';
import { C_STRING, PointerType, type Type, typeOf } from '../../machine/type.ts';
import { Unknown, type Value, intValue } from '../../machine/value.ts';
import { BOOL, CHAR } from '../../numerics/scalar-type.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { assumeTraits } from './assumed-traits.ts';
import { isDeviceFunction, needsBlock, topLevel } from './entry.ts';
import { assumeGlobalsAreSet } from './unset-globals.ts';
import type { ChosenEntry } from './wanted-entry.ts';

// Starting a run at a function or a template that nothing in the text supplies with arguments.

function assumeTemplateArgument(cx: Context, user: Statement, param: TemplateParam, scope: Scope): Value {
  const { inputs } = cx;
  const name = param.name ?? '';
  cx.at(param.span);
  if (param.pack) return new Pack([]);
  if (param.name === undefined) return param.fallback ? evaluateNow(cx, param.fallback, scope, 'argument') : 0;
  const fallback = param.fallback && cx.textOf(param.fallback.span);
  const isDefault = fallback !== undefined;
  if (!param.type) {
    const guess = fallback ?? assumeTraits(cx, name, user) ?? inputs.guessType(name);
    return inputs.type(name, 'template parameter', guess, scope, { isDefault });
  }
  const type = isDeduced(cx, param.type, scope) ? undefined : evaluateType(cx, param.type, scope);
  const spelled = cx.textOf(bareType(param.type).span);
  const others = type && enumerators(type)?.map((each) => `${spelled}::${each.name}`);
  const guess = fallback ?? others?.[0] ?? (type === BOOL ? 'false' : (assumeInteger(inputs.clues(name)) ?? '32'));
  return asArgument(cx, param, inputs.value(name, 'template parameter', guess, scope, { isDefault, others }), scope);
}

/** Whether a parameter is better assumed as a value, from which its template arguments then follow. */
function leadsDeduction(cx: Context, decl: FunctionDecl, param: Param, scope: Scope): boolean {
  const type = bareType(param.type);
  if (type.kind === 'auto') return true;
  const own = new Set(
    decl.template
      ?.filter(({ name = '', fallback }) => !fallback && cx.inputs.given(name) === undefined && !scope.names.has(name))
      .map((p) => p.name),
  );
  if (type.kind !== 'name' || type.scope) return false;
  if (type.args) return [...mentionedNames(type)].some((name) => own.has(name));
  const isElement = decl.params.some(
    (other) => bareType(other.type).kind === 'pointer' && mentionedNames(other.type).has(type.name),
  );
  const clues = cx.inputs.clues(param.name ?? type.name, type.name);
  return (
    own.has(type.name) &&
    !isElement &&
    (assumeObject(clues) !== undefined || assumeElementType(cx.inputs.clues(type.name)) === undefined)
  );
}

/** The template's parameters, with those that the user wrote after the entry's name settled. */
function supplied(cx: Context, { name, decl, args = [], instantiation }: ChosenEntry, home: Scope): Deduction {
  const params = decl.template ?? [];
  const deduction = new Deduction(cx, params, home);
  cx.at(decl.span);
  if (!deduction.supply(evaluateTemplateArgs(cx, args, home)))
    throw new CuteError(`\`${name}\` takes ${count(params.length, 'template argument')}, and got ${args.length}`);
  if (decl.kind === 'function' && instantiation) {
    decl.params.forEach(({ type }, i) => deduction.unify(type, evaluateType(cx, instantiation.params[i].type, home)));
    deduction.finish();
  }
  return deduction;
}

/** The string literals that a parameter is compared with, as they are written. */
function wordsComparedWith(decl: FunctionDecl, name: string): string[] {
  const words = new Set<string>();
  walk(decl, (node) => {
    const isEquality = node.kind === 'binary' && (node.op === '==' || node.op === '!=');
    const isCall = node.kind === 'call' && node.callee.kind === 'name' && node.callee.name === 'strcmp';
    const sides = isEquality ? [node.left, node.right] : isCall ? node.args : [];
    for (const side of sides.some((each) => plainName(each) === name) ? sides : [])
      if (side.kind === 'string') words.add(JSON.stringify(side.value));
  });
  return [...words];
}

function assumeArguments(
  cx: Context,
  decl: FunctionDecl,
  deduction: Deduction,
  guessesArgs: boolean,
): { scope: Scope; args: Value[] } {
  const { inputs } = cx;
  const { scope } = deduction;
  for (const { name = '', type } of decl.params) {
    const tensor = bareType(type).kind === 'pointer' && unlessRefused(() => parseTensorInput(inputs.given(name) ?? ''));
    if (tensor) deduction.unify(type, new PointerType(elementOf(cx, tensor)));
  }
  const led = decl.params.map((param) => {
    if (param.pack || !leadsDeduction(cx, decl, param, scope)) return undefined;
    const type = bareType(param.type);
    const typeName = type.kind === 'name' ? type.name : '';
    const name = param.name ?? typeName;
    const clues = inputs.clues(name, typeName);
    const guess = assumeObject(clues) ?? assumeInteger(clues);
    cx.at(param.span);
    const value =
      guess === undefined && inputs.given(name) === undefined
        ? new Unknown(`\`${name}\` is not in this text; each field that is read from it is an input`, undefined, name)
        : inputs.value(name, 'parameter', guess, scope);
    const known =
      value instanceof Unknown && plainName(type)
        ? new Unknown(`\`${typeName}\` is not in this text`, undefined, typeName)
        : undefined;
    if (known) scope.with(typeName, known);
    else deduction.unify(param.type, typeOf(value));
    return value;
  });
  for (const param of decl.template ?? []) {
    if (!scope.names.has(param.name ?? '')) deduction.settle(param, assumeTemplateArgument(cx, decl, param, scope));
  }
  const args = decl.params.flatMap((param, i): Value[] => {
    if (param.pack) return [];
    const name = param.name ?? `argument${i + 1}`;
    cx.at(param.span);
    if (led[i] !== undefined) return [led[i]];
    if (param.fallback && inputs.given(name) === undefined) {
      const value = evaluateNow(cx, param.fallback, scope);
      // A caller may pass another number, which may pick another kernel.
      if (!guessesArgs || !(value instanceof Scalar) || value.type.category === 'float') return [value];
      const text = value.type === BOOL ? String(value.data !== 0) : String(value.data);
      return [inputs.value(name, 'parameter', text, scope)];
    }
    const words = wordsComparedWith(decl, name);
    if (words.length > 0) return [inputs.value(name, 'parameter', words[0], scope, { others: words })];
    const type: Type = isDeduced(cx, param.type, scope)
      ? new Unknown('its type is deduced')
      : evaluateType(cx, param.type, scope);
    return [inputs.ofType(name, 'parameter', type, scope)];
  });
  return { scope, args };
}

const MOST_ARGUMENTS = 16;

function guessedWords({ inputs }: Context, argc: number): string[] {
  const length = Math.min(argc, MOST_ARGUMENTS) - 1;
  return Array.from({ length }, (_, i) => inputs.textOf(`argv[${i + 1}]`, 'argument of main', '512'));
}

function mainArguments(cx: Context, guessesArgs: boolean): Value[] {
  const argc = guessesArgs ? asScalar(cx.inputs.value('argc', 'parameter', '1', cx.globals)) : undefined;
  const words = ['a.out', ...(argc ? guessedWords(cx, Number(argc.data)) : (cx.options.args ?? []))];
  const argv = allocateLocal(cx.m, C_STRING, words.length + 1);
  argv.buffer.name = 'argv';
  [...words, nullPointer(CHAR)].forEach((word, i) => write(cx.m, argv.element(i), word));
  // The guess itself says where it comes from, which tells it from a loop's counter of the same value.
  return [argc?.data === words.length ? argc : intValue(words.length), argv];
}

function homeOf(cx: Context, namespaces: readonly string[]): Scope {
  return namespaces.reduce((scope, space) => openNamespace(cx, space, scope), cx.globals);
}

/** The arguments that `deduction` lacks are assumed. If `keepsDefaults` is set, a default needs no assuming. */
function instantiateAssumed(cx: Context, template: Template, deduction: Deduction, keepsDefaults = false): void {
  const { scope } = deduction;
  const args = (template.decl.template ?? []).flatMap((param) => {
    const { name = '', fallback } = param;
    const isDefault = keepsDefaults && fallback && cx.inputs.given(name) === undefined;
    const value =
      (scope.names.get(name) as Value | undefined) ??
      (isDefault
        ? asArgument(cx, param, evaluateNow(cx, fallback, scope, 'argument'), scope)
        : assumeTemplateArgument(cx, template.decl, param, scope));
    deduction.settle(param, value);
    return value instanceof Pack ? (value.items as Value[]) : [value];
  });
  try {
    makeComplete(instantiate(cx, template, args));
  } catch (error) {
    cx.m.recover(error);
  }
}

/** Making a class is what binds its members. One that is no template has been made already. */
function enterType(cx: Context, entry: ChosenEntry, home: Scope): void {
  const template = home.names.get(entry.name);
  cx.at(entry.decl.span);
  if (entry.nested) makeComplete(evaluateType(cx, entry.nested, home));
  else if (template instanceof Template) instantiateAssumed(cx, template, supplied(cx, entry, home), !!entry.args);
  else if (entry.args) throw new CuteError(`\`${entry.name}\` is not a template`);
}

export function* runEntry(cx: Context, entry: ChosenEntry, guessesArgs = false): Run<void> {
  const { m } = cx;
  const { decl, kind, name } = entry;
  const home = homeOf(cx, entry.namespaces);
  if (decl.kind !== 'function') return enterType(cx, entry, home);
  if (kind !== 'main') assumeGlobalsAreSet(cx, decl);
  const { scope, args } =
    kind === 'main'
      ? { scope: home, args: mainArguments(cx, guessesArgs) }
      : assumeArguments(cx, decl, supplied(cx, entry, home), guessesArgs);
  const body = (): Run<unknown> => runBody(cx, { decl, scope }, args, undefined, name);
  cx.at(decl.nameSpan);
  if (kind === 'kernel' || (kind === 'function' && (isDeviceFunction(decl) || needsBlock([decl])))) {
    yield* runAssumedLaunch(cx, name, decl, scope, body, args);
  } else {
    m.path = m.path.enter(name, ENTRY);
    yield* body();
  }
}

export function* runAssumedLaunch(
  cx: Context,
  name: string,
  kernel: FunctionDecl | undefined,
  scope: Scope,
  body: () => Run<unknown>,
  args?: readonly Value[],
): Run<void> {
  const { inputs } = cx;
  const blockDim = inputs.blockDim(kernel, scope);
  const grid = inputs.gridDim(kernel, blockDim, scope);
  const names = kernel?.params.map((param) => param.name ?? '');
  const geometry = { grid, blockDim, cluster: declaredCluster(cx, kernel, scope), sharedBytes: NaN };
  const call = kernel && kernelCall({ decl: kernel, scope }, geometry);
  if (kernel) cx.at(kernel.nameSpan);
  if (!call || inputs.admits(call))
    yield* runKernel(cx, { ...geometry, kernel: name, instance: call?.instance, args, names }, body);
}

/** A paste of traits structs alone shows their members, for assumed arguments. */
export function instantiateUnused(cx: Context): void {
  for (const { statement, namespaces } of topLevel(cx.unit.body).reverse()) {
    const home = homeOf(cx, namespaces);
    const template =
      statement.kind === 'struct' && statement.span.file === cx.file ? home.names.get(statement.name ?? '') : undefined;
    if (template instanceof Template && template.instances.size === 0)
      instantiateAssumed(cx, template, new Deduction(cx, template.decl.template ?? [], home));
  }
}
