import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { type IntTuple, addOffsets, asInt } from '../algebra/int-tuple.ts';
import { commonDivisor, dataOf, divisorOf } from '../algebra/int.ts';
import { type Lanes, addScaled, hasUnknown, laneOf, mapLanes } from '../algebra/lanes.ts';
import { type Swizzle, swizzleFunction } from '../algebra/swizzle.ts';
import { atLane } from '../algebra/term.ts';
import type { ScalarType } from '../numerics/scalar-type.ts';
import { type Affine, commonStep } from './affine.ts';
import type { Buffer } from './buffer.ts';
import type { Cause } from './cause.ts';
import { formatTmemAddress, tmemPlace } from './tmem.ts';
import type { Addresses } from './words.ts';

/** A scalar type, or any other type of the program. `bits` is NaN if the size is not known. */
export interface ElementType {
  readonly name: string;
  readonly bits: number;
}

/** A named part of a buffer, such as one array of a shared-storage struct. In bits. */
export interface Region {
  readonly name: string;
  readonly start: number;
  readonly bits: number;
}

/** How wgmma or tcgen05 walks an operand in shared memory from its start. The strides count units of 16 bytes. */
export interface MatrixDescriptor {
  readonly family: 'GMMA' | 'UMMA';
  readonly major: 'K' | 'MN';
  readonly swizzle: Swizzle | undefined;
  readonly leading: number;
  readonly stride: number;
  /** The row of 128 bytes, within 1024, at which the swizzle's pattern starts. */
  readonly baseOffset?: number;
  /** The elements of the tensor that it was made from. */
  readonly of: ElementType;
}

/** Why an address is not known, and what is known of it all the same, in bits. */
export interface UnknownPart {
  readonly cause: Cause;
  readonly affine?: Affine;
}

export interface PointerFields {
  readonly buffer: Buffer;
  /** In bits from the start of the buffer. */
  readonly at: Lanes;
  readonly type: ElementType;
  /** From `make_gmem_ptr` and its kin. */
  readonly tag?: 'gmem' | 'smem' | 'rmem' | 'tmem';
  /** Acts on the byte address, when the pointer is dereferenced. */
  readonly swizzle?: Swizzle;
  readonly region?: Region;
  /** Set while this is an array of that many elements, before it decays. */
  readonly extent?: number;
  /** In bits: what the address is known to be a multiple of at compile time. Only the Python DSL's pointers say. */
  readonly alignment?: number;
  /** Set for CuTe's DescriptorIterator, whose elements are the descriptors of operands that start here. */
  readonly descriptor?: MatrixDescriptor;
  /** Set for a pointer to const. */
  readonly readOnly?: boolean;
  /** Once set it stays, even through a cast: a template that is given such a pointer does not keep the qualifier here. */
  readonly isVolatile?: boolean;
  /** May be set where `at` is NaN. */
  readonly unknownPart?: UnknownPart;
}

function swizzledBits(swizzle: Swizzle, at: Lanes): Lanes {
  const onBytes = swizzleFunction(swizzle);
  return mapLanes(at, (bit) => onBytes(Math.floor(bit / 8)) * 8 + (bit % 8));
}

type Writable<T> = { -readonly [K in keyof T]: T[K] };

export class Pointer implements PointerFields, Addresses {
  readonly buffer: Buffer;
  indices: Lanes;
  scale = 1;
  offset = 0;
  readonly type: ElementType;
  readonly tag: PointerFields['tag'];
  readonly swizzle: Swizzle | undefined;
  readonly region: Region | undefined;
  readonly extent: number | undefined = undefined;
  readonly alignment: number | undefined;
  readonly descriptor: MatrixDescriptor | undefined;
  readonly readOnly: boolean | undefined;
  readonly isVolatile: boolean | undefined;
  readonly unknownPart: UnknownPart | undefined;

  /** `like` gives the other fields. */
  constructor(buffer: Buffer, at: Lanes, type: ElementType, like?: Pointer) {
    this.buffer = buffer;
    this.indices = at;
    this.type = type;
    this.tag = like?.tag;
    this.swizzle = like?.swizzle;
    this.region = like?.region;
    this.alignment = like?.alignment;
    this.descriptor = like?.descriptor;
    this.readOnly = like?.readOnly;
    this.isVolatile = like?.isVolatile;
    this.unknownPart = like?.unknownPart;
  }

  get at(): Lanes {
    if (this.scale === 1 && this.offset === 0) return this.indices;
    return (this.at = addScaled(this.offset, this.indices, this.scale));
  }

  private set at(at: Lanes) {
    this.indices = at;
    this.scale = 1;
    this.offset = 0;
  }

  /** A changed copy, which is no longer an array unless `changes` says so. */
  with(changes: Partial<PointerFields>): Pointer {
    // Spreading `changes` into a literal would be several times slower.
    const copy: Writable<Pointer> = new Pointer(this.buffer, changes.at ?? this.at, this.type, this);
    if (changes.at !== undefined) copy.unknownPart = undefined;
    return Object.assign(copy as Pointer, changes);
  }

  plus(elements: Lanes): Pointer {
    const { indices, type } = this;
    const moved: Writable<Pointer> = new Pointer(this.buffer, indices, type, this);
    if (typeof elements === 'number') {
      const bits = elements === 0 ? 0 : elements * type.bits;
      moved.scale = this.scale;
      if (typeof indices === 'number') moved.indices = indices + bits;
      else moved.offset = this.offset + bits;
    } else if (typeof indices === 'number') {
      moved.indices = elements;
      moved.scale = type.bits;
      moved.offset = indices;
    } else moved.indices = this.bitsTo(elements);
    moved.unknownPart &&= this.unknownPartAt(elements);
    return moved as Pointer;
  }

  /** The array that this points to, as a pointer to its first element. */
  asArray(type: ElementType, extent: number): Pointer {
    const array: Writable<Pointer> = this.plus(0);
    array.type = type;
    array.extent = extent;
    return array as Pointer;
  }

  /** Moves by a number of elements that is not known. */
  plusUnknown(cause: Cause, elements: Affine | undefined): Pointer {
    const { bits } = this.type;
    const own = this.affine;
    const affine = own &&
      elements && { base: addScaled(own.base, elements.base, bits), step: commonStep(own.step, elements.step * bits) };
    return this.with({ at: NaN, unknownPart: { cause: this.unknownPart?.cause ?? cause, affine } });
  }

  /** What is known of its address. A known one has the step 0. */
  get affine(): Affine | undefined {
    return this.unknownPart ? this.unknownPart.affine : hasUnknown(this.at) ? undefined : { base: this.at, step: 0 };
  }

  private unknownPartAt(elements: Lanes): UnknownPart | undefined {
    const { unknownPart, type } = this;
    if (!unknownPart?.affine || elements === 0) return unknownPart;
    const { base, step } = unknownPart.affine;
    const affine = hasUnknown(elements) ? undefined : { base: addScaled(base, elements, type.bits), step };
    return { cause: unknownPart.cause, affine };
  }

  /** A swizzle repeats after this many bits. */
  get swizzlePeriod(): number {
    return this.swizzle ? 8 * 2 ** (this.swizzle.base + this.swizzle.bits + Math.abs(this.swizzle.shift)) : 1;
  }

  /** Where the element `elements` further on really is: the swizzle is applied. */
  locate(elements: Lanes = 0): Lanes {
    const at = this.bitsTo(elements);
    if (this.tag === 'tmem') return mapLanes(at, tmemPlace);
    if (!this.swizzle) return at;
    return swizzledBits(this.swizzle, at);
  }

  /** The plain pointer to that element. */
  element(elements: Lanes = 0): Pointer {
    const isScrambled = this.swizzle !== undefined || this.tag === 'tmem';
    const element: Writable<Pointer> = isScrambled
      ? new Pointer(this.buffer, this.locate(elements), this.type, this)
      : this.plus(elements);
    element.tag = element.swizzle = element.alignment = element.descriptor = undefined;
    element.unknownPart &&= this.locatedUnknownPart(elements);
    return element as Pointer;
  }

  private locatedUnknownPart(elements: Lanes): UnknownPart | undefined {
    const part = this.unknownPartAt(elements);
    if (!part?.affine || !this.swizzle) return part;
    const { base, step } = part.affine;
    const affine = step % this.swizzlePeriod === 0 ? { base: this.with({ at: base }).locate(), step } : undefined;
    return { cause: part.cause, affine };
  }

  get name(): string {
    return this.region?.name ?? this.buffer.name;
  }

  /** In elements from the start of what `name` names. */
  offsetAt(lane: number): number {
    return (laneOf(this.at, lane) - (this.region?.start ?? 0)) / this.type.bits;
  }

  private bitsTo(elements: Lanes): Lanes {
    if (elements === 0) return this.at;
    const { bits } = this.type;
    return addScaled(this.at, elements, bits);
  }
}

/** Its elements are its own positions: integers of `type`, or coordinates if it has none. */
export class Counter {
  constructor(
    readonly origin: IntTuple,
    readonly type?: ScalarType,
  ) {}
}

/** Its elements are those of `inner`, passed through a function of the program. */
export class Transformed {
  constructor(
    readonly inner: Iterator,
    readonly fn: unknown,
  ) {}
}

export type Iterator = Pointer | Counter | Transformed;

export function isIterator(x: unknown): x is Iterator {
  return x instanceof Pointer || x instanceof Counter || x instanceof Transformed;
}

export function advance(iterator: Iterator, offset: IntTuple): Iterator {
  if (iterator instanceof Pointer) {
    const { alignment, type } = iterator;
    const moved = iterator.plus(dataOf(asInt(offset)));
    const kept = alignment && commonDivisor(alignment, divisorOf(asInt(offset)) * type.bits || 0);
    return kept === alignment ? moved : moved.with({ alignment: kept });
  }
  if (iterator instanceof Counter) return new Counter(addOffsets(iterator.origin, offset), iterator.type);
  return new Transformed(advance(iterator.inner, offset), iterator.fn);
}

export function baseIterator(iterator: Iterator): Pointer | Counter {
  return iterator instanceof Transformed ? baseIterator(iterator.inner) : iterator;
}

export function requirePointer(iterator: Iterator, role: string): Pointer {
  if (iterator instanceof Pointer) return iterator;
  throw new CuteError(`${role} must be a tensor over memory, and this one only computes its elements`);
}

/** As `cute::print` gives it, but with a placeholder for the address. */
export function formatIterator(iterator: Iterator, lane: number): string {
  if (iterator instanceof Transformed) return `trans_${formatIterator(iterator.inner, lane)}`;
  if (iterator instanceof Counter) {
    const origin = format(atLane(iterator.origin, lane));
    return iterator.type ? `counting_iter(${origin})` : `ArithTuple${origin}`;
  }
  const { swizzle, tag, type, descriptor } = iterator;
  if (descriptor) return `${descriptor.family}::DescriptorIterator`;
  if (tag === 'tmem') return `tmem_[${type.bits}b](${formatTmemAddress(laneOf(iterator.at, lane))})`;
  const address = formatAddress(iterator, lane);
  const plain =
    type.bits < 8
      ? `subptr[${type.bits}b](${address}.${laneOf(iterator.at, lane) % 8})`
      : `ptr[${type.bits}b](${address})`;
  return `${swizzle ? `${swizzle.toString()}_` : ''}${tag ? `${tag}_` : ''}${plain}`;
}

export function formatAddress(pointer: Pointer, lane: number): string {
  const byte = pointer.buffer.address + Math.floor(laneOf(pointer.at, lane) / 8);
  return Number.isNaN(byte) ? '?' : byte === 0 ? '(nil)' : `0x${byte.toString(16)}`;
}
