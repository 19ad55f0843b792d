import * as v from 'valibot';
import { ELEMENT_NAMES } from './element.ts';

// A plan describes C = alpha * A * B^T + beta * C, where A is M×K, B is N×K and C is M×N, each stored without gaps.
// It is part of links and stored records, so a new field must be optional.

export const PLAN_LIMITS = {
  extent: 65536,
  factor: 1e6,
  tile: 512,
  stages: 16,
  cluster: 16,
  raster: 64,
  text: 400,
} as const;

export const COPY_OPS = [
  'UniversalCopy',
  'SM80_CP_ASYNC_CACHEALWAYS',
  'SM80_CP_ASYNC_CACHEGLOBAL',
  'SM90_TMA_LOAD',
] as const;

export const LOAD_OPS = [
  'DefaultCopy',
  'SM75_U32x1_LDSM_N',
  'SM75_U32x2_LDSM_N',
  'SM75_U32x4_LDSM_N',
  'SM75_U16x2_LDSM_T',
  'SM75_U16x4_LDSM_T',
  'SM75_U16x8_LDSM_T',
] as const;

export const COPY_BITS = [8, 16, 32, 64, 128] as const;

const whole = (least: number, most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

const triple = (most: number): v.GenericSchema<[number, number, number]> =>
  v.tuple([whole(1, most), whole(1, most), whole(1, most)]);

const factor = v.pipe(v.number(), v.minValue(-PLAN_LIMITS.factor), v.maxValue(PLAN_LIMITS.factor));

/** Typed text, so it may be wrong: `planLayouts` reads it. Generate code from the result, never from the text. */
const text = v.pipe(v.string(), v.maxLength(PLAN_LIMITS.text));

const operandSchema = v.object({
  type: v.picklist(ELEMENT_NAMES),
  /** The mode whose stride is 1 in global memory: K, or else M for A and N for B. */
  major: v.picklist(['k', 'mn']),
  /** Global to shared memory: `make_tiled_copy(op<bits>, threads, values)`. A TMA load uses only `op`. */
  copy: v.object({ op: v.picklist(COPY_OPS), bits: v.picklist(COPY_BITS), threads: text, values: text }),
  /** The layout that `tile_to_shape` repeats over (rows, K, stages). A swizzle acts on element offsets. */
  smem: text,
  /** Shared memory to registers. wgmma reads shared memory itself, and does not use it. */
  load: v.picklist(LOAD_OPS),
});

export const planSchema = v.object({
  /** M, N, K. */
  problem: triple(PLAN_LIMITS.extent),
  alpha: factor,
  beta: factor,
  /** The compute capability that the plan is for, such as 80. */
  cc: whole(70, 121),
  tile: triple(PLAN_LIMITS.tile),
  stages: whole(1, PLAN_LIMITS.stages),
  cluster: triple(PLAN_LIMITS.cluster),
  /** Blocks are numbered down this many tiles of M, then across N, so that neighbours share rows of A and B in L2. */
  raster: whole(1, PLAN_LIMITS.raster),
  a: operandSchema,
  b: operandSchema,
  c: v.object({ type: v.picklist(ELEMENT_NAMES), major: v.picklist(['m', 'n']) }),
  /** `make_tiled_mma(op, atoms, tile)`. `op` has no template arguments: they follow from the types and the majors. */
  mma: v.object({ op: text, accumulator: v.picklist(ELEMENT_NAMES), atoms: text, tile: text }),
});

export type Plan = v.InferOutput<typeof planSchema>;
export type OperandPlan = Plan['a'];
export type Input = 'a' | 'b';

export const INPUTS: readonly Input[] = ['a', 'b'];

/** Which of M, N and K an input has as its rows. */
export const ROW_MODE = { a: 0, b: 1 } as const;

/** `simt`: one thread runs the atom. `mma`: a warp does, from registers. `wgmma`: four warps, from shared memory. */
export type Family = 'simt' | 'mma' | 'wgmma';

export function familyOf({ mma }: Pick<Plan, 'mma'>): Family {
  return /^SM90_64x/.test(mma.op) ? 'wgmma' : /^SM(7|8|9|12)\d_/.test(mma.op) ? 'mma' : 'simt';
}

/** How many tiles there are along M, N and K. */
export function tileCounts({ problem, tile }: Plan): [number, number, number] {
  const [m, n, k] = problem.map((extent, i) => Math.ceil(extent / tile[i]));
  return [m, n, k];
}

/** The first row and column of C in the tile of the block with that number. */
export function blockCorner(plan: Plan, block: number): [number, number] {
  const [down, across] = tileCounts(plan);
  const band = Math.min(plan.raster, down);
  const [top, within] = [Math.floor(block / (band * across)) * band, block % (band * across)];
  const height = Math.min(band, down - top);
  return [(top + (within % height)) * plan.tile[0], Math.floor(within / height) * plan.tile[1]];
}

/** The number of the block that has the tile in that row and column of tiles. */
export function blockNumber(plan: Plan, row: number, column: number): number {
  const [down, across] = tileCounts(plan);
  const top = row - (row % plan.raster);
  return top * across + column * Math.min(plan.raster, down - top) + (row - top);
}
