import { mostSharedBytes } from '../../../atoms/capability.ts';
import { INT } from '../../../numerics/scalar-type.ts';
import type { Space } from '../../../tensor/buffer.ts';
import { ELAPSED_TIME } from '../../../machine/clock.ts';
import { Builtin, type Call, type Definition, fn, pausing } from '../../../cute/builtin.ts';
import { forgetReachable, read, store } from '../../../machine/memory.ts';
import type { Run } from '../../../machine/signals.ts';
import { VOID } from '../../../machine/type.ts';
import {
  Address,
  Cell,
  NOTHING,
  type Ref,
  type Result,
  Stored,
  Unknown,
  type Value,
  boolValue,
  intValue,
} from '../../../machine/value.ts';
import { type Context, contextOf } from '../compile/context.ts';
import { launchKernel } from '../compile/launch.ts';
import { pointedTo } from '../compile/operator.ts';
import { Overloads } from '../types/scope.ts';
import { copyBytes, setBytes } from './libc.ts';

const SUCCESS = intValue(0);

/** For one well-known GPU of each architecture: V100, T4, A100, RTX 3090, RTX 4090, H100 SXM, B200, RTX 5090. */
const MULTIPROCESSORS: Readonly<Record<number, number>> = {
  70: 80,
  75: 40,
  80: 108,
  86: 82,
  89: 128,
  90: 132,
  100: 148,
  120: 170,
};

function deviceFact({ arch }: Context, name: string): Value {
  const facts: readonly (readonly [RegExp, number | undefined])[] = [
    [/CapabilityMajor/, Math.floor(arch / 10)],
    [/CapabilityMinor/, arch % 10],
    [/multiProcessorCount/i, MULTIPROCESSORS[arch]],
    [/PerBlockOptin/, mostSharedBytes(arch)],
  ];
  const found = facts.find(([pattern]) => pattern.test(name))?.[1];
  return found === undefined ? new Unknown(`${name} depends on the GPU`, INT) : intValue(found);
}

/** What the first argument points to. */
function placeOf(c: Call): Ref {
  const target = c.value(0);
  return target instanceof Address ? target.target : new Stored(c.pointer(0));
}

function allocator(name: string, space: Space): Definition {
  return fn(`${name}(&pointer, bytes)`, 'Allocates memory.', (c) => {
    const target = c.value(0);
    const pointer = c.m.heap.allocate({ space, type: VOID, count: c.number(1) });
    if (target instanceof Address && target.target instanceof Cell) pointer.buffer.name = target.target.name;
    store(c.m, placeOf(c), pointer);
    return SUCCESS;
  });
}

/** The arguments come as an array of pointers to them. */
function* launchByPointers(c: Call): Run<Result> {
  const cx = contextOf(c.m);
  const kernel = c.value(0);
  const count = kernel instanceof Overloads ? kernel.candidates[0].decl.params.length : 0;
  const args = Array.from({ length: count }, (_, i) => pointedTo(cx, read(c.m, c.pointer(3).element(i))));
  yield* launchKernel(cx, kernel, [c.value(1), c.value(2), c.args[4] ?? 0], args);
  return SUCCESS;
}

const NO_EFFECT = ['__threadfence()', '__threadfence_block()'];
const CHECKS = ['CUTE_CHECK_LAST()', 'CUTE_CHECK_ERROR(status)', 'CUTE_ERROR_EXIT(status)', 'device_init(device)'];

export const cudaFunctions: readonly Definition[] = [
  ...NO_EFFECT.map((signature) => fn(signature, 'Orders memory operations. It changes no value.', () => NOTHING)),
  ...CHECKS.map((signature) => fn(signature, 'Checks that CUDA calls succeeded, as they do here.', () => NOTHING)),
  allocator('cudaMalloc', 'global'),
  allocator('cudaMallocAsync', 'global'),
  allocator('cudaMallocManaged', 'global'),
  allocator('cudaMallocHost', 'host'),
  ...['cudaMemcpy', 'cudaMemcpyAsync'].map((name) => fn(`${name}(to, from, bytes, kind)`, 'Copies memory.', copyBytes)),
  ...['cudaMemset', 'cudaMemsetAsync'].map((name) => fn(`${name}(to, byte, bytes)`, 'Fills memory.', setBytes)),
  ...['cudaLaunchKernel', 'cudaLaunchCooperativeKernel'].map((name) =>
    pausing(`${name}(kernel, grid, block, args, shared_bytes, stream)`, 'Launches a kernel.', launchByPointers),
  ),
  fn('cudaGetErrorString(status)', 'The text of a status.', () => 'no error'),
  fn(
    'cudaEventRecord(event, [stream])',
    'Marks the start or the end of what is timed.',
    (c) => ((c.m.isTimed = true), SUCCESS),
  ),
  fn('cudaEventElapsedTime(&milliseconds, start, end)', 'Only a GPU can tell.', (c) => {
    store(c.m, placeOf(c), new Unknown(ELAPSED_TIME));
    return SUCCESS;
  }),
  fn('__target_arch()', '', (c) => intValue(contextOf(c.m).arch)),
  fn('__device_fact(name)', '', (c) => deviceFact(contextOf(c.m), c.text(0))),
  fn('__on_device()', '', (c) => boolValue(c.m.launch !== undefined)),
];

/** Any other name of the CUDA runtime: a handle type, an enumerator, or a call that succeeds. */
export function cudaName(name: string): Value | undefined {
  if (!/^cuda[A-Z]/.test(name)) return undefined;
  if (isCudaType(name)) return INT;
  if (name === 'cudaSuccess') return intValue(0, true);
  if (name.startsWith('cudaDevAttr')) return name;
  if (/^cuda(Error[A-Z]|Memcpy(Host|Device|Default)|FuncAttribute|FuncCache|SharedMem|LaunchAttribute[A-Z])/.test(name))
    return new Unknown(`the value of ${name} is not modelled`, INT);
  const succeed = (c: Call): Value => {
    const outputs = c.args.filter((arg) => arg instanceof Address);
    forgetReachable(c.m, outputs, `it comes from ${name}, which needs a GPU`);
    return SUCCESS;
  };
  return new Builtin(fn(name, '', succeed));
}

export function isCudaType(name: string): boolean {
  return /^cuda(Error|[A-Z]\w*_t)$/.test(name);
}
