/** CuTe would refuse this: a `static_assert`, or a crash at run time. The message gives the numbers and a way out. */
export class CuteError extends Error {
  override readonly name: string = 'CuteError';

  /** Each template that does not apply throws one. Recording a stack would be most of its cost. */
  constructor(message?: string) {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Runs `body`, and puts `context` in front of a refusal's message, so that it names the user's own operands. */
export function within<T>(context: () => string, body: () => T): T {
  try {
    return body();
  } catch (error) {
    if (error instanceof CuteError) error.message = `${context()}: ${error.message}`;
    throw error;
  }
}

/** Undefined if CuTe refuses. */
export function unlessRefused<T>(body: () => T): T | undefined {
  try {
    return body();
  } catch (error) {
    if (error instanceof CuteError) return undefined;
    throw error;
  }
}
