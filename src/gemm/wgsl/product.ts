import type { Lines } from './text.ts';

/** A fast shader's arithmetic. The step's A starts at entry `a_now` of `a_tile`, and its B at `b_now` of `b_tile`. */
export interface Product {
  readonly directives?: Lines;
  readonly declarations: Lines;
  /** More parameters of `main`. */
  readonly builtins?: string;
  readonly setup: Lines;
  /** Reads a step's first fragments. It runs right after the barrier, and `tail` hides its latency. */
  readonly preload?: Lines;
  /** One step, but for `tail`. */
  readonly body: Lines;
  /** The step's last arithmetic, which needs workgroup memory no more. */
  readonly tail?: Lines;
  readonly epilogue: Lines;
  /** Entries at the start of `a_tile` that the epilogue uses. */
  readonly scratch?: number;
  readonly note: string;
}
