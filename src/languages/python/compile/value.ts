import { _ } from '../../../algebra/int-tuple.ts';
import type { ScalarType } from '../../../numerics/scalar-type.ts';
import type { Run } from '../../../machine/signals.ts';
import { Cell, Entity, type Value } from '../../../machine/value.ts';
import type { Context } from './context.ts';
import { Names } from './names.ts';
import type { Scope } from './scope.ts';
import type { Definition, Expr } from '../syntax/ast.ts';

// Python's values, as the runtime's. An `int` is a static integer, a `str` a string and a `tuple` a tuple. `None` is the
// slicing mark. The DSL's `Int32(3)` is a `Scalar`, and its class `Int32` a `ScalarType`. The rest are defined here.

export const NONE: Value = _;
export const TRUE = new Entity('True');
export const FALSE = new Entity('False');
export const ELLIPSIS = new Entity('Ellipsis');
export const NOT_IMPLEMENTED = new Entity('NotImplemented');
/** What a variable holds before its first assignment. */
export const UNBOUND = new Entity('unbound');

export const flag = (holds: boolean): Value => (holds ? TRUE : FALSE);

/** A `float`. */
export class Real extends Entity {
  constructor(readonly value: number) {
    super('float');
  }
}

/** An `int` past 2^53. */
export class BigInteger extends Entity {
  constructor(readonly value: bigint) {
    super('int');
  }
}

export function wholeNumber(n: bigint): Value {
  return Number.isSafeInteger(Number(n)) ? Number(n) : new BigInteger(n);
}

let serial = 0;

/** Variables made from now on have a higher `born`. */
export const now = (): number => serial;

/** Anything that can be assigned: a name, an attribute, or the contents of a list. */
export class Variable extends Cell {
  readonly born = ++serial;
}

export class List extends Entity {
  readonly contents: Variable;

  constructor(items: readonly Value[]) {
    super('list');
    this.contents = new Variable('list', items, 0);
  }
}

/** Keys and values, by the text that `keyOf` makes of each key. */
export class Entries extends Entity {
  constructor(readonly map: Map<string, readonly [Value, Value]>) {
    super('entries');
  }
}

/** A `dict`, or a `set`, which has no use for the values. */
export class Dict extends Entity {
  readonly contents: Variable;

  constructor(
    readonly kind: 'dict' | 'set',
    map = new Map<string, readonly [Value, Value]>(),
  ) {
    super(kind);
    this.contents = new Variable(kind, new Entries(map), 0);
  }
}

/** A `dynamic` range is a loop of the compiled code, and a `static` one is unrolled. `range` is dynamic in a jit function. */
export class Range extends Entity {
  constructor(
    readonly start: Value,
    readonly stop: Value,
    readonly step: Value,
    readonly style: string,
  ) {
    super('range');
  }
}

export class Slice extends Entity {
  constructor(readonly parts: readonly Value[]) {
    super('slice');
  }
}

/** An iterator. `next` gives undefined at the end. */
export class Stream extends Entity {
  constructor(readonly next: () => Run<Value | undefined>) {
    super('generator');
  }
}

export class Closure extends Entity {
  /** How many times in a row `immediateCall` has given it up. */
  misses = 0;
  private own: Names | undefined = undefined;

  constructor(
    readonly definition: Definition,
    readonly scope: Scope,
    /** For each parameter. */
    readonly fallbacks: readonly (Value | undefined)[],
    readonly decoration?: 'jit' | 'kernel',
  ) {
    super(definition.name);
  }

  get attributes(): Names {
    return (this.own ??= new Names());
  }
}

export const isFlag = (value: Value | undefined): boolean => value === TRUE || value === FALSE;

export type NativeBody = (cx: Context, ...args: Value[]) => Value | Run<Value>;

/** A function in TypeScript. It takes no keyword arguments. */
export class Native extends Entity {
  constructor(
    name: string,
    readonly body: NativeBody,
    /** Set if it changes nothing, but for what a run that it gives would do, so that it may be called twice. */
    readonly isQuery = false,
  ) {
    super(name);
  }
}

/** A method with its object. */
export class Bound extends Entity {
  constructor(
    readonly method: Value,
    readonly self: Value,
  ) {
    super(method instanceof Entity ? method.name : 'method');
  }
}

/** A function under `property`, `staticmethod` or `classmethod`. */
export class Descriptor extends Entity {
  constructor(
    kind: string,
    readonly getter: Value,
    readonly setter?: Value,
  ) {
    super(kind);
  }
}

export class Class extends Entity {
  readonly attributes: Names;
  /** Itself, and then its bases in the order in which they are searched. */
  readonly order: readonly Class[];

  constructor(
    name: string,
    readonly scope: Scope,
    inherited: readonly Class[],
    readonly meta: Class | undefined,
    /** Evaluated only if something asks for them. */
    readonly annotations: ReadonlyMap<string, Expr>,
    /** Set if a base is not known, and may have any attribute. */
    readonly lacks?: string,
  ) {
    super(name);
    this.attributes = scope.names;
    this.order = [this, ...inherited];
  }

  /** `after` skips the classes up to that one, as `super` does. */
  find(name: string, after?: Class): Value | undefined {
    for (let i = after ? this.order.indexOf(after) + 1 : 0; i < this.order.length; i++) {
      const value = this.order[i].attributes.get(name)?.value;
      if (value !== undefined && value !== UNBOUND) return value;
    }
    return undefined;
  }
}

/** One with a `__value__` attribute stands for that value: in the runtime's functions, in pictures, and under operators. */
export class Instance extends Entity {
  readonly attributes = new Names();

  constructor(
    readonly type: Class,
    /** As for a `Cell`. */
    readonly threads: number,
  ) {
    super(type.name);
  }
}

export function standsFor(value: Value): Value {
  const inner = value instanceof Instance ? value.attributes.get('__value__')?.value : undefined;
  // Where warps have set it apart, the last to do so is the one that uses it.
  return inner === undefined || inner === UNBOUND
    ? value
    : inner instanceof Entity && 'inside' in inner
      ? (inner.inside as Value)
      : inner;
}

export class Super extends Entity {
  constructor(
    readonly after: Class,
    readonly self: Value,
  ) {
    super('super');
  }
}

export class Module extends Entity {
  constructor(
    name: string,
    readonly scope: Scope,
  ) {
    super(name);
  }
}

/** The DSL's `TensorSSA`: each thread's numbers, first mode fastest. */
export class Vector extends Entity {
  constructor(
    readonly items: readonly Value[],
    readonly shape: Value,
    readonly type: ScalarType,
  ) {
    super('TensorSSA');
  }
}

/** A Python number as a JavaScript one. */
export function plainNumberOf(value: Value): number | undefined {
  if (typeof value === 'number') return value;
  if (value instanceof Real || value instanceof BigInteger) return Number(value.value);
  return value === TRUE ? 1 : value === FALSE ? 0 : undefined;
}
