import { code } from '../../gemm/cuda/section.ts';
import { cudaKernel } from '../../gemm/cuda/source.ts';
import type { ElementName } from '../../gemm/element.ts';
import { PlanError, planLayouts } from '../../gemm/layouts.ts';
import { type Plan, familyOf } from '../../gemm/plan.ts';
import type { GemmResult, Timing } from '../../protocol/replies.ts';
import type { Requests } from '../../protocol/requests.ts';
import { requireTools } from '../machine/status.ts';
import { ROOT_FILE, build } from '../program/build.ts';
import { type JobContext, JobError } from '../machine/job.ts';
import { outputOf } from '../queue/process.ts';
import GEMM_TRIAL from './trial.cuh?raw';

/** `cudaDataType`, for the types that `cublasGemmEx` takes. */
const DATA_TYPES: Partial<Record<ElementName, number>> = { f32: 0, tf32: 0, f64: 1, f16: 2, s8: 3, s32: 10, bf16: 14 };

/** `cublasComputeType_t`. */
const COMPUTE = { f32: 68, f64: 70, s32: 72, tf32: 77 };

/** Half the step from 1 to the next number. */
const ROUNDING: Record<ElementName, number> = {
  f64: 2 ** -53,
  f32: 2 ** -24,
  tf32: 2 ** -11,
  f16: 2 ** -11,
  bf16: 2 ** -8,
  e4m3: 2 ** -4,
  e5m2: 2 ** -3,
  s8: 0,
  u8: 0,
  s32: 0,
};

/** Tensor cores keep about this many bits when they add up 8-bit floats. */
const NARROW_SUMS = 2 ** -14;

/** Both results are rounded to C's type, and the errors of the sums grow with the root of K. */
function toleranceOf({ a, c, mma, problem }: Plan): number {
  const sums = Math.max(ROUNDING[mma.accumulator], a.type === 'e4m3' || a.type === 'e5m2' ? NARROW_SUMS : 0);
  return (
    2 * ROUNDING[c.type] +
    (ROUNDING[mma.accumulator] < 2 ** -20 && sums < NARROW_SUMS ? 16 : 2) * sums * Math.sqrt(problem[2])
  );
}

function trialSource(plan: Plan): string {
  const { accumulator } = plan.mma;
  const compute =
    accumulator === 'f64' || accumulator === 's32' ? accumulator : plan.a.type === 'tf32' ? 'tf32' : 'f32';
  const types = [plan.a, plan.b, plan.c].map(({ type }, i) => `kType${'ABC'[i]} = ${DATA_TYPES[type] ?? -1}`);
  return `${cudaKernel(plan)}\n${code`
using Factor = ${{ f64: 'double', s32: 'int', f32: 'float', tf32: 'float' }[compute]};
constexpr int ${types.join(', ')}, kCompute = ${COMPUTE[compute]};
constexpr bool kRowsOfA = ${String(plan.a.major === 'k')}, kRowsOfB = ${String(plan.b.major === 'k')}, kRowsOfC = ${String(plan.c.major === 'n')};`}\n${GEMM_TRIAL}\n`;
}

function sourceFor(plan: Plan): string {
  try {
    return trialSource(plan);
  } catch (error) {
    throw error instanceof PlanError ? new JobError(`The plan's ${error.field}: ${error.message}`) : error;
  }
}

export async function gemmJob(job: JobContext, { plan }: Requests['gemm']): Promise<GemmResult> {
  const source = sourceFor(plan);
  const { gpu } = requireTools(job.tools, 'gpu', 'nvcc', 'cutlass');
  const copies = [plan.a, plan.b].map(({ copy }) => Number(/^SM(\d+)/.exec(copy.op)?.[1] ?? 0));
  const needed = Math.max(planLayouts(plan).mma.op.arch, ...copies);
  if (gpu.cc < needed || (familyOf(plan) === 'wgmma' && gpu.cc !== needed))
    throw new JobError(`The plan's instructions are for sm_${needed}, and this GPU is sm_${gpu.cc}.`);

  const built = await build(job, {
    files: new Map([[ROOT_FILE, source]]),
    arch: gpu.cc,
    flags: ['-O3', '-DNDEBUG', '-ldl'],
  });
  job.write('compiler', built.messages);
  if (!built.program) throw new JobError(`${built.compiler} could not compile the kernel.`);

  job.step('Checking and timing');
  const { cublas } = job.tools;
  const args = [...plan.problem, plan.alpha, plan.beta, ...(cublas ? [cublas] : [])].map(String);
  const output = await outputOf(job, built.program, args);
  const figure = (name: string): number => Number(new RegExp(`^${name} (\\S+)$`, 'm').exec(output)?.[1]);
  const operations = 2 * plan.problem[0] * plan.problem[1] * plan.problem[2];
  const timing = (milliseconds: number): Timing => ({ milliseconds, tflops: operations / milliseconds / 1e9 });
  const [error, tolerance] = [figure('error'), toleranceOf(plan)];
  return {
    gpu: gpu.name,
    kernel: timing(figure('kernel')),
    cublas: figure('cublas') > 0 ? timing(figure('cublas')) : undefined,
    error: Number.isFinite(error) ? error : null,
    tolerance,
    correct: error <= tolerance,
  };
}
