import { CuteError } from '../../algebra/error.ts';
import { count } from '../../algebra/format.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { noteUnfollowed } from '../runtime/library/moves.ts';
import { forgetReachable } from '../runtime/memory.ts';
import { type Run, UnknownOperand, Unsupported } from '../runtime/signals.ts';
import { isScalarType } from '../runtime/type.ts';
import { Unknown, type Value, isTupleValue } from '../runtime/value.ts';
import { special, typeName } from './attribute.ts';
import { instantiate } from './class.ts';
import { tableOf } from './collection.ts';
import type { Context } from './context.ts';
import { Raised, fail } from './error.ts';
import { resumable } from './iteration.ts';
import { callDecorated } from './jit.ts';
import { oneOf } from './merge.ts';
import { converted } from './number.ts';
import { type Frame, Scope } from './scope.ts';
import { executeAll } from './statement.ts';
import { Bound, Class, Closure, Descriptor, List, NONE, Native, standsFor } from './value.ts';
import { remember } from './variable.ts';

export type Keywords = ReadonlyMap<string, Value>;

/** The value of each parameter. */
export function bindArguments(
  { definition, fallbacks, scope }: Closure,
  args: readonly Value[],
  keywords?: Keywords,
): readonly Value[] {
  const { params } = definition;
  if (!keywords?.size && args.length === params.length && params.every(({ kind }) => kind === 'either')) return args;
  const refuse = (fault: string): never =>
    fail('TypeError', scope.frame.isLibrary ? fault : `${definition.name}(): ${fault}`);
  if (!keywords?.size && args.length < params.length) {
    const isPlain = params.every(({ kind }, i) => (i < args.length ? kind === 'either' : fallbacks[i] !== undefined));
    if (isPlain) return params.map((_param, i) => args[i] ?? fallbacks[i]);
  }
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

/** Runs a function's body where the machine stands. */
export function* runBody(
  cx: Context,
  closure: Closure,
  values: readonly Value[],
  box?: { frame?: Pick<Frame, 'yielded'> },
): Run<Value> {
  const { m } = cx;
  const { definition, scope: outer } = closure;
  const { file, isLibrary } = outer.frame;
  const isJit = closure.decoration !== undefined || outer.frame.isJit;
  const frame: Frame = { name: definition.name, file, isLibrary, isJit, closure, self: values[0], exits: {} };
  if (box) box.frame = frame;
  const scope = new Scope('function', frame, outer, cx.threads);
  definition.params.forEach(({ name, span }, i) => {
    scope.declare(name, values[i]);
    if (!isLibrary) remember(cx, scope, name, span, values[i], 'parameter');
  });
  const { mask } = m;
  try {
    yield* executeAll(cx, definition.body, scope);
  } finally {
    if (!box) m.mask = mask;
  }
  const result = frame.result ?? NONE;
  return frame.doubt ? oneOf(mask, result, frame.doubt.value, frame.doubt.reason) : result;
}

export function* callBound(cx: Context, closure: Closure, values: readonly Value[]): Run<Value> {
  const { m } = cx;
  if (closure.definition.isGenerator) return resumable((box) => runBody(cx, closure, values, box));
  const { path, span } = m;
  m.descend(closure.scope.frame.isLibrary ? undefined : closure.name);
  try {
    return yield* runBody(cx, closure, values);
  } finally {
    m.path = path;
    m.span = span;
  }
}

function* callNative(cx: Context, { name, body }: Native, args: readonly Value[]): Run<Value> {
  try {
    const result = body(cx, ...args);
    return typeof result === 'object' && Symbol.toStringTag in result ? yield* result as Run<Value> : (result as Value);
  } catch (error) {
    // Natives trust the library's Python to call them well, and that may pass on whatever the user gave it.
    if (!(error instanceof TypeError)) throw error;
    const unknown = args.find((arg) => arg instanceof Unknown);
    throw unknown
      ? new UnknownOperand(unknown.reason)
      : new Unsupported(`\`${name}\` is not followed with these arguments`);
  }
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
  return callObject(cx, callee, args, keywords);
}

function* callObject(cx: Context, callee: Value, args: readonly Value[], keywords?: Keywords): Run<Value> {
  if (isScalarType(callee))
    return args.length === 1 ? converted(cx, args[0], callee) : fail('TypeError', 'a numeric type takes one value');
  if (callee instanceof Class && callee.meta?.find('__call__') === undefined)
    return yield* instantiate(cx, callee, args, keywords);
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

/** A call in the user's code. What goes wrong inside the library is put down to it. */
export function* callFromUser(cx: Context, callee: Value, args: readonly Value[], keywords?: Keywords): Run<Value> {
  try {
    return yield* call(cx, callee, args, keywords);
  } catch (error) {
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
}
