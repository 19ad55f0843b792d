import { CuteError } from '../algebra/error.ts';
import { type Cause, type Reason, causeOf } from '../tensor/cause.ts';
import type { Mask } from '../tensor/mask.ts';
import type { Span } from './span.ts';
import type { ThreadBlock } from './block.ts';
import type { CallPath } from './trace.ts';

/** Thrown often, and always caught. Recording a stack would be most of its cost. */
export class Signal extends Error {
  constructor(message: string) {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** The code may well be right, but we cannot follow it. What it would give becomes unknown, with this reason. */
export class Unsupported extends Signal {}

/** An operand is unknown, so the result is too, for the same reason. Nothing new is reported. */
export class UnknownOperand extends Signal {
  override readonly cause: Cause;

  constructor(reason: Reason) {
    const cause = causeOf(reason);
    super(cause.text);
    this.cause = cause;
  }
}

/** The program ends here: `exit`, a failed `assert`, or a limit. */
export class Halt extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

/** A template does not apply to these arguments. Overload resolution goes on to the next one. */
export class SubstitutionFailure extends CuteError {}

/** Threads that are held at one place. */
export interface Waiter {
  readonly block: ThreadBlock;
  readonly mask: Mask;
  readonly span: Span;
  readonly path: CallPath;
  readonly reason: string;
}

/** What a strand yields when it cannot go on. */
export interface Wait {
  ready(): boolean;
  /** Whether it may be resumed before it is ready, as a `try_wait` may. */
  readonly polls: boolean;
  waiters(): Waiter[];
}

/** `tick` lets the caller cancel or show progress. A wait goes no further than its launch. */
export type Pause = 'tick' | Wait;

export type Run<T> = Generator<Pause, T, void>;

/** Runs to the end, for code that has no barrier: types, constants and predicates. */
export function drain<T>(run: Generator<unknown, T, void>): T {
  for (;;) {
    const step = run.next();
    if (step.done) return step.value;
  }
}
