import { Call, type Definition, fn, pausing } from '../../../cute/builtin.ts';
import { reportMisuse } from '../../../machine/fault.ts';
import { load, read, store } from '../../../machine/memory.ts';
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
import { CHAR, DOUBLE } from '../../../numerics/scalar-type.ts';
import type { Space } from '../../../tensor/buffer.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { contextOf } from '../compile/context.ts';
import { asDim3, launchKernel } from '../compile/launch.ts';
import { pointedTo } from '../compile/operator.ts';
import { mentionedNames } from '../syntax/walk.ts';
import { Overloads } from '../types/scope.ts';
import { evaluateType } from '../types/type-expression.ts';
import { graphFunctions } from './cuda-graph.ts';
import { failCall, launchFunctions, launchStatus } from './cuda-launch.ts';
import { cudaStreamFunctions, inDefaultStream, useInStream } from './cuda-stream.ts';
import { deviceFact } from './device-facts.ts';
import { copyBytes, freeMemory, setBytes } from './libc.ts';
import { randomFunctions } from './random.ts';
import { textureFunctions } from './texture.ts';
import { torchFunctions } from './torch.ts';

const SUCCESS = intValue(0);
const [INVALID_VALUE, MEMORY_ALLOCATION, INVALID_PITCH] = [1, 2, 12];
const MORE_THAN_ANY_GPU = 2 ** 40;

/** What the first argument points to. */
function placeOf(c: Call): Ref {
  const target = c.value(0);
  return target instanceof Address ? target.target : new Stored(c.pointer(0));
}

function allocator(name: string, space: Space, owner: 'device' | 'both' = 'both'): Definition {
  return fn(`${name}(&pointer, bytes)`, 'Allocates memory.', (c) => {
    if (owner === 'device' && c.m.mode === 'execute' && c.number(1) > MORE_THAN_ANY_GPU)
      return failCall(c.m, MEMORY_ALLOCATION, `no GPU has ${c.number(1)} bytes`);
    const target = c.value(0);
    const pointer = c.m.heap.allocate({ space, type: VOID, count: c.number(1) });
    const old = target instanceof Address ? load(c.m, target.target) : undefined;
    if (old instanceof Pointer && old.type.bits > 8) pointer.buffer.elementBits = old.type.bits;
    pointer.buffer.owner = owner;
    if (target instanceof Address && target.target instanceof Cell) pointer.buffer.name = target.target.name;
    store(c.m, placeOf(c), pointer);
    if (name.endsWith('Async')) useInStream(c.m, c.args[2], 'the allocation', pointer);
    return SUCCESS;
  });
}

/** The arguments come as an array of pointers to them. */
function* launchByPointers(c: Call, isCooperative: boolean): Run<Result> {
  const cx = contextOf(c.m);
  const kernel = c.value(0);
  const { decl, scope = cx.globals } = (kernel instanceof Overloads && kernel.candidates.at(0)) || {};
  const args = (decl?.params ?? []).map(({ type }, i) => {
    const pointer = read(c.m, c.pointer(3).element(i));
    const isDependent = decl?.template?.some(({ name = '' }) => mentionedNames(type).has(name));
    const isUntyped = pointer instanceof Pointer && pointer.type === VOID && !isDependent;
    return pointedTo(cx, isUntyped ? pointer.with({ type: evaluateType(cx, type, scope) }) : pointer);
  });
  // The built-in headers give the cluster after the stream.
  const launchCluster = (c.args.length > 6 && asDim3(cx, c.args[6])) || undefined;
  yield* launchKernel(cx, kernel, [c.value(1), c.value(2), c.args[4] ?? 0, c.args[5] ?? 0], args, {
    launchCluster,
    isCooperative,
  });
  return launchStatus(c.m);
}

/** Does `each` on every row of `width` bytes. Its first two arguments are pointers that move by their pitches, or values. */
function byRows(c: Call, each: (row: Call) => Value, pitches: readonly number[], width: number, rows: number): Value {
  const pitch = Math.min(...pitches);
  if (c.m.mode === 'execute' && rows > 1 && c.number(width) > pitch)
    return failCall(
      c.m,
      pitches.length > 1 ? INVALID_PITCH : INVALID_VALUE,
      `its rows have ${c.number(width)} bytes, and a pitch of ${pitch}`,
    );
  const known = !Number.isNaN(pitches.reduce((a, b) => a + b, rows));
  for (let row = 0; row < (known ? rows : 1); row++) {
    const start = (i: number): Value =>
      i >= pitches.length || c.args[2 * i] instanceof Unknown
        ? c.value(2 * i)
        : c
            .pointer(2 * i)
            .with({ type: CHAR })
            .plus(known ? row * pitches[i] : 0);
    each(new Call(c.m, [start(0), start(1), known ? c.value(width) : new Unknown('the rows are not known')], []));
  }
  return SUCCESS;
}

/** The values of `cudaMemcpyKind` that name both sides. Bit 0 is set if the destination is the device's, and bit 1 if the source is. */
const DIRECTIONS = ['HostToHost', 'HostToDevice', 'DeviceToHost', 'DeviceToDevice'];

function checkDirection(c: Call): void {
  const kind = c.m.mode === 'execute' && c.args.length > 3 ? c.number(3) : NaN;
  const actual = [0, 1].reduce((bits, side) => {
    const { owner, space, held } = c.args[side] instanceof Pointer ? c.args[side].buffer : { held: false };
    const isDevice = owner === 'device' || (held && space === 'host' && owner !== 'both' ? false : (kind >> side) & 1);
    return bits | (Number(isDevice) << side);
  }, 0);
  if (kind in DIRECTIONS && actual !== kind)
    reportMisuse(
      c.m,
      `this copy is cudaMemcpy${DIRECTIONS[actual]} by its pointers, and says cudaMemcpy${DIRECTIONS[kind]}`,
    );
}

const CHECKS = ['CUTE_CHECK_LAST()', 'CUTE_CHECK_ERROR(status)', 'CUTE_ERROR_EXIT(status)', 'device_init(device)'];

export const cudaFunctions: readonly Definition[] = [
  ...CHECKS.map((signature) =>
    fn(signature, 'Checks that CUDA calls succeeded, as they do here.', (c) => (c.m.streams.awaitAll(), NOTHING)),
  ),
  allocator('cudaMalloc', 'global', 'device'),
  allocator('cudaMallocAsync', 'global', 'device'),
  allocator('cudaMallocManaged', 'global'),
  allocator('cudaMallocHost', 'host'),
  allocator('cudaHostAlloc', 'host'),
  fn(
    'cudaMemcpy(to, from, bytes, kind)',
    'Copies memory.',
    inDefaultStream('the copy', (c) => (checkDirection(c), copyBytes(c))),
    (args) => args[0],
  ),
  fn(
    'cudaMemcpy2D(to, to_pitch, from, from_pitch, bytes, rows, kind)',
    'Copies memory.',
    inDefaultStream('the copy', (c) => byRows(c, copyBytes, [c.number(1), c.number(3)], 4, c.number(5))),
    (args) => args[0],
  ),
  fn('cudaMemset(to, byte, bytes)', 'Fills memory.', inDefaultStream('the fill', setBytes), (args) => args[0]),
  fn(
    'cudaMemset2D(to, pitch, byte, bytes, rows)',
    'Fills memory.',
    inDefaultStream('the fill', (c) => byRows(c, setBytes, [c.number(1)], 3, c.number(4))),
    (args) => args[0],
  ),
  fn('cudaFreeAsync(pointer, stream)', 'Frees memory.', (c) => {
    if (c.args[0] instanceof Pointer) useInStream(c.m, c.args[1], 'cudaFreeAsync', c.args[0]);
    return freeMemory(c, true);
  }),
  ...['cudaFree(pointer)', 'cudaFreeHost(pointer)'].map((signature) =>
    fn(signature, 'Frees memory.', (c) => (c.m.streams.awaitAll(), freeMemory(c, true))),
  ),
  fn(
    'cudaHostRegister(pointer, bytes, flags)',
    'Lets a kernel reach it.',
    (c) => ((c.pointer(0).buffer.owner = 'both'), SUCCESS),
  ),
  ...launchFunctions,
  ...graphFunctions,
  ...cudaStreamFunctions,
  ...randomFunctions,
  ...textureFunctions,
  ...torchFunctions,
  ...['cudaLaunchKernel', 'cudaLaunchCooperativeKernel'].map((name) =>
    pausing(`${name}(kernel, grid, block, args, shared_bytes, stream)`, 'Launches a kernel.', (c) =>
      launchByPointers(c, name.includes('Cooperative')),
    ),
  ),
  fn('__read_clock()', '', (c) => c.m.readClock(DOUBLE)),
  fn('__target_arch()', '', (c) => intValue(contextOf(c.m).arch)),
  fn('__device_fact(name)', '', (c) => deviceFact(contextOf(c.m).arch, c.text(0))),
  ...Object.entries({ Shared: 'shared', Global: 'global', Local: 'register' }).map(([name, space]) =>
    fn(`__is${name}(pointer)`, '', (c) => boolValue(c.pointer(0).buffer.space === space)),
  ),
  fn('__on_device()', '', (c) => boolValue(c.m.launch !== undefined)),
];
