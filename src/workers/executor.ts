import { type Execution, execute } from '../analysis/execution/execution.ts';
import type { Progress, Refusal, Settings, Values, ValuesRequest, Writer } from '../analysis/execution/result.ts';
import type { Timeline } from '../analysis/timeline/timeline.ts';
import { loadFrontEnd } from '../entries/run.ts';
import type { Dim3, RunOptions } from '../machine/report.ts';
import { drain } from '../machine/signals.ts';
import { Supplier, type Supply } from './supply.ts';

/** What the worker for executions offers. It never pauses: the page stops a run by ending the worker. */
export interface Executor {
  execute(
    text: string,
    options: RunOptions,
    settings: Settings,
    onProgress: (progress: Progress) => void,
    supply?: Supply,
  ): Promise<Pick<Execution, 'report' | 'finding'> | Refusal>;
  /** These are about the last execution, and give null if it reached no launch. */
  values(request: ValuesRequest): Values | null;
  timeline(block?: Dim3): Timeline | null;
  writer(name: string, cell: readonly number[]): { readonly found?: Writer } | null;
}

const progressMilliseconds = 80;

export function createExecutor(): Executor {
  const supplier = new Supplier();
  let last: Execution | undefined;
  const executor: Executor = {
    async execute(text, options, settings, onProgress, supply) {
      last = undefined;
      await loadFrontEnd({ text, options });
      const steps = execute({ text, options, include: supplier.includeFor(text, options, supply) }, settings);
      let step = steps.next();
      for (let toldAt = 0; !step.done; step = steps.next()) {
        if (performance.now() - toldAt < progressMilliseconds) continue;
        toldAt = performance.now();
        onProgress(step.value);
      }
      if ('reason' in step.value) return step.value;
      last = step.value;
      return { report: last.report, finding: last.finding };
    },
    values: (request) => (last?.replayer ? drain(last.replayer.values(request)) : null),
    timeline: (block) => (last?.replayer ? drain(last.replayer.timeline(block)) : null),
    writer: (name, cell) => (last?.replayer ? { found: drain(last.replayer.writer(name, cell)) } : null),
  };
  return executor;
}
