import { CuteError, within } from '../../algebra/error.ts';
import { type Lanes, collapse, laneIndices, mapLanes } from '../../algebra/lanes.ts';
import { CHAR, UINT } from '../../numerics/scalar-type.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { Mask } from '../../tensor/mask.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { asScalar } from '../runtime/conversion.ts';
import { LIMITS } from '../runtime/limits.ts';
import { forgetReachable, load } from '../runtime/memory.ts';
import type { Dim3 } from '../runtime/report.ts';
import type { Run } from '../runtime/signals.ts';
import { summarize } from '../runtime/summary.ts';
import type { Launch } from '../runtime/trace.ts';
import { typeOf } from '../runtime/type.ts';
import { Cell, NOTHING, type Result, Struct, Unknown, type Value, intValue, isTupleValue } from '../runtime/value.ts';
import { runBody } from './call.ts';
import type { Context } from './context.ts';
import { evaluate, evaluateList } from './expression.ts';
import { preludeRecord } from './library/prelude.ts';
import { type Match, requireMatch } from './overload.ts';
import { InitList, Overloads, Scope } from './scope.ts';
import type * as ast from './syntax/ast.ts';
import { argumentKey } from './template.ts';

export interface Geometry {
  readonly grid: Dim3 | null;
  readonly blockDim: Dim3;
  /** NaN if it is not known. */
  readonly sharedBytes: number;
}

const volume = ([x, y, z]: Dim3): number => x * y * z;

/** A dim3, a number or a list of numbers; null if any part is unknown. */
export function asDim3(cx: Context, value: Value): Dim3 | null {
  const parts =
    value instanceof Struct
      ? [...value.fields.values()]
      : value instanceof InitList
        ? value.items
        : isTupleValue(value)
          ? value
          : [value];
  const [x, y = 1, z = 1] = parts.map((part) => asScalar(load(cx.m, part))?.data ?? NaN);
  return typeof x === 'number' && typeof y === 'number' && typeof z === 'number' && !Number.isNaN(x + y + z)
    ? [x, y, z]
    : null;
}

function dim3(cx: Context, name: string, parts: readonly (Lanes | undefined)[], constant = false): Cell {
  const fields = parts.map((data, i) => {
    const label = `${name}.${'xyz'[i]}`;
    const value =
      data === undefined
        ? new Unknown('the size of the grid is not known', UINT)
        : new Scalar(UINT, data, constant, undefined, `\`${label}\``);
    return ['xyz'[i], new Cell(label, value, 1, true)] as const;
  });
  return new Cell(name, new Struct(preludeRecord(cx, 'dim3'), new Map(fields)), 1, true);
}

/** Runs `body` as one block of a launch, with all its threads in lockstep. */
function* inBlock<T>(cx: Context, launch: Launch, block: Dim3, sharedBytes: number, body: () => Run<T>): Run<T> {
  const { m } = cx;
  const [x, y] = launch.blockDim;
  const lanes = laneIndices(volume(launch.blockDim));
  const threadIdx = [
    (t: number) => t % x,
    (t: number) => Math.floor(t / x) % y,
    (t: number) => Math.floor(t / (x * y)),
  ].map((f) => collapse(mapLanes(lanes, f)));
  const variables = new Scope()
    .with('threadIdx', dim3(cx, 'threadIdx', threadIdx))
    .with('blockIdx', dim3(cx, 'blockIdx', block))
    .with('blockDim', dim3(cx, 'blockDim', launch.blockDim, true))
    .with('gridDim', dim3(cx, 'gridDim', launch.grid ?? [undefined, undefined, undefined]))
    .with('warpSize', intValue(32, true));
  let dynamic: Pointer | undefined;
  const { mask, path, round, span } = m;
  const outer = cx.block;
  cx.block = {
    variables,
    statics: new Map(),
    dynamicShared: () => (dynamic ??= m.heap.allocate({ space: 'shared', type: CHAR, count: sharedBytes })),
  };
  Object.assign(m, { mask: Mask.all(lanes.length), path: path.enter(launch.kernel, span, launch), round: undefined });
  m.heap.startBlock();
  try {
    return yield* body();
  } finally {
    Object.assign(m, { mask, path, round, span });
    cx.block = outer;
  }
}

/** Records a launch, and runs the chosen block of it; in `execute` mode, every block. */
export function* runLaunch(
  cx: Context,
  kernel: string,
  { grid, blockDim, sharedBytes }: Geometry,
  body: () => Run<unknown>,
): Run<void> {
  const { m } = cx;
  if (volume(blockDim) > LIMITS.threadsPerBlock || Math.min(...blockDim, ...(grid ?? [])) < 1) {
    throw new CuteError(
      `a launch needs at least one block, of 1 to ${LIMITS.threadsPerBlock} threads, and this one has (${grid?.join(',') ?? '?'}) blocks of (${blockDim.join(',')})`,
    );
  }
  const wanted = cx.options.block ?? [0, 0, 0];
  const [x, y, z] = wanted.map((index, i) => Math.min(index, (grid?.[i] ?? Infinity) - 1));
  const block: Dim3 = [x, y, z];
  if (block.join() !== wanted.join())
    m.report(
      'warning',
      `block (${wanted.join(',')}) is outside this grid of (${grid?.join(',')}), so block (${block.join(',')}) is shown`,
    );
  const launch = {
    index: m.trace.launches.length,
    kernel,
    file: m.span.file,
    line: m.span.line,
    grid,
    blockDim,
    block,
  };
  m.trace.launches.push(launch);
  if (m.mode === 'inspect' || !grid) return void (yield* inBlock(cx, launch, block, sharedBytes, body));
  for (let i = 0; i < volume(grid); i++) {
    m.spend(volume(blockDim));
    yield* inBlock(
      cx,
      launch,
      [i % grid[0], Math.floor(i / grid[0]) % grid[1], Math.floor(i / (grid[0] * grid[1]))],
      sharedBytes,
      body,
    );
  }
}

function fingerprint(value: Value): string {
  if (value instanceof Struct) return [...value.fields.values()].map((cell) => fingerprint(cell.value)).join();
  const { text, layout } = summarize(value, 0);
  return `${typeOf(value).name} ${text} ${layout ?? ''}`;
}

/** `config` holds the grid, the block, and perhaps the bytes of dynamic shared memory. */
export function* launchKernel(
  cx: Context,
  kernel: Value,
  config: readonly Value[],
  given: readonly Result[],
): Run<Value> {
  const { m } = cx;
  const args = given.map((arg) => load(m, arg));
  if (!(kernel instanceof Overloads)) {
    const { reason } =
      kernel instanceof Unknown ? kernel : m.unknown('what is launched here is not a kernel of this text');
    forgetReachable(m, args, reason);
    return NOTHING;
  }
  const match: Match = within(
    () => kernel.name,
    () => requireMatch(cx, kernel, args),
  );
  const sharedBytes = config.length > 2 ? (asDim3(cx, config[2])?.[0] ?? NaN) : 0;
  const geometry = {
    grid: asDim3(cx, config[0]),
    blockDim: asDim3(cx, config[1] ?? 1) ?? cx.inputs.blockDim(match.decl, match.scope),
    sharedBytes,
  };
  if (m.mode === 'inspect') {
    const templateArgs = match.decl.template
      ? [...match.scope.names.values()].map((arg) => argumentKey(arg as Value))
      : [];
    const key = JSON.stringify([match.decl.span, geometry, templateArgs, args.map(fingerprint)]);
    if (cx.launched.has(key)) cx.repeatedLaunches++;
    else yield* runLaunch(cx, kernel.name, geometry, () => runBody(cx, match, args, undefined, kernel.name));
    cx.launched.add(key);
  } else {
    yield* runLaunch(cx, kernel.name, geometry, () => runBody(cx, match, args, undefined, kernel.name));
  }
  const ranAll = geometry.grid !== null && (m.mode === 'execute' || volume(geometry.grid) === 1);
  if (!ranAll) forgetReachable(m, args, `only one block of \`${kernel.name}\` was run`);
  return NOTHING;
}

export function* evaluateLaunch(cx: Context, node: ast.Launch, scope: Scope): Run<Value> {
  const kernel = load(cx.m, yield* evaluate(cx, node.callee, scope, 'callee'));
  const config = (yield* evaluateList(cx, node.config, scope)).map((part) => load(cx.m, part));
  const args = yield* evaluateList(cx, node.args, scope);
  cx.at(node.span);
  return yield* launchKernel(cx, kernel, config, args);
}
