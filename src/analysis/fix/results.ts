import { volume } from '../../machine/block.ts';
import type { RunningLaunch } from '../../machine/observer.ts';
import type { Outcome } from '../../machine/outcome.ts';
import type { Dim3 } from '../../machine/report.ts';
import { type Run, drain } from '../../machine/signals.ts';
import type { Launch } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { buffersOf, operandsOf } from '../execution/operand.ts';
import { Meter } from '../execution/progress.ts';
import type { Program as Runnable } from '../execution/size.ts';
import { Subject } from '../execution/subject.ts';

/** What a program computes when it is executed with data. Inputs that it does not set are random, and always the same. */
export interface Results {
  /** For each launch that ended: its kernel, and a hash of its buffers. No hash if it wrote nothing that is known. */
  readonly launches: readonly { readonly kernel: string; readonly hash?: number; readonly isWhole: boolean }[];
  /** Absent if the program did not end. */
  readonly output?: string;
  readonly faults: number;
}

/** About a second's work, and some more for each kernel. */
const STEPS = { least: 300_000, perLaunch: 20_000 };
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

function* runSome(running: RunningLaunch): Run<void> {
  const { grid } = running.launch;
  if (!grid || volume(grid) <= MOST_BLOCKS) return yield* running.run();
  const second: Dim3 = grid[0] > 1 ? [1, 0, 0] : grid[1] > 1 ? [0, 1, 0] : [0, 0, 1];
  for (const block of [[0, 0, 0], second, [grid[0] - 1, grid[1] - 1, grid[2] - 1]] as const) yield* running.run(block);
}

/** `inspected` is a run of the program before any edit, which tells what its launches read. */
export function resultsOf(program: Runnable, { trace: inspected }: Outcome): Results {
  const nameOf = ({ kernel, instance }: Launch): string => instance ?? kernel;
  const models = new Map(inspected.launches.toReversed().map((launch) => [nameOf(launch), launch]));
  const launches: Results['launches'][number][] = [];
  const meter = new Meter(STEPS.least + STEPS.perLaunch * models.size, function* (running) {
    const { launch } = running;
    const [model, buffers] = [models.get(nameOf(launch)), buffersOf(launch).map(([buffer]) => buffer)];
    const needsInput = model && buffers.some(({ isBlank }) => isBlank);
    let revisions: number[] = [];
    const run = (): Run<void> => {
      revisions = buffers.map(({ revision }) => revision);
      return runSome(running);
    };
    yield* needsInput ? new Subject({ ...running, run }, operandsOf(inspected, model), {}).run() : run();
    const hash = hashOf(buffers.filter(({ revision }, i) => revision !== revisions[i]));
    launches.push({ kernel: launch.kernel, hash, isWhole: launch.grid !== null && volume(launch.grid) <= MOST_BLOCKS });
  });
  const { trace } = drain(meter.run(program));
  return { launches, output: trace.haltedBy === undefined ? trace.output : undefined, faults: trace.faults.length };
}

/** An edit adds steps, so the limit may end the two runs at different places. */
export function whyOtherResults(before: Results, after: Results): string | undefined {
  const changed = after.launches.find(({ hash }, i) => i < before.launches.length && hash !== before.launches[i].hash);
  if (changed) return `${changed.kernel} would write other values with it`;
  if (after.faults > before.faults) return 'the program would have a race or a bad access with it';
  return before.output !== undefined && after.output !== undefined && before.output !== after.output
    ? 'the program would print something else with it'
    : undefined;
}

/** What the two executions say about an edit in these kernels, as a sentence. */
export function confirmationOf(before: Results, after: Results, kernels: ReadonlySet<string>): string {
  const ended = before.launches
    .slice(0, after.launches.length)
    .filter(({ kernel, hash }) => kernels.has(kernel) && hash !== undefined);
  const traced = 'Every use was followed in the source, and the edited text was traced.';
  if (new Set(ended.map(({ kernel }) => kernel)).size < kernels.size)
    return `${traced} It was not executed with data: the problem is too large, or its results are not known.`;
  const blocks = ended.every(({ isWhole }) => isWhole) ? 'Executed' : 'With some of its blocks executed';
  return `${traced} ${blocks} before and after, it writes the same bits.`;
}
