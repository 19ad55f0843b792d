import { CuteError } from '../../../algebra/error.ts';
import type { Span } from '../../../machine/span.ts';
import type { Instance } from './value.ts';

/** A Python exception on its way up. One that the interpreter raises has only the name of a built-in class. */
export class Raised extends CuteError {
  /** Set by the user's own `raise` or `assert`, which ends the program. After any other error the run goes on. */
  raisedAt: Span | undefined;

  constructor(
    readonly kind: string,
    message: string,
    readonly exception?: Instance,
  ) {
    super(message);
  }
}

export function fail(kind: string, message: string): never {
  throw new Raised(kind, message);
}
