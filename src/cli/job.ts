import { constants } from 'node:os';
import { submit } from '../companion/jobs.ts';
import { findToolchain } from '../companion/machine/toolchain.ts';
import { Queue } from '../companion/queue/queue.ts';
import type { Include } from '../machine/include.ts';
import { type Job, type Results, isOver } from '../protocol/replies.ts';
import { JOB_LIMITS, type JobKind, readRequest } from '../protocol/requests.ts';
import { EXIT, UsageError, wholeNumber } from './command.ts';
import { cutlassHere, printDiagnostics } from './source.ts';

// What the commands that use the real compiler have in common.

export const JOB_FLAGS = {
  cutlass: { type: 'string' },
  timeout: { type: 'string' },
  json: { type: 'boolean' },
} as const;

export const JOB_USAGE = '[--cutlass DIR] [--timeout SECONDS] [--json]';

interface JobFlags {
  readonly cutlass?: string;
  readonly timeout?: string;
  readonly json?: boolean;
}

/** The text of a job's result, and whether all is well. */
export interface Shown {
  readonly text: string;
  readonly isFine: boolean;
}

/** Jobs run in process groups of their own, which a signal to this process does not reach. */
export function closeOnSignal(close: () => Promise<void>): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => void close().then(() => process.exit(128 + constants.signals[signal])));
}

/** Runs a job as the companion would.  */
export async function runJobCommand<Kind extends JobKind>(
  kind: Kind,
  body: object,
  flags: JobFlags,
  show: (result: Results[Kind]) => Shown,
  include?: Include,
): Promise<number> {
  const seconds =
    flags.timeout === undefined ? undefined : wholeNumber(flags.timeout, '--timeout', JOB_LIMITS.mostSeconds);
  const request = readRequest(kind, { ...body, seconds });
  if (typeof request === 'string') throw new UsageError(request);
  const cutlass = include ? flags.cutlass : cutlassHere(flags.cutlass);
  const queue = new Queue(() => findToolchain(cutlass));
  closeOnSignal(() => queue.close());
  const ticket = submit(queue, kind, request, include);
  // A closed pipe ends this process at once, with no time to wait for the job.
  process.on('exit', () => ticket.abandon());

  const printed = { stdout: '', stderr: '', compiler: '' };
  const progress = (step: string): unknown => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${step}`);
  const job = await new Promise<Job<Kind>>((resolve) =>
    ticket.follow((event) => {
      if (event.type === 'job') {
        progress(event.job.step === 'Running' ? '' : event.job.step);
        if (isOver(event.job)) resolve(event.job as Job<Kind>);
      } else if (flags.json) printed[event.stream] += event.text;
      else {
        progress('');
        process[kind === 'run' && event.stream === 'stdout' ? 'stdout' : 'stderr'].write(event.text);
      }
    }),
  );
  const shown = job.result && show(job.result);
  const { state, diagnostics, harness, result, error } = job;
  if (flags.json)
    process.stdout.write(
      `${JSON.stringify({ version: 1, kind, state, result, error, diagnostics, harness, ...printed })}\n`,
    );
  else {
    process.stdout.write(shown?.text ?? '');
    if (!result) printDiagnostics(diagnostics.filter(({ severity }) => severity === 'error'));
    if (error) process.stderr.write(`cutescope: ${error}\n`);
  }
  return shown?.isFine ? EXIT.fine : EXIT.finding;
}
