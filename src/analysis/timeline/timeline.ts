import type { Fault } from '../../machine/fault.ts';
import type { Dim3 } from '../../machine/report.ts';
import type { Span } from '../../machine/span.ts';

// What the warps of a block do to keep in order. It is plain data, and crosses the worker boundary.
// A column is no time. Each step is as far left as the steps that it must follow allow.

/** The warps of one block that do the same. */
export interface TimelineRow {
  /** Such as `warps 0-7`. */
  readonly name: string;
  readonly block: Dim3;
  readonly role?: 'producer' | 'consumer';
}

export interface TimelineStep {
  readonly row: number;
  /** A wait lasts until what it waits for, and a `flight` until the first wait that shows it to be over. */
  readonly first: number;
  readonly last: number;
  /** A `flight` is an asynchronous copy or MMA. A `sync` is an arrival and a wait in one, and `stuck` a wait that never ends. */
  readonly kind: 'access' | 'flight' | 'init' | 'arrive' | 'wait' | 'sync' | 'fence' | 'stuck';
  /** Such as `wait` and `full[1]`, or `TMA load` and `sA sB`. */
  readonly verb: string;
  readonly name: string;
  /** Its place in a ring of buffers or of mbarriers. */
  readonly stage?: number;
  /** All that is known of it, as a sentence with no full stop. */
  readonly text: string;
  readonly span: Span;
  readonly callers: readonly Span[];
  /** Of those lines, the one that says most: the outermost that only synchronises, or only uses data. */
  readonly place: Span;
  /** For a wait: the arrivals and flights that it follows. */
  readonly causes: readonly number[];
}

export interface TimelineFault extends Pick<Fault, 'kind' | 'severity' | 'message' | 'cell'> {
  /** Its place among the faults of the execution. */
  readonly index: number;
  readonly steps: readonly number[];
}

export interface Timeline {
  readonly title: string;
  readonly block: Dim3;
  readonly rows: readonly TimelineRow[];
  readonly steps: readonly TimelineStep[];
  readonly columns: number;
  /** The columns that stand for many which are left out. */
  readonly cuts: readonly number[];
  readonly faults: readonly TimelineFault[];
  readonly notes: readonly string[];
}
