import type { Buffer } from '../tensor/buffer.ts';
import { Pointer } from '../tensor/iterator.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Footprint } from './footprint.ts';
import { type Clock, join } from './order.ts';
import type { Run } from './signals.ts';
import type { Span } from './span.ts';
import type { Value } from './value.ts';

// Launches and copies run at once and in the order of their calls, which every correct program allows. Vector clocks, with
// an agent for each stream, tell which of them a GPU could still be running.

/** The handle of the default stream. `cudaStreamLegacy`, which is 1, names it too. */
export const DEFAULT_STREAM = 0;
/** Of more unfinished work on one buffer, the oldest is forgotten. */
const MOST_PENDING = 256;

/** A launch, a copy or the like, as it was put into a stream. */
export interface Work {
  /** Such as `the copy`. */
  readonly name: string;
  readonly span: Span;
  readonly agent: number;
  /** What is over before it starts. Its own stream's entry counts this work too. */
  readonly clock: Clock;
  readonly uses: Map<Buffer, Use>;
}

export interface Use {
  readonly work: Work;
  readonly read: Footprint;
  readonly written: Footprint;
}

interface Stream {
  readonly agent: number;
  readonly clock: Clock;
  /** False if it was made with `cudaStreamNonBlocking`, so that it and the default stream do not wait for each other. */
  readonly isBlocking: boolean;
}

/** Of a stream or an event, and NaN if it is not known. A null pointer is the default stream. */
export function handleOf(value: Value = DEFAULT_STREAM): number {
  const handle = value instanceof Scalar ? value.data : value instanceof Pointer ? DEFAULT_STREAM : value;
  return typeof handle === 'number' ? handle : NaN;
}

const isOver = ({ agent, clock }: Work, known: Clock): boolean => clock[agent] <= (known[agent] ?? 0);

export class Streams {
  /** The work that is being run. Whatever it starts is a part of it. */
  current: Work | undefined = undefined;
  /** What the host has waited for. */
  private readonly host: Clock = [];
  private readonly streams = new Map<number, Stream>();
  private readonly events = new Map<number, Clock>();
  private readonly pending = new Map<Buffer, Use[]>();

  get isIdle(): boolean {
    return this.pending.size === 0;
  }

  create(handle: number, isBlocking: boolean): Stream {
    const stream = { agent: this.streams.size, clock: Array<number>(this.streams.size + 1).fill(0), isBlocking };
    this.streams.set(handle, stream);
    return stream;
  }

  /** The stream, once it has taken in all that its next work comes after. A negative handle is for a branch of a graph. */
  private ready(handle: number): Stream {
    const named = (own: number): Stream => this.streams.get(own) ?? this.create(own, !(own < 0));
    const [first, stream] = [named(DEFAULT_STREAM), named(handle === 1 ? DEFAULT_STREAM : handle)];
    // Nothing can be said of a stream that is not known.
    if (Number.isNaN(handle)) this.awaitAll();
    join(stream.clock, this.host);
    for (const other of stream === first ? this.streams.values() : [first])
      if (stream.isBlocking && other.isBlocking) join(stream.clock, other.clock);
    return stream;
  }

  /** Gives the function that ends the work. */
  begin(handle: number, name: string, span: Span): () => void {
    if (this.current) return () => undefined;
    const { agent, clock } = this.ready(handle);
    clock[agent]++;
    this.current = { name, span, agent, clock: [...clock], uses: new Map() };
    return () => {
      this.current = undefined;
      if (Number.isNaN(handle)) this.awaitAll();
    };
  }

  /** Runs work of a stream, which is given as the program has it. */
  *run<T>(stream: Value | undefined, name: string, span: Span, work: Run<T>): Run<T> {
    const end = this.begin(handleOf(stream), name, span);
    try {
      return yield* work;
    } finally {
      end();
    }
  }

  record(event: number, handle: number): void {
    this.events.set(event, [...this.ready(handle).clock]);
  }

  /** The stream's later work comes after the event. */
  hold(handle: number, event: number): void {
    if (Number.isNaN(event)) this.awaitAll();
    join(this.ready(handle).clock, this.events.get(event) ?? []);
  }

  /** The later work of one stream comes after all that another has been given. */
  follow(later: number, earlier: number): void {
    join(this.ready(later).clock, this.ready(earlier).clock);
  }

  awaitStream(handle: number): void {
    this.awaitClock(this.ready(handle).clock);
  }

  awaitEvent(event: number): void {
    if (Number.isNaN(event)) this.awaitAll();
    else this.awaitClock(this.events.get(event) ?? []);
  }

  /** Also for a call that is not followed, since it may wait. */
  awaitAll(): void {
    for (const { clock } of this.streams.values()) join(this.host, clock);
    this.pending.clear();
  }

  awaitClock(clock: Clock): void {
    join(this.host, clock);
    for (const [buffer, uses] of this.pending) {
      const left = uses.filter(({ work }) => !isOver(work, this.host));
      if (left.length > 0) this.pending.set(buffer, left);
      else this.pending.delete(buffer);
    }
  }

  /** Whether anything could use the buffer beside the running work: the host, or another stream. */
  mayShare({ owner, space }: Buffer): boolean {
    return owner === 'both' || (space === 'global' && this.streams.size > 1);
  }

  /** The uses of a buffer that may run beside the present work, or beside the host if there is none. */
  rivalsFor(buffer: Buffer): readonly Use[] {
    const [uses = [], { current }] = [this.pending.get(buffer), this];
    return current ? uses.filter(({ work }) => !isOver(work, current.clock)) : uses;
  }

  useOf(work: Work, buffer: Buffer): Use {
    return work.uses.get(buffer) ?? this.add(buffer, { work, read: new Footprint(), written: new Footprint() });
  }

  /** Lets the present work touch what an earlier one did, without running. False if it has to be checked against a rival. */
  repeat(earlier: Work | undefined, buffers: readonly Buffer[]): boolean {
    const { current: work } = this;
    if (!work) return true;
    const isKnown = (buffer: Buffer): boolean => !this.mayShare(buffer) || !!earlier?.uses.has(buffer);
    if (buffers.some((buffer) => !isKnown(buffer) || this.rivalsFor(buffer).length > 0)) return false;
    for (const [buffer, use] of earlier?.uses ?? []) this.add(buffer, { ...use, work });
    return true;
  }

  private add(buffer: Buffer, use: Use): Use {
    use.work.uses.set(buffer, use);
    this.pending.set(buffer, [...(this.pending.get(buffer) ?? []).slice(1 - MOST_PENDING), use]);
    return use;
  }
}
