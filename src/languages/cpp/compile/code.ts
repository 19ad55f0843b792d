import { Paused, type Step, after, catching } from '../../../machine/step.ts';
import type { Result, Unknown } from '../../../machine/value.ts';
import type { Scope, Slots } from '../types/scope.ts';
import type { Context } from './context.ts';

// The shapes of compiled code. The closures here are on every hot path, so none of them captures its own parameters:
// what must wait for a pause is handed to a function of its own.

/** An expression or a statement, compiled once and run many times. */
export interface Code<T = Result> {
  (cx: Context, scope: Scope): Step<T>;
  /** Set for a literal or a plain name, which an operator reads without a call. */
  readonly operand?: Operand<T>;
}

/**
 * Where an operator finds one operand. A name is bound when its code first runs: to a slot of the scope that is so many
 * scopes further out. An empty slot belongs to a later declaration, and the name is then looked up.
 */
export class Operand<T> {
  private boundIn: Slots | undefined = undefined;
  private hops = 0;
  private slot = -1;

  constructor(
    private readonly name?: string,
    private readonly constant?: T,
  ) {}

  /** The literal, or what the name's slot holds. Undefined where the code has to run. */
  held(scope: Scope): T | undefined {
    if (this.name === undefined) return this.constant;
    if (scope.names.slots !== this.boundIn) this.bind(scope, this.name);
    if (this.slot < 0) return undefined;
    let home = scope;
    for (let i = this.hops; i > 0; i--) home = home.parent as Scope;
    return home.names.held[this.slot] as T | undefined;
  }

  private bind(from: Scope, name: string): void {
    this.boundIn = from.names.slots;
    this.slot = -1;
    this.hops = 0;
    for (let scope: Scope | undefined = from; scope?.names.slots; scope = scope.parent, this.hops++) {
      this.slot = scope.names.slots.get(name) ?? -1;
      if (this.slot >= 0) return;
    }
  }
}

export function leaf<T>(operand: Operand<T>, code: Code<T>): Code<T> {
  return Object.assign((cx: Context, scope: Scope) => operand.held(scope) ?? code(cx, scope), { operand });
}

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

export function unary<A, R>(code: Code<A>, apply: Apply<A, undefined, R>): Code<R | Unknown> {
  const { operand } = code;
  return (cx, scope) => {
    let a: Step<A> | undefined = operand?.held(scope);
    if (a === undefined && (a = code(cx, scope)) instanceof Paused) return applyLater(apply, cx, scope, a, nothing);
    return applied(apply, cx, scope, a as A, undefined);
  };
}

export function binary<A, B, R>(first: Code<A>, second: Code<B>, apply: Apply<A, B, R>): Code<R | Unknown> {
  const [left, right] = [first.operand, second.operand];
  return (cx, scope) => {
    let a: Step<A> | undefined = left?.held(scope);
    if (a === undefined && (a = first(cx, scope)) instanceof Paused) return applyLater(apply, cx, scope, a, second);
    let b: Step<B> | undefined = right?.held(scope);
    if (b === undefined && (b = second(cx, scope)) instanceof Paused) return applyLater(apply, cx, scope, a, b);
    return applied(apply, cx, scope, a as A, b as B);
  };
}
