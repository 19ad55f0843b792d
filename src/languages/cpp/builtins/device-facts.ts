import { DEFAULT_SHARED_BYTES, FIRST_CLUSTERS, mostSharedBytes } from '../../../atoms/capability.ts';
import { LONG } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Unknown, type Value } from '../../../machine/value.ts';

type Gpu = readonly [multiprocessors: number, threads: number, blocks: number, cacheMib: number];

/** For one well-known GPU of each architecture: V100, T4, A100, RTX 3090, RTX 4090, H100 SXM, B200, RTX 5090. */
const GPUS: Readonly<Record<number, Gpu | undefined>> = {
  70: [80, 2048, 32, 6],
  75: [40, 1024, 16, 4],
  80: [108, 2048, 32, 40],
  86: [82, 1536, 16, 6],
  89: [128, 1536, 24, 72],
  90: [132, 2048, 32, 50],
  100: [148, 2048, 32, 126],
  120: [170, 1536, 24, 96],
};

export const MOST_THREADS: readonly number[] = [1024, 1024, 64];
export const MOST_BLOCKS: readonly number[] = [2 ** 31 - 1, 65535, 65535];

/** The most blocks of that many threads that run at once. NaN for a GPU that is not listed. */
export function residentBlocks(arch: number, blockThreads: number): number {
  const [multiprocessors = NaN, threads = NaN, blocks = NaN] = GPUS[arch] ?? [];
  return multiprocessors * Math.min(blocks, Math.floor(threads / 32 / Math.ceil(blockThreads / 32)));
}

/** Each pattern fits a member of `cudaDeviceProp`, and the `cudaDevAttr` of the same meaning. */
function factsOf(arch: number): readonly (readonly [RegExp, number | undefined])[] {
  const [multiprocessors, threads, blocks, cacheMib = NaN] = GPUS[arch] ?? [];
  const [shared = NaN, reserved] = [mostSharedBytes(arch), arch >= 80 ? 1024 : 0];
  return [
    [/Major$/i, Math.floor(arch / 10)],
    [/Minor$/i, arch % 10],
    [/warpSize/i, 32],
    [/ThreadsPerBlock/, 1024],
    ...[...'XYZ'].map((axis, i) => [new RegExp(`BlockDim${axis}`), MOST_THREADS[i]] as const),
    ...[...'XYZ'].map((axis, i) => [new RegExp(`GridDim${axis}`), MOST_BLOCKS[i]] as const),
    [/multiProcessorCount/i, multiprocessors],
    [/ThreadsPerMulti/, threads],
    [/BlocksPerMulti/, blocks],
    [/l2CacheSize/i, cacheMib * 2 ** 20],
    [/reservedShared/i, reserved],
    [/PerBlockOptin/, shared],
    [/sharedMem(ory)?PerBlock/i, DEFAULT_SHARED_BYTES],
    [/sharedMem(ory)?PerMulti/i, shared + reserved],
    [/reg(ister)?sPer|totalConst/i, 65536],
    [/(texture|surface)Alignment/i, 512],
    [/texturePitchAlignment/i, 32],
    [/memPitch|MaxPitch/, 2 ** 31 - 1],
    [/clusterLaunch/i, Number(arch >= FIRST_CLUSTERS)],
    [/integrated|computeMode|tccDriver/i, 0],
    [/concurrent|canMapHost|unifiedAddr|managedMemory|cooperativeLaunch|overlap/i, 1],
    [/(Priorities|L1Cache|Preemption|memoryPools|hostRegister)Supported$/i, 1],
  ];
}

export function deviceFact(arch: number, name: string): Value {
  const found = factsOf(arch).find(([pattern]) => pattern.test(name))?.[1] ?? NaN;
  return Number.isNaN(found) ? new Unknown(`${name} depends on the GPU`, LONG) : new Scalar(LONG, found);
}
