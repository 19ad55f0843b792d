import { type Remote, proxy, wrap } from 'comlink';
import { create } from 'zustand';
import type { Plan } from '../../gemm/plan.ts';
import type { Candidate } from '../../gemm/review/sweep.ts';
import type { Abilities, ShaderKind } from '../../gemm/wgsl/shader.ts';
import type { GpuEngine, RunAnswer } from '../../workers/gpu.ts';

// WebGPU runs in a worker of its own, which starts when the GEMM page first opens.

export interface Finished {
  readonly plan: Plan;
  readonly watched: number;
  readonly answer: RunAnswer;
}

export interface Sweep {
  readonly plan: Plan;
  readonly candidates: readonly Candidate[];
  /** For the candidates that are done. */
  readonly answers: readonly RunAnswer[];
}

interface GpuState {
  /** Null where there is no WebGPU, and absent until that is known. */
  readonly abilities?: Abilities | null;
  /** `fraction` is absent until the shader is compiled. */
  readonly busy?: { readonly task: ShaderKind | 'sweep'; readonly fraction?: number };
  readonly runs: Partial<Record<ShaderKind, Finished>>;
  readonly sweep?: Sweep;
}

export const useGpu = create<GpuState>()(() => ({ runs: {} }));

let connection: { readonly engine: Remote<GpuEngine>; readonly crash: Promise<never> } | undefined;
/** Counts the tasks, so that one that was stopped or replaced reports nothing. */
let newest = 0;

function ask<T>(question: (engine: Remote<GpuEngine>) => Promise<T>): Promise<T> {
  if (!connection) {
    const worker = new Worker(new URL('../../workers/gpu.worker.ts', import.meta.url), { type: 'module' });
    const crash = new Promise<never>((_resolve, reject) =>
      worker.addEventListener('error', ({ message }) => {
        worker.terminate();
        connection = undefined;
        reject(new Error(`The WebGPU worker crashed: ${message || 'its script did not load'}.`));
      }),
    );
    connection = { engine: wrap<GpuEngine>(worker), crash };
  }
  return Promise.race([question(connection.engine), connection.crash]);
}

export async function findAdapter(): Promise<void> {
  const abilities = await ask((engine) => engine.abilities()).catch(() => undefined);
  useGpu.setState({ abilities: abilities ?? null });
}

function runOnce(
  plan: Plan,
  kind: ShaderKind,
  watched: number,
  progress: (fraction: number) => void,
): Promise<RunAnswer> {
  return ask<RunAnswer>((engine) => engine.run(plan, kind, watched, proxy(progress))).catch((error: Error) => ({
    failure: error.message,
  }));
}

/** Gives a function that changes the state for as long as this task is the newest, and says whether it is. */
function begin(task: ShaderKind | 'sweep'): (change: Partial<GpuState>) => boolean {
  const id = ++newest;
  useGpu.setState({ busy: { task } });
  return (change) => {
    if (id === newest) useGpu.setState(change);
    return id === newest;
  };
}

export function stop(): void {
  newest++;
  useGpu.setState({ busy: undefined });
  void ask((engine) => engine.stop());
}

export async function runPlan(plan: Plan, kinds: readonly ShaderKind[], watched: number): Promise<void> {
  for (const kind of kinds) {
    const report = begin(kind);
    report({ runs: { ...useGpu.getState().runs, [kind]: undefined } });
    const answer = await runOnce(
      plan,
      kind,
      watched,
      (fraction) => useGpu.getState().busy && report({ busy: { task: kind, fraction } }),
    );
    if (!report({ busy: undefined, runs: { ...useGpu.getState().runs, [kind]: { plan, watched, answer } } })) return;
  }
}

export async function runSweep(plan: Plan): Promise<void> {
  const report = begin('sweep');
  const candidates = await ask((engine) => engine.candidates(plan)).catch(() => []);
  const answers: RunAnswer[] = [];
  for (const candidate of candidates) {
    if (
      !report({
        sweep: { plan, candidates, answers: [...answers] },
        busy: { task: 'sweep', fraction: answers.length / candidates.length },
      })
    )
      return;
    answers.push(await runOnce(candidate.plan, 'fast', 0, () => undefined));
  }
  report({ sweep: { plan, candidates, answers }, busy: undefined });
}
