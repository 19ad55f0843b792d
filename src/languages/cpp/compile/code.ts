import { Paused, type Step, after, catching } from '../../../machine/step.ts';
import type { Result, Unknown } from '../../../machine/value.ts';
import type { Scope } from '../types/scope.ts';
import type { Context } from './context.ts';

// The shapes of compiled code. The closures here are on every hot path, so none of them captures its own parameters:
// what must wait for a pause is handed to a function of its own.

/** An expression or a statement, compiled once and run many times. */
export type Code<T = Result> = (cx: Context, scope: Scope) => Step<T>;

/** What an operator does with its operands. */
export type Apply<A, B, R = Result> = (cx: Context, scope: Scope, a: A, b: B) => Step<R>;

function recovering<R>({ m }: Context, step: Paused<R | Unknown>): Paused<R | Unknown> {
  return catching(step, (error) => m.recover(error));
}

/** A refusal becomes a diagnostic at the innermost expression, and an unknown value. */
function applied<A, B, R>(apply: Apply<A, B, R>, cx: Context, scope: Scope, a: A, b: B): Step<R | Unknown> {
  try {
    const step = apply(cx, scope, a, b);
    return step instanceof Paused ? recovering<R>(cx, step) : step;
  } catch (error) {
    return cx.m.recover(error);
  }
}

function applyLater<A, B, R>(
  apply: Apply<A, B, R>,
  cx: Context,
  scope: Scope,
  first: Step<A>,
  second: Code<B> | Paused<B>,
): Step<R | Unknown> {
  return after(first, (a) =>
    after(second instanceof Paused ? second : second(cx, scope), (b) => applied(apply, cx, scope, a, b)),
  );
}

const nothing = (): undefined => undefined;

/** Code that works out its operands itself. */
export function nullary<R>(apply: Code<R>): Code<R | Unknown> {
  return (cx, scope) => applied(apply, cx, scope, undefined, undefined);
}

export function unary<A, R>(operand: Code<A>, apply: Apply<A, undefined, R>): Code<R | Unknown> {
  return (cx, scope) => {
    const a = operand(cx, scope);
    return a instanceof Paused ? applyLater(apply, cx, scope, a, nothing) : applied(apply, cx, scope, a, undefined);
  };
}

export function binary<A, B, R>(first: Code<A>, second: Code<B>, apply: Apply<A, B, R>): Code<R | Unknown> {
  return (cx, scope) => {
    const a = first(cx, scope);
    if (a instanceof Paused) return applyLater(apply, cx, scope, a, second);
    const b = second(cx, scope);
    return b instanceof Paused ? applyLater(apply, cx, scope, a, b) : applied(apply, cx, scope, a, b);
  };
}
