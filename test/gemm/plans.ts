import type { Outline } from '../../src/gemm/arrangement.ts';
import type { Family, Plan } from '../../src/gemm/plan.ts';
import { presetPlan } from '../../src/gemm/presets.ts';

const plan = (family: Family, changes: Partial<Outline>, edit: (plan: Plan) => Partial<Plan> = () => ({})): Plan => {
  const made = presetPlan(family, changes);
  return { ...made, ...edit(made) };
};

/** Small plans that between them take every path of both generators. */
// prettier-ignore
export const PLANS: Readonly<Record<string, Plan>> = {
  'f32 FMA, swizzled': plan('simt', { problem: [64, 96, 32], tile: [32, 32, 16] }),
  'f32 FMA, padded and ragged, with alpha and beta': plan('simt', { problem: [67, 45, 29], tile: [32, 32, 8], majors: ['k', 'k'], spread: 'padding', alpha: -1.5, beta: 0.25, raster: 2 }),
  'f32 FMA, column-major, one stage': plan('simt', { problem: [68, 40, 20], tile: [64, 32, 8], stages: 1, majors: ['mn', 'mn'], c: { type: 'f32', major: 'm' }, beta: 1 }),
  'a problem of one element': plan('simt', { problem: [1, 1, 1], tile: [32, 32, 8] }),
  'few threads, each gathering many vectors': plan('simt', { problem: [5, 7, 3], tile: [32, 8, 16], majors: ['k', 'k'], spread: 'none', beta: -1, c: { type: 'f16', major: 'n' } }),
  'f16 mma.sync with ldmatrix': plan('mma', { problem: [64, 64, 128], tile: [32, 32, 32] }),
  'f16 mma.sync with transposing ldmatrix, ragged': plan('mma', { problem: [70, 33, 50], tile: [32, 32, 32], majors: ['mn', 'mn'], beta: 2 }),
  'f16 sums and ldmatrix.x2': plan('mma', { problem: [40, 40, 40], tile: [32, 32, 32], c: { type: 'f16', major: 'm' } }, ({ b }) => ({
    mma: { op: 'SM80_16x8x16_F16F16F16F16_TN', accumulator: 'f16', atoms: '(2,2)', tile: '(_,_,_)' },
    b: { ...b, load: 'SM75_U32x2_LDSM_N' },
  })),
  'bf16, padded': plan('mma', { problem: [48, 36, 44], tile: [32, 32, 16], type: 'bf16', spread: 'padding', c: { type: 'bf16', major: 'n' } }),
  'tf32 with plain loads': plan('mma', { problem: [33, 64, 24], tile: [32, 32, 16], type: 'tf32', majors: ['mn', 'k'] }),
  's8': plan('mma', { problem: [40, 32, 131], tile: [32, 32, 64], type: 's8', c: { type: 's32', major: 'n' } }),
  'e4m3': plan('mma', { problem: [32, 32, 64], tile: [32, 32, 64], type: 'e4m3', cc: 89 }),
  'Volta quad pairs': plan('mma', { problem: [32, 40, 32], tile: [32, 32, 32], cc: 70, stages: 2 }, ({ a, b }) => ({
    mma: { op: 'SM70_8x8x4_F32F16F16F32_TN', accumulator: 'f32', atoms: '(4,4):(4,1)', tile: '(_,_,_)' },
    a: { ...a, load: 'DefaultCopy' },
    b: { ...b, load: 'DefaultCopy' },
  })),
  'wgmma and TMA, ragged': plan('wgmma', { problem: [72, 40, 88], tile: [64, 32, 64], majors: ['mn', 'k'] }),
};

/** A lies column by column in shared memory, where its copy and its ldmatrix need rows. */
export const BROKEN: Plan = plan('mma', { problem: [32, 32, 32], tile: [32, 32, 32] }, ({ a }) => ({
  a: { ...a, smem: '(32,32):(1,32)' },
}));

/** The plan with the field at that path, such as `a.copy.bits`, set. */
export function edited(original: Plan, path: string, value: unknown): Plan {
  const copy = structuredClone(original);
  const keys = path.split('.');
  keys.slice(0, -1).reduce((part, key) => part[key], copy)[keys.at(-1)] = value;
  return copy;
}
