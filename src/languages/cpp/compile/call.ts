import { CuteError } from '../../../algebra/error.ts';
import { Builtin, Call, runBuiltin } from '../../../cute/builtin.ts';
import { callValue } from '../../../cute/elements.ts';
import { cuteFunctions } from '../../../cute/table.ts';
import { copyOf, load } from '../../../machine/memory.ts';
import { eachGroup, groupsOf } from '../../../machine/per-thread.ts';
import { type Run, drain } from '../../../machine/signals.ts';
import { type Step, atOnce, ensuring, later, start } from '../../../machine/step.ts';
import { isType } from '../../../machine/type.ts';
import { Cell, type Groups, type Result, Stored, Unknown } from '../../../machine/value.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { cutlassName } from '../builtins/cutlass-names.ts';
import { LibraryTemplate } from '../builtins/library-template.ts';
import { fixedNames } from '../builtins/names.ts';
import { PRELUDE_FILE, preludeName } from '../builtins/prelude.ts';
import { mentionedNames, plainName } from '../syntax/walk.ts';
import { construct, constructDeduced } from '../types/construction.ts';
import { type Match, findMatch, requireMatch } from '../types/overload.ts';
import type { UserRecord } from '../types/record.ts';
import { Overloads, Scope, Template } from '../types/scope.ts';
import { accessed } from './accessor.ts';
import { type Code, binary, unary } from './code.ts';
import type { Context } from './context.ts';
import { compile, compileList, evaluate } from './expression.ts';
import { enterFunction } from './function.ts';
import { Method, methodOf, recordOf } from './member.ts';
import { evaluateName, lookUp, withTemplateArgs } from './name.ts';
import { callUnknown } from './unknown-call.ts';
import type * as ast from '../syntax/ast.ts';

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

const recordIn = (arg: Result): UserRecord | undefined => recordOf(arg instanceof Pointer ? new Stored(arg) : arg);

/** A function that is declared beside the struct of an argument, or as its friend. */
function besideArguments(cx: Context, name: string, args: readonly Result[]): Overloads | undefined {
  for (const arg of args) {
    const record = recordIn(arg);
    const own = record && (!record.isLibrary || !cuteFunctions.has(name)) ? lookUp(cx, record.scope, name) : undefined;
    const found = record?.isLibrary && record.decl.name === 'complex' ? cutlassName(cx, name) : own;
    if (found instanceof Overloads && findMatch(cx, found, args)) return found;
  }
  return undefined;
}

/** The arguments of a call by name help to find its function. */
function calleeFor(cx: Context, node: ast.Name, args: readonly Result[], scope: Scope): Result {
  const { name } = node;
  const isElsewhere = plainName(node) !== undefined && args.some(recordIn) && lookUp(cx, scope, name) === undefined;
  const found = (isElsewhere && besideArguments(cx, name, args)) || evaluateName(cx, node, scope, 'callee');
  if (!(found instanceof Overloads) || found.self !== undefined || node.span.file === PRELUDE_FILE) return found;
  // The program's own overloads add to the library's function of that name, and do not hide it.
  const library =
    !node.scope || plainName(node.scope) === 'cute' ? (cuteFunctions.get(name) ?? fixedNames().get(name)) : undefined;
  return library instanceof Builtin && !findMatch(cx, found, args)
    ? withTemplateArgs(cx, library, found.templateArgs)
    : found;
}

export function compileCall({ callee, args, span }: ast.Call): Code {
  const calling = (cx: Context, target: Result, given: readonly Result[]): Step<Result> => {
    cx.at(span);
    cx.m.steps++;
    return call(cx, target, given);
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

function barrierIn(arg: Result): Pointer | undefined {
  const place = arg instanceof Stored ? arg.pointer : arg instanceof Cell ? arg.memory : undefined;
  return place?.buffer.space === 'shared' && place.type.bits === 64 ? place : undefined;
}

function callBuiltin(cx: Context, builtin: Builtin, args: readonly Result[]): Step<Result> {
  const { m } = cx;
  const { name, templateArgs } = builtin;
  const forArrays = args.length > 0 && recordOf(args[0])?.isLibrary && preludeName(cx, `__array_${name}`);
  if (forArrays) return call(cx, withTemplateArgs(cx, forArrays, templateArgs), args);
  const given = new Call(
    m,
    args.map((arg) => (builtin.definition.takesBarrier && barrierIn(arg)) || (recordOf(arg)?.staticBase ?? arg)),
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
  if (target instanceof Builtin) return callBuiltin(cx, target, args);
  if (target instanceof Method) return callBuiltin(cx, target.builtin, [target.self, ...args]);
  if (target instanceof Overloads) return callBest(cx, target, args);
  if (isType(target)) return start(construct(cx, target, args, 'parens'));
  if (target instanceof Template || target instanceof LibraryTemplate)
    return start(constructDeduced(cx, target, args, 'parens'));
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
      isLibrary && error instanceof CuteError ? cx.m.unknown(reason) : cx.m.recover(error, `${set.name}: `),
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
  if (!match.decl.body) return callUnknown(cx, m.unknown(`\`${name}\` has no body here`), args, match.decl);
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
