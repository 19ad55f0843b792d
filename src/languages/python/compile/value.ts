import { _ } from '../../../algebra/int-tuple.ts';
import type { Held } from '../../../machine/holdings.ts';
import type { Step } from '../../../machine/step.ts';
import { Cell, Entity, Unknown, type Value } from '../../../machine/value.ts';
import type { ScalarType } from '../../../numerics/scalar-type.ts';
import type { Cause } from '../../../tensor/cause.ts';
import type { Definition } from '../syntax/ast.ts';
import type { Context } from './context.ts';
import type { FunctionCode } from './function.ts';
import { Names } from './names.ts';
import type { Mailbox, NamedScope, Scope } from './scope.ts';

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
  /** Set once only some threads have assigned it, so that it may hold a `Split`. */
  isSplit = false;
}

export class List extends Entity {
  readonly contents: Variable;

  constructor(items: readonly Value[]) {
    super('list');
    this.contents = new Variable('list', items, 0);
  }
}

/** Equal for equal keys of a dictionary. */
export type Key = string | number;
export type Pair = readonly [Value, Value];

export class Entries extends Entity {
  constructor(readonly map: Map<Key, Pair>) {
    super('entries');
  }
}

/** A `dict`, or a `set`, which has no use for the values. */
export class Dict extends Entity {
  readonly contents: Variable;
  /** Set for an object's `__dict__`, which shows and changes its attributes. */
  owner: Value | undefined = undefined;

  constructor(
    readonly kind: 'dict' | 'set',
    map = new Map<Key, Pair>(),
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
  /** What a generator has returned. */
  result: Value = NONE;

  constructor(
    readonly next: () => Step<Value | undefined>,
    readonly mailbox?: Mailbox,
  ) {
    super('generator');
  }
}

export class Closure extends Entity {
  /** Stands for each argument that a call lacks, if a decorator that is not known may pass it. */
  fromDecorator: Unknown | undefined = undefined;
  private own: Names | undefined = undefined;

  constructor(
    readonly code: FunctionCode,
    readonly scope: Scope,
    /** For each parameter. */
    readonly fallbacks: readonly (Value | undefined)[],
    readonly decoration?: 'jit' | 'kernel',
  ) {
    super(code.definition.name);
  }

  get definition(): Definition {
    return this.code.definition;
  }

  get attributes(): Names {
    return (this.own ??= new Names());
  }
}

export const isUntyped = (value: Value): boolean => value instanceof Unknown && !value.type;

export const isFlag = (value: Value | undefined): boolean => value === TRUE || value === FALSE;

export type NativeBody = (cx: Context, ...args: Value[]) => Step<Value>;

/** A function in TypeScript. It takes no keyword arguments. */
export class Native extends Entity {
  constructor(
    name: string,
    readonly body: NativeBody,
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
    readonly deleter?: Value,
  ) {
    super(kind);
  }
}

/** Counts the attributes that finished classes have gained. Each may hide one that a subclass has found before. */
let patches = 0;
const notePatch = (): void => void patches++;

export class Class extends Entity {
  private readonly found = new Map<string, Variable | null>();
  private foundAt = patches;
  readonly attributes: Names;
  /** Itself, and then its bases in the order in which they are searched. */
  readonly order: readonly Class[];
  readonly subclasses: Class[] = [];

  constructor(
    name: string,
    readonly scope: NamedScope,
    readonly bases: readonly Class[],
    inherited: readonly Class[],
    readonly meta: Class | undefined,
    /** Set if a base is not known, and may have any attribute. */
    readonly lacks?: Cause,
  ) {
    super(name);
    this.attributes = scope.names;
    this.attributes.onNew = notePatch;
    this.order = [this, ...inherited];
    for (const base of bases) base.subclasses.push(this);
  }

  find(name: string): Value | undefined {
    if (this.foundAt !== patches) this.found.clear();
    this.foundAt = patches;
    let variable = this.found.get(name);
    if (variable === undefined) this.found.set(name, (variable = this.firstVariable(name)));
    return variable?.value === UNBOUND ? this.findAfter(undefined, name) : variable?.value;
  }

  private firstVariable(name: string): Variable | null {
    for (const { attributes } of this.order) if (attributes.has(name)) return attributes.get(name) ?? null;
    return null;
  }

  /** Skips the classes up to that one, as `super` does. */
  findAfter(after: Class | undefined, name: string): Value | undefined {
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
  /** Set if a field has the name of a property of its class, which then comes first. */
  isWatched = false;

  constructor(
    public type: Class,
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

/**
 * Where a module comes from. `installed` is one of the user's own copy of the DSL, and `absent` one that was not found,
 * though there may be files below it.
 */
export type Origin = 'built-in' | 'bridge' | 'file' | 'installed' | 'absent';

export class Module extends Entity {
  constructor(
    name: string,
    readonly scope: NamedScope,
    readonly origin: Origin,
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
    /** Which elements its fragment held. That is carried from `load`, through arithmetic, to `store`. */
    readonly held?: readonly Held[],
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
