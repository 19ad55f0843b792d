import { CuteError } from '../../../algebra/error.ts';
import type { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Builtin, Call, runBuiltin } from '../../../cute/builtin.ts';
import { callValue } from '../../../cute/elements.ts';
import { cuteFunctions } from '../../../cute/table.ts';
import { copyOf, forgetReachable, load } from '../../../machine/memory.ts';
import { either } from '../../../machine/merge.ts';
import { type Run, drain } from '../../../machine/signals.ts';
import { isType } from '../../../machine/type.ts';
import { Cell, NOTHING, type Result, Stored, Struct, Unknown, type Value, isRef } from '../../../machine/value.ts';
import { accessed } from './accessor.ts';
import { initializeMembers } from '../types/aggregate.ts';
import { asConstant } from '../types/constant.ts';
import { construct, constructDeduced } from '../types/construction.ts';
import type { Context, Frame } from './context.ts';
import { evaluate, evaluateList } from './expression.ts';
import { cutlassName } from '../builtins/cutlass-names.ts';
import { LibraryTemplate } from '../builtins/library-template.ts';
import { fixedNames } from '../builtins/names.ts';
import { PRELUDE_FILE, preludeName } from '../builtins/prelude.ts';
import { Method, methodOf, recordOf } from './member.ts';
import { evaluateName, lookUp, withTemplateArgs } from './name.ts';
import { type Match, findMatch, requireMatch } from '../types/overload.ts';
import { Overloads, Pack, Scope, Template } from '../types/scope.ts';
import { executeBlock } from './statement.ts';
import type * as ast from '../syntax/ast.ts';
import { argumentKey } from '../types/template.ts';
import { evaluateType, isDeduced } from '../types/type-expression.ts';
import { bindName, placeFor } from './variable.ts';
import { isReference, mentionedNames, plainName } from '../syntax/walk.ts';

/** A lambda is a function whose scope is the one it was written in, with copies of what it captures by value. */
export function makeClosure(cx: Context, { fn, captures, defaultCapture }: ast.Lambda, scope: Scope): Overloads {
  const { m } = cx;
  const captured = new Scope(scope);
  const implicit =
    defaultCapture === '=' ? [...mentionedNames(fn)].filter((name) => !captures.some((c) => c.name === name)) : [];
  for (const { name, byReference, init } of [
    ...captures,
    ...implicit.map((name): ast.Capture => ({ name, byReference: false })),
  ]) {
    const found = init ? drain(evaluate(cx, init, scope)) : lookUp(cx, scope, name);
    if (found === undefined || (!init && (!(found instanceof Cell) || cx.globals.names.get(name) === found))) continue;
    captured.with(name, byReference ? found : new Cell(name, copyOf(m, load(m, found), true), m.mask.count));
  }
  return new Overloads('lambda', [{ decl: fn, scope: captured }]);
}

/** A function that is declared beside the struct of an argument, or as its friend. */
function besideArguments(cx: Context, name: string, args: readonly Result[]): Overloads | undefined {
  for (const arg of args) {
    const record = recordOf(arg);
    const own = record && !record.isLibrary ? lookUp(cx, record.scope, name) : undefined;
    const found = record?.isLibrary && record.decl.name === 'complex' ? cutlassName(cx, name) : own;
    if (found instanceof Overloads && findMatch(cx, found, args)) return found;
  }
  return undefined;
}

/** The arguments of a call by name help to find its function. */
function calleeFor(cx: Context, node: ast.Name, args: readonly Result[], scope: Scope): Result {
  const { name } = node;
  const isElsewhere = plainName(node) !== undefined && args.some(recordOf) && lookUp(cx, scope, name) === undefined;
  const found = (isElsewhere && besideArguments(cx, name, args)) || evaluateName(cx, node, scope, 'callee');
  if (!(found instanceof Overloads) || found.self !== undefined || node.span.file === PRELUDE_FILE) return found;
  // The program's own overloads add to the library's function of that name, and do not hide it.
  const library =
    !node.scope || plainName(node.scope) === 'cute' ? (cuteFunctions.get(name) ?? fixedNames().get(name)) : undefined;
  return library instanceof Builtin && !findMatch(cx, found, args)
    ? withTemplateArgs(cx, library, found.templateArgs)
    : found;
}

export function* evaluateCall(cx: Context, node: ast.Call, scope: Scope): Run<Result> {
  const named = node.callee.kind === 'name' ? node.callee : undefined;
  const computed = named ? NOTHING : yield* evaluate(cx, node.callee, scope, 'callee');
  const args = yield* evaluateList(cx, node.args, scope);
  cx.at(node.span);
  const callee = named ? calleeFor(cx, named, args, scope) : computed;
  cx.at(node.span);
  cx.m.steps++;
  return yield* invoke(cx, callee, args);
}

function barrierIn(arg: Result): Pointer | undefined {
  const place = arg instanceof Stored ? arg.pointer : arg instanceof Cell ? arg.memory : undefined;
  return place?.buffer.space === 'shared' && place.type.bits === 64 ? place : undefined;
}

function* callBuiltin(cx: Context, builtin: Builtin, args: readonly Result[]): Run<Result> {
  const { m } = cx;
  const { name, templateArgs } = builtin;
  const forArrays = args.length > 0 && recordOf(args[0])?.isLibrary && preludeName(cx, `__array_${name}`);
  if (forArrays) return yield* invoke(cx, withTemplateArgs(cx, forArrays, templateArgs), args);
  const call = new Call(
    m,
    args.map((arg) => (builtin.definition.takesBarrier && barrierIn(arg)) || (recordOf(arg)?.staticBase ?? arg)),
    templateArgs,
  );
  return yield* runBuiltin(builtin, call);
}

export function* invoke(cx: Context, callee: Result, args: readonly Result[]): Run<Result> {
  const { m } = cx;
  const target = methodOf(callee, 'operator()') ?? recordOf(callee)?.staticBase ?? load(m, callee);
  if (target instanceof Builtin) return yield* callBuiltin(cx, target, args);
  if (target instanceof Method) return yield* callBuiltin(cx, target.builtin, [target.self, ...args]);
  if (target instanceof Overloads) return yield* callOverloads(cx, target, args);
  if (isType(target)) return yield* construct(cx, target, args, 'parens');
  if (target instanceof Template || target instanceof LibraryTemplate)
    return yield* constructDeduced(cx, target, args, 'parens');
  if (target instanceof Unknown) return callUnknown(cx, target, args);
  return callValue(
    m,
    target,
    args.map((arg) => load(m, arg)),
  );
}

/** Code that we cannot see may write through any pointer or tensor that it is given. Numbers are taken to go by value. */
function callUnknown(cx: Context, { reason }: Unknown, args: readonly Result[]): Unknown {
  forgetReachable(
    cx.m,
    args.flatMap((arg) => (arg instanceof Stored && recordOf(arg) ? [] : [load(cx.m, arg)])),
    reason,
  );
  return new Unknown(reason);
}

export function* callOverloads(cx: Context, set: Overloads, args: readonly Result[]): Run<Result> {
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
      isLibrary && error instanceof CuteError ? cx.m.unknown(reason) : cx.m.recover(error, `${set.name}: `),
      args,
    );
  }
  if (match.decl.specifiers.includes('__global__'))
    throw new CuteError(`\`${set.name}\` is a kernel. Launch it with <<<grid, block>>>`);
  return yield* callFunction(cx, match, args, set.self, set.name);
}

export function* callFunction(
  cx: Context,
  match: Match,
  args: readonly Result[],
  self: Result | undefined,
  name: string,
): Run<Result> {
  const { m } = cx;
  const { path, span } = m;
  if (!match.decl.body) return callUnknown(cx, m.unknown(`\`${name}\` has no body here`), args);
  m.descend(match.decl.span.file === PRELUDE_FILE ? undefined : name);
  try {
    return yield* runBody(cx, match, args, self, name);
  } finally {
    m.path = path;
    m.span = span;
  }
}

export function* runBody(
  cx: Context,
  { decl, scope: outer }: Match,
  args: readonly Result[],
  self: Result | undefined,
  name: string,
): Run<Result> {
  const { m } = cx;
  const scope = new Scope(outer);
  scope.self = self;
  const saved = { frame: cx.frame, exits: cx.exits, owner: cx.owner };
  const { mask } = m;
  try {
    cx.owner = name;
    yield* bindParams(cx, decl, args, scope);
    const { returns } = decl;
    const frame: Frame = {
      returns: returns && !isDeduced(cx, returns, scope) ? evaluateType(cx, returns, scope) : undefined,
      returnsReference: returns !== undefined && isReference(returns),
      instance: () =>
        decl.template
          ? [...outer.names.values()].map((arg) => argumentKey(arg as Value)).join()
          : (outer.record?.name ?? ''),
    };
    cx.frame = frame;
    cx.exits = {};
    if (decl.name === 'constructor' && self instanceof Cell && self.value instanceof Struct)
      yield* initializeMembers(cx, decl, self.value, scope);
    yield* executeBlock(cx, decl.body?.body ?? [], scope);
    saved.frame.exitLine = frame.exitLine ?? decl.span.endLine;
    const result = frame.result ?? NOTHING;
    if (frame.doubt) return either(load(m, result), frame.doubt.value, frame.doubt.reason);
    return result instanceof Scalar && isConstantCall(decl, args) ? asConstant(result) : result;
  } finally {
    cx.frame = saved.frame;
    cx.exits = saved.exits;
    cx.owner = saved.owner;
    m.mask = mask;
  }
}

function isConstantCall({ specifiers }: ast.FunctionDecl, args: readonly Result[]): boolean {
  const values = args.map((arg) => (arg instanceof Cell ? arg.value : arg));
  return (
    specifiers.includes('constexpr') &&
    values.every((x) => typeof x === 'number' || (x instanceof Scalar && x.constant))
  );
}

function* bindParams(cx: Context, { params }: ast.FunctionDecl, args: readonly Result[], scope: Scope): Run<void> {
  for (const [i, param] of params.entries()) {
    if (param.name === undefined) continue;
    if (param.pack) {
      scope.with(
        param.name,
        new Pack(
          args
            .slice(i)
            .map((arg) =>
              isRef(arg) && isReference(param.type) ? arg : new Cell('', load(cx.m, arg), cx.m.mask.count),
            ),
        ),
      );
      continue;
    }
    const given = args[i] ?? (param.fallback ? yield* evaluate(cx, param.fallback, scope) : NOTHING);
    const place = yield* placeFor(cx, param.name, param.type, given, scope);
    bindName(cx, scope, { name: param.name, span: param.span, endLine: param.span.endLine, role: 'parameter' }, place);
  }
}
