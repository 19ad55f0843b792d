import type { Run } from '../../../machine/signals.ts';
import { Paused, type Step, catching, finish } from '../../../machine/step.ts';
import type { Value } from '../../../machine/value.ts';
import type { Context } from './context.ts';
import type { Scope } from './scope.ts';

// A function literal in a closure costs an allocation at each call, even where it is not reached. So the parts of compiled
// code that follow a pause are named functions, and these join them.

/** A compiled expression. */
export type Code<T = Value> = (cx: Context, scope: Scope) => Step<T>;

/** A compiled statement gives true if some threads go on to the next one, and leaves them in the machine's mask. */
export type Flow = Code<boolean>;

export type Next<A, T> = (cx: Context, scope: Scope, value: A) => Step<T>;

/** For use in a generator. Nothing is evaluated until the result is run. */
export function* running<T>(code: Code<T>, cx: Context, scope: Scope): Run<T> {
  return yield* finish(code(cx, scope));
}

function* resumed<A, T>({ rest }: Paused<A>, next: Next<A, T>, cx: Context, scope: Scope): Run<T> {
  return yield* finish(next(cx, scope, yield* rest));
}

export function withValue<A, T>(code: Code<A>, next: Next<A, T>): Code<T> {
  return (cx, scope) => {
    const value = code(cx, scope);
    return value instanceof Paused ? new Paused(resumed(value, next, cx, scope)) : next(cx, scope, value);
  };
}

export function withBoth<A, B, T>(
  first: Code<A>,
  second: Code<B>,
  next: (cx: Context, scope: Scope, a: A, b: B) => Step<T>,
): Code<T> {
  function* resume(cx: Context, scope: Scope, left: Step<A>, right?: Paused<B>): Run<T> {
    const a = yield* finish(left);
    return yield* finish(next(cx, scope, a, yield* finish(right ?? second(cx, scope))));
  }
  return (cx, scope) => {
    const a = first(cx, scope);
    if (a instanceof Paused) return new Paused(resume(cx, scope, a));
    const b = second(cx, scope);
    return b instanceof Paused ? new Paused(resume(cx, scope, a, b)) : next(cx, scope, a, b);
  };
}

/** Runs each in turn, and gives their values. */
export function allOf<T>(codes: readonly Code<T>[]): Code<T[]> {
  function* resume(cx: Context, scope: Scope, values: T[], at: number, { rest }: Paused<T>): Run<T[]> {
    values[at] = yield* rest;
    for (let i = at + 1; i < codes.length; i++) values[i] = yield* finish(codes[i](cx, scope));
    return values;
  }
  return (cx, scope) => {
    const values = new Array<T>(codes.length);
    for (let i = 0; i < codes.length; i++) {
      const value = codes[i](cx, scope);
      if (value instanceof Paused) return new Paused(resume(cx, scope, values, i, value));
      values[i] = value;
    }
    return values;
  };
}

/** Runs each in turn, for as long as some threads go on. */
export function inTurn(flows: readonly Flow[]): Flow {
  function* resume(cx: Context, scope: Scope, at: number, { rest }: Paused<boolean>): Run<boolean> {
    let goesOn = yield* rest;
    for (let i = at + 1; goesOn && i < flows.length; i++) goesOn = yield* finish(flows[i](cx, scope));
    return goesOn;
  }
  if (flows.length === 1) return flows[0];
  return (cx, scope) => {
    for (let i = 0; i < flows.length; i++) {
      const goesOn = flows[i](cx, scope);
      if (goesOn !== true) return goesOn === false ? false : new Paused(resume(cx, scope, i, goesOn));
    }
    return true;
  };
}

/** `try { code } catch (error) { handle }` */
export function orElse<T>(code: Code<T>, handle: (cx: Context, error: unknown) => T): Code<T> {
  const resume = (cx: Context, step: Paused<T>): Paused<T> => catching(step, (error) => handle(cx, error));
  return (cx, scope) => {
    try {
      const step = code(cx, scope);
      return step instanceof Paused ? resume(cx, step) : step;
    } catch (error) {
      return handle(cx, error);
    }
  };
}

function* repeatedAfter({ rest }: Paused<boolean>, turn: () => Step<boolean>): Run<void> {
  for (let goesOn = yield* rest; goesOn;) goesOn = yield* finish(turn());
}

/** Takes turns until one gives false. However many of them pause, there is one generator. */
export function repeatedly(turn: () => Step<boolean>): Step<void> {
  for (;;) {
    const goesOn = turn();
    if (goesOn !== true) return goesOn === false ? undefined : new Paused(repeatedAfter(goesOn, turn));
  }
}
