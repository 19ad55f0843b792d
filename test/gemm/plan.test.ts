import fc from 'fast-check';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { costsOf } from '../../src/gemm/costs.ts';
import { ELEMENT_NAMES } from '../../src/gemm/element.ts';
import { planLayouts } from '../../src/gemm/layouts.ts';
import { LEVELS, levelPicture } from '../../src/gemm/pictures.ts';
import { blockCorner, blockNumber, planSchema } from '../../src/gemm/plan.ts';
import { presetPlan } from '../../src/gemm/presets.ts';
import { reviewPlan } from '../../src/gemm/review/problems.ts';
import { PLANS, edited } from './plans.ts';

test.each(Object.entries(PLANS))('%s has no problem, and a picture at each level', (_name, plan) => {
  const { problems, layouts } = reviewPlan(plan);
  expect(problems).toEqual([]);
  for (const level of LEVELS) expect(levelPicture(plan, layouts!, level, 5).grids.length).toBeGreaterThan(0);
  const { holders } = levelPicture(plan, layouts!, 'block', 0).grids[2];
  expect([...holders!.start]).toEqual([...holders!.start.keys()]);
});

// prettier-ignore
test.each([
  ['a.smem', '(8,32):(32,', 'a.smem', /the text ends/],
  ['a.smem', '(8,24):(24,1)', 'a.smem', /8×24, which does not divide the tile of 32×32/],
  ['a.smem', '(32,32):(0,1)', 'a.smem', /puts the elements \(0,0\) and \(1,0\) in one place/],
  ['a.smem', '(32,32):(99999999,1)', 'a.smem', /which is the limit/],
  ['a.smem', '(32,32):(36,1)', 'a.copy.bits', /thread 4 lie at 36, 37, 38/],
  ['a.load', 'SM75_U16x8_LDSM_T', 'a.load', /ldmatrix reads aligned rows/],
  ['b.copy.threads', '(16,4):(4,1)', 'b.copy.threads', /64 threads, and the MMA 128/],
  ['b.copy.values', '(1,4)', 'b.copy.values', /gives each thread 4/],
  ['b.major', 'mn', 'b.copy.values', /follow each other along N/],
  ['mma.op', 'alert(1)', 'mma.op', /is not an MMA operation/],
  ['mma.accumulator', 'f16', 'mma.op', /takes float for sums/],
  ['mma.atoms', '(2,2):(1,4)', 'mma.atoms', /not each of 0 to 127 once/],
  ['mma.atoms', '(2,1,2)', 'mma.atoms', /along K/],
  ['mma.atoms', '(8,8)', 'mma.atoms', /at most 1024/],
  ['mma.tile', '(64,32,16)', 'mma.tile', /does not divide the tile/],
  ['mma.tile', '(_,_,_)', 'b.load', /use the x2 form/],
  ['cc', 75, 'mma.op', /needs SM80 or later/],
  ['cc', 81, 'cc', /70, 72, 75/],
])('%s = %s is a problem of %s', (path, value, field, message) => {
  const { problems } = reviewPlan(edited(PLANS['f16 mma.sync with ldmatrix'], path, value));
  expect(problems.find((problem) => problem.field === field)?.message).toMatch(message);
});

test('any outline gives a plan that can be stored and reviewed', () => {
  const extent = fc.oneof(fc.constantFrom(8, 16, 32, 64), fc.integer({ min: 1, max: 72 }));
  const major = fc.constantFrom('k' as const, 'mn' as const);
  const outline = fc.record({
    tile: fc.tuple(extent, extent, extent),
    type: fc.constantFrom(...ELEMENT_NAMES),
    majors: fc.tuple(major, major),
    spread: fc.constantFrom('swizzle' as const, 'padding' as const, 'none' as const),
  });
  fc.assert(
    fc.property(fc.constantFrom('simt' as const, 'mma' as const, 'wgmma' as const), outline, (family, changes) => {
      const { layouts, problems } = reviewPlan(v.parse(planSchema, presetPlan(family, changes)));
      return layouts !== undefined || problems.length === 1;
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('blocks go down a band of tiles, and then across', () => {
  const plan = presetPlan('mma', { problem: [5 * 128, 3 * 128 - 1, 32], raster: 2 });
  const numbers = [0, 1, 2, 3, 4].map((row) => [0, 1, 2].map((column) => blockNumber(plan, row, column)).join());
  expect(numbers).toEqual(['0,2,4', '1,3,5', '6,8,10', '7,9,11', '12,13,14']);
  expect([9, 13].map((block) => blockCorner(plan, block))).toEqual([
    [384, 128],
    [512, 128],
  ]);
});

test.each([
  [
    'mma',
    {
      sharedPerStage: 16384,
      bytesPerFlop: 1 / 64,
      registers: { sums: 128, fragments: 64 },
      occupancy: { blocks: 2, warps: 8, limitedBy: 'registers' },
    },
  ],
  [
    'wgmma',
    { shared: 131072, registers: { sums: 64, fragments: 0 }, occupancy: { blocks: 1, limitedBy: 'shared memory' } },
  ],
] as const)('the costs of the usual %s plan', (family, costs) => {
  const plan = presetPlan(family);
  expect(costsOf(plan, planLayouts(plan))).toMatchObject(costs);
});
