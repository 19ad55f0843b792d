import type { MmaOperation } from '../atoms/catalogue/operation.ts';
import type { Grid } from './block.ts';
import type { Touch } from './guard.ts';
import type { Machine } from './machine.ts';
import type { Dim3 } from './report.ts';
import type { Run } from './signals.ts';
import type { Span } from './span.ts';
import type { Launch } from './trace.ts';
import type { Result } from './value.ts';

// How the tools of `execute` mode look into a run.

export interface Probe {
  /** A name has been given a value, or a variable that holds a number. */
  named?(name: string, value: Result): void;
  /** A statement that holds no other has run. */
  ran?(span: Span): void;
  touched?(touch: Touch): void;
  multiplied?(op: MmaOperation): void;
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
