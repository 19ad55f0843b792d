/** In KiB, by compute capability: what one block can have if it asks. From 80 on, an SM has 1 KiB more for each block. */
// prettier-ignore
const SHARED_KIB: Readonly<Record<number, number>> = {
  70: 96, 72: 96, 75: 64, 80: 163, 86: 99, 87: 163, 89: 99, 90: 227, 100: 227, 101: 227, 103: 227, 110: 227, 120: 99, 121: 99,
};

export const CAPABILITIES: readonly number[] = Object.keys(SHARED_KIB).map(Number);

/** The names of targets, from Kepler to Blackwell. */
export const TARGET_NAME = /^sm_([3-9]\d|1[0-2]\d)[af]?$/;

/** What a block may have without asking, which is also the most that it may declare statically. */
export const DEFAULT_SHARED_BYTES = 48 * 1024;

/** Undefined for a compute capability that is not in `CAPABILITIES`. */
export function mostSharedBytes(cc: number): number | undefined {
  return cc in SHARED_KIB ? SHARED_KIB[cc] * 1024 : undefined;
}

/** Without cp.async, CUTLASS's kernels have two stages. */
export const FIRST_MULTISTAGE = 80;
export const FIRST_CLUSTERS = 90;
/** A larger cluster needs `cudaFuncAttributeNonPortableClusterSizeAllowed`. */
export const PORTABLE_CLUSTER = 8;
export const MOST_CLUSTER = 16;
