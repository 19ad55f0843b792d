import { CuteError } from '../../algebra/error.ts';
import { planLayouts } from '../layouts.ts';
import { type Ownership, compareOwnership } from '../ownership.ts';
import type { Plan } from '../plan.ts';
import { type Accuracy, compare } from '../reference.ts';
import { fittedPlan } from '../wgsl/faithful.ts';
import { shaderFor } from '../wgsl/generate.ts';
import type { Abilities, ShaderKind } from '../wgsl/shader.ts';
import { abilitiesOf, requestDevice, requireWithinLimits } from './abilities.ts';
import { type Control, type Outcome, type Timing, Workload, compile } from './workload.ts';

export interface RunResult extends Pick<Outcome, 'milliseconds' | 'runs' | 'clock'> {
  readonly kind: ShaderKind;
  readonly adapter: string;
  /** NaN if the run was too short for the clock. */
  readonly tflops: number;
  readonly accuracy: Accuracy;
  /** For a faithful shader. */
  readonly ownership?: readonly Ownership[];
  readonly notes: readonly string[];
}

export interface RunRequest extends Control {
  /** The block that a faithful shader records. */
  readonly watched?: number;
  readonly timing?: Timing;
}

/** WebGPU itself failed: there is no adapter, or the device refused a call or was lost. */
export class GpuError extends Error {}

interface Session {
  readonly device: GPUDevice;
  readonly abilities: Abilities;
  workload?: { readonly key: string; readonly value: Workload };
  /** Why the device was lost. */
  loss?: string;
}

const TIMING: Timing = { runs: 20, budget: 300, warmUp: 300 };

/** Runs plans on one adapter, one at a time. It asks for a new device when the last one is lost. */
export class Runner {
  private session?: Promise<Session | undefined>;

  constructor(private readonly gpu: GPU | undefined) {}

  /** Undefined where there is no WebGPU. */
  async abilities(): Promise<Abilities | undefined> {
    return (await this.open())?.abilities;
  }

  /** Throws a PlanError for a plan that the adapter cannot take. A run that loses its device is tried once more. */
  async run(plan: Plan, kind: ShaderKind, request: RunRequest = {}): Promise<RunResult> {
    const losses: string[] = [];
    while (losses.length < 2) {
      const session = await this.open();
      if (!session)
        throw new GpuError(
          losses.length > 0
            ? `The device was lost (${losses[0]}), and no adapter is left.`
            : 'There is no WebGPU adapter.',
        );
      try {
        const result = await this.attempt(session, plan, kind, request);
        return {
          ...result,
          notes: [
            ...result.notes,
            ...losses.map((loss) => `The device was lost (${loss}), and this run used a new one.`),
          ],
        };
      } catch (error) {
        // A call may fail a moment before the loss is announced.
        await Promise.race([
          session.device.lost,
          new Promise((resume) => setTimeout(resume, error instanceof CuteError ? 0 : 100)),
        ]);
        if (session.loss === undefined || request.signal?.aborted) throw error;
        losses.push(session.loss);
      }
    }
    throw new GpuError(`The device was lost twice (${losses[1]}). Try a smaller problem.`);
  }

  /** Frees the device and its buffers. */
  async close(): Promise<void> {
    const session = this.session;
    this.session = undefined;
    (await session)?.device.destroy();
  }

  private async open(): Promise<Session | undefined> {
    const last = await this.session;
    if (last && last.loss === undefined) return last;
    return (this.session = this.connect());
  }

  private async connect(): Promise<Session | undefined> {
    const adapter = await this.gpu?.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null);
    const device = adapter && (await requestDevice(adapter).catch(() => undefined));
    if (!adapter || !device) return undefined;
    const session: Session = { device, abilities: abilitiesOf(adapter) };
    void device.lost.then(({ message, reason }) => (session.loss = message.trim().replace(/\.$/, '') || reason));
    return session;
  }

  private workloadFor(session: Session, plan: Plan): Workload {
    const key = JSON.stringify([plan.problem, plan.a.type, plan.b.type, plan.c.type, plan.beta === 0]);
    if (session.workload?.key !== key) {
      session.workload?.value.destroy();
      session.workload = undefined;
      session.workload = { key, value: new Workload(session.device, plan) };
    }
    return session.workload.value;
  }

  private async attempt(session: Session, plan: Plan, kind: ShaderKind, request: RunRequest): Promise<RunResult> {
    const { device, abilities } = session;
    const { watched = 0, timing = abilities.software ? { ...TIMING, runs: 1 } : TIMING } = request;
    const shader = shaderFor(plan, kind, abilities);
    requireWithinLimits(plan, shader, abilities);
    const [workload, outcome] = await guarded(session, async () => {
      const pipeline = await compile(device, shader);
      const load = this.workloadFor(session, plan);
      return [load, await load.run(plan, shader, pipeline, { ...request, ...timing, watched })] as const;
    });
    const { c, record, milliseconds, runs, clock } = outcome;
    const sums =
      kind === 'fast'
        ? ({ type: 'f32', every: 1 } as const)
        : { type: plan.mma.accumulator, every: planLayouts(plan).mma.op.shape[2] };
    const [m, n, k] = plan.problem;
    return {
      kind,
      adapter: abilities.name,
      milliseconds,
      runs,
      clock,
      tflops: milliseconds > 0 ? (2 * m * n * k) / milliseconds / 1e9 : NaN,
      accuracy: compare(plan, workload.operands, c, sums),
      ownership: record && compareOwnership(fittedPlan(plan, abilities), record, watched),
      notes: shader.notes,
    };
  }
}

/** WebGPU reports most errors apart from the call that caused them. This makes them `body`'s own. */
async function guarded<T>(session: Session, body: () => Promise<T>): Promise<T> {
  const filters: GPUErrorFilter[] = ['validation', 'internal', 'out-of-memory'];
  for (const filter of filters) session.device.pushErrorScope(filter);
  const [outcome] = await Promise.allSettled([body()]);
  const errors = await Promise.all(filters.map(() => session.device.popErrorScope().catch(() => null)));
  const error = errors.find(Boolean);
  if (error) {
    session.workload?.value.destroy();
    session.workload = undefined;
    throw new GpuError(`WebGPU refused the run: ${error.message}`);
  }
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}
