import { within } from '../../../algebra/error.ts';
import type { Lanes } from '../../../algebra/lanes.ts';
import { blockIndex, gridExtent } from '../../../machine/block-index.ts';
import { type ThreadBlock, perOwner, volume } from '../../../machine/block.ts';
import { asScalar } from '../../../machine/conversion.ts';
import type { Machine } from '../../../machine/machine.ts';
import { copyOf, forgetReachable, load } from '../../../machine/memory.ts';
import type { Dim3 } from '../../../machine/report.ts';
import type { Run } from '../../../machine/signals.ts';
import { summarize } from '../../../machine/summary.ts';
import { type LaunchRequest, runLaunch } from '../../../machine/threads/launch.ts';
import { typeOf } from '../../../machine/type.ts';
import {
  Cell,
  NOTHING,
  type Result,
  Struct,
  Unknown,
  type Value,
  intValue,
  isTupleValue,
} from '../../../machine/value.ts';
import { UINT } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { PRELUDE_FILE } from '../syntax/ast.ts';
import { showCollective } from '../types/collective.ts';
import { haltIfRejected } from './static-assert.ts';
import { isLibraryFile } from '../types/context.ts';
import { ownSpan } from '../types/relay.ts';
import { UserRecord } from '../types/record.ts';
import { type Match, requireMatch } from '../types/overload.ts';
import { InitList, Overloads, Scope, instanceKey } from '../types/scope.ts';
import type { Block, Context } from './context.ts';
import { forgetDeviceVariables } from './device-variables.ts';
import { evaluate, evaluateList, evaluateNow } from './expression.ts';
import { runBody } from './function.ts';
import { kernelCall } from './kernel-call.ts';
import { completeArguments, takeAsData, withContents } from './launch-arguments.ts';
import type { LaunchAttributes } from './library.ts';
import type * as ast from '../syntax/ast.ts';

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

function dim3(cx: Context, name: string, parts: readonly (Lanes | Scalar | Unknown)[], constant = false): Cell {
  const fields = parts.map((data, i) => {
    const label = `${name}.${'xyz'[i]}`;
    const value =
      data instanceof Scalar || data instanceof Unknown
        ? data
        : new Scalar(UINT, data, constant, undefined, `\`${label}\``);
    return ['xyz'[i], new Cell(label, value, 1, true)] as const;
  });
  return new Cell(name, new Struct(cx.library.headerName(cx, 'dim3') as UserRecord, new Map(fields)), 1, true);
}

/** The built-in variables of a block, and its `__shared__` ones. */
function blockFor(cx: Context, block: ThreadBlock): Block {
  const { grid, blockDim } = block.geometry;
  const index = block.index.map((at, i) => blockIndex(cx.m, UINT, at, grid?.[i], `\`blockIdx.${'xyz'[i]}\``));
  const extents = [0, 1, 2].map((i) => gridExtent(cx.m, UINT, grid?.[i], `\`gridDim.${'xyz'[i]}\``));
  const variables = new Scope()
    .with('threadIdx', dim3(cx, 'threadIdx', block.threadIdx))
    .with('blockIdx', dim3(cx, 'blockIdx', index))
    .with('blockDim', dim3(cx, 'blockDim', blockDim, true))
    .with('gridDim', dim3(cx, 'gridDim', extents))
    .with('warpSize', intValue(32, true));
  return { variables, statics: new Map(), dynamicShared: (alignment) => block.dynamicShared(alignment) };
}

/** Gives whether it was run. The host's doubt about whether a kernel is launched is none about what its threads do. */
export function* runKernel(cx: Context, request: LaunchRequest, body: () => Run<unknown>): Run<boolean> {
  const { m } = cx;
  const { uncertainty } = m;
  const blockOf = perOwner((block: ThreadBlock) => blockFor(cx, block));
  const restoreInputs = cx.inputs.position();
  if (m.mode === 'inspect') m.uncertainty = undefined;
  try {
    return yield* runLaunch(m, cx.options, request, (block) => {
      cx.block = blockOf(block);
      restoreInputs();
      return body();
    });
  } finally {
    m.uncertainty = uncertainty;
  }
}

/** What `__cluster_dims__` says. */
export function declaredCluster(cx: Context, kernel: ast.FunctionDecl | undefined, scope: Scope): Dim3 | undefined {
  const extents = kernel?.clusterDims?.map((extent) => evaluateNow(cx, extent, scope));
  return (extents && asDim3(cx, extents)) ?? undefined;
}

/** A cache line. Where in a buffer of unknown contents a pointer starts matters to the counts only within one. */
const LINE_BITS = 128 * 8;

function fingerprint(m: Machine, value: Value): string {
  if (value instanceof Struct) return [...value.fields.values()].map((cell) => fingerprint(m, cell.value)).join();
  if (m.mode === 'inspect' && value instanceof Pointer && typeof value.at === 'number')
    return `${value.type.name} ${value.buffer.name} ${value.buffer.isBlank ? value.at % LINE_BITS : value.at}`;
  const { text, layout } = summarize(value, 0);
  return `${typeOf(value).name} ${text} ${layout ?? ''}`;
}

/** CUTLASS's kernels take the operator as a template argument. It is shown at the program's own line that leads here. */
function showOperator(cx: Context, { scope }: Match): void {
  const { m } = cx;
  const [span, { span: site }] = [ownSpan(cx), m];
  for (const [name, type] of scope.holdsArguments && span ? scope.names : [])
    if (span && type instanceof UserRecord)
      showCollective(cx, `${name} of launch ${m.trace.launches.length + 1}`, span, span.endLine, type);
  m.span = site;
}

/** `config` holds the grid, the block, and perhaps the bytes of dynamic shared memory. */
export function* launchKernel(
  cx: Context,
  kernel: Value,
  config: readonly Value[],
  given: readonly Result[],
  attributes: LaunchAttributes = {},
): Run<Value> {
  const { m } = cx;
  haltIfRejected(cx);
  // The host may change its own variables before a block runs again.
  let args = given.map((arg) => copyOf(m, load(m, arg)));
  const capture = cx.library.captureOf(m, config[3]);
  if (capture) {
    const [sizes, copies] = [config.slice(0, 3), args].map((values) => values.map((value) => copyOf(m, value)));
    return capture(() => launchKernel(cx, kernel, sizes, copies, attributes));
  }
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
  if (!match.decl.body) {
    cx.inputs.launchesUnknown(kernel.name);
    forgetReachable(m, args, m.unknown(`\`${kernel.name}\` has no body here`).reason);
    return NOTHING;
  }
  if (m.mode === 'inspect') args = completeArguments(cx, match, args);
  if (m.mode === 'inspect') takeAsData(cx, args);
  const sharedBytes = config.length > 2 ? (asDim3(cx, config[2])?.[0] ?? NaN) : 0;
  const blockDim = asDim3(cx, config[1] ?? 1) ?? cx.inputs.blockDim(match.decl, match.scope);
  const geometry = {
    grid: asDim3(cx, config[0]) ?? (m.mode === 'inspect' ? cx.inputs.gridDim(match.decl, blockDim, match.scope) : null),
    blockDim,
    sharedBytes,
    cluster: declaredCluster(cx, match.decl, match.scope) ?? attributes.launchCluster,
  };
  const call = kernelCall(match, geometry);
  const plainKey = JSON.stringify([
    call.id,
    instanceKey(match.scope),
    geometry,
    args.map((arg) => fingerprint(m, arg)),
  ]);
  const key = m.mode === 'inspect' ? withContents(cx, plainKey, args) : plainKey;
  const names = match.decl.params.map(({ name }) => name ?? '');
  const isAdmitted = cx.inputs.admits(call);
  if (isAdmitted && cx.library.isRefused(cx, kernel, match, { ...geometry, ...attributes })) return NOTHING;
  if (m.mode === 'inspect' && cx.inputs.isRepeat(key)) m.trace.repeats++;
  else if (!isAdmitted || cx.launched.has(key)) m.trace.launchesPassedOver++;
  let hasRun = isAdmitted && m.mode === 'execute';
  if (isAdmitted && !cx.launched.has(key)) {
    showOperator(cx, match);
    const code = m.mode === 'inspect' ? `${call.id} ${instanceKey(match.scope)}` : undefined;
    const index = m.trace.launches.length;
    const running = runKernel(
      cx,
      {
        ...geometry,
        isUncooperative: attributes.isUncooperative,
        kernel: kernel.name,
        instance: call.instance,
        args,
        names,
        key,
        code,
      },
      () => runBody(cx, match, args, undefined, kernel.name),
    );
    hasRun = yield* m.streams.run(config[3], `the launch of \`${kernel.name}\``, m.span, running);
    if (m.mode === 'inspect') cx.launched.add(key);
    // Only its run tells how much shared memory a kernel declares.
    const { declaredBytes } = m.trace.launches.at(index) ?? {};
    if (declaredBytes && cx.library.isRefused(cx, kernel, match, geometry, declaredBytes)) hasRun = false;
  }
  const ranAll = hasRun && geometry.grid !== null && (m.mode === 'execute' || volume(geometry.grid) === 1);
  if (!ranAll) {
    const reason = `only one block of \`${kernel.name}\` was run`;
    forgetReachable(
      m,
      args.map((arg) => copyOf(m, arg)),
      reason,
    );
    forgetDeviceVariables(cx, reason);
  }
  return NOTHING;
}

export function* evaluateLaunch(cx: Context, node: ast.Launch, scope: Scope): Run<Value> {
  const kernel = load(cx.m, yield* evaluate(cx, node.callee, scope, 'callee'));
  const config = (yield* evaluateList(cx, node.config, scope)).map((part) => load(cx.m, part));
  const args = yield* evaluateList(cx, node.args, scope);
  cx.at(node.span);
  if (kernel instanceof Unknown && node.span.file !== PRELUDE_FILE)
    cx.inputs.launchesUnknown(node.callee.kind === 'name' ? node.callee.name : cx.textOf(node.callee.span));
  // The library's own launchers give the cluster after the stream.
  const launchCluster = (config.length > 4 && asDim3(cx, config[4])) || undefined;
  const isUncooperative = !isLibraryFile(cx, node.span.file);
  return yield* launchKernel(cx, kernel, config, args, { launchCluster, isUncooperative });
}
