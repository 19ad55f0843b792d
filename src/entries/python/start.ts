import { call, callFromUser } from '../../languages/python/compile/call.ts';
import { pairsOf } from '../../languages/python/compile/collection.ts';
import type { Context } from '../../languages/python/compile/context.ts';
import { bindArguments, runBody } from '../../languages/python/compile/function.ts';
import { compiledArguments, dryly } from '../../languages/python/compile/jit.ts';
import { asDim3, runKernel } from '../../languages/python/compile/launch.ts';
import { NamedScope } from '../../languages/python/compile/scope.ts';
import { type Class, Closure, Instance } from '../../languages/python/compile/value.ts';
import type { Definition } from '../../languages/python/syntax/ast.ts';
import type { Run } from '../../machine/signals.ts';
import { type Step, finish } from '../../machine/step.ts';
import { ENTRY } from '../../machine/trace.ts';
import { Unknown, type Value } from '../../machine/value.ts';
import { assumedArguments, constructorArguments } from './argument.ts';
import type { Clues } from './assumption.ts';
import type { EntryPoint } from './entry.ts';

/** Runs code as one block that no launch gives. `threads` is what an earlier try found the code to be written for. */
export function* runInAssumedBlock(
  cx: Context,
  definition: Definition | undefined,
  text: string,
  threads: number | undefined,
  body: () => Run<unknown>,
): Run<void> {
  const { inputs, m } = cx;
  const { span } = m;
  cx.refusal = undefined;
  cx.tracedBytes = 0;
  yield* dryly(cx, 'traced', body());
  m.span = span;
  const isFlat = !/\w+, *[a-z]\w*y\w*, *\w+ *= *[\w.]*thread_idx|thread_idx\(\)\[1\]/.test(text);
  const blockDim = asDim3(inputs.request('block', 'block size', isFlat ? String(threads ?? 128) : '(32, 8)')) ?? [
    128, 1, 1,
  ];
  const grid =
    text.includes('grid_dim()') || inputs.given('grid') !== undefined
      ? asDim3(inputs.request('grid', 'grid size', '4'))
      : null;
  yield* runKernel(cx, definition, { grid, blockDim, sharedBytes: cx.refusal ? NaN : cx.tracedBytes }, body);
}

export const NEEDS_BLOCK = /\b(thread_idx|lane_idx|warp_idx|block_idx|tidx|SmemAllocator|thr_(mma|copy))\b/;

/** The object with which the program has launched another kernel of the class. Its launcher has set it up. */
function launchedObject({ m }: Context, type: Class): Value | undefined {
  return m.trace.launches
    .flatMap(({ args, guesses }) => (guesses?.length ? [] : (args?.slice(0, 1) ?? [])))
    .find((object) => object instanceof Instance && object.type.order.includes(type));
}

function objectOf(cx: Context, clues: Omit<Clues, 'name'>, type: Class): Step<Value> {
  const given = constructorArguments(cx, clues, type);
  if (given) return callFromUser(cx, type, given.args, given.keywords);
  return type.scope.annotations.size > 0
    ? new Unknown('`self` is not in this text', undefined, 'self')
    : callFromUser(cx, type, []);
}

/** The parameters that pytest gives a test, in the place of its defaults. */
function* testArguments(cx: Context, test: Closure): Run<Closure['fallbacks']> {
  cx.m.span = test.definition.span;
  const given = new Map(pairsOf(yield* finish(call(cx, cx.modules.libraryValue('pytest', '_arguments'), [test]))));
  return test.definition.params.map(({ name }, i) => given.get(name) ?? test.fallbacks[i]);
}

/** Calls the function as it is written, whatever caches or wrappers its decorators have put around it. */
export function* runEntry(
  cx: Context,
  { entry, threads, inherited }: { entry: EntryPoint; threads?: number; inherited?: string },
  given: Omit<Clues, 'name'>,
  subclass?: Class,
): Run<void> {
  const { m } = cx;
  const { definition, name, takes } = entry;
  const own = cx.defined.get(definition);
  const type = subclass ?? (own?.scope instanceof NamedScope ? own.scope.type : undefined);
  const found = (inherited === undefined ? subclass : type)?.find(inherited ?? definition.name);
  const plain = found instanceof Closure ? found : inherited === undefined ? own : undefined;
  if (!plain) return void m.unknown(`\`${inherited ?? name}\` is not defined by the time that the file has run`);
  const { kind, decoration } =
    inherited === undefined ? entry : ({ kind: 'launcher', decoration: plain.decoration } as const);
  const launched = kind === 'kernel' && type ? launchedObject(cx, type) : undefined;
  const self = takes === 'self' && type ? (launched ?? (yield* finish(objectOf(cx, given, type)))) : takes && type;
  const { length } = m.trace.launches;
  const closure = new Closure(
    plain.code,
    plain.scope,
    entry.isTest ? yield* testArguments(cx, plain) : plain.fallbacks,
    decoration,
  );
  const result = yield* runFunction(cx, closure, { kind, text: entry.text, self, threads }, given);
  if (m.trace.launches.length > length || cx.compilations.length > 0) return;
  // A factory gives back the launcher or the kernel that it has defined.
  const made = [result].flat().filter((each) => each instanceof Closure);
  const inner = made.find((each) => each.decoration === 'jit') ?? made.find((each) => each.decoration);
  if (inner)
    yield* runFunction(
      cx,
      inner,
      { kind: inner.decoration === 'jit' ? 'launcher' : 'kernel', text: entry.text, threads },
      given,
    );
}

function* runFunction(
  cx: Context,
  closure: Closure,
  { kind, text, self, threads }: Pick<EntryPoint, 'kind' | 'text'> & { self?: Value; threads?: number },
  given: Omit<Clues, 'name'>,
): Run<Value | undefined> {
  const { m } = cx;
  const { definition, decoration } = closure;
  const isHost = !decoration && kind !== 'kernel' && !NEEDS_BLOCK.test(text) && /\btorch\b|dlpack|compile/.test(text);
  const clues = { ...given, own: text, isHost };
  m.span = definition.span;
  if (kind !== 'kernel' && (kind === 'launcher' || !NEEDS_BLOCK.test(text) || /@[\w.]*kernel\b/.test(text))) {
    const { args, keywords } = assumedArguments(cx, clues, closure, self);
    m.span = ENTRY;
    return yield* finish(callFromUser(cx, closure, args, keywords));
  }
  // A later start has inputs of its own, and this block may be run again after it.
  const made = new Map<boolean, readonly Value[]>();
  const body = function* (): Run<unknown> {
    if (!made.has(cx.isDry)) {
      const { args, keywords } = assumedArguments(cx, clues, closure, self);
      const values = bindArguments(closure, args, keywords);
      made.set(cx.isDry, decoration ? yield* compiledArguments(cx, closure, values) : values);
    }
    return yield* runBody(cx, closure, made.get(cx.isDry) ?? []);
  };
  yield* runInAssumedBlock(cx, definition, text, threads, body);
  return undefined;
}
