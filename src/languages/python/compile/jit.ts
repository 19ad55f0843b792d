import { CuteError } from '../../../algebra/error.ts';
import { Halt, type Run, UnknownOperand, Unsupported } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import { type Step, finish, later, start } from '../../../machine/step.ts';
import type { CallPath } from '../../../machine/trace.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Entity, type Value, isTupleValue } from '../../../machine/value.ts';
import type { Expr } from '../syntax/ast.ts';
import { special } from './attribute.ts';
import { type Keywords, call } from './call.ts';
import { NUMERIC } from './class.ts';
import { listItems } from './collection.ts';
import type { Context, Phase } from './context.ts';
import { fail } from './error.ts';
import { evaluate } from './expression.ts';
import { bindArguments, callBound } from './function.ts';
import { asNumeric, isSingleton } from './merge.ts';
import { converted } from './number.ts';
import type { Scope } from './scope.ts';
import { Bound, Class, Closure, Instance, List, NONE, type Variable, now, plainNumberOf } from './value.ts';

/** A jit function, traced for some arguments. */
export class Compilation extends Entity {
  /** What tracing changed of older variables, with the values that they had: each run starts from those. */
  before = new Map<Variable, Value>();
  refusal: Context['refusal'];
  hasRun = false;

  constructor(
    readonly closure: Closure,
    /** As they were given, and whether each is a compile-time one. */
    readonly given: readonly Value[],
    readonly isStatic: readonly boolean[],
    readonly span: Span,
    readonly path: CallPath,
  ) {
    super('compilation');
  }
}

/** Runs code for its types and its Python side effects alone. */
export function* dryly<T>(cx: Context, phase: Phase, run: Run<T>): Run<T> {
  const { m, phase: before } = cx;
  cx.phase = phase;
  m.trials++;
  m.unevaluated++;
  try {
    return yield* run;
  } finally {
    cx.phase = before;
    m.trials--;
    m.unevaluated--;
  }
}

/** Undefined if there is none, or it names something that is not there. */
export function* annotationOf(cx: Context, scope: Scope, annotation: Expr | undefined): Run<Value | undefined> {
  const { span } = cx.m;
  const { assuming } = cx.inputs;
  cx.inputs.assuming = false;
  try {
    return (
      annotation &&
      (yield* dryly(
        cx,
        'probed',
        later(() => evaluate(cx, annotation, scope)),
      ))
    );
  } catch (error) {
    if (error instanceof CuteError || error instanceof UnknownOperand || error instanceof Unsupported) return undefined;
    throw error;
  } finally {
    cx.m.span = span;
    cx.inputs.assuming = assuming;
  }
}

function* staticParameters(cx: Context, closure: Closure, values: readonly Value[]): Run<boolean[]> {
  const isStatic: boolean[] = [];
  for (const [i, param] of closure.definition.params.entries()) {
    const annotation = yield* annotationOf(cx, closure.scope, param.annotation);
    const isMarked =
      annotation === cx.modules.libraryValue(NUMERIC, 'Constexpr') ||
      (typeof annotation === 'string' && annotation.includes('Constexpr'));
    isStatic.push(
      isMarked || (i === 0 && /^(self|cls)$/.test(param.name)) || values[i] instanceof Class || isScalarType(values[i]),
    );
  }
  return isStatic;
}

/** An argument as the compiled code gets it. `model` is the one that the code was compiled for. */
function* adapted(cx: Context, value: Value, annotation: Value | undefined, model: Value): Run<Value> {
  if (annotation instanceof Class && annotation.name === 'Shape' && annotation.scope.frame.isLibrary) return value;
  if (isScalarType(annotation) && (plainNumberOf(value) !== undefined || asNumeric(value, false) !== value))
    return asNumeric(converted(cx, value, annotation), false);
  if (isTupleValue(value) || value instanceof List) {
    const [items, models] = [value, model].map((whole) =>
      whole instanceof List ? listItems(whole) : isTupleValue(whole) ? whole : [],
    );
    const results: Value[] = [];
    for (const [i, item] of items.entries()) results.push(yield* adapted(cx, item, undefined, models[i] ?? item));
    return value instanceof List ? new List(results) : results;
  }
  const adapt = value instanceof Instance && !isSingleton(value) ? special(cx, value, '__argument__') : undefined;
  if (adapt === undefined) return asNumeric(value, false);
  const result = yield* finish(call(cx, adapt, [value, model]));
  return isScalarType(annotation) ? yield* adapted(cx, result, annotation, result) : result;
}

/** A Python number that is not marked `Constexpr` becomes a run-time one, and a framework's tensor a CuTe one. */
export function* compiledArguments(
  cx: Context,
  closure: Closure,
  values: readonly Value[],
  compilation?: Pick<Compilation, 'isStatic' | 'given'>,
): Run<Value[]> {
  const isStatic = compilation?.isStatic ?? (yield* staticParameters(cx, closure, values));
  const results: Value[] = [];
  for (const [i, param] of closure.definition.params.entries()) {
    const model = compilation?.given[i] ?? values[i];
    results.push(
      isStatic[i]
        ? values[i]
        : yield* adapted(cx, values[i], yield* annotationOf(cx, closure.scope, param.annotation), model),
    );
  }
  return results;
}

function* trace(cx: Context, closure: Closure, given: readonly Value[]): Run<Compilation> {
  const compilation = new Compilation(
    closure,
    given,
    yield* staticParameters(cx, closure, given),
    cx.m.span,
    cx.m.path,
  );
  const values = yield* compiledArguments(cx, closure, given, compilation);
  cx.undo = { since: now(), before: compilation.before };
  cx.refusal = undefined;
  try {
    yield* dryly(
      cx,
      'traced',
      later(() => callBound(cx, closure, values)),
    );
  } finally {
    cx.undo = undefined;
  }
  compilation.refusal = cx.refusal;
  cx.compilations.push(compilation);
  return compilation;
}

/** The Python side effects of a function are those of its trace, so those of running it are undone. */
export function* runCompiled(cx: Context, compilation: Compilation, given: readonly Value[]): Run<Value> {
  if (cx.skipsCompiled) return NONE;
  const { closure } = compilation;
  const values = yield* compiledArguments(cx, closure, given, compilation);
  const undo = { since: now(), before: new Map<Variable, Value>() };
  const rewound = [...compilation.before].map(([variable, value]) => {
    const present = variable.value;
    variable.value = value;
    return [variable, present] as const;
  });
  compilation.hasRun = true;
  Object.assign(cx, { undo, phase: 'running' });
  const { size } = cx.kernels;
  try {
    const result = yield* finish(callBound(cx, closure, values));
    if (cx.isFromElsewhere && cx.kernels.size > size) throw new Halt('the rest is about other kernels', cx.m.span.line);
    return result;
  } finally {
    Object.assign(cx, { undo: undefined, phase: 'host' });
    for (const [variable, value] of [...undo.before, ...rewound]) variable.value = value;
  }
}

/** `cute.compile(callee, *args, **keywords)` */
export function* compile(cx: Context, callee: Value, args: readonly Value[], keywords: Keywords): Run<Compilation> {
  if (callee instanceof Bound) return yield* compile(cx, callee.method, [callee.self, ...args], keywords);
  const method = callee instanceof Instance ? special(cx, callee, '__call__') : undefined;
  if (method !== undefined) return yield* compile(cx, method, [callee, ...args], keywords);
  if (!(callee instanceof Closure) || callee.decoration === 'kernel')
    fail('TypeError', 'it compiles a function under @cute.jit. Launch a kernel from one');
  if (cx.phase !== 'host') fail('TypeError', 'it cannot be called inside a jit function');
  return yield* trace(cx, callee, bindArguments(callee, args, keywords));
}

/** A compiled function takes the arguments that are not `Constexpr`. Those that are left out stay as they were compiled. */
export function argumentsFor(
  { closure, given, isStatic }: Compilation,
  args: readonly Value[],
  keywords: Keywords,
): Value[] {
  const { params } = closure.definition;
  const all = params
    .map((_param, i) => i)
    .filter((i) => !/^(self|cls)$/.test(params[i].name) && !keywords.has(params[i].name));
  const open = all.filter((i) => !isStatic[i]);
  const withoutNone = open.filter((i) => given[i] !== NONE);
  const takers = args.length === withoutNone.length && !args.includes(NONE) ? withoutNone : open;
  const rest = takers.findIndex((i) => params[i].kind === 'rest');
  if (args.length > takers.length && rest < 0)
    fail(
      'TypeError',
      `the compiled function takes ${takers.length} arguments, and got ${args.length}. Leave out the Constexpr ones`,
    );
  return params.map(({ name, kind }, i) => {
    const at = takers.indexOf(i);
    return (
      keywords.get(name) ??
      (at < 0 ? undefined : kind === 'rest' ? args.slice(at) : rest < 0 || at < rest ? args[at] : undefined) ??
      given[i]
    );
  });
}

/** A kernel with its arguments, which `.launch` starts. */
export class KernelCall extends Entity {
  constructor(
    readonly closure: Closure,
    readonly values: readonly Value[],
    readonly isStatic: readonly boolean[],
  ) {
    super('launcher');
  }
}

function* callFromHost(cx: Context, closure: Closure, values: readonly Value[]): Run<Value> {
  if (closure.decoration === 'kernel') {
    const isStatic = yield* staticParameters(cx, closure, values);
    return new KernelCall(
      closure,
      yield* compiledArguments(cx, closure, values, { isStatic, given: values }),
      isStatic,
    );
  }
  return yield* runCompiled(cx, yield* trace(cx, closure, values), values);
}

export function callDecorated(cx: Context, closure: Closure, values: readonly Value[]): Step<Value> {
  const isInlined = closure.decoration === 'jit' && (cx.phase !== 'host' || closure.scope.frame.isLibrary);
  return isInlined ? callBound(cx, closure, values) : start(callFromHost(cx, closure, values));
}
