import { DEFAULT_SHARED_BYTES, PORTABLE_CLUSTER, mostSharedBytes } from '../../../atoms/capability.ts';
import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { perOwner, volume } from '../../../machine/block.ts';
import { asScalar } from '../../../machine/conversion.ts';
import { hostParty, reportFault, reportMisuse } from '../../../machine/fault.ts';
import type { Machine } from '../../../machine/machine.ts';
import { geometryProblem } from '../../../machine/threads/launch.ts';
import { type Value, intValue } from '../../../machine/value.ts';
import { type Context, contextOf } from '../compile/context.ts';
import { evaluateNow } from '../compile/expression.ts';
import type { Requested } from '../compile/library.ts';
import type { Match } from '../types/overload.ts';
import { Overloads, argumentKey } from '../types/scope.ts';
import { MOST_BLOCKS, MOST_THREADS, residentBlocks } from './device-facts.ts';

// The launches that a GPU refuses, and the status by which the runtime says so.

const [INVALID_VALUE, COOPERATIVE_LAUNCH_TOO_LARGE, INVALID_CLUSTER_SIZE] = [1, 720, 912];
const [MAX_DYNAMIC_SHARED, CARVEOUT, NON_PORTABLE_CLUSTER] = [8, 9, 14];

interface Attribute {
  readonly kernel: Value;
  readonly attribute: number;
  /** NaN if it is not known. */
  readonly value: number;
}

const stateOf = perOwner<Machine, { lastError: number; lastLaunch: number; readonly attributes: Attribute[] }>(() => ({
  lastError: 0,
  lastLaunch: 0,
  attributes: [],
}));

/** An architecture that was only assumed is no reason to refuse what a later one allows. */
const mostShared = ({ arch, options }: Context): number => mostSharedBytes(options.arch ? arch : 90) ?? Infinity;

function setAttribute(c: Call): Value {
  const state = stateOf(c.m);
  const [attribute, value] = [c.number(1), c.m.uncertainty === undefined ? c.number(2) : NaN];
  if (value > (attribute === MAX_DYNAMIC_SHARED ? mostShared(contextOf(c.m)) : attribute === CARVEOUT ? 100 : NaN))
    return intValue((state.lastError = INVALID_VALUE));
  state.attributes.push({ kernel: c.value(0), attribute, value });
  return intValue(0);
}

/** Either name may leave its last template arguments to be deduced. */
function mayBe(named: Value, kernel: Overloads): boolean {
  if (!(named instanceof Overloads)) return true;
  const others = kernel.templateArgs.map((arg) => argumentKey(arg));
  return (
    named.name === kernel.name &&
    named.templateArgs.every((arg, i) => i >= others.length || argumentKey(arg) === others[i])
  );
}

/** NaN for a run that does not start at `main`, and so may have missed the call that sets it. */
function attributeOf(cx: Context, kernel: Overloads, wanted: number, initial: number): number {
  const set = stateOf(cx.m).attributes.findLast((each) => each.attribute === wanted && mayBe(each.kernel, kernel));
  return set?.value ?? (cx.inputs.assuming ? NaN : initial);
}

type Refusal = readonly [status: number, message: string];

function refusalOf(
  cx: Context,
  kernel: Overloads,
  { decl, scope }: Match,
  geometry: Requested,
  staticBytes: number,
): Refusal | undefined {
  const { grid, blockDim, sharedBytes, cluster, launchCluster, isCooperative } = geometry;
  const problem = geometryProblem(geometry);
  if (problem) return [problem.isOfCluster ? INVALID_CLUSTER_SIZE : INVALID_VALUE, problem.message];
  const [mostThreads, , mostCluster] = (decl.launchBounds ?? []).map((bound) =>
    Number(asScalar(evaluateNow(cx, bound, scope))?.data),
  );
  if (cluster && mostCluster > 0 && volume(cluster) > mostCluster)
    return [
      INVALID_CLUSTER_SIZE,
      `its clusters have ${volume(cluster)} blocks, and its __launch_bounds__ allow ${mostCluster}`,
    ];
  if (cluster && launchCluster && volume(launchCluster) > 1 && cluster.join() !== launchCluster.join())
    return [
      INVALID_CLUSTER_SIZE,
      `it asks for clusters of (${launchCluster.join()}), and its __cluster_dims__ are (${cluster.join()})`,
    ];
  const resident = residentBlocks(cx.options.arch ? cx.arch : 100, volume(blockDim));
  if (isCooperative && grid && !cx.inputs.assuming && volume(grid) > resident)
    return [
      COOPERATIVE_LAUNCH_TOO_LARGE,
      `all ${volume(grid)} blocks of a cooperative launch must run at once, and the GPU holds at most ${resident} of this size`,
    ];
  if (mostThreads > 0 && volume(blockDim) > mostThreads)
    return [
      INVALID_VALUE,
      `its blocks have ${volume(blockDim)} threads, and its __launch_bounds__ allow ${mostThreads}`,
    ];
  if (blockDim[2] > MOST_THREADS[2])
    return [INVALID_VALUE, `blockDim.z is ${blockDim[2]}, and may be at most ${MOST_THREADS[2]}`];
  const axis = grid?.findIndex((blocks, i) => blocks > MOST_BLOCKS[i]) ?? -1;
  if (axis >= 0)
    return [INVALID_VALUE, `gridDim.${'xyz'[axis]} is ${grid?.[axis]}, and may be at most ${MOST_BLOCKS[axis]}`];
  const most = mostShared(cx) - staticBytes;
  const allowed = Math.min(most, attributeOf(cx, kernel, MAX_DYNAMIC_SHARED, DEFAULT_SHARED_BYTES - staticBytes));
  if (sharedBytes > Math.max(0, allowed)) {
    const beside = staticBytes > 0 ? ` beside its ${staticBytes} static ones` : '';
    const advice =
      sharedBytes > most
        ? `No block can have more than ${mostShared(cx)} on this GPU`
        : 'Ask for more with cudaFuncSetAttribute and cudaFuncAttributeMaxDynamicSharedMemorySize';
    return [
      INVALID_VALUE,
      `it has ${sharedBytes} bytes of dynamic shared memory, and is allowed ${allowed}${beside}. ${advice}`,
    ];
  }
  if (cluster && volume(cluster) > PORTABLE_CLUSTER && attributeOf(cx, kernel, NON_PORTABLE_CLUSTER, 0) === 0) {
    const advice = `More than ${PORTABLE_CLUSTER} need cudaFuncAttributeNonPortableClusterSizeAllowed`;
    return [INVALID_CLUSTER_SIZE, `its clusters have ${volume(cluster)} blocks. ${advice}`];
  }
  return undefined;
}

/** Reports a launch that a GPU would refuse, and leaves its status for `cudaGetLastError`. `inspect` runs it if it can. */
export function isRefused(cx: Context, kernel: Overloads, match: Match, geometry: Requested, staticBytes = 0): boolean {
  const { m } = cx;
  const state = stateOf(m);
  if (m.uncertainty !== undefined || (staticBytes > 0 && state.lastLaunch !== 0)) return false;
  const { span } = m;
  const refusal = refusalOf(cx, kernel, match, geometry, staticBytes);
  m.span = span;
  state.lastLaunch = refusal?.[0] ?? 0;
  state.lastError = state.lastLaunch || state.lastError;
  if (!refusal) return false;
  const message = `a GPU refuses this launch of \`${kernel.name}\`: ${refusal[1]}`;
  if (m.mode === 'inspect') m.report('error', message);
  else reportFault(m, { kind: 'launch', severity: 'error', message, parties: [hostParty(m)] });
  return m.mode === 'execute' || geometryProblem(geometry) !== undefined;
}

/** For another call that the runtime refuses. */
export function failCall(m: Machine, status: number, why: string): Value {
  reportMisuse(m, `this call fails, and does nothing: ${why}`);
  return intValue((stateOf(m).lastError = status));
}

export const launchStatus = (m: Machine): Value => intValue(stateOf(m).lastLaunch);

function takeError({ m }: Call): Value {
  const state = stateOf(m);
  const { lastError } = state;
  state.lastError = 0;
  return intValue(lastError);
}

export const launchFunctions: readonly Definition[] = [
  fn('cudaFuncSetAttribute(kernel, attribute, value)', 'Allows more shared memory, or larger clusters.', setAttribute),
  fn('cudaGetLastError()', 'The status of the last call or launch that failed, which it clears.', takeError),
  fn('cudaPeekAtLastError()', 'The status of the last call or launch that failed.', (c) =>
    intValue(stateOf(c.m).lastError),
  ),
  fn('__launch_status()', '', (c) => launchStatus(c.m)),
];
