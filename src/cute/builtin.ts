import { CuteError } from '../algebra/error.ts';
import { Basis, type IntTuple, Underscore, isInt } from '../algebra/int-tuple.ts';
import type { Int } from '../algebra/int.ts';
import { type AnyLayout, type Layout, type Tiler, isLayout, requirePlain } from '../algebra/layout.ts';
import type { Term } from '../algebra/term.ts';
import { someLeaf } from '../algebra/tree.ts';
import { asScalar } from '../machine/conversion.ts';
import type { Machine } from '../machine/machine.ts';
import { forgetReachable, load, spill } from '../machine/memory.ts';
import { eachGroup, isSplit } from '../machine/per-thread.ts';
import { noteRecipe } from '../machine/recipe.ts';
import { asUniform, atSample, sampleOf } from '../machine/sampled.ts';
import { type Run, UnknownOperand, Unsupported, drain } from '../machine/signals.ts';
import { modest } from '../machine/size-limit.ts';
import { isScheduled } from '../machine/strand.ts';
import { describeKind } from '../machine/summary.ts';
import { toTerm } from '../machine/terms.ts';
import { QualifiedType, type Type, asValue, isType } from '../machine/type.ts';
import {
  Address,
  Entity,
  NOTHING,
  type PerThread,
  type Result,
  Struct,
  Unknown,
  type Value,
} from '../machine/value.ts';
import { Pointer } from '../tensor/iterator.ts';
import type { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { remembered } from './memo.ts';

/** The arguments of one call of a library function. Each getter refuses the wrong kind, and passes an unknown on. */
export class Call {
  readonly args: readonly Value[];

  constructor(
    readonly m: Machine,
    /** The arguments before they were read, for functions that write to one. */
    readonly refs: readonly Result[],
    readonly templateArgs: readonly Value[],
  ) {
    this.args = refs.map((ref) => load(m, ref));
  }

  value(i: number): Value {
    if (i >= this.args.length)
      throw new CuteError(`it needs at least ${i + 1} argument${i === 0 ? '' : 's'}, and got ${this.args.length}`);
    return this.args[i];
  }

  expect<T extends Value>(i: number, what: string, test: (value: Value) => value is T): T {
    const value = this.value(i);
    if (test(value)) return value;
    if (value instanceof Unknown) throw new UnknownOperand(value.cause);
    // A program may teach CuTe its own iterators, functions and atoms.
    if (value instanceof Struct) throw new Unsupported(`it is not followed with \`${value.type.name}\` as ${what}`);
    throw new CuteError(`expected ${what}, but got ${describeKind(value)}`);
  }

  instance<T extends Value>(i: number, what: string, kind: abstract new (...args: never[]) => T): T {
    return this.expect(i, what, (value): value is T => value instanceof kind);
  }

  tensor(i: number): Tensor {
    return this.instance(i, 'a tensor', Tensor);
  }

  pointer(i: number): Pointer {
    const value = this.value(i);
    return value instanceof Address ? spill(this.m, value.target) : this.instance(i, 'a pointer', Pointer);
  }

  text(i: number): string {
    return this.expect(i, 'a string', (value) => typeof value === 'string');
  }

  scalar(i: number): Scalar {
    return asScalar(this.value(i)) ?? this.expect(i, 'a number', (_value): _value is never => false);
  }

  /** NaN if it is unknown, or differs between threads. */
  number(i: number): number {
    return this.value(i) instanceof Unknown ? NaN : (this.m.mask.uniform(this.scalar(i).data) ?? NaN);
  }

  anyLayout(i: number): AnyLayout {
    return this.expect(i, 'a layout', isLayout);
  }

  layout(i: number): Layout {
    return requirePlain(this.anyLayout(i), `argument ${i + 1}`);
  }

  term(i: number): Term {
    return toTerm(this.m, this.value(i));
  }

  int(i: number): Int {
    const term = this.term(i);
    return isInt(term) ? term : this.expect(i, 'an integer', (_value): _value is never => false);
  }

  intTuple(i: number): IntTuple {
    return asIntTuple(this.m, this.value(i));
  }

  tiler(i: number): Tiler {
    const term = this.term(i);
    if (!someLeaf<unknown>(term, (leaf) => !isLayout(leaf) && !isIntLeaf(leaf))) return term as Tiler;
    throw new CuteError(`expected a shape, a layout or a tile, but got ${describeKind(this.args[i])}`);
  }

  indices(): number[] {
    return this.templateArgs.map((arg) => constantOf(arg));
  }

  index(i: number): number {
    if (i >= this.templateArgs.length) throw new CuteError('an integer is missing between < and >');
    return constantOf(this.templateArgs[i]);
  }

  type(i: number): Type {
    if (i >= this.templateArgs.length) throw new CuteError('a type is missing between < and >');
    return asType(this.templateArgs[i]);
  }
}

function isIntLeaf(leaf: unknown): boolean {
  return isInt(leaf) || leaf instanceof Basis || leaf instanceof Underscore;
}

export function asIntTuple(m: Machine, value: Value): IntTuple {
  const term = toTerm(m, value);
  if (!someLeaf<unknown>(term, (leaf) => !isIntLeaf(leaf))) return term as IntTuple;
  throw new CuteError(`expected an integer or a tuple of integers, but got ${describeKind(value)}`);
}

export function asType(value: Value): Type {
  if (value instanceof Unknown) throw new UnknownOperand(value.cause);
  if (value instanceof QualifiedType) return asType(value.of);
  if (isType(value)) return value;
  throw new CuteError(`expected a type, but got ${describeKind(value)}`);
}

/** The integer that a template argument or an array length stands for. */
export function constantOf(value: Value): number {
  if (value instanceof Unknown) throw new UnknownOperand(value.cause);
  const data = asScalar(asValue(value))?.data;
  if (typeof data === 'number') return data;
  throw new CuteError(
    `expected a compile-time integer, but got ${data ? 'one that differs between threads' : describeKind(value)}`,
  );
}

export interface Definition {
  /** A method has a leading dot, and takes its object as argument 0. */
  readonly name: string;
  readonly signature: string;
  readonly help: string;
  readonly call?: (call: Call) => Result;
  /** In place of `call`, for a function that can pause or call back into the program. */
  readonly run?: (call: Call) => Run<Result>;
  /** Picks the argument that it writes through, whose contents become unknown if the call cannot be followed. */
  readonly writes?: (args: readonly Value[]) => Value | undefined;
  /** Says which memory that C++ passes by reference it gets as a pointer, without that being read. */
  readonly takesAddress?: (place: Pointer) => boolean;
  /** Set if it does nothing but give a result. */
  readonly isPure?: boolean;
  /** Set if its result holds copies of its arguments. */
  readonly keepsArguments?: boolean;
  /** Set if its template arguments keep their `const` and their references. */
  readonly keepsQualifiers?: boolean;
}

/** A library function, with any template arguments that its name was given. */
export class Builtin extends Entity {
  constructor(
    readonly definition: Definition,
    readonly templateArgs: readonly Value[] = [],
  ) {
    super(definition.name);
  }
}

export function fn(
  signature: string,
  help: string,
  call: (call: Call) => Result,
  writes?: Definition['writes'],
): Definition {
  return { name: /^\.?[\w:]+/.exec(signature)?.[0] ?? signature, signature, help, call, writes };
}

export const pure = (definition: Definition): Definition => ({ ...definition, isPure: true });

export function pausing(signature: string, help: string, run: (call: Call) => Run<Result>): Definition {
  return { ...fn(signature, help, () => 0), call: undefined, run };
}

/** In the units of `Machine.work`. */
const BUILTIN_WORK = 12;

/** Gives an unknown value, and a diagnostic, where the function refuses. */
function recoverCall({ definition }: Builtin, call: Call, error: unknown): Unknown {
  const unknown = call.m.recover(error, `${definition.name.replace(/^\./, '')}: `);
  // A copy or a signal that is left out may be what others wait for.
  if (error instanceof UnknownOperand && isScheduled(call.m) && (definition.writes || definition.run))
    call.m.recorder.notFollowed(unknown.cause);
  const written = definition.writes?.(call.args);
  const lost = call.args.filter((arg) => arg instanceof Unknown);
  forgetReachable(call.m, written === undefined ? lost : [written], unknown.cause);
  return unknown;
}

/** Every front end calls the library through this. A refusal gives an unknown value and a diagnostic. */
export function* runBuiltin(builtin: Builtin, call: Call): Run<Result> {
  const { name, definition } = builtin;
  const { m, args, templateArgs } = call;
  if (!definition.isPure) {
    m.effects++;
    m.lockstep?.refuse();
  }
  const split = args.findIndex(isSplit);
  const withArgument = (i: number, value: Value): Run<Result> =>
    runBuiltin(builtin, new Call(m, args.with(i, value), templateArgs));
  if (split >= 0) return eachGroup(m, (args[split] as PerThread).groups, (own) => drain(withArgument(split, own)));
  const moved = definition.writes && m.mode === 'inspect' ? args.findIndex((arg) => sampleOf(arg)) : -1;
  if (moved >= 0) {
    const isWritten = definition.writes?.(args) === args[moved];
    return yield* atSample(m, args[moved], isWritten, (sample) => withArgument(moved, sample));
  }
  m.extraWork += BUILTIN_WORK;
  let result: Result;
  try {
    result = definition.run
      ? yield* definition.run(call)
      : remembered(m, name, [...args, ...templateArgs], () => definition.call?.(call) ?? NOTHING);
    if (Array.isArray(result)) modest(result, 'the result');
    m.made(result, name, args);
  } catch (error) {
    result = recoverCall(builtin, call, error);
  }
  if (definition.call && !definition.writes) {
    if (result instanceof Unknown) result = asUniform(m, result, args);
    const again = (other: Machine): unknown => definition.call?.(new Call(other, args, templateArgs));
    noteRecipe(m, result, { name, templateArgs, operands: args, again });
  }
  return result;
}
