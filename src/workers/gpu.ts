import { CuteError } from '../algebra/error.ts';
import type { Plan } from '../gemm/plan.ts';
import { type Candidate, sweepCandidates } from '../gemm/review/sweep.ts';
import { type RunResult, Runner } from '../gemm/webgpu/runner.ts';
import type { Abilities, ShaderKind } from '../gemm/wgsl/shader.ts';
import { capitalised } from '../views/sentence.ts';

export type RunAnswer = { readonly result: RunResult } | { readonly failure: string } | { readonly stopped: true };

/** What the WebGPU worker offers. */
export interface GpuEngine {
  /** Undefined where there is no WebGPU. */
  abilities(): Promise<Abilities | undefined>;
  candidates(plan: Plan): Promise<Candidate[]>;
  /** Stops the run before it, and waits for that to end. */
  run(plan: Plan, kind: ShaderKind, watched: number, progress: (fraction: number) => void): Promise<RunAnswer>;
  stop(): void;
}

export function createGpuEngine(gpu: GPU | undefined): GpuEngine {
  const runner = new Runner(gpu);
  let current = new AbortController();
  let last: Promise<unknown> = Promise.resolve();
  return {
    abilities: () => runner.abilities(),
    async candidates(plan) {
      const abilities = await runner.abilities();
      return abilities ? [...sweepCandidates(plan, abilities)] : [];
    },
    run(plan, kind, watched, progress) {
      current.abort();
      const { signal } = (current = new AbortController());
      return (last = last.then(async (): Promise<RunAnswer> => {
        try {
          signal.throwIfAborted();
          return { result: await runner.run(plan, kind, { watched, progress, signal }) };
        } catch (error) {
          if (signal.aborted) return { stopped: true };
          const message = error instanceof Error ? error.message : String(error);
          return { failure: error instanceof CuteError ? `${capitalised(message)}.` : message };
        }
      })) as Promise<RunAnswer>;
    },
    stop: () => current.abort(),
  };
}
