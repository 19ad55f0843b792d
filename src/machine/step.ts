import { type Pause, type Run, drain } from './signals.ts';

// Compiled code is plain closures, and most of it never waits. Code that does wait, at a barrier or for a tick, gives
// the rest of its work as a generator, which each caller extends with its own rest.

/** The work that remains after a pause. Whoever gets one must run it before anything else. */
export class Paused<T> {
  constructor(readonly rest: Run<T>) {}
}

export type Step<T> = T | Paused<T>;

/** For use in a generator: `yield* finish(step)`. */
export function* finish<T>(step: Step<T>): Run<T> {
  return step instanceof Paused ? yield* step.rest : step;
}

/** A generator that takes its step only once it is run. */
export function* later<T>(code: () => Step<T>): Run<T> {
  return yield* finish(code());
}

/** For code that has no barrier: types, constants and predicates. */
export function atOnce<T>(step: Step<T>): T {
  return step instanceof Paused ? drain(step.rest) : step;
}

function* resumed<T>(pause: Pause, run: Run<T>): Run<T> {
  yield pause;
  return yield* run;
}

/** Runs a generator as far as its first pause. */
export function start<T>(run: Run<T>): Step<T> {
  const first = run.next();
  return first.done ? first.value : new Paused(resumed(first.value, run));
}

function* followed<A, B>(run: Run<A>, next: (value: A) => Step<B>): Run<B> {
  return yield* finish(next(yield* run));
}

export function after<A, B>(step: Step<A>, next: (value: A) => Step<B>): Step<B> {
  return step instanceof Paused ? new Paused(followed(step.rest, next)) : next(step);
}

/** Pauses for a tick, and then goes on. */
export function afterTick<T>(code: () => Step<T>): Paused<T> {
  return new Paused(resumed('tick', later(code)));
}

function* caught<T>(run: Run<T>, handle: (error: unknown) => T): Run<T> {
  try {
    return yield* run;
  } catch (error) {
    return handle(error);
  }
}

/** `catch`, for the part of a step that comes after its pause. */
export function catching<T>({ rest }: Paused<T>, handle: (error: unknown) => T): Paused<T> {
  return new Paused(caught(rest, handle));
}

function* cleaned<T>(run: Run<T>, cleanUp: () => void): Run<T> {
  try {
    return yield* run;
  } finally {
    cleanUp();
  }
}

/** `try { return code() } finally { cleanUp() }`, where the code may pause. */
export function ensuring<T>(code: () => Step<T>, cleanUp: () => void): Step<T> {
  let step: Step<T> | undefined;
  try {
    step = code();
    return step instanceof Paused ? new Paused(cleaned(step.rest, cleanUp)) : step;
  } finally {
    if (!(step instanceof Paused)) cleanUp();
  }
}

/** Takes `count` steps in turn, and gives their results. */
export function collect<T>(count: number, code: (index: number) => Step<T>, results: T[] = []): Step<T[]> {
  while (results.length < count) {
    const step = code(results.length);
    if (step instanceof Paused) return after(step, (result) => (results.push(result), collect(count, code, results)));
    results.push(step);
  }
  return results;
}
