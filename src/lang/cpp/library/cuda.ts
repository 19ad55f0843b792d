import { collapse, laneOf } from '../../../algebra/lanes.ts';
import { INT, UINT } from '../../../numerics/scalar-type.ts';
import type { Space } from '../../../tensor/buffer.ts';
import { WARP } from '../../../tensor/hardware.ts';
import { Mask } from '../../../tensor/mask.ts';
import { Scalar, wideScalar } from '../../../tensor/scalar.ts';
import { truth } from '../../runtime/conversion.ts';
import { Builtin, Call, type Definition, fn, pausing } from '../../runtime/library/builtin.ts';
import { extremeOf } from '../../runtime/library/math.ts';
import { forget, forgetReachable, load, read, store } from '../../runtime/memory.ts';
import { operate } from '../../runtime/operators.ts';
import type { Run } from '../../runtime/signals.ts';
import { syncWarp } from '../../runtime/threads/barrier.ts';
import { VOID } from '../../runtime/type.ts';
import {
  Address,
  Cell,
  NOTHING,
  type Result,
  Stored,
  Unknown,
  type Value,
  boolValue,
  intValue,
} from '../../runtime/value.ts';
import { type Context, contextOf } from '../context.ts';
import { launchKernel } from '../launch.ts';
import { pointedTo } from '../operator.ts';
import { Overloads } from '../scope.ts';
import { copyBytes, setBytes } from './libc.ts';

const SUCCESS = intValue(0);

/** For one well-known GPU of each architecture: V100, T4, A100, RTX 3090, RTX 4090, H100 SXM, B200, RTX 5090. */
const DEVICES: Readonly<Record<number, readonly [multiprocessors: number, sharedKiB: number]>> = {
  70: [80, 96],
  75: [40, 64],
  80: [108, 163],
  86: [82, 99],
  89: [128, 99],
  90: [132, 227],
  100: [148, 227],
  120: [170, 99],
};

function deviceFact({ arch }: Context, name: string): Value {
  const device: (typeof DEVICES)[number] | undefined = DEVICES[arch];
  const facts: readonly (readonly [RegExp, number | undefined])[] = [
    [/CapabilityMajor/, Math.floor(arch / 10)],
    [/CapabilityMinor/, arch % 10],
    [/multiProcessorCount/i, device?.[0]],
    [/PerBlockOptin/, device && device[1] * 1024],
  ];
  const found = facts.find(([pattern]) => pattern.test(name))?.[1];
  return found === undefined ? new Unknown(`${name} depends on the GPU`, INT) : intValue(found);
}

function allocator(name: string, space: Space): Definition {
  return fn(`${name}(&pointer, bytes)`, 'Allocates memory.', (c) => {
    const target = c.value(0);
    const pointer = c.m.heap.allocate({ space, type: VOID, count: c.number(1) });
    if (target instanceof Address && target.target instanceof Cell) pointer.buffer.name = target.target.name;
    store(c.m, target instanceof Address ? target.target : new Stored(c.pointer(0)), pointer);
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

function shuffle(c: Call): Value {
  if (c.value(1) instanceof Unknown) return c.args[1];
  const [value, from, width] = [c.scalar(1), c.scalar(2), c.args.length > 3 ? c.number(3) : WARP];
  const { data } = value;
  if (typeof data === 'number') return value;
  const source = (lane: number): number => {
    const wanted = lane - (lane % width) + (laneOf(from.data, lane) & (width - 1));
    return wanted < data.length ? wanted : lane;
  };
  if (value.wide)
    return wideScalar(
      value.type,
      Array.from(data, (_, lane) => value.exact(source(lane))),
    );
  return new Scalar(
    value.type,
    data.map((_, lane) => data[source(lane)]),
  );
}

function ballot(c: Call): Value {
  const holds = truth(c.m, c.value(1));
  if (holds instanceof Unknown) return new Unknown(holds.reason, UINT);
  const { on } = c.m.mask;
  const warps = new Uint32Array(Math.ceil(on.length / WARP));
  on.forEach((running, lane) => (warps[Math.floor(lane / WARP)] |= (running & laneOf(holds, lane)) << (lane % WARP)));
  return operate(
    c.m,
    '&',
    c.value(0),
    new Scalar(UINT, collapse(Float64Array.from(on, (_, lane) => warps[Math.floor(lane / WARP)]))),
  );
}

/** Threads take their turns in order. The value that each gets back would depend on that order, so it is unknown. */
function atomic(c: Call, combine: (old: Value, given: Value) => Value): Value {
  const { m } = c;
  const { mask, mode } = m;
  const place = new Stored(c.pointer(0));
  const order = new Unknown('it depends on the order in which threads reach an atomic');
  if (mode === 'inspect') {
    m.access({ op: 'atomic', bytes: place.pointer.type.bits / 8 }, place.pointer, place.pointer.at);
    forget(m, place.pointer.buffer, order.reason);
    return order;
  }
  mask.forEach((lane) => {
    m.mask = new Mask(mask.on.map((_, i) => Number(i === lane)));
    store(m, place, combine(load(m, place), c.value(1)));
  });
  m.mask = mask;
  return order;
}

function inWarp(f: (c: Call) => Value): (c: Call) => Value {
  return (c) => {
    syncWarp(c.m);
    return f(c);
  };
}

const ATOMIC_HELP = 'Updates memory, one thread at a time.';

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
  fn('__shfl_sync(mask, value, lane, [width])', "Reads another lane's value.", inWarp(shuffle)),
  fn(
    '__ballot_sync(mask, predicate)',
    'One bit for each lane of the warp in which the predicate holds.',
    inWarp(ballot),
  ),
  ...Object.entries({ Add: '+', Sub: '-', And: '&', Or: '|', Xor: '^' } as const).map(([name, op]) =>
    fn(`atomic${name}(pointer, value)`, ATOMIC_HELP, (c) => atomic(c, (old, given) => operate(c.m, op, old, given))),
  ),
  ...Object.entries({ Min: 'min', Max: 'max' } as const).map(([name, which]) =>
    fn(`atomic${name}(pointer, value)`, ATOMIC_HELP, (c) =>
      atomic(c, (...pair) => extremeOf(new Call(c.m, pair, []), which)),
    ),
  ),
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
