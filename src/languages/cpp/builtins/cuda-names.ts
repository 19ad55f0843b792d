import { scopedAtomic } from '../../../cute/atomic.ts';
import { Builtin, type Call, fn, pure } from '../../../cute/builtin.ts';
import { cuteFunctions } from '../../../cute/table.ts';
import { forgetReachable } from '../../../machine/memory.ts';
import { Address, NOTHING, type Result, Unknown, type Value, intValue } from '../../../machine/value.ts';
import { DOUBLE, FLOAT, INT } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Stream } from '../compile/stream.ts';
import { doubtGraphs, forgetDevice, isCapturing } from './cuda-graph.ts';
import { integerFamilies } from './device-integers.ts';
import { floatFamilies } from './device-math.ts';

// The names that are known by their form, and not one by one. They count only if nothing else declares them.

const LIBRARIES = '(?:cuda|cu(?:blas|dnn|rand|sparse|solver|fft)|nccl|nvtx|nvml)';
const HANDLE = new RegExp(`^(?:cudaError|cudaDataType|${LIBRARIES}[A-Z]\\w*_t)$`);
const ENUMERATION = /^cuda(?!DevAttr|\w*(?:Get|Set|Exchange|Query))\w+(?:Status|Mode|Kind|Type|Result|Policy)$/;
const FUNCTION = new RegExp(`^(?:${LIBRARIES}|cu)[A-Z]`);
const SUCCESS = /^(?:CU[A-Z]+_STATUS_SUCCESS|ncclSuccess)$/;
const CONSTANT = /^(?:CU(?:BLAS(?:LT)?|DNN|RAND|SPARSE|SOLVER|FFT)|CUDA_[RC])_\w+$/;
const ENUMERATOR = new RegExp(
  `^cuda(?:\\w*Default$|(?:\\w*(?:Type|Mode|Kind|Flags?)|Error|Limit|Round|Func(?:Attribute|Cache)|Launch(?:Attribute|MemSync)` +
    `|Host(?:Alloc|Register)|Mem(?:Attach|Advise)|Shared[Mm]em|AccessProperty|ClusterScheduling|DeviceSchedule)[A-Z]` +
    `|\\w*(?:NonBlocking|BlockingSync|DisableTiming|Interprocess|MapHost|CpuDeviceId)$)`,
);
const STRUCT =
  /^cuda(?!\w*(?:Get|Set|Create|Malloc|Free|To|From|Register|Unregister))\w*(?:Desc|Params|Props|Attributes|Resource|Array|Location|Window|AttrValue)$/;

/** These change no memory, but for what they are given the address of. */
const WRITES_NO_BUFFER = /Free|Destroy|Prefetch|Advise|Attach|Register|Unregister|Attribute|Synchronize|^nvtx|Texture/;

const NEVER_WAITS = /^cuda\w*([GS]etDevice|Destroy|Prefetch|Advise|Attach|Attribute|Profiler)|^nvtx/;

/** Macros and functions that only check or log, from a header that was not found. */
const CHECK =
  /^(?:(?:[A-Z\d]+_)*(?:D?CHECK|CHK|CUDACHECK|SAFE_CALL|CUDA_(?:CALL|TRY|ASSERT)|HANDLE_ERROR|ERRCHK)(?:_[A-Z\d]+)*|check(?:Cu|CU|Nccl)\w*|\w*(?:cuda|cublas|gpu|Cuda|Cublas)(?:Check|Err[cC]h[ec]*k|ErrCheck|Assert|SafeCall)\w*|getLastCudaError)$/;
const LOG = /^(?:[DV]?LOG(?:_[A-Z_]+)?|NVTX\w*|(?:SPDLOG|TLLM_LOG)_[A-Z]+)$/;
const LOG_LEVEL = /^(?:INFO|WARNING|ERROR|FATAL)$/;

/** A product's first two matrices are its inputs. */
function outputsOf(name: string, args: readonly Value[]): readonly Value[] {
  if (WRITES_NO_BUFFER.test(name)) return args.filter((arg) => arg instanceof Address);
  if (!/^cublas.*(?:[gG]em[mv]|Matmul$)/.test(name)) return args;
  return args.filter((arg) => arg instanceof Pointer && arg.buffer.space === 'global').slice(2);
}

/** It succeeds and may wait for the device, and what it could write becomes unknown. */
function unmodelled(name: string, { m, args }: Call): Value {
  const reason = `it comes from ${name}, which needs a GPU`;
  forgetReachable(m, outputsOf(name, args), reason);
  if (!m.launch && !NEVER_WAITS.test(name)) m.streams.awaitAll();
  // Its work would run with the graph, and not now.
  if (isCapturing(m) && !WRITES_NO_BUFFER.test(name) && !/Get|Set|Create|Query/.test(name))
    doubtGraphs(m, `${name} is not modelled`);
  if (/^cudaGraph(?:Add|\w*(?:Set|Update|Remove|DestroyNode))/.test(name)) doubtGraphs(m, `${name} is not modelled`);
  else if (
    /Launch(?!Attr)|Batched/.test(name) ||
    (/Mem(?:cpy|set)/.test(name) && !args.some((arg) => arg instanceof Pointer))
  )
    forgetDevice(m, name.startsWith('cublas') ? reason : m.unknown(`\`${name}\` is not modelled`).cause);
  return /(?:String|Name)$/.test(name) && args.length === 1 ? 'no error' : intValue(0);
}

const MOST_NAMES = 4096;
const intrinsics = new Map<string, Builtin | undefined>();

/** Every call of one of the program's functions asks, since those add to the built-in ones. */
export function intrinsic(name: string): Builtin | undefined {
  if (intrinsics.size > MOST_NAMES) intrinsics.clear();
  if (!intrinsics.has(name)) intrinsics.set(name, intrinsicByForm(name));
  return intrinsics.get(name);
}

function intrinsicByForm(name: string): Builtin | undefined {
  for (const [pattern, make] of [...floatFamilies, ...integerFamilies]) {
    const parts = pattern.exec(name)?.slice(1);
    const call = parts && make(...parts);
    if (call) return new Builtin(pure(fn(name, '', call)));
  }
  return undefined;
}

/** A check that is given no status may wait for the device. */
function checked({ m, args }: Call): Value {
  if (!m.launch && !(args[0] instanceof Scalar)) m.streams.awaitAll();
  return args.length === 1 ? args[0] : NOTHING;
}

function byForm(name: string): Value | undefined {
  if (isCudaType(name)) return INT;
  if (SUCCESS.test(name)) return intValue(0, true);
  if (name.startsWith('cudaDevAttr')) return name;
  if (CONSTANT.test(name) || ENUMERATOR.test(name) || LOG_LEVEL.test(name))
    return new Unknown(`the value of ${name} is not modelled`, INT);
  if (STRUCT.test(name)) return new Unknown(`\`${name}\` is not modelled`);
  const atomic = scopedAtomic(name);
  if (atomic) return new Builtin(atomic);
  if (CHECK.test(name)) return new Builtin(fn(name, '', checked));
  if (LOG.test(name)) return new Builtin(fn(name, '', () => new Stream('errors')));
  return FUNCTION.test(name) ? new Builtin(fn(name, '', (c) => unmodelled(name, c))) : intrinsic(name);
}

/** With no namespace, `min` and `max` of floats are CUDA's overloads, which pass over a NaN. */
export const deviceExtremes: ReadonlyMap<string, Builtin> = new Map(
  ['min', 'max'].map((name) => {
    const [general, ofFloats] = [name, `f${name}`].map((each) => (cuteFunctions.get(each) as Builtin).definition);
    const isReal = (arg: Value): boolean => arg instanceof Scalar && (arg.type === FLOAT || arg.type === DOUBLE);
    const call = (c: Call): Result =>
      (c.args.length === 2 && c.args.every(isReal) ? ofFloats : general).call?.(c) ?? NOTHING;
    return [name, new Builtin({ ...general, call })];
  }),
);

const found = new Map<string, Value>();

export function cudaName(name: string): Value | undefined {
  const value = found.get(name) ?? byForm(name);
  if (value !== undefined) found.set(name, value);
  return value;
}

export function isCudaType(name: string): boolean {
  return HANDLE.test(name) || ENUMERATION.test(name);
}
