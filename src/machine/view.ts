import { Pointer } from '../tensor/iterator.ts';
import type { Span } from './span.ts';
import {
  type BasePart,
  type Field,
  RecordType,
  type Type,
  ValueType,
  offsetsInTuple,
  pointee,
  typeOf,
} from './type.ts';
import { Cell, NOTHING, Part, type Ref, type Result, Stored, Struct, type Value, isTupleValue } from './value.ts';

// A place has the type of the expression that names it. A reference to const, a reference to a base and the result of
// std::move all name a variable that has another type itself.

export function fieldPointer(pointer: Pointer, { at, type, isVolatile }: Omit<Field, 'name'>): Pointer {
  return pointer
    .with({ type: { name: '', bits: 1 } })
    .plus(at)
    .with({ type, isVolatile: isVolatile || pointer.isVolatile });
}

interface Base extends BasePart {
  readonly type: RecordType;
}

/** A variable, seen through a reference. It counts as a `Cell`, and keeps nothing of its own. */
export class View implements Cell {
  private part: { readonly of: Struct; readonly struct: Struct } | undefined = undefined;

  constructor(
    readonly origin: Cell,
    readonly constant: boolean,
    readonly isExpiring: boolean,
    readonly base: Base | undefined,
  ) {}

  get name(): string {
    return this.origin.name;
  }

  get threads(): number {
    return this.origin.threads;
  }

  get value(): Value {
    const { base, origin } = this;
    const { value } = origin;
    if (this.constant && value instanceof Pointer && value.extent !== undefined) return withConst(value, true);
    if (!base || !(value instanceof Struct)) return value;
    if (this.part?.of !== value) this.part = { of: value, struct: basePartOf(value, base) };
    return this.part.struct;
  }

  set value(value: Value) {
    this.origin.value = value;
  }

  get memory(): Pointer | undefined {
    const { memory } = this.origin;
    return memory && withConst(this.base ? fieldPointer(memory, this.base) : memory, this.constant);
  }

  set memory(memory: Pointer | undefined) {
    this.origin.memory = memory;
  }

  get within(): Struct | undefined {
    return this.origin.within;
  }

  get epoch(): number {
    return this.origin.epoch;
  }

  set epoch(epoch: number) {
    this.origin.epoch = epoch;
  }

  get onFirstAssignment(): Cell['onFirstAssignment'] {
    return this.origin.onFirstAssignment;
  }

  set onFirstAssignment(listener: Cell['onFirstAssignment']) {
    this.origin.onFirstAssignment = listener;
  }
}

// Extending Cell would give each view fields of its own, in front of these accessors.
Object.setPrototypeOf(View.prototype, Cell.prototype);

/** An object in memory that `std::move` has given up. */
class ExpiringStored extends Stored {}

export const originOf = <T extends Result>(place: T): T | Cell => (place instanceof View ? place.origin : place);

export function withConst(pointer: Pointer, readOnly: boolean): Pointer {
  return readOnly === !!pointer.readOnly ? pointer : pointer.with({ readOnly, extent: pointer.extent });
}

function basePartOf({ fields }: Struct, { type, names }: Base): Struct {
  const own = new Map<string, Cell>();
  type.fields.forEach(({ name }, i) => {
    const cell = fields.get(names[i]);
    if (cell) own.set(name, cell);
  });
  return new Struct(type, own);
}

export function isReadOnly(place: Result): boolean {
  return place instanceof Cell ? place.constant : place instanceof Stored && !!place.pointer.readOnly;
}

export function isExpiring(place: Result): boolean {
  return place instanceof View ? place.isExpiring : place instanceof ExpiringStored;
}

function viewOf(cell: Cell, constant: boolean, expiring: boolean, base: Base | undefined): Cell {
  const origin = originOf(cell);
  return constant === origin.constant && !expiring && !base ? origin : new View(origin, constant, expiring, base);
}

/** The same place, with other qualifiers. */
export function requalified(place: Ref, constant: boolean, expiring = false): Ref {
  if (constant === isReadOnly(place) && expiring === isExpiring(place)) return place;
  if (place instanceof Cell) return viewOf(place, constant, expiring, place instanceof View ? place.base : undefined);
  if (!(place instanceof Stored)) return place;
  return new (expiring ? ExpiringStored : Stored)(withConst(place.pointer, constant), place.span, place.tensor);
}

export function namedAt(place: Stored, span: Span): Stored {
  return new (isExpiring(place) ? ExpiringStored : Stored)(place.pointer, span, place.tensor);
}

/** A pointer to a struct as one to its base, or to the struct that it is the base of. */
export function relatedPointer(pointer: Pointer, type: Type): Pointer | undefined {
  const own = pointee(pointer);
  if (own === type || !(own instanceof RecordType && type instanceof RecordType)) return undefined;
  const up = own.basePart(type);
  // Memory holds no table of virtual methods, so such a pointer keeps the type whose methods it calls.
  if (up) return type.hasVirtuals ? pointer : fieldPointer(pointer, { at: up.at, type });
  const down = type.basePart(own);
  return down && fieldPointer(pointer, { at: -down.at, type });
}

/** The same object as one of its bases, or as the struct that it is the base of. Undefined if the type is neither. */
export function viewAs(place: Ref, type: Type): Ref | undefined {
  if (place instanceof Stored) {
    const pointer = pointee(place.pointer) === type ? place.pointer : relatedPointer(place.pointer, type);
    return pointer === place.pointer ? place : pointer && new Stored(pointer, place.span);
  }
  if (!(place instanceof Cell) || !(type instanceof RecordType)) return undefined;
  const origin = originOf(place);
  const whole = origin.memory ? pointee(origin.memory) : typeOf(origin.value);
  if (type === ((place instanceof View && place.base?.type) || whole)) return place;
  const part = whole !== type && whole instanceof RecordType ? whole.basePart(type) : undefined;
  if (whole !== type && !part) return undefined;
  return viewOf(origin, place.constant, isExpiring(place), part && { ...part, type });
}

const holdsStructs = (value: Value): boolean =>
  value instanceof Struct || (isTupleValue(value) && value.every(holdsStructs));

/** The structs of a tuple that lays out shared memory, as the storage of an epilogue's visitor tree does. */
export function sharedParts(pointer: Pointer): Pointer[] | undefined {
  const type = pointer.buffer.space === 'shared' ? pointee(pointer) : undefined;
  const items = type instanceof ValueType ? type.example : 0;
  if (!isTupleValue(items) || !holdsStructs(items)) return undefined;
  return offsetsInTuple(items).map((at, i) => fieldPointer(pointer, { at, type: typeOf(items[i]) }));
}

/** Such a tuple, with nothing read: its fields stay in memory. */
export function inPlace(pointer: Pointer): Value | undefined {
  const type = pointee(pointer);
  if (!(type instanceof RecordType)) return sharedParts(pointer)?.map((part) => inPlace(part) as Value);
  const cells = type.fields.map((field) => {
    const cell = new Cell(field.name, NOTHING, 1);
    cell.memory = fieldPointer(pointer, field);
    return [field.name, cell] as const;
  });
  return new Struct(type, new Map(cells));
}

/** The place of a tuple's element. The fields of a struct are places already, so any variable that holds it will do. */
export function partOf(whole: Ref, index: number, item: Value): Ref {
  const stored = whole instanceof Stored && sharedParts(whole.pointer)?.[index];
  if (stored) return new Stored(stored);
  if (!(item instanceof Struct && (whole instanceof Part || (whole instanceof Cell && !whole.memory))))
    return new Part(whole, index);
  let outer: Ref = whole;
  while (outer instanceof Part) outer = outer.whole;
  return outer instanceof Cell ? new Cell(outer.name, item, outer.threads, outer.constant) : new Part(whole, index);
}
