import { type Spread, arrange, outlineOf } from '../arrangement.ts';
import { PlanError } from '../layouts.ts';
import { type Plan, familyOf } from '../plan.ts';
import { reviewPlan } from './problems.ts';
import { requireWithinLimits } from '../webgpu/abilities.ts';
import { fastShader } from '../wgsl/fast.ts';
import type { Abilities } from '../wgsl/shader.ts';

export interface Candidate {
  readonly label: string;
  readonly spread: Spread;
  readonly plan: Plan;
}

// prettier-ignore
const TILES = {
  hardware: [[64, 64], [128, 64], [64, 128], [128, 128], [128, 256], [256, 128]],
  // A compiler for the CPU takes seconds over a large tile.
  software: [[32, 32], [64, 32], [64, 64]],
};

const SPREADS: readonly Spread[] = ['swizzle', 'padding', 'none'];

/** With as many of its stages as its architecture has room for. */
function fitted(plan: Plan): Plan | undefined {
  const { problems, verdicts } = reviewPlan(plan);
  if (problems.length > 0) return undefined;
  if (verdicts.every(({ check, valid }) => valid || check !== 'shared memory')) return plan;
  return plan.stages > 1 ? fitted({ ...plan, stages: plan.stages - 1 }) : undefined;
}

/** The plan's problem under other tiles and swizzles: those that are valid, fit the adapter, and differ as shaders. */
export function* sweepCandidates(plan: Plan, abilities: Abilities): Generator<Candidate> {
  const depths = (familyOf(plan) === 'simt' ? [8, 16] : [32, 64]).slice(0, abilities.software ? 1 : 2);
  const tiles = TILES[abilities.software ? 'software' : 'hardware'];
  const useful = tiles.filter((tile, i) => i === 0 || tile.every((extent, mode) => extent < 2 * plan.problem[mode]));
  const shaders = new Set<string>();
  for (const tile of useful.flatMap(([m, n]) => depths.map((k): Plan['tile'] => [m, n, k]))) {
    for (const spread of SPREADS) {
      const candidate = fitted(arrange({ ...outlineOf(plan, spread), tile }));
      if (!candidate) continue;
      try {
        const shader = fastShader(candidate, abilities);
        requireWithinLimits(candidate, shader, abilities);
        if (shaders.has(shader.code)) continue;
        shaders.add(shader.code);
      } catch (error) {
        if (error instanceof PlanError) continue;
        throw error;
      }
      yield { label: `${tile.join('×')}, ${spread === 'none' ? 'plain' : spread}`, spread, plan: candidate };
    }
  }
}
