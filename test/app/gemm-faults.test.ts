import { expect, test } from 'vitest';
import { faultsOf } from '../../src/app/gemm/faults.ts';
import type { Plan } from '../../src/gemm/plan.ts';
import { presetPlan } from '../../src/gemm/presets.ts';
import { reviewPlan } from '../../src/gemm/review/problems.ts';
import { arrange, outlineOf } from '../../src/gemm/arrangement.ts';

test.each<[Partial<Plan>, string, string]>([
  [{ stages: 11 }, 'tile', 'Use 10 stages'],
  [{ cluster: [2, 1, 1] }, 'cluster', 'Use 1×1×1'],
  [{ tile: [102, 128, 32] }, '', 'Use a 128×128×32 tile'],
])('the way out of %j stands at "%s", and ends the fault', (change, field, label) => {
  const plan = arrange(outlineOf({ ...presetPlan('mma'), ...change }, 'swizzle'));
  const [{ field: at, fix }] = faultsOf(plan, 'swizzle', reviewPlan(plan));
  expect([at.startsWith(field), fix?.label]).toEqual([true, label]);
  expect(faultsOf(fix!.plan, 'swizzle', reviewPlan(fix!.plan))).toEqual([]);
});
