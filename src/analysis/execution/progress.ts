import { run } from '../../entries/run.ts';
import type { Machine } from '../../machine/machine.ts';
import type { Outcome } from '../../machine/outcome.ts';
import { type Run, drain } from '../../machine/signals.ts';
import type { Observer } from '../../machine/observer.ts';
import type { Progress, Refusal } from './result.ts';
import { type Program, refusalOf, survey } from './size.ts';

/** A run that ends within this many steps is not worth sizing. */
const UNSIZED_STEPS = 50_000;

/** Tells how far a run in `execute` mode has come. */
export class Meter implements Observer {
  private machine: Machine | undefined;

  constructor(
    private readonly stepLimit: number,
    readonly launch: Observer['launch'] = (running) => running.run(),
  ) {}

  start(m: Machine): void {
    m.stepLimit = this.stepLimit;
    this.machine = m;
  }

  /** Ends the run at its next step. */
  stop(): void {
    if (this.machine) this.machine.stepLimit = 0;
  }

  get steps(): number {
    return this.machine?.steps ?? 0;
  }

  run({ text, options, include }: Program): Run<Outcome> {
    return run(text, { ...options, observer: this }, 'execute', include);
  }

  progress(total: number): Progress {
    const { block, launch, span } = this.machine ?? {};
    const doing = block ? `${launch?.kernel}, block (${block.index.join(',')})` : `Host, line ${span?.line ?? 1}`;
    return { done: Math.min(0.99, this.steps / total), doing };
  }
}

export function* reporting<T>(steps: Run<T>, progress: () => Progress): Generator<Progress, T> {
  let step = steps.next();
  for (; !step.done; step = steps.next()) yield progress();
  return step.value;
}

/** Runs a program with all its data, unless it turns out to be too large. */
export function* runSized(program: Program, stepLimit: number): Generator<Progress, Outcome | Refusal> {
  const meter = new Meter(stepLimit);
  const steps = meter.run(program);
  let total = Infinity;
  let step = steps.next();
  for (; !step.done; step = steps.next()) {
    if (total === Infinity && meter.steps > UNSIZED_STEPS) {
      const surveyed = drain(survey(program));
      total = surveyed.trace.projectedSteps();
      const refusal = total > stepLimit && drain(refusalOf(program, surveyed, stepLimit));
      if (refusal) return refusal;
    }
    yield meter.progress(total);
  }
  return step.value;
}
