import { mostSharedBytes } from '../atoms/capability.ts';
import { type Outline, arrange } from './arrangement.ts';
import { elementType } from './element.ts';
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

const WIDE_TILE: Outline['tile'] = [128, 256, 64];

/** Half of an H100's 132 SMs. Up to here, twice as many tiles of half the width still run all at once. */
const LEAST_BLOCKS = 66;

/** For a run on a GPU. wgmma is faster with its widest N, if the stages fit and the problem has enough such tiles. */
export function fastestPreset(family: Family, changes: Partial<Outline>): Plan {
  const {
    problem: [m, n],
    type,
    stages,
    cc,
  } = { ...OUTLINES[family], ...changes };
  const [rows, columns, depth] = WIDE_TILE;
  const fits = (stages * (rows + columns) * depth * elementType(type).bits) / 8 < (mostSharedBytes(cc) ?? 0);
  const isWide =
    family === 'wgmma' && fits && n >= columns && Math.ceil(m / rows) * Math.ceil(n / columns) > LEAST_BLOCKS;
  return presetPlan(family, isWide ? { ...changes, tile: WIDE_TILE } : changes);
}
