import { type Outline, accumulatorOf } from '../gemm/arrangement.ts';
import { cudaSource } from '../gemm/cuda/source.ts';
import { ELEMENT_NAMES } from '../gemm/element.ts';
import { PlanError } from '../gemm/layouts.ts';
import { PLAN_LIMITS, type Plan } from '../gemm/plan.ts';
import { OUTLINES, fastestPreset, presetPlan } from '../gemm/presets.ts';
import type { GemmResult, Timing } from '../protocol/replies.ts';
import { readRequest } from '../protocol/requests.ts';
import { type Command, EXIT, UsageError, oneOf, parseCommandLine, triple, wholeNumber } from './command.ts';
import { JOB_FLAGS, JOB_USAGE, runJobCommand } from './job.ts';
import { readSource } from './source.ts';

const TEXT = { type: 'string' } as const;
const PLAN_FLAGS = {
  family: TEXT,
  problem: TEXT,
  tile: TEXT,
  cluster: TEXT,
  stages: TEXT,
  type: TEXT,
  output: TEXT,
  alpha: TEXT,
  beta: TEXT,
} as const;

type PlanFlags = { readonly [Flag in keyof typeof PLAN_FLAGS]?: string };

function presetOf(flags: PlanFlags): Plan {
  const family = oneOf(flags.family, '--family', ['simt', 'mma', 'wgmma']) ?? 'mma';
  const usual = OUTLINES[family];
  const type = oneOf(flags.type, '--type', ELEMENT_NAMES) ?? usual.type;
  const outline = {
    type,
    problem: triple(flags.problem, '--problem', PLAN_LIMITS.extent) ?? [4096, 4096, 4096],
    tile: triple(flags.tile, '--tile', PLAN_LIMITS.extent) ?? usual.tile,
    cluster: triple(flags.cluster, '--cluster', PLAN_LIMITS.extent) ?? usual.cluster,
    stages: wholeNumber(flags.stages ?? String(usual.stages), '--stages', PLAN_LIMITS.stages),
    c: { ...usual.c, type: oneOf(flags.output, '--output', ELEMENT_NAMES) ?? accumulatorOf(type) },
    alpha: Number(flags.alpha ?? usual.alpha),
    beta: Number(flags.beta ?? usual.beta),
  } satisfies Partial<Outline>;
  return flags.tile === undefined ? fastestPreset(family, outline) : presetPlan(family, outline);
}

function planOf(words: readonly string[], flags: PlanFlags): Plan {
  if (words.length > 0 && Object.keys(PLAN_FLAGS).some((flag) => flag in flags))
    throw new UsageError('give either a PLAN file or the flags that make a plan');
  let plan: unknown;
  try {
    plan = words.length > 0 ? JSON.parse(readSource(words, {}, []).text) : presetOf(flags);
  } catch (error) {
    throw error instanceof SyntaxError ? new UsageError(`${words[0]} is not JSON: ${error.message}`) : error;
  }
  const request = readRequest('gemm', { plan });
  if (typeof request === 'string') throw new UsageError(request);
  return request.plan;
}

function listing({ gpu, kernel, cublas, error, tolerance, correct }: GemmResult): string {
  const row = (label: string, { tflops, milliseconds }: Timing): string =>
    `${label.padEnd(8)}${tflops.toPrecision(4).padStart(8)} TFLOP/s  ${milliseconds.toPrecision(4)} ms`;
  const share = cublas && `  ${Math.round((100 * kernel.tflops) / cublas.tflops)}% of cuBLAS`;
  return [
    gpu,
    row('kernel', kernel) + (share ?? ''),
    ...(cublas ? [row('cuBLAS', cublas)] : []),
    `${correct ? 'correct' : 'WRONG'}: it differs from ${cublas ? 'cuBLAS' : 'a plain kernel (there is no cuBLAS for this)'} by ${error?.toPrecision(2) ?? 'NaN'}, and may by ${tolerance.toPrecision(2)}\n`,
  ].join('\n');
}

export const gemmCommand: Command = {
  name: 'gemm',
  usage: `gemm [PLAN] [--family simt|mma|wgmma] [--problem M,N,K] [--tile M,N,K] [--stages N] [--cluster X,Y,Z]\n        [--type f16] [--output f32] [--alpha X] [--beta X] [--source] ${JOB_USAGE}`,
  summary: 'Generates a CuTe kernel, checks it against cuBLAS and times both. --source only prints it.',
  run(args) {
    const { values, words } = parseCommandLine(args, { ...PLAN_FLAGS, ...JOB_FLAGS, source: { type: 'boolean' } });
    const plan = planOf(words, values);
    if (!values.source)
      return runJobCommand('gemm', { plan }, values, (result) => ({ text: listing(result), isFine: result.correct }));
    try {
      process.stdout.write(cudaSource(plan));
      return EXIT.fine;
    } catch (error) {
      if (!(error instanceof PlanError)) throw error;
      process.stderr.write(`cutescope: the plan's ${error.field}: ${error.message}\n`);
      return EXIT.finding;
    }
  },
};
