import type { Job, Stream } from '../../protocol/replies.ts';
import type { Toolchain } from './toolchain.ts';

/** The job cannot go on, for a reason that the user can act on. */
export class JobError extends Error {}

/** What a running job has, and how it reports. */
export interface JobContext {
  readonly id: string;
  readonly tools: Toolchain;
  /** Its own, and removed when it ends. */
  readonly folder: string;
  /** Aborted on a cancel and at a limit, with the reason to throw. */
  readonly signal: AbortSignal;
  step(text: string): void;
  write(stream: Stream, text: string): void;
  report(change: Partial<Pick<Job, 'diagnostics' | 'harness' | 'isCompiledOnly'>>): void;
}
