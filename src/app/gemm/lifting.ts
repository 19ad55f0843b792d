import { spreadOf } from '../../gemm/arrangement.ts';
import type { Lifted } from '../../gemm/lift/lift.ts';
import { SHADER_KINDS } from '../../gemm/wgsl/shader.ts';
import type { Run } from '../../workers/client.ts';
import { notify } from '../state/store.ts';
import { runPlan } from './gpu.ts';
import { replacePlan } from './settings.ts';

/** Runs the tiling of a launch on the GEMM page, or says what stands in the way. */
export async function runTiling(run: Run, lifted: Lifted): Promise<void> {
  if ('obstacle' in lifted) {
    const file = run.options.files && lifted.file ? ` of ${lifted.file}` : '';
    const place = lifted.line === undefined ? '' : ` Line ${lifted.line}${file}:`;
    return notify({ tone: 'error', text: `This is no GEMM plan.${place} ${lifted.obstacle}.` });
  }
  const { plan, kernel, notes } = lifted;
  replacePlan({ plan, spread: spreadOf(plan.a), tab: 'run', origin: [`The tiling of ${kernel}.`, ...notes].join(' ') });
  await runPlan(plan, SHADER_KINDS, 0);
}
