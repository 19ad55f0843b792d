import { CuteError } from '../../algebra/error.ts';

/** The code may well be right, but we cannot follow it. What it would give becomes unknown, with this reason. */
export class Unsupported extends Error {}

/** An operand is unknown, so the result is too, for the same reason. Nothing new is reported. */
export class UnknownOperand extends Error {}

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

/** `tick` lets the caller cancel or show progress. `barrier` lets the other warps of the block catch up. */
export type Pause = 'tick' | 'barrier';

export type Run<T> = Generator<Pause, T, void>;

/** Runs to the end, for code that has no barrier: types, constants and predicates. */
export function drain<T>(run: Generator<unknown, T, void>): T {
  for (;;) {
    const step = run.next();
    if (step.done) return step.value;
  }
}
