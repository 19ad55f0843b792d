import type { ReactElement } from 'react';
import type { Plan } from '../../gemm/plan.ts';
import type { GemmResult, Job } from '../../protocol/replies.ts';
import { CompilerMessages, Failure, JobButton, Lack, Mark, Progress } from './JobParts.tsx';
import { createTask } from './task.ts';

const task = createTask<'gemm'>();

function useJobFor(plan: Plan): Job<'gemm'> | undefined {
  return task.use(({ body, job }) => (JSON.stringify(body?.plan) === JSON.stringify(plan) ? job : undefined));
}

/** The last native run, if it was of this plan. */
export function useNativeResult(plan: Plan): GemmResult | undefined {
  return useJobFor(plan)?.result;
}

function Summary({ result: { kernel, cublas, correct, error, gpu } }: { readonly result: GemmResult }): ReactElement {
  const against = `${cublas ? 'cuBLAS' : 'a plain kernel'} (error ${error?.toExponential(1) ?? 'NaN'})`;
  const share = cublas ? `, ${Math.round((100 * kernel.tflops) / cublas.tflops)}% of cuBLAS` : '';
  return (
    <Mark agreement={correct ? 'equal' : 'different'}>
      {correct
        ? `Agrees with ${against}. ${kernel.tflops.toPrecision(3)} TFLOP/s${share}, on ${gpu}`
        : `Differs from ${against}`}
    </Mark>
  );
}

/** Has the companion compile the plan's CuTe kernel, check it against cuBLAS and time both. */
export function NativeGemm({ plan, disabled }: { readonly plan: Plan; readonly disabled?: boolean }): ReactElement {
  const job = useJobFor(plan);
  const output = task.use((state) => state.output);
  return (
    <div className="native-gemm">
      <div className="job-bar">
        <JobButton kind="gemm" disabled={disabled} onClick={() => task.start('gemm', { plan })}>
          Run on CUDA
        </JobButton>
        <Lack kind="gemm" subject="The real CuTe kernel, beside cuBLAS," />
        <Progress job={job} summary={job?.result && <Summary result={job.result} />} onCancel={task.cancel} />
      </div>
      <Failure job={job} />
      {job?.state === 'failed' && <CompilerMessages output={output} />}
    </div>
  );
}
