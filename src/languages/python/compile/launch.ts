import { anyArgument } from '../../../machine/any-argument.ts';
import { type Geometry, type ThreadBlock, perOwner, volume } from '../../../machine/block.ts';
import { isDeferred } from '../../../machine/in-view.ts';
import { forgetReachable } from '../../../machine/memory.ts';
import type { Dim3 } from '../../../machine/report.ts';
import type { Run } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import { finish } from '../../../machine/step.ts';
import { runLaunch } from '../../../machine/threads/launch.ts';
import type { CallPath } from '../../../machine/trace.ts';
import { type Value, isTupleValue } from '../../../machine/value.ts';
import { CHAR, knownType } from '../../../numerics/scalar-type.ts';
import type { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { Definition } from '../syntax/ast.ts';
import { operandsOf } from './call.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { callBound, runBody } from './function.ts';
import type { KernelCall } from './jit.ts';
import { isSingleton } from './merge.ts';
import { summarizePython } from './summary.ts';
import { Closure, Instance, List, Variable, standsFor } from './value.ts';

/** A number, or a list of up to three. Null if any part is unknown. */
export function asDim3(given: Value): Dim3 | null {
  const value = given instanceof List ? given.contents.value : standsFor(given);
  const parts = (isTupleValue(value) ? value : [value]).map((part) => (part instanceof Scalar ? part.data : part));
  if (parts.length > 3 || parts.some((part) => Array.isArray(part)))
    fail('ValueError', 'a grid, a block or a cluster is up to three integers. Use cute.size on a nested shape');
  const [x, y = 1, z = 1] = parts;
  return typeof x === 'number' && typeof y === 'number' && typeof z === 'number' ? [x, y, z] : null;
}

/** A kernel gets its arguments by value, so what one block assigns to an object no other block sees. */
function copied(value: Value, threads: number, seen: Map<Value, Value>): Value {
  if (isTupleValue(value)) return value.map((item) => copied(item, threads, seen));
  if (value instanceof List && isTupleValue(value.contents.value) && !seen.has(value)) {
    seen.set(value, value);
    seen.set(value, new List(value.contents.value.map((item) => copied(item, threads, seen))));
  } else if (value instanceof Instance && !isSingleton(value) && !seen.has(value)) {
    const copy = new Instance(value.type, threads);
    seen.set(value, copy);
    for (const field of value.attributes.values())
      copy.attributes.add(
        Object.assign(new Variable(field.name, copied(field.value, threads, seen), threads), {
          isSplit: field.isSplit,
        }),
      );
  }
  return seen.get(value) ?? value;
}

function fingerprint(given: Value, depth = 0): unknown {
  const value = given instanceof List ? given.contents.value : standsFor(given);
  if (value instanceof Closure) return value.definition.span;
  if (isTupleValue(value)) return value.map((item) => fingerprint(item, depth));
  if (value instanceof Instance && depth < 3 && !isSingleton(value))
    return value.attributes.values().map((field) => fingerprint(field.value, depth + 1));
  const { text, layout } = summarizePython(value, 0);
  return [text, layout];
}

/** Runs `body` as a kernel. One that is not launched from a jit function is compiled code all the same. */
export function* runKernel(
  cx: Context,
  definition: Definition | undefined,
  geometry: Geometry,
  body: () => Run<unknown>,
  more = {},
): Run<void> {
  const { phase } = cx;
  const { launches } = cx.m.trace;
  const { length } = launches;
  const kernel = definition?.name ?? 'fragment';
  try {
    // The tools of `execute` mode may run a block again after the program has ended.
    yield* runLaunch(cx.m, cx.options, { ...geometry, kernel, ...more }, function* () {
      cx.phase = 'running';
      yield* body();
    });
  } finally {
    cx.phase = phase;
    if (definition && launches.length > length) cx.kernels.set(launches[length], definition);
  }
}

export function* launch(
  cx: Context,
  { closure, values, isStatic }: KernelCall,
  given: Omit<Geometry, 'sharedBytes'>,
  bytes?: number,
): Run<void> {
  const { m } = cx;
  const { definition, name } = closure;
  if ((cx.isFromElsewhere && definition.span.file !== cx.file) || (cx.seenSites.has(m.span) && cx.inputs.isGuessing))
    return cx.isDry ? undefined : forgetReachable(m, operandsOf(values), `\`${name}\` was not run`);
  if (cx.isDry) {
    cx.tracedBytes = 0;
    const seen = new Map<Value, Value>();
    yield* finish(
      callBound(
        cx,
        closure,
        values.map((value) => copied(value, Infinity, seen)),
      ),
    );
    cx.sharedBytes.set(definition, Math.max(cx.tracedBytes, cx.sharedBytes.get(definition) ?? 0));
    return;
  }
  const traced = cx.refusal ? undefined : cx.sharedBytes.get(definition);
  const geometry = { ...given, sharedBytes: Math.max(bytes ?? 0, traced ?? bytes ?? NaN) };
  const key = JSON.stringify([definition.span, geometry, values.map((value) => fingerprint(value))]);
  const isRepeat = m.mode === 'inspect' && cx.launched.has(key);
  const args = values.map(standsFor);
  cx.launched.add(key);
  cx.launchSites.add(m.span);
  cx.reachedSites.add(m.span);
  for (const { span } of m.path.chain()) cx.launchCalls.add(span);
  if (isRepeat) m.trace.repeats++;
  else {
    // A block may run again after the host has gone on, and changed these objects.
    const kept = new Map<Value, Value>();
    const atLaunch = values.map((value) => copied(value, Infinity, kept));
    const body = (): Run<unknown> => {
      const seen = new Map<Value, Value>();
      return runBody(
        cx,
        closure,
        atLaunch.map((value, i) => copied(isStatic[i] ? value : anyArgument(m, value), m.mask.count, seen)),
      );
    };
    yield* runKernel(cx, definition, geometry, body, {
      args,
      names: definition.params.map((param) => param.name),
      key,
    });
  }
  if (isRepeat || isDeferred(cx.options, name) || !geometry.grid || (m.mode === 'inspect' && volume(geometry.grid) > 1))
    forgetReachable(m, operandsOf(values), `only one block of \`${name}\` was run`);
}

interface Site {
  readonly made: Pointer[];
  /** How many of them each thread has got. */
  readonly taken: Uint16Array;
}

const allocations = perOwner((_block: ThreadBlock) => ({ used: 0, sites: new Map<CallPath, Map<Span, Site>>() }));

const BYTE = knownType('int8_t');
const roundedUp = (n: number, unit: number): number => Math.ceil(n / unit) * unit;

/** The next bytes of the block's shared memory. Warps that run apart get the same ones from the same line. */
export function allocateShared(cx: Context, bytes: number, alignment: number): Pointer {
  const { m } = cx;
  const fields = { type: BYTE, tag: 'smem', alignment: 8 * alignment } as const;
  if (!m.block || cx.isDry) {
    cx.tracedBytes = roundedUp(cx.tracedBytes, alignment) + bytes;
    return m.heap.allocate({ space: cx.isDry ? 'host' : 'shared', type: CHAR, count: bytes }).with(fields);
  }
  const state = allocations(m.block);
  const sites = state.sites.get(m.path) ?? new Map<Span, Site>();
  const site = sites.get(m.span) ?? { made: [], taken: new Uint16Array(m.mask.lanes) };
  state.sites.set(m.path, sites.set(m.span, site));
  const index = site.taken[m.mask.first];
  m.mask.forEach((lane) => site.taken[lane]++);
  if (index === site.made.length) {
    const start = roundedUp(state.used, alignment);
    state.used = start + bytes;
    site.made.push(
      m.block
        .dynamicShared()
        .with({ ...fields, at: 8 * start, region: { name: '', start: 8 * start, bits: 8 * bytes } }),
    );
  }
  return site.made[index];
}
