import { PlanError } from '../layouts.ts';
import { INPUTS, type Plan } from '../plan.ts';
import type { Abilities } from './shader.ts';
import { stageOf } from './stage.ts';
import { range } from './text.ts';

type Pair = readonly [number, number];

/** What a fast shader is free to choose. */
export interface Tuning {
  readonly threads: number;
  /** The rows and columns of C that one thread keeps, or one subgroup. */
  readonly own: Pair;
  /** The lanes of a subgroup, along M and N. */
  readonly lanes: Pair;
  /** How far one step goes along K: the plan's K tile, or an equal part of it. */
  readonly depth: number;
  /** Prefers loops to spelled-out code, over which a compiler for the CPU can take minutes. */
  readonly compact: boolean;
  readonly buffers: 1 | 2;
  /** Whether register tiles are fed from f16 in workgroup memory. */
  readonly half: boolean;
  /** M, N and K of the subgroup matrices, if they are used. */
  readonly matrix?: Abilities['matrix'];
}

type Split = Pick<Tuning, 'threads' | 'own' | 'matrix'>;

/** The first split that keeps `least` threads busy; else the one with the most threads that the adapter allows. */
function choose(splits: readonly Split[], least: number, { limits }: Abilities): Split | undefined {
  const allowed = splits.filter(({ threads }) => threads <= limits.maxComputeInvocationsPerWorkgroup);
  return allowed.find(({ threads }) => threads >= least) ?? allowed.toSorted((a, b) => b.threads - a.threads)[0];
}

function splitsOf({ tile: [m, n] }: Plan, shares: readonly Pair[], threadsEach: number): Split[] {
  return shares
    .filter((own) => m % own[0] === 0 && n % own[1] === 0)
    .map((own) => ({ own, threads: ((m * n) / (own[0] * own[1])) * threadsEach }));
}

function matrixSplit(plan: Plan, abilities: Abilities): Split | undefined {
  const { matrix, subgroupSize } = abilities;
  if (!matrix || !subgroupSize || INPUTS.some((input) => plan[input].type !== 'f16')) return undefined;
  // prettier-ignore
  const counts: Pair[] = [[4, 4], [4, 2], [2, 4], [2, 2], [2, 1], [1, 2], [1, 1]];
  const shares = counts.map(([down, across]): Pair => [down * matrix[0], across * matrix[1]]);
  const split = choose(splitsOf(plan, shares, subgroupSize), 4 * subgroupSize, abilities);
  return split && { ...split, matrix };
}

function registerSplit(plan: Plan, abilities: Abilities): Split {
  // 128 sums in a thread need a register file like NVIDIA's, or else a tile that leaves no other way.
  const wide: Pair = plan.c.major === 'n' ? [8, 16] : [16, 8];
  // prettier-ignore
  const usual: Pair[] = [[8, 8], [8, 4], [4, 8], [4, 4]];
  const roomy = abilities.nvidia && plan.tile[0] * plan.tile[1] >= 128 * 128;
  const splits = splitsOf(plan, roomy ? [wide, ...usual] : [...usual, wide], 1);
  if (splits.length === 0)
    throw new PlanError(
      'tile',
      `the fast shader works on vectors of 4, so it cannot take a tile of ${plan.tile[0]}×${plan.tile[1]}`,
    );
  return choose(splits, 64, abilities) ?? splits.toSorted((a, b) => a.threads - b.threads)[0];
}

/** The bytes of one entry of a workgroup array. */
export function entryBytes({ half }: Pick<Tuning, 'half'>): number {
  return half ? 8 : 16;
}

export function tuningFor(plan: Plan, abilities: Abilities): Tuning {
  const split = matrixSplit(plan, abilities) ?? registerSplit(plan, abilities);
  const { matrix } = split;
  const half = !matrix && abilities.f16 && INPUTS.every((input) => plan[input].type === 'f16');
  const fits = (depth: number, buffers: number): boolean =>
    buffers *
      entryBytes({ half }) *
      INPUTS.reduce((sum, input) => sum + stageOf(plan, input, { depth, matrix }).size, 0) <=
    abilities.limits.maxComputeWorkgroupStorageSize;
  const unit = matrix?.[2] ?? 4;
  const units = Math.ceil(plan.tile[2] / unit);
  const depths = range(4).flatMap((i) => (units % (4 - i) === 0 ? [(4 - i) * unit] : []));
  const depth = depths.find((candidate) => fits(candidate, 1)) ?? unit;
  const lanes = abilities.subgroupSize ?? 32;
  const across = 2 ** Math.floor(Math.log2(lanes) / 2);
  return {
    ...split,
    lanes: split.own[0] > split.own[1] ? [across, lanes / across] : [lanes / across, across],
    depth,
    compact: abilities.software,
    // On an H100 a second buffer loses more than the barrier that it saves.
    buffers: plan.stages > 1 && !abilities.nvidia && fits(depth, 2) ? 2 : 1,
    half,
  };
}
