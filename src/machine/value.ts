import type { Basis, Underscore } from '../algebra/int-tuple.ts';
import type { Mapping, PointerFlag } from '../algebra/layout.ts';
import type { Operation } from '../atoms/catalogue/operation.ts';
import type { Atom } from '../atoms/printed.ts';
import { BOOL, INT, type ScalarType } from '../numerics/scalar-type.ts';
import type { Affine } from '../tensor/affine.ts';
import { Cause, type Reason, causeOf } from '../tensor/cause.ts';
import type { Iterator, Pointer } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import { Scalar } from '../tensor/scalar.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { Span } from './span.ts';
import type { RecordType, Type } from './type.ts';

/** A plain number is a static integer, as in the algebra; an array is a tuple; a string is a C string. Types are values too. */
export type Value =
  | number
  | string
  | Scalar
  | Basis
  | Underscore
  | Mapping
  | PointerFlag
  | Iterator
  | Tensor
  | Operation
  | Atom
  | Struct
  | Address
  | Entity
  | Type
  | readonly Value[];

/** What could not be worked out, and why. It also stands for a type that is not known. */
export class Unknown {
  readonly name = '?';
  readonly bits = NaN;
  readonly cause: Cause;

  constructor(
    reason: Reason,
    /** Set if the value is known to be a number. */
    readonly type?: ScalarType,
    /** Set if the paste lacks it: its members are then inputs, named `<input>.x` or `<input>::x`. */
    readonly input?: string,
    readonly affine?: Affine,
  ) {
    this.cause = causeOf(reason);
  }

  get reason(): string {
    return this.cause.text;
  }
}

/** Threads that have no thread in common, each set with what it has. */
export type Groups<T> = readonly (readonly [Mask, T])[];

const DIFFERS = new Cause('other', 'it is a different thing in different threads');

/** A value that no single one can stand for, such as pointers into two buffers. Code that does not look inside takes it for unknown. */
export class PerThread extends Unknown {
  constructor(readonly groups: Groups<Value>) {
    const unknown = groups.map(([, value]) => value).find((value) => value instanceof Unknown);
    super(unknown?.cause ?? DIFFERS, unknown?.type);
  }
}

/** A thing that has only a name as far as the runtime can tell: a function, a template, a tag. */
export class Entity {
  constructor(readonly name: string) {}

  /** Two entities have the same type if they have the same identity. */
  get identity(): string {
    return this.name;
  }

  /** For one that holds variables of its own, as a lambda does. */
  copied?(copy: (cell: Cell) => Cell): Entity;

  /** Whether it is a function whose first parameter is a pack. */
  get takesPack(): boolean {
    return false;
  }
}

export const NOTHING = new Entity('void');
export const LAYOUT_LEFT = new Entity('LayoutLeft');
export const LAYOUT_RIGHT = new Entity('LayoutRight');

/** A variable. */
export class Cell {
  /** Set once the program has looked at the variable's bytes; from then on it lives there. */
  memory: Pointer | undefined = undefined;
  /** Set for a field that was named: the struct that it lies in. */
  within: Struct | undefined = undefined;
  /** For the undo log. */
  epoch = -1;
  onFirstAssignment: ((value: Value) => void) | undefined = undefined;

  constructor(
    readonly name: string,
    public value: Value,
    /** How many threads were running when it was declared. If fewer assign to it, the others keep their value. */
    readonly threads: number,
    readonly constant: boolean = false,
  ) {}
}

/** An object in memory. */
export class Stored {
  constructor(
    readonly pointer: Pointer,
    /** The expression that named it. */
    readonly span?: Span,
    /** The tensor that it is an element of. */
    readonly tensor?: Tensor,
  ) {}
}

/** An element of a tuple that is held in a variable. */
export class Part {
  constructor(
    readonly whole: Ref,
    readonly index: number,
  ) {}
}

/** A different place in different threads. */
export class Selected {
  constructor(
    readonly groups: Groups<Ref>,
    /** Set if one pointer leads there, and not the arms of a branch. */
    readonly isOneInstruction = false,
  ) {}
}

export type Ref = Cell | Stored | Part | Selected;

/** What an expression gives: a value, or a place that holds one. */
export type Result = Value | Ref;

export function isRef(x: Result): x is Ref {
  return x instanceof Cell || x instanceof Stored || x instanceof Part || x instanceof Selected;
}

/** A pointer to a variable. */
export class Address {
  constructor(readonly target: Cell | Part) {}
}

export class Struct {
  constructor(
    readonly type: RecordType,
    readonly fields: ReadonlyMap<string, Cell>,
  ) {}
}

export function isTupleValue(x: Result): x is readonly Value[] {
  return Array.isArray(x);
}

export function isOperation(x: Result): x is Operation {
  return typeof x === 'object' && 'kind' in x && (x.kind === 'mma' || x.kind === 'copy');
}

export function intValue(n: number, constant = false): Scalar {
  return new Scalar(INT, n, constant);
}

export function boolValue(holds: boolean, constant = false): Scalar {
  return new Scalar(BOOL, Number(holds), constant);
}

/** The number that a result is or that its variable holds. */
export function plainNumber(result: Result): Scalar | undefined {
  if (result instanceof Scalar) return result;
  return result instanceof Cell && !result.memory && result.value instanceof Scalar ? result.value : undefined;
}
