import { CuteError } from '../../../algebra/error.ts';
import { Builtin, Call, runBuiltin } from '../../../cute/builtin.ts';
import { callValue } from '../../../cute/elements.ts';
import { load } from '../../../machine/memory.ts';
import { eachGroup, groupsOf, isSplit } from '../../../machine/per-thread.ts';
import type { Run } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import { Paused, type Step, after, atOnce, ensuring, later, start } from '../../../machine/step.ts';
import { FunctionType, QualifiedType, type Type, isScalarType, isType, pointee } from '../../../machine/type.ts';
import {
  Cell,
  type Groups,
  type Ref,
  type Result,
  Stored,
  Unknown,
  isRef,
  type Value,
} from '../../../machine/value.ts';
import { namedAt } from '../../../machine/view.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { PRELUDE_FILE } from '../syntax/ast.ts';
import { bareType, mentionedNames, perNode, plainName } from '../syntax/walk.ts';
import { besideArguments } from '../types/argument-lookup.ts';
import { LibraryTemplate } from '../types/library-template.ts';
import { methodOf, recordOf } from '../types/member-lookup.ts';
import { type Match, findMatch, joined, requireMatch } from '../types/overload.ts';
import { Closure, Overloads, Scope, Template, type Candidate, instanceKey } from '../types/scope.ts';
import { accessed } from './accessor.ts';
import { type Code, binary, unary } from './code.ts';
import { castTo, construct, constructDeduced, copied, initialized } from './construction.ts';
import type { Context } from './context.ts';
import { compile, compileList, evaluateTemplateArgs, runExpression } from './expression.ts';
import { enterFunction, unevaluatedResult } from './function.ts';
import { skippedReference } from './host-reference.ts';
import { noteTemporary } from './lifetime.ts';
import { Method } from './member.ts';
import { evaluateName, lookUp, selfOf, withTemplateArgs } from './name.ts';
import { REFERENCE_CASTS } from './reference-cast.ts';
import { callUnknown } from './unknown-call.ts';
import { cellFor } from './variable.ts';
import type * as ast from '../syntax/ast.ts';

/** The variable of an enclosing function that a name stands for. Members and globals are not captured. */
function localVariable(inner: Scope, name: string): Ref | undefined {
  for (let scope: Scope | undefined = inner; scope && !scope.record; scope = scope.parent) {
    const found = scope.names.get(name);
    if (found === undefined) continue;
    const isLocal = found instanceof Cell ? scope.names.slots || scope.isCall : scope.references?.includes(name);
    return isLocal ? (found as Ref) : undefined;
  }
  return undefined;
}

export function makeClosure(cx: Context, { fn, captures, defaultCapture }: ast.Lambda, scope: Scope): Closure {
  const { m } = cx;
  const captured = new Scope(scope);
  const copies: string[] = [];
  const isConst = !fn.specifiers.includes('mutable');
  const implicit =
    defaultCapture === '=' ? [...mentionedNames(fn)].filter((name) => !captures.some((c) => c.name === name)) : [];
  captured.isCall = true;
  for (const { name, byReference, init } of [
    ...captures,
    ...implicit.map((name): ast.Capture => ({ name, byReference: false })),
  ]) {
    const named = implicit.includes(name)
      ? localVariable(scope, name)
      : name === '*this'
        ? selfOf(scope)
        : lookUp(cx, scope, name);
    const found = init ? atOnce(runExpression(cx, init, scope)) : named;
    if (found === undefined || (!init && !isRef(found))) continue;
    const own = (): Value =>
      recordOf(found) ? atOnce(initialized(cx, undefined, found)) : copied(cx, load(m, found), !init);
    const place = byReference ? found : cellFor(cx, name, own(), isConst);
    if (!byReference) copies.push(name);
    if (name === '*this') captured.self = place;
    else captured.with(name, place);
  }
  return new Closure(fn, captured, copies);
}

const earlierThan = perNode(({ span }: ast.Name) =>
  perNode((candidates: readonly Candidate[]) =>
    candidates.filter(
      ({ decl, declaredAt = decl.span }) => declaredAt.file !== span.file || declaredAt.line <= span.line,
    ),
  ),
);

/** Outside templates, a call sees only the overloads above it. Undefined if that is all of them. */
function visibleAt(set: Overloads, node: ast.Name, scope: Scope): Overloads | undefined {
  if (node.span.file === PRELUDE_FILE) return undefined;
  const earlier = earlierThan(node)(set.candidates);
  const isAll = earlier.length === set.candidates.length || instanceKey(scope) !== '';
  return isAll ? undefined : new Overloads(set.name, earlier, set.templateArgs);
}

/** How many tensors, and nothing else, CuTe's algorithms take. */
const ON_TENSORS = new Map(Object.entries({ copy: [2], clear: [1], gemm: [3, 4] }));

/** CuTe's own functions on tensors are more specialised than a template that takes anything. */
function beatsLibrary(cx: Context, match: Match | undefined, args: readonly Result[]): boolean {
  if (!match) return false;
  const { name, params, template = [] } = match.decl;
  if (!ON_TENSORS.get(name)?.includes(args.length)) return true;
  const takesAnything = params.every(({ type }) => template.some((param) => param.name === plainName(bareType(type))));
  return !takesAnything || !args.every((arg) => load(cx.m, arg) instanceof Tensor);
}

/** The arguments of a call by name help to find its function. */
function calleeFor(cx: Context, node: ast.Name, args: readonly Result[], scope: Scope): Result {
  const { name } = node;
  const beside = node.scope || node.global ? undefined : besideArguments(name, args);
  const own = beside && lookUp(cx, scope, name);
  if (
    beside &&
    (own === undefined || (own instanceof Overloads && own.self === undefined && !(own instanceof Closure)))
  ) {
    const all = own ? joined(own, beside) : beside;
    const set = node.args ? new Overloads(name, all.candidates, evaluateTemplateArgs(cx, node.args, scope)) : all;
    if (findMatch(cx, set, args)) return set;
  }
  const found = evaluateName(cx, node, scope, 'callee');
  if (!(found instanceof Overloads) || found.self !== undefined || found.candidates[0].scope.record) return found;
  const visible = found.candidates.length > 1 && visibleAt(found, node, scope);
  if (visible && findMatch(cx, visible, args)) return visible;
  // Overloads add to the built-in function of that name, and do not hide it.
  const isOpen = !node.scope || plainName(node.scope) === 'cute';
  const library = isOpen ? cx.library.builtIn(name) : undefined;
  return library instanceof Builtin && !beatsLibrary(cx, findMatch(cx, found, args), args)
    ? withTemplateArgs(cx, library, found.templateArgs)
    : found;
}

/** An element that a function returns by reference is accessed where the call stands. */
function returned(cx: Context, result: Result, span: Span): Result {
  const isFromInside = result instanceof Stored && span.file !== PRELUDE_FILE && result.span !== span;
  return isFromInside && cx.m.launch ? namedAt(result, span) : noteTemporary(cx, result);
}

export function compileCall({ callee, args, span }: ast.Call): Code {
  const calling = (cx: Context, target: Result, given: readonly Result[]): Step<Result> => {
    cx.at(span);
    cx.m.steps++;
    const step = call(cx, target, given);
    return step instanceof Paused ? after(step, (result) => returned(cx, result, span)) : returned(cx, step, span);
  };
  if (callee.kind !== 'name')
    return binary(compile(callee, 'callee'), compileList(args), (cx, _scope, target, given) =>
      calling(cx, target, given),
    );
  return unary(compileList(args), (cx, scope, given) => {
    cx.at(span);
    return calling(cx, calleeFor(cx, callee, given, scope), given);
  });
}

function addressFor({ definition }: Builtin, arg: Result): Pointer | undefined {
  const place = arg instanceof Stored ? arg.pointer : arg instanceof Cell ? arg.memory : undefined;
  return place && definition.takesAddress?.(place) ? place : undefined;
}

function callBuiltin(cx: Context, builtin: Builtin, args: readonly Result[]): Step<Result> {
  const { m } = cx;
  const { name, templateArgs } = builtin;
  const cast = args.length === 1 && builtin.definition.keepsQualifiers && REFERENCE_CASTS.get(name);
  if (cast) return cast(args[0], templateArgs[0] as Type);
  const forArrays = args.length > 0 && recordOf(args[0])?.isLibrary && cx.library.headerName(cx, `__array_${name}`);
  if (forArrays) return call(cx, withTemplateArgs(cx, forArrays, templateArgs), args);
  const passed = (arg: Result): Result =>
    builtin.definition.keepsArguments && recordOf(arg) ? atOnce(initialized(cx, undefined, arg)) : arg;
  const given = new Call(
    m,
    args.map((arg) => addressFor(builtin, arg) ?? recordOf(arg)?.staticBase ?? passed(arg)),
    templateArgs,
  );
  return start(runBuiltin(builtin, given));
}

export function invoke(cx: Context, callee: Result, args: readonly Result[]): Run<Result> {
  return later(() => call(cx, callee, args));
}

function callEach(cx: Context, callees: Groups<Result>, args: readonly Result[]): Result {
  return eachGroup(cx.m, callees, (own) => atOnce(call(cx, own, args)));
}

function call(cx: Context, callee: Result, args: readonly Result[]): Step<Result> {
  const { m } = cx;
  const groups = groupsOf(m, callee);
  if (groups) return callEach(cx, groups, args);
  const target = methodOf(callee, 'operator()') ?? recordOf(callee)?.staticBase ?? load(m, callee);
  if (isSplit(target)) return callEach(cx, target.groups, args);
  if (target instanceof Builtin) return callBuiltin(cx, target, args);
  if (target instanceof Method) return callBuiltin(cx, target.builtin, [target.self, ...args]);
  if (target instanceof Overloads) return callBest(cx, target, args);
  if (target instanceof QualifiedType && target.reference && args.length === 1) return castTo(cx, target, args[0]);
  if (isScalarType(target) && args.length === 1) return castTo(cx, target, args[0]);
  if (isType(target)) return start(construct(cx, target, args, 'parens'));
  if (target instanceof Template || target instanceof LibraryTemplate)
    return start(constructDeduced(cx, target, args, 'parens'));
  const pointed = target instanceof Pointer && pointee(target);
  if (pointed instanceof FunctionType && m.unevaluated > 0) return unevaluatedResult(cx, pointed.returns);
  if (target instanceof Unknown) return callUnknown(cx, target, args);
  return callValue(
    m,
    target,
    args.map((arg) => load(m, arg)),
  );
}

export function callOverloads(cx: Context, set: Overloads, args: readonly Result[]): Run<Result> {
  return later(() => callBest(cx, set, args));
}

/** Calls the overload that fits the arguments best. */
export function callBest(cx: Context, set: Overloads, args: readonly Result[]): Step<Result> {
  const direct = cx.m.mode === 'execute' ? accessed(cx.m, set, args) : undefined;
  if (direct !== undefined) return direct;
  let match: Match;
  try {
    match = requireMatch(cx, set, args);
  } catch (error) {
    const isLibrary = set.candidates[0].decl.span.file === PRELUDE_FILE;
    const reason = `this form of \`${set.name}\` is not modelled`;
    return callUnknown(
      cx,
      isLibrary && error instanceof CuteError && cx.m.trials === 0
        ? cx.m.unknown(reason)
        : cx.m.recover(error, `${set.name}: `),
      args,
      set.candidates.length === 1 ? set.candidates[0].decl : undefined,
    );
  }
  if (match.decl.specifiers.includes('__global__'))
    throw new CuteError(`\`${set.name}\` is a kernel. Launch it with <<<grid, block>>>`);
  return callMatch(cx, match, args, set.self, set.name);
}

function callMatch(
  cx: Context,
  match: Match,
  args: readonly Result[],
  self: Result | undefined,
  name: string,
): Step<Result> {
  const { m } = cx;
  const { path, span } = m;
  if (match.decl.defined === 'delete') throw new CuteError(`\`${name}\` is deleted for these arguments`);
  if (match.decl.defined === 'default' && /^operator(==|!=|<|>)/.test(name))
    return m.unknown(`a defaulted \`${name}\` is not followed`);
  if (!match.decl.body && !(m.unevaluated > 0 && match.decl.returns))
    return callUnknown(cx, m.unknown(`\`${name}\` has no body here`), args, match.decl);
  const skipped = self === undefined ? skippedReference(cx, match.decl, args) : undefined;
  if (skipped !== undefined) return skipped;
  m.descend(match.decl.span.file === PRELUDE_FILE ? undefined : name);
  return ensuring(
    () => enterFunction(cx, match, args, self, name),
    () => {
      m.path = path;
      m.span = span;
    },
  );
}

export function callFunction(...call: Parameters<typeof callMatch>): Run<Result> {
  return later(() => callMatch(...call));
}
