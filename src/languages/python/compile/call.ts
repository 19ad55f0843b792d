import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import type { Mask } from '../../../tensor/mask.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { noteUnfollowed } from '../../../cute/moves.ts';
import { forgetReachable } from '../../../machine/memory.ts';
import { type Run, UnknownOperand, Unsupported } from '../../../machine/signals.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { special, typeName } from './attribute.ts';
import { instantiate } from './class.ts';
import { tableOf } from './collection.ts';
import type { Context } from './context.ts';
import { Raised, fail } from './error.ts';
import { finished, resumable } from './iteration.ts';
import { callDecorated } from './jit.ts';
import { oneOf } from './merge.ts';
import { converted } from './number.ts';
import { Frame, Scope } from './scope.ts';
import { executeAll } from './statement.ts';
import type { Parameter } from '../syntax/ast.ts';
import { Bound, Class, Closure, Descriptor, List, NONE, Native, Dict, standsFor } from './value.ts';
import { remember } from './variable.ts';

export type Keywords = ReadonlyMap<string, Value>;

/** Undefined if there are too many arguments or too few. */
function bindPositional(
  params: readonly Parameter[],
  fallbacks: Closure['fallbacks'],
  args: readonly Value[],
): Value[] | undefined {
  const values = new Array<Value>(params.length);
  let used = 0;
  for (let i = 0; i < params.length; i++) {
    const { kind } = params[i];
    const value =
      kind === 'rest'
        ? args.slice(used, (used = args.length))
        : kind === 'keywords'
          ? new Dict('dict')
          : kind !== 'keyword' && used < args.length
            ? args[used++]
            : fallbacks[i];
    if (value === undefined) return undefined;
    values[i] = value;
  }
  return used < args.length ? undefined : values;
}

/** The value of each parameter. */
export function bindArguments(closure: Closure, args: readonly Value[], keywords?: Keywords): readonly Value[] {
  const plain = keywords?.size ? undefined : bindPositional(closure.definition.params, closure.fallbacks, args);
  return plain ?? bindByName(closure, args, keywords);
}

function bindByName({ definition, fallbacks, scope }: Closure, args: readonly Value[], keywords?: Keywords): Value[] {
  const { params } = definition;
  const refuse = (fault: string): never =>
    fail('TypeError', scope.frame.isLibrary ? fault : `${definition.name}(): ${fault}`);
  const left = new Map(keywords);
  // Every function of the DSL takes these two, which say where in its IR to build.
  if (scope.frame.isLibrary) for (const name of ['loc', 'ip']) left.delete(name);
  let used = 0;
  const values = params.map(({ name, kind }, i): Value | undefined => {
    if (kind === 'rest') return args.slice(used, (used = args.length));
    if (kind === 'keywords') return tableOf('dict', left);
    const named = kind === 'positional' ? undefined : left.get(name);
    if (named !== undefined) left.delete(name);
    if (kind === 'keyword' || used >= args.length) return named ?? fallbacks[i];
    return named === undefined ? args[used++] : refuse(`it got two values for \`${name}\``);
  });
  const names = (kind: string): string =>
    params.flatMap((param) => (param.kind.startsWith(kind) && param.kind !== 'keywords' ? param.name : [])).join(', ');
  if (used < args.length)
    refuse(
      `it takes ${count(used, 'positional argument')}, and got ${args.length}${names('keyword') && `. Give these by name: ${names('keyword')}`}`,
    );
  const [stray] = params.at(-1)?.kind === 'keywords' ? [] : left.keys();
  if (stray !== undefined) refuse(`it has no parameter \`${stray}\`. It takes (${names('')})`);
  return values.map(
    (value, i) => value ?? refuse(`the argument \`${params[i].name}\` is missing. It takes (${names('')})`),
  );
}

/** That of a new call, with its parameters bound. */
export function scopeFor(cx: Context, closure: Closure, values: readonly Value[]): Scope {
  const { definition, scope: outer } = closure;
  const { file, isLibrary } = outer.frame;
  const isJit = closure.decoration !== undefined || outer.frame.isJit;
  const frame = new Frame(definition.name, file, isLibrary, isJit, closure, values[0]);
  const scope = new Scope('function', frame, outer, cx.threads);
  for (let i = 0; i < values.length; i++) {
    const { name, span } = definition.params[i];
    scope.declare(name, values[i]);
    if (!isLibrary) remember(cx, scope, name, span, values[i], 'parameter');
  }
  return scope;
}

function resultIn({ result = NONE, doubt }: Frame, mask: Mask): Value {
  return doubt ? oneOf(mask, result, doubt.value, doubt.reason) : result;
}

/** Runs a function's body where the machine stands. */
export function* runBody(
  cx: Context,
  closure: Closure,
  values: readonly Value[],
  box?: { frame?: Pick<Frame, 'yielded'> },
): Run<Value> {
  const { m } = cx;
  const { mask } = m;
  const scope = scopeFor(cx, closure, values);
  if (box) box.frame = scope.frame;
  try {
    yield* executeAll(cx, closure.definition.body, scope);
  } finally {
    if (!box) m.mask = mask;
  }
  return resultIn(scope.frame, mask);
}

export function* callBound(cx: Context, closure: Closure, values: readonly Value[]): Run<Value> {
  const { m } = cx;
  if (closure.definition.isGenerator) return resumable((box) => runBody(cx, closure, values, box));
  const { path, span, mask } = m;
  m.descend(closure.scope.frame.isLibrary ? undefined : closure.name);
  try {
    const scope = scopeFor(cx, closure, values);
    yield* executeAll(cx, closure.definition.body, scope);
    return resultIn(scope.frame, mask);
  } finally {
    m.path = path;
    m.span = span;
    m.mask = mask;
  }
}

const GENERATOR: object = Object.getPrototypeOf(finished.prototype);

export function isRun(result: Value | Run<Value>): result is Run<Value> {
  return typeof result === 'object' && Object.prototype.isPrototypeOf.call(GENERATOR, result);
}

/** Natives trust the library's Python to call them well, and that may pass on whatever the user gave it. */
function misuse(error: unknown, { name }: Native, args: readonly Value[]): unknown {
  if (!(error instanceof TypeError)) return error;
  const unknown = args.find((arg) => arg instanceof Unknown);
  return unknown
    ? new UnknownOperand(unknown.reason)
    : new Unsupported(`\`${name}\` is not followed with these arguments`);
}

function* finishNative(run: Run<Value>, native: Native, args: readonly Value[]): Run<Value> {
  try {
    return yield* run;
  } catch (error) {
    throw misuse(error, native, args);
  }
}

/** Its result, or the run that will give it. */
export function startNative(cx: Context, native: Native, args: readonly Value[]): Value | Run<Value> {
  try {
    const result = native.body(cx, ...args);
    return isRun(result) ? finishNative(result, native, args) : result;
  } catch (error) {
    throw misuse(error, native, args);
  }
}

function* callNative(cx: Context, native: Native, args: readonly Value[]): Run<Value> {
  const result = startNative(cx, native, args);
  return isRun(result) ? yield* result : result;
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

export function call(cx: Context, callee: Value, args: readonly Value[], keywords?: Keywords): Run<Value> {
  if (callee instanceof Closure) {
    const values = bindArguments(callee, args, callee.decoration ? withoutOptions(callee, keywords) : keywords);
    return callee.decoration ? callDecorated(cx, callee, values) : callBound(cx, callee, values);
  }
  if (callee instanceof Bound) return call(cx, callee.method, [callee.self, ...args], keywords);
  if (callee instanceof Native) {
    if (keywords?.size) fail('TypeError', 'it takes no keyword arguments');
    return callNative(cx, callee, args);
  }
  const isMade = callee instanceof Class && callee.meta?.find('__call__') === undefined;
  return isMade ? instantiate(cx, callee, args, keywords) : callObject(cx, callee, args, keywords);
}

function* callObject(cx: Context, callee: Value, args: readonly Value[], keywords?: Keywords): Run<Value> {
  if (isScalarType(callee))
    return args.length === 1 ? converted(cx, args[0], callee) : fail('TypeError', 'a numeric type takes one value');
  if (callee instanceof Unknown) {
    // Code that we cannot see may write through any tensor that it is given.
    forgetReachable(cx.m, operandsOf([...args, ...(keywords?.values() ?? [])]), callee.reason);
    return new Unknown(callee.reason);
  }
  if (callee instanceof Descriptor && callee.name === 'staticmethod')
    return yield* call(cx, callee.getter, args, keywords);
  const method = special(cx, callee, '__call__') ?? fail('TypeError', `a \`${typeName(cx, callee)}\` cannot be called`);
  return yield* call(cx, method, [callee, ...args], keywords);
}

/** The library functions that read or write the elements of their tensors. */
const MOVES_DATA = /copy|gemm|atom_call|^(load|store|fill)$/;
const MAKES = /make_|_slice$|partition/;

/** What went wrong inside the library is put down to the user's call. */
export function recoverCall(
  cx: Context,
  error: unknown,
  callee: Value,
  args: readonly Value[],
  keywords?: Keywords,
): Unknown {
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
  const unknown = cx.recover(error);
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
      unknown.reason,
    );
  }
  return unknown;
}

export function* callFromUser(cx: Context, callee: Value, args: readonly Value[], keywords?: Keywords): Run<Value> {
  try {
    return yield* call(cx, callee, args, keywords);
  } catch (error) {
    return recoverCall(cx, error, callee, args, keywords);
  }
}
