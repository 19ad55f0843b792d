import { volume } from '../../machine/block.ts';
import type { Probe, RunningLaunch } from '../../machine/observer.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { Dim3 } from '../../machine/report.ts';
import { type Run, drain } from '../../machine/signals.ts';
import type { Launch, Trace } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { buffersOf, operandsOf, parametersOf } from '../execution/operand.ts';
import { Meter } from '../execution/progress.ts';
import { type Program as Runnable, survey } from '../execution/size.ts';
import { Subject } from '../execution/subject.ts';

/** What a program computes when it is executed with data. Inputs that it does not set are random, and always the same. */
interface Results {
  /** For each launch that ended: its kernel, and a hash of its buffers. No hash if it wrote nothing that is known. */
  readonly launches: readonly { readonly kernel: string; readonly hash?: number; readonly isWhole: boolean }[];
  /** Absent if the program did not end. */
  readonly output?: string;
  readonly faults: number;
}

/** About a second's work, and some more for each kernel. */
const STEPS = { least: 300_000, perLaunch: 20_000 };
const PRODUCTS_PER_STEP = 512;
/** A kernel that is executed by itself gets no larger integer argument, and only so many kernels are. */
const ALONE = { argument: 256, kernels: 6 };
/** Of a larger grid, the first two blocks and the last run. */
const MOST_BLOCKS = 8;

function hashOf(buffers: readonly Buffer[]): number | undefined {
  let [hash, isKnown] = [0, false];
  for (const { words, known } of buffers.flatMap((buffer) => buffer.contents() ?? [])) {
    for (let i = 0; i < words.length; i++) {
      isKnown ||= known[i] !== 0;
      hash = Math.imul(hash ^ (known[i] && words[i]) ^ known[i], 0x01000193) + (hash >>> 15);
    }
  }
  return isKnown ? hash : undefined;
}

/** Tensor cores do much in one step, so their work is counted too. */
function* runCounted(running: RunningLaunch): Run<void> {
  const { m } = running;
  const { probe } = m;
  const multiplied: Probe['multiplied'] = (op) => {
    const teams = op.sources.b === 'registers' ? Math.ceil(m.mask.lanes / WARP) : 1;
    m.charge(Math.floor((teams * volume(op.shape)) / PRODUCTS_PER_STEP));
  };
  m.probe = { ...probe, multiplied };
  try {
    yield* runSome(running);
  } finally {
    m.probe = probe;
  }
}

function* runSome(running: RunningLaunch): Run<void> {
  const { grid } = running.launch;
  if (!grid || volume(grid) <= MOST_BLOCKS) return yield* running.run();
  const second: Dim3 = grid[0] > 1 ? [1, 0, 0] : grid[1] > 1 ? [0, 1, 0] : [0, 0, 1];
  for (const block of [[0, 0, 0], second, [grid[0] - 1, grid[1] - 1, grid[2] - 1]] as const) yield* running.run(block);
}

const nameOf = ({ kernel, instance }: Launch): string => instance ?? kernel;

/** An edit may give a launch other template arguments. */
type Renaming = (launch: Launch) => string;

/** `inspected` is a run of the program before any edit, which tells what its launches read. It ends after `most` launches. */
function resultsOf(program: Runnable, { trace: inspected }: Outcome, renamed: Renaming, most = Infinity): Results {
  const models = new Map(inspected.launches.toReversed().map((launch) => [renamed(launch), launch]));
  const launches: Results['launches'][number][] = [];
  const meter: Meter = new Meter(STEPS.least + STEPS.perLaunch * models.size, function* (running) {
    const { launch } = running;
    const [model, buffers] = [models.get(nameOf(launch)), buffersOf(launch).map(([buffer]) => buffer)];
    const needsInput = model && buffers.some(({ isBlank }) => isBlank);
    let revisions: number[] = [];
    const run = (): Run<void> => {
      revisions = buffers.map(({ revision }) => revision);
      return runCounted(running);
    };
    yield* needsInput ? new Subject({ ...running, run }, operandsOf(inspected, model), {}).run() : run();
    const hash = hashOf(buffers.filter(({ revision }, i) => revision !== revisions[i]));
    launches.push({ kernel: launch.kernel, hash, isWhole: launch.grid !== null && volume(launch.grid) <= MOST_BLOCKS });
    if (launches.length >= most) meter.stop();
  });
  const { trace } = drain(meter.run(program));
  return { launches, output: trace.haltedBy === undefined ? trace.output : undefined, faults: trace.faults.length };
}

/** An edit adds steps, so the limit may end the two runs at different places. */
function whyOtherResults(before: Results, after: Results): string | undefined {
  const changed = after.launches.find(({ hash }, i) => i < before.launches.length && hash !== before.launches[i].hash);
  if (changed) return `${changed.kernel} would write other values with it`;
  if (after.faults > before.faults) return 'the program would have a race or a bad access with it';
  return before.output !== undefined && after.output !== undefined && before.output !== after.output
    ? 'the program would print something else with it'
    : undefined;
}

/** How a kernel was executed before and after an edit. */
export type Executed = 'whole' | 'some blocks' | 'alone';

/** The program that starts from the kernel, with the launch's block and small sizes. */
function alone({ text, options, include }: Runnable, launch: Launch, entry: string): Runnable {
  const numbers = parametersOf(launch).flatMap(([name, value]) => {
    const number = value instanceof Scalar ? value.data : value;
    return typeof number === 'number' && Number.isInteger(number)
      ? [[name, String(Math.min(number, ALONE.argument))]]
      : [];
  });
  const lets = {
    ...options.lets,
    ...Object.fromEntries(numbers),
    blockDim: `dim3(${launch.blockDim.join()})`,
    gridDim: '1',
  };
  return { text, include, options: { ...options, entry, lets } };
}

/** Executes a program before and after edits. A kernel that its `main` does not get through is executed by itself. */
export class Executions {
  private readonly before = new Map<Launch | undefined, readonly [Outcome, Results]>();

  constructor(
    private readonly original: Runnable,
    private readonly inspected: Outcome,
    /** The kernels that take too long even by themselves. Searches in later texts of the program share it. */
    private readonly tooLong: Set<string>,
  ) {}

  private pair(
    edited: Runnable,
    renamed: Renaming,
    kernels: ReadonlySet<string>,
    launch?: Launch,
  ): readonly [Results, Results] {
    const start = (program: Runnable, name = nameOf): Runnable =>
      launch ? alone(program, launch, name(launch)) : program;
    let known = this.before.get(launch);
    if (!known) {
      const outcome = launch ? drain(survey(start(this.original))) : this.inspected;
      const isTooLong = launch !== undefined && outcome.trace.projectedSteps() > STEPS.least;
      const results = isTooLong ? { launches: [], faults: 0 } : resultsOf(start(this.original), outcome, nameOf);
      this.before.set(launch, (known = [outcome, results]));
    }
    const [outcome, before] = known;
    if (launch && before.launches.length === 0) this.tooLong.add(launch.kernel);
    // Of a program that does not end, only the launches that do can be compared.
    const most =
      before.output === undefined ? before.launches.findLastIndex(({ kernel }) => kernels.has(kernel)) + 1 : Infinity;
    if (most === 0 || before.launches.length === 0) return [before, { launches: [], faults: 0 }];
    return [before, resultsOf(start(edited, renamed), outcome, renamed, most)];
  }

  /** The kernels of these launches that were seen to write the same bits, or why the edit changes a result. */
  compare(edited: Runnable, { launches: now }: Trace, launches: readonly Launch[]): Map<string, Executed> | string {
    const names = new Map(this.inspected.trace.launches.map((launch, i) => [nameOf(launch), nameOf(now[i] ?? launch)]));
    const renamed: Renaming = (launch) => names.get(nameOf(launch)) ?? nameOf(launch);
    const executed = new Map<string, Executed>();
    const kernels = new Set(launches.map(({ kernel }) => kernel));
    const attempt = (launch?: Launch): string | undefined => {
      const [before, after] = this.pair(edited, renamed, kernels, launch);
      for (const { kernel, hash, isWhole } of before.launches.slice(0, after.launches.length))
        if (hash !== undefined) executed.set(kernel, launch ? 'alone' : isWhole ? 'whole' : 'some blocks');
      return whyOtherResults(before, after);
    };
    let why = attempt();
    const left = new Map(
      launches
        .filter(({ kernel }) => !executed.has(kernel) && !this.tooLong.has(kernel))
        .map((launch) => [launch.kernel, launch]),
    );
    for (const launch of this.inspected.language === 'cpp' ? [...left.values()].slice(0, ALONE.kernels) : [])
      why ??= attempt(launch);
    return why ?? executed;
  }
}

/** How an edit of these kernels was confirmed, in sentences. */
export function confirmationOf(executed: ReadonlyMap<string, Executed>, launches: readonly Launch[]): string {
  const ways = launches.map(({ kernel }) => executed.get(kernel));
  const traced = 'Every use was followed in the source, and the edited text was traced.';
  if (ways.includes(undefined))
    return `${traced} It was not executed with data: the problem is too large, or its results are not known.`;
  const what = ways.includes('alone')
    ? 'One block of the kernel was'
    : ways.includes('some blocks')
      ? 'Three blocks of the kernel were'
      : 'The kernel was';
  return `${traced} ${what} executed before and after, and wrote the same bits.`;
}
