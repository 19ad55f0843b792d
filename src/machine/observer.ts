import type { MmaOperation } from '../atoms/catalogue/operation.ts';
import type { ScalarType } from '../numerics/scalar-type.ts';
import type { Buffer } from '../tensor/buffer.ts';
import type { Mask } from '../tensor/mask.ts';
import type { Grid } from './block.ts';
import type { Touch } from './guard.ts';
import type { Machine } from './machine.ts';
import type { Dim3 } from './report.ts';
import type { Run } from './signals.ts';
import type { Span } from './span.ts';
import type { Launch } from './trace.ts';
import type { Result } from './value.ts';

// How the tools of `execute` mode look into a run.

/** One use of a barrier, from the first arrival to the last. */
export interface Phase {
  readonly barrier: object;
  readonly number: number;
}

/** What threads do to keep in order. A `wait` that ends is followed by its `pass`. */
export interface Signal {
  readonly kind: 'init' | 'arrive' | 'complete' | 'wait' | 'pass' | 'commit' | 'wait_group' | 'fence';
  /** Of the barrier, the queue or the fence. */
  readonly name: string;
  readonly phase?: Phase;
  /** For an mbarrier: where it lies. */
  readonly place?: { readonly buffer: Buffer; readonly bit: number };
  /** For an arrival, the bytes that it expects. For `wait_group`, the groups that may stay in flight. */
  readonly amount?: number;
  /** The running threads, unless given. */
  readonly threads?: Mask;
  /** For a wait: what it still lacks. */
  readonly reason?: () => string;
}

export interface Probe {
  /** A name has been given a value, or a variable that holds a number. */
  named?(name: string, value: Result): void;
  /** A statement that holds no other has run. */
  ran?(span: Span): void;
  touched?(touch: Touch): void;
  multiplied?(op: MmaOperation): void;
  /** The running threads have each made a 16-bit float, by a conversion or an intrinsic. */
  rounded?(type: ScalarType): void;
  signalled?(signal: Signal): void;
}

export interface RunningLaunch {
  readonly m: Machine;
  readonly launch: Launch;
  readonly grid: Grid;
  /** Runs every block, or only the cluster of the given one. It can be called again after the program has ended. */
  run(block?: Dim3): Run<void>;
}

export interface Observer {
  /** Called before the program starts. */
  start(m: Machine): void;
  /** Runs a launch, in place of `run()`. */
  launch(launch: RunningLaunch): Run<void>;
}
