import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CuteError } from '../../algebra/error.ts';
import { count } from '../../algebra/format.ts';
import { type Job, type JobEvent, type Results, type Stream, isOver } from '../../protocol/replies.ts';
import { JOB_LIMITS, type JobKind } from '../../protocol/requests.ts';
import type { Toolchain } from '../machine/toolchain.ts';
import { type JobContext, JobError } from '../machine/job.ts';
import { killStrays } from './process.ts';

/** Finished jobs that can still be asked for. */
const KEPT_JOBS = 32;

type Work = (job: JobContext) => Promise<Results[JobKind]>;

/** One job, from when it is queued: its state, all that it has printed, and whoever follows it. */
export class Ticket {
  job: Job;
  private readonly output: JobEvent[] = [];
  private readonly followers = new Set<(event: JobEvent) => void>();
  private readonly stopper = new AbortController();
  private printedBytes = 0;
  private folder: string | undefined;

  constructor(
    kind: JobKind,
    private readonly work: Work,
    private readonly seconds: number,
  ) {
    this.job = { id: randomBytes(12).toString('hex'), kind, state: 'queued', step: 'Waiting', diagnostics: [] };
    setMaxListeners(0, this.stopper.signal);
  }

  /** Gives the events so far, and then each new one. Returns a function that stops that. */
  follow(follower: (event: JobEvent) => void): () => void {
    for (const event of [...this.output, { type: 'job', job: this.job } as const]) follower(event);
    if (!isOver(this.job)) this.followers.add(follower);
    return () => this.followers.delete(follower);
  }

  cancel(): void {
    if (this.job.state === 'queued') this.update({ state: 'cancelled', step: '' });
    this.stopper.abort();
  }

  /** Leaves no process or folder. It waits for nothing, so it also serves when this process is about to end. */
  abandon(): void {
    this.cancel();
    if (this.folder === undefined) return;
    killStrays(this.job.id);
    try {
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    } catch {
      // The program made a part of it that cannot be removed.
    }
    this.folder = undefined;
  }

  update(change: Partial<Job>): void {
    this.job = { ...this.job, ...change };
    for (const follower of this.followers) follower({ type: 'job', job: this.job });
    if (isOver(this.job)) this.followers.clear();
  }

  private write(stream: Stream, whole: string): void {
    const room = JOB_LIMITS.outputBytes - this.printedBytes;
    const bytes = Buffer.from(whole);
    this.printedBytes += bytes.length;
    if (bytes.length > room)
      this.stopper.abort(
        new JobError(`The job printed more than ${JOB_LIMITS.outputBytes / 2 ** 20} MB, and was stopped.`),
      );
    if (room <= 0 || whole === '') return;
    const event = { type: 'output', stream, text: bytes.subarray(0, room).toString() } as const;
    this.output.push(event);
    for (const follower of this.followers) follower(event);
  }

  /** The final state is announced only once the job's processes and folder are gone. */
  async run(tools: Promise<Toolchain>): Promise<void> {
    const { id } = this.job;
    const { signal } = this.stopper;
    const tooLong = new JobError(
      `The job ran for ${count(this.seconds, 'second')}, which is its limit, and was stopped.`,
    );
    const timer = setTimeout(() => this.stopper.abort(tooLong), this.seconds * 1000);
    this.update({ state: 'running', step: 'Starting' });
    let ending: Partial<Job>;
    try {
      this.folder = await mkdtemp(join(tmpdir(), 'cutescope-job-'));
      const result = await this.work({
        id,
        folder: this.folder,
        signal,
        tools: await tools,
        step: (step) => this.update({ step }),
        write: (stream, text) => this.write(stream, text),
        report: (change) => this.update(change),
      });
      signal.throwIfAborted();
      ending = { state: 'done', result };
    } catch (thrown) {
      const error: unknown = signal.aborted ? signal.reason : thrown;
      const isExpected = error instanceof JobError || error instanceof CuteError;
      const message = `${isExpected ? '' : 'Internal error: '}${error instanceof Error ? error.message : error}`;
      ending = signal.aborted && !isExpected ? { state: 'cancelled' } : { state: 'failed', error: message };
    }
    clearTimeout(timer);
    this.abandon();
    this.update({ ...ending, step: '' });
  }
}

/** Runs jobs one at a time, so that none disturbs another's timings or counters. */
export class Queue {
  private readonly tickets = new Map<string, Ticket>();
  private last = Promise.resolve();

  constructor(private readonly tools: () => Promise<Toolchain>) {}

  get all(): Ticket[] {
    return [...this.tickets.values()];
  }

  get isFull(): boolean {
    return this.all.filter(({ job }) => job.state === 'queued').length >= JOB_LIMITS.waiting;
  }

  find(id: string): Ticket | undefined {
    return this.tickets.get(id);
  }

  add(kind: JobKind, work: Work, seconds: number = JOB_LIMITS.seconds): Ticket {
    const ticket = new Ticket(kind, work, seconds);
    for (const { job } of this.all.filter(({ job }) => isOver(job)).slice(0, -KEPT_JOBS)) this.tickets.delete(job.id);
    this.tickets.set(ticket.job.id, ticket);
    this.announcePlaces();
    this.last = this.last.then(async () => {
      if (ticket.job.state === 'queued') await ticket.run(this.tools());
      this.announcePlaces();
    });
    return ticket;
  }

  /** Cancels every job, and waits until nothing of them is left. */
  close(): Promise<void> {
    for (const ticket of this.all) ticket.cancel();
    return this.last;
  }

  private announcePlaces(): void {
    for (const [ahead, ticket] of this.all.filter(({ job }) => !isOver(job)).entries())
      if (ahead > 0) ticket.update({ step: `Waiting for ${count(ahead, 'job')}` });
  }
}
