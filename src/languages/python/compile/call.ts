import { CuteError } from '../../../algebra/error.ts';
import { noteUnfollowed } from '../../../cute/moves.ts';
import { forgetReachable } from '../../../machine/memory.ts';
import { type Run, UnknownOperand, Unsupported } from '../../../machine/signals.ts';
import { Paused, type Step, catching, finish, later, start } from '../../../machine/step.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Entity, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import type { Expr, Keyword, Of } from '../syntax/ast.ts';
import { special, typeName } from './attribute.ts';
import { instantiate } from './class.ts';
import { type Code, allOf, orElse, withBoth, withValue } from './code.ts';
import { pairsOf } from './collection.ts';
import type { Context } from './context.ts';
import { takeDetour, wantsDetour } from './detour.ts';
import { Raised, fail } from './error.ts';
import { compileExpression, compileItems } from './expression.ts';
import { bindArguments, callBound, folded } from './function.ts';
import { callDecorated } from './jit.ts';
import { compileName } from './name.ts';
import { converted } from './number.ts';
import { NamedScope, type Scope } from './scope.ts';
import type { Symbols } from './symbols.ts';
import { Bound, Class, Closure, Descriptor, Dict, List, Native, Super, standsFor } from './value.ts';
import { assign } from './variable.ts';

export type Keywords = ReadonlyMap<string, Value>;

/** Natives trust the library's Python to call them well, and that may pass on whatever the user gave it. */
function misuse(error: unknown, { name }: Native, args: readonly Value[]): unknown {
  if (!(error instanceof TypeError)) return error;
  const unknown = args.find((arg) => arg instanceof Unknown);
  return unknown
    ? new UnknownOperand(unknown.cause)
    : new Unsupported(`\`${name}\` is not followed with these arguments`);
}

const pausedNative = (step: Paused<Value>, native: Native, args: readonly Value[]): Paused<Value> =>
  catching(step, (error) => {
    throw misuse(error, native, args);
  });

function callNative(cx: Context, native: Native, args: readonly Value[]): Step<Value> {
  try {
    const result = native.body(cx, ...args);
    return result instanceof Paused ? pausedNative(result, native, args) : result;
  } catch (error) {
    throw misuse(error, native, args);
  }
}

export function prepended(first: Value, args: readonly Value[]): Value[] {
  const all = new Array<Value>(args.length + 1);
  all[0] = first;
  for (let i = 0; i < args.length; i++) all[i + 1] = args[i];
  return all;
}

/** The values inside the arguments of a call, as the runtime has them. */
export function operandsOf(values: readonly Value[]): Value[] {
  return values.flatMap((given) => {
    const value = given instanceof List ? given.contents.value : standsFor(given);
    return isTupleValue(value) ? value.map(standsFor) : [value];
  });
}

/** A jit function takes these beside its own parameters. They say how to compile it. */
const JIT_OPTIONS = /^(no_cache|pipeline|no_jit_engine|compile_only|gpu_module_attrs)$/;

function withoutOptions({ definition }: Closure, keywords?: Keywords): Keywords | undefined {
  const isOwn = (key: string): boolean => !JIT_OPTIONS.test(key) || definition.params.some(({ name }) => name === key);
  return keywords?.size ? new Map([...keywords].filter(([key]) => isOwn(key))) : keywords;
}

export function call(cx: Context, callee: Value, args: readonly Value[], keywords?: Keywords): Step<Value> {
  if (callee instanceof Closure) {
    if (!callee.decoration) return callBound(cx, callee, bindArguments(callee, args, keywords));
    return callDecorated(cx, callee, bindArguments(callee, args, withoutOptions(callee, keywords)));
  }
  if (callee instanceof Native) {
    if (keywords && [...keywords.keys()].some((name) => name !== 'loc' && name !== 'ip'))
      fail('TypeError', 'it takes no keyword arguments');
    return callNative(cx, callee, args);
  }
  if (callee instanceof Bound) return call(cx, callee.method, prepended(callee.self, args), keywords);
  if (callee instanceof Class && callee.meta?.find('__call__') === undefined)
    return instantiate(cx, callee, args, keywords);
  if (isScalarType(callee))
    return args.length === 1 ? converted(cx, args[0], callee) : fail('TypeError', 'a numeric type takes one value');
  if (callee instanceof Unknown) {
    if (cx.m.launch) cx.m.recorder.notFollowed(callee.cause);
    // Code that we cannot see may write through any tensor that it is given.
    forgetReachable(cx.m, operandsOf([...args, ...(keywords?.values() ?? [])]), callee.cause);
    return new Unknown(callee.cause);
  }
  if (callee instanceof Descriptor && callee.name === 'staticmethod') return call(cx, callee.getter, args, keywords);
  const method = special(cx, callee, '__call__') ?? fail('TypeError', `a \`${typeName(cx, callee)}\` cannot be called`);
  return call(cx, method, prepended(callee, args), keywords);
}

/** The library functions that read or write the elements of their tensors. */
const MOVES_DATA = /copy|gemm|atom_call|^(load|store|fill)$/;
const CHANGES_SELF = /\b(extend|insert|remove|pop|sort|update|setdefault|add|discard)$/;
const MAKES = /make_|_slice$|partition/;

/** What went wrong inside the library is put down to the user's call. */
function recoverCall(cx: Context, error: unknown, callee: Value, args: readonly Value[], keywords?: Keywords): Unknown {
  const target = callee instanceof Bound ? callee.method : callee;
  const isLibrary =
    target instanceof Native ||
    ((target instanceof Closure || target instanceof Class) && target.scope.frame.isLibrary);
  if (
    isLibrary &&
    error instanceof CuteError &&
    !(error instanceof Raised && error.raisedAt) &&
    cx.handlers.length === 0
  )
    error.message = `${target.name}: ${error.message}`;
  if (isLibrary && cx.isTrial && error instanceof CuteError)
    cx.suspects.operands = callee instanceof Bound ? [callee.self, ...args] : args;
  // The DSL's own source also fails where it reaches into its compiler, which is no fault of the user's.
  const isInstalled =
    (target instanceof Closure || target instanceof Class) &&
    target.scope.module.onDemand &&
    target.scope.frame.isLibrary;
  const unknown = cx.recover(
    isInstalled && error instanceof CuteError && !cx.isCaught(error) ? new Unsupported(error.message) : error,
  );
  const self = callee instanceof Bound ? callee.self : undefined;
  if ((self instanceof List || self instanceof Dict) && CHANGES_SELF.test(target instanceof Entity ? target.name : ''))
    assign(cx, self.contents, unknown);
  if (isLibrary && MOVES_DATA.test(target.name) && !MAKES.test(target.name)) {
    const operands = operandsOf([
      ...(callee instanceof Bound ? [callee.self] : []),
      ...args,
      ...(keywords?.values() ?? []),
    ]);
    noteUnfollowed(cx.m, operands, error);
    const tensors = operands.filter((operand) => operand instanceof Tensor);
    forgetReachable(
      cx.m,
      /copy/.test(target.name) && tensors.length > 1 ? tensors.slice(1, 2) : tensors.slice(0, 1),
      unknown.cause,
    );
  }
  return unknown;
}

const pausedCall = (cx: Context, step: Paused<Value>, ...rest: [Value, readonly Value[], Keywords?]): Paused<Value> =>
  catching(step, (error) => recoverCall(cx, error, ...rest));

export function callFromUser(cx: Context, callee: Value, args: readonly Value[], keywords?: Keywords): Step<Value> {
  try {
    const step = call(cx, callee, args, keywords);
    return step instanceof Paused ? pausedCall(cx, step, callee, args, keywords) : step;
  } catch (error) {
    return recoverCall(cx, error, callee, args, keywords);
  }
}

/** One that cannot be followed must not cancel the user's call, which may print or write. */
function compileArgument(symbols: Symbols, node: Expr): Code {
  const code = compileExpression(symbols, node);
  if (symbols.isLibrary || node.kind === 'name' || node.kind === 'constant') return code;
  return orElse(code, (cx, error) => {
    if (error instanceof UnknownOperand || error instanceof Unsupported) return cx.recover(error);
    throw error;
  });
}

export function compileKeywords(symbols: Symbols, named: readonly Keyword[]): Code<Keywords> {
  return withValue(allOf(named.map(({ value }) => compileArgument(symbols, value))), (_cx, _scope, values) => {
    const keywords = new Map<string, Value>();
    const add = (name: string, value: Value): unknown =>
      keywords.has(name) ? fail('TypeError', `it got two values for \`${name}\``) : keywords.set(name, value);
    for (let i = 0; i < values.length; i++) {
      const { name } = named[i];
      if (name !== undefined) add(name, values[i]);
      else for (const [key, item] of pairsOf(values[i])) add(key as string, item);
    }
    return keywords;
  });
}

/** `super()` takes its class and its object from the method that it is written in. */
function implicitSuper(_cx: Context, { frame }: Scope): Super {
  const home = frame.closure?.scope;
  const type = home instanceof NamedScope ? home.type : undefined;
  return type && frame.self !== undefined
    ? new Super(type, frame.self)
    : fail('RuntimeError', 'super() works only in a method');
}

const ONLY_READS = /print|log|dump|check|assert|plot|save|write|warn|info|debug|register/i;

/** A call whose result is dropped is made for what it changes or calls. */
function forgetEffects(cx: Context, { cause }: Unknown, args: readonly Value[]): void {
  for (const arg of args) if (arg instanceof List || arg instanceof Dict) assign(cx, arg.contents, new Unknown(cause));
  if (cx.m.mode === 'execute' && args.some((arg) => arg instanceof Closure))
    cx.m.notePartialOutput('the function that is passed here was not called', cause);
}

function isLaunchingCallback(cx: Context, arg: Value): boolean {
  const isBare = arg instanceof Closure && !arg.decoration && arg.definition.params.length === 0;
  return isBare && wantsDetour(cx, arg.definition.body);
}

/** A benchmark calls the function that it is given. */
function* afterCallback(cx: Context, callback: Closure, then: () => Step<Value>): Run<Value> {
  yield* takeDetour(
    cx,
    callback.definition.body,
    later(() => call(cx, callback, [])),
  );
  return yield* finish(then());
}

export function compileCall(symbols: Symbols, node: Of<'call'>, isStatement = false): Code {
  const { callee: target, span } = node;
  const hasEffects = isStatement && !('name' in target && ONLY_READS.test(target.name));
  if (target.kind === 'name' && target.name === 'super' && node.args.length === 0) return implicitSuper;
  const callee = target.kind === 'name' ? compileName(symbols, target, true) : compileExpression(symbols, target);
  const args = compileItems(symbols, node.args, compileArgument);
  const make = symbols.isFolded
    ? (cx: Context, f: Value, values: readonly Value[], keywords?: Keywords): Step<Value> =>
        call(cx, folded(f), values, keywords)
    : symbols.isLibrary
      ? call
      : (cx: Context, f: Value, values: readonly Value[], keywords?: Keywords): Step<Value> => {
          cx.m.span = span;
          cx.m.steps++;
          if (hasEffects && f instanceof Unknown && !cx.m.launch && !cx.isDry) forgetEffects(cx, f, values);
          const callback = f instanceof Unknown ? values.find((arg) => isLaunchingCallback(cx, arg)) : undefined;
          if (callback instanceof Closure)
            return start(afterCallback(cx, callback, () => callFromUser(cx, f, values, keywords)));
          return callFromUser(cx, f, values, keywords);
        };
  if (node.keywords.length === 0) return withBoth(callee, args, (cx, _scope, f, values) => make(cx, f, values));
  const all = withBoth(args, compileKeywords(symbols, node.keywords), (_cx, _scope, values, keywords) => ({
    values,
    keywords,
  }));
  return withBoth(callee, all, (cx, _scope, f, { values, keywords }) => make(cx, f, values, keywords));
}
