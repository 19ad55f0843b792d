import { DEFAULT_SHARED_BYTES, mostSharedBytes } from '../../atoms/capability.ts';
import { volume } from '../../machine/block.ts';
import type { Launch, Trace } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { Pointer, baseIterator } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import type { Candidate } from './fix.ts';
import type { Program } from './subject.ts';

/** The shared memory of one block, in bytes. */
export interface Footprint {
  readonly total: number;
  /** What `__shared__` variables of a fixed size take of that. */
  readonly declared: number;
}

/** From SM80 on, the driver keeps this much of an SM's shared memory for each block. */
const RESERVED_BYTES = 1024;

/** By the index of the launch. */
export function footprintsOf(trace: Trace): Footprint[] {
  const buffers = new Map<Launch | undefined, Set<Buffer>>();
  const held = trace.bindings.map(({ path, samples: [{ value }] }) => ({
    path,
    pointer: value instanceof Tensor ? baseIterator(value.iterator) : value,
  }));
  for (const { path, pointer } of [...trace.accesses, ...held]) {
    if (pointer instanceof Pointer && pointer.buffer.space === 'shared' && Number.isFinite(pointer.buffer.bits))
      buffers.set(path.launch, (buffers.get(path.launch) ?? new Set()).add(pointer.buffer));
  }
  return trace.launches.map((launch) => {
    const seen = [...(buffers.get(launch) ?? [])].reduce((sum, { bits }) => sum + bits / 8, 0);
    const declared = launch.declaredBytes ?? 0;
    return { declared, total: Math.max(seen, declared + (launch.sharedBytes || 0)) };
  });
}

/** How many blocks an SM holds, by their shared memory and their threads. Registers may allow fewer. */
export function blocksPerSm(arch: number, { blockDim }: Launch, bytes: number): number {
  const reserved = arch >= 80 ? RESERVED_BYTES : 0;
  const available = (mostSharedBytes(arch) ?? DEFAULT_SHARED_BYTES) + reserved;
  const [threads, blocks] =
    arch === 75
      ? [1024, 16]
      : [86, 87].includes(arch)
        ? [1536, 16]
        : arch === 89 || arch >= 110
          ? [1536, 24]
          : [2048, 32];
  return Math.min(blocks, Math.floor(threads / volume(blockDim)), Math.floor(available / (bytes + reserved)));
}

export function occupancyLost(arch: number, launch: Launch, bytes: number, grown: number): Candidate['occupancy'] {
  const [before, after] = [bytes, grown].map((size) => blocksPerSm(arch, launch, size));
  return after < before ? { before, after } : undefined;
}

const NONE: Footprint = { total: 0, declared: 0 };

/** Why some launch of `now` does not fit. One that is too large in `old` may stay so, if it does not grow. */
export function whyTooLarge(
  { arch, python, names }: Program,
  now: readonly Footprint[],
  old: readonly Footprint[] = [],
): string | undefined {
  // The DSL always asks for more than the default.
  const mayAsk = python !== undefined || names.mentionsOf('cudaFuncAttributeMaxDynamicSharedMemorySize').length > 0;
  for (const [i, after] of now.entries()) {
    const before = old[i] ?? NONE;
    const limit = ((mayAsk || before.total > DEFAULT_SHARED_BYTES) && mostSharedBytes(arch)) || DEFAULT_SHARED_BYTES;
    if (after.total > Math.max(before.total, limit))
      return `the block would need ${after.total} bytes of shared memory, and may have ${limit}`;
    if (after.declared > Math.max(before.declared, DEFAULT_SHARED_BYTES))
      return `static shared memory would pass its limit of ${DEFAULT_SHARED_BYTES} bytes`;
  }
  return undefined;
}
