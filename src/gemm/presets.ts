import { type Outline, arrange } from './arrangement.ts';
import type { Family, Plan } from './plan.ts';

const common = {
  problem: [512, 512, 512],
  alpha: 1,
  beta: 0,
  cluster: [1, 1, 1],
  raster: 8,
  c: { type: 'f32', major: 'n' },
  majors: ['k', 'k'],
  spread: 'swizzle',
} satisfies Partial<Outline>;

/** A good start for each kind of MMA. */
export const OUTLINES: Readonly<Record<Family, Outline>> = {
  simt: { ...common, family: 'simt', type: 'f32', cc: 80, tile: [128, 128, 16], stages: 2, majors: ['k', 'mn'] },
  mma: { ...common, family: 'mma', type: 'f16', cc: 80, tile: [128, 128, 32], stages: 3 },
  wgmma: { ...common, family: 'wgmma', type: 'f16', cc: 90, tile: [128, 128, 64], stages: 4 },
};

export function presetPlan(family: Family, changes: Partial<Outline> = {}): Plan {
  return arrange({ ...OUTLINES[family], ...changes });
}
