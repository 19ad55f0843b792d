import { format } from '../algebra/format.ts';
import { Dynamic } from '../algebra/int.ts';
import { ComposedLayout, Layout } from '../algebra/layout.ts';
import { type Term, isTermLeaf, mapDynamic, withData } from '../algebra/term.ts';
import { CopyAtom, ThrCopy, TiledCopy } from '../atoms/tiled-copy.ts';
import { MmaAtom, ThrMma, TiledMma } from '../atoms/tiled-mma.ts';
import { tmaOf } from '../atoms/tma-operation.ts';
import { CHAR, type ScalarType } from '../numerics/scalar-type.ts';
import { Counter, Pointer, Transformed } from '../tensor/iterator.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import {
  Address,
  Cell,
  Entity,
  PerThread,
  type Result,
  Struct,
  Unknown,
  type Value,
  isOperation,
  isTupleValue,
} from './value.ts';

/** A type is told from others by its `identity`, never by its name. Sizes and alignments are in bits. */
export abstract class CompoundType {
  abstract get name(): string;
  abstract get bits(): number;
  abstract get alignment(): number;

  /** A declared type has a number of its own, and any other spells out the identities of its parts. */
  get identity(): string {
    return this.name;
  }
}

export type Type = ScalarType | CompoundType | Unknown;

export class PointerType extends CompoundType {
  readonly bits = 64;
  readonly alignment = 64;

  constructor(
    readonly to: Type,
    /** Whether it points to const. */
    readonly readOnly = false,
    readonly isVolatile = false,
  ) {
    super();
  }

  get name(): string {
    return `${this.readOnly ? 'const ' : ''}${this.to.name}*`;
  }

  override get identity(): string {
    return `${identityOf(this.to)}${this.readOnly ? ' const' : ''}*`;
  }
}

export class ArrayType extends CompoundType {
  constructor(
    readonly of: Type,
    /** NaN if it is left out or unknown. */
    readonly length: number,
  ) {
    super();
  }

  get name(): string {
    return arrayName(this.of, this.length);
  }

  override get identity(): string {
    return `${identityOf(this.of)}[${this.length}]`;
  }

  get bits(): number {
    return this.of.bits * this.length;
  }

  get alignment(): number {
    return alignmentOf(this.of);
  }
}

export type ReferenceKind = '' | '&' | '&&';

/** A type with `const` or a reference around it. Only declarations have such types: a value or a place never does. */
export class QualifiedType extends CompoundType {
  constructor(
    readonly of: Type,
    readonly isConst: boolean,
    readonly reference: ReferenceKind,
    /** It is no part of the identity. It only keeps the compiler from merging accesses. */
    readonly isVolatile = false,
  ) {
    super();
  }

  get name(): string {
    return `${this.of.name}${this.isConst ? ' const' : ''}${this.reference}`;
  }

  override get identity(): string {
    return `${identityOf(this.of)}${this.isConst ? ' const' : ''}${this.reference}`;
  }

  get bits(): number {
    return this.of.bits;
  }

  get alignment(): number {
    return alignmentOf(this.of);
  }
}

/** `const` does nothing to a reference, and a reference to a reference collapses. */
export function qualified(type: Type, isConst: boolean, reference: ReferenceKind = '', isVolatile = false): Type {
  if (!isConst && !reference && !isVolatile) return type;
  if (!(type instanceof QualifiedType)) return new QualifiedType(type, isConst, reference, isVolatile);
  if (!type.reference)
    return new QualifiedType(type.of, isConst || type.isConst, reference, isVolatile || type.isVolatile);
  return reference === '&' ? new QualifiedType(type.of, type.isConst, '&', type.isVolatile) : type;
}

export const unqualified = <T extends Value>(type: T): T | Type => (type instanceof QualifiedType ? type.of : type);
export const isConstType = (type: Value): boolean => type instanceof QualifiedType && type.isConst;
export const isVolatileType = (type: Value): boolean => type instanceof QualifiedType && type.isVolatile;
export const referenceOf = (type: Value): ReferenceKind => (type instanceof QualifiedType ? type.reference : '');
export const withoutReference = (type: Type): Type => qualified(unqualified(type), isConstType(type));
export const pointerTo = (type: Type): PointerType =>
  new PointerType(unqualified(type), isConstType(type), isVolatileType(type));

export class FunctionType extends CompoundType {
  readonly bits = 8;
  readonly alignment = 8;

  constructor(
    readonly returns: Type,
    readonly params: readonly Type[],
  ) {
    super();
  }

  get name(): string {
    return `${this.returns.name}(${this.params.map(({ name }) => name).join(', ')})`;
  }

  override get identity(): string {
    return `${identityOf(this.returns)}(${this.params.map(identityOf).join()})`;
  }
}

export interface Field {
  readonly name: string;
  readonly type: Type;
  readonly at: number;
  readonly isVolatile?: boolean;
}

/** Where a base lies in an object. */
export interface BasePart {
  readonly at: number;
  /** What the object calls each field of the base, in order. One that is hidden has another name there. */
  readonly names: readonly string[];
}

export abstract class RecordType extends CompoundType {
  private readonly own = serialNumber();

  abstract get fields(): readonly Field[];
  /** Whether fields share bytes, as in a union. */
  abstract get overlaps(): boolean;
  abstract get hasVirtuals(): boolean;
  /** Undefined if the type is neither this one nor a base of it. */
  abstract basePart(type: Type): BasePart | undefined;

  derivesFrom(type: Type): boolean {
    return type === this || this.basePart(type) !== undefined;
  }

  override get identity(): string {
    return this.own;
  }
}

/** One of CuTe's types. Most are settled by any one of their values, so one stands for the type. */
export class ValueType extends CompoundType {
  private spelling: string | undefined = undefined;
  private parts: string | undefined = undefined;

  constructor(
    readonly example: Value,
    /** The type of a static integer's `value`, where its spelling says. The integer itself does not keep it. */
    readonly valueType?: ScalarType,
  ) {
    super();
  }

  get name(): string {
    return (this.spelling ??= spell(this.example, NAMES));
  }

  override get identity(): string {
    return (this.parts ??= spell(this.example, IDENTITIES));
  }

  get bits(): number {
    return Math.max(8, footprint(this.example).bits);
  }

  get alignment(): number {
    return footprint(this.example).alignment;
  }
}

interface Footprint {
  readonly bits: number;
  readonly alignment: number;
}

const EMPTY: Footprint = { bits: 0, alignment: 8 };

/** CuTe stores a tuple as its first element and then a struct of the rest, and leaves out what is static. */
function pairOf(rest: Footprint, first: Footprint): Footprint {
  if (first.bits === 0 || rest.bits === 0) return first.bits === 0 ? rest : first;
  const alignment = Math.max(first.alignment, rest.alignment);
  const end = Math.ceil(first.bits / rest.alignment) * rest.alignment + rest.bits;
  return { bits: Math.ceil(end / alignment) * alignment, alignment };
}

/** Where each element of a tuple lies in it, in bits. */
export function offsetsInTuple([first, ...rest]: readonly Value[]): number[] {
  if (first === undefined) return [];
  const { alignment } = footprint(rest);
  const start = Math.ceil(footprint(first).bits / alignment) * alignment;
  return [0, ...offsetsInTuple(rest).map((at) => start + at)];
}

function footprint(x: Value | Term): Footprint {
  const inOrder = (parts: readonly (Value | Term)[]): Footprint => parts.map(footprint).reduceRight(pairOf, EMPTY);
  if (Array.isArray(x)) return inOrder(x);
  if (x instanceof Dynamic) return x.width < 2 ? { bits: 32, alignment: 32 } : { bits: 64, alignment: 64 };
  if (x instanceof Layout) return inOrder([x.shape, x.stride]);
  if (x instanceof ComposedLayout) return inOrder([x.outer, x.offset, x.inner]);
  if (x instanceof Counter) return footprint(x.origin);
  if (x instanceof Pointer) return { bits: x.type.bits < 8 ? 128 : 64, alignment: 64 };
  if (x instanceof Tensor) {
    if (!x.owns || !(x.iterator instanceof Pointer)) return inOrder([x.layout, x.iterator]);
    const alignment = x.iterator.type.bits < 8 ? 8 : 128;
    return { bits: Math.ceil(x.iterator.buffer.bits / alignment) * alignment, alignment };
  }
  // The size of libstdc++'s std::string.
  if (typeof x === 'string') return { bits: 256, alignment: 64 };
  const type = typeOf(x as Value);
  if (isStaticType(type)) return EMPTY;
  return type instanceof ValueType
    ? { bits: NaN, alignment: 8 }
    : { bits: Math.ceil(type.bits / 8) * 8, alignment: alignmentOf(type) };
}

export const VOID = new (class extends CompoundType {
  readonly name = 'void';
  readonly bits = 8;
  readonly alignment = 8;
})();

export const C_STRING = new PointerType(CHAR, true);

export function isScalarType(x: unknown): x is ScalarType {
  return typeof x === 'object' && x !== null && (x as Partial<ScalarType>).kind === 'scalar';
}

/** An unknown may be a type or a value, so it is not counted here. */
export function isType(x: Result): x is ScalarType | CompoundType {
  return x instanceof CompoundType || isScalarType(x);
}

export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  const differ =
    a instanceof ValueType && b instanceof ValueType && a.valueType && b.valueType && a.valueType !== b.valueType;
  return !differ && identityOf(a) === identityOf(b);
}

/** The same but for what a pointer says of `const`. */
export function similarTypes(a: Type, b: Type): boolean {
  return a instanceof PointerType && b instanceof PointerType ? similarTypes(a.to, b.to) : sameType(a, b);
}

let serials = 0;

export const serialNumber = (): string => `#${serials++}`;

/** The element types are told apart by their names, of which each has one. */
export function identityOf(type: Type): string {
  return type instanceof Unknown ? '?' : (type.identity ?? type.name);
}

export function alignmentOf(type: Type): number {
  if (type instanceof CompoundType) return type.alignment;
  return Math.min(128, Math.max(8, type.bits));
}

export function pointee(pointer: Pointer): Type {
  return pointer.type as Type;
}

export function typeOf(value: Value): Type {
  if (value instanceof Scalar || value instanceof Struct) return value.type;
  if (value instanceof PerThread && !value.type) return typeOf(value.groups[0][1]);
  if (value instanceof Unknown) return value.type ?? value;
  if (typeof value === 'string') return C_STRING;
  if (value instanceof Address) {
    const { target } = value;
    return target instanceof Cell ? new PointerType(typeOf(target.value), target.constant) : new PointerType(VOID);
  }
  if (value instanceof Pointer && !value.tag && !value.swizzle && !value.descriptor) {
    return value.extent === undefined
      ? new PointerType(pointee(value), value.readOnly, value.isVolatile)
      : new ArrayType(pointee(value), value.extent);
  }
  return new ValueType(value);
}

/** `cute::is_static`: whether the type has no run-time part. */
export function isStaticType(type: Type): boolean {
  if (type instanceof RecordType) return type.fields.length === 0 && !type.hasVirtuals;
  if (!(type instanceof ValueType)) return false;
  const { example } = type;
  if (isTupleValue(example)) return example.every((item) => isStaticType(typeOf(item)));
  const holdsData = [Tensor, Pointer, Counter, Transformed, ThrMma, ThrCopy].some((kind) => example instanceof kind);
  const holdsMap = example instanceof CopyAtom && tmaOf(example)?.descriptor !== undefined;
  return !holdsData && !holdsMap && !type.name.includes('?');
}

interface Speller {
  type(type: Type): string;
  term(term: Term): string;
  entity(entity: Entity): string;
}

const withoutNumbers = (term: Term): string => format(mapDynamic(term, (n) => withData(n, NaN)));

/** As a value prints, with `?` for each run-time integer. */
const NAMES: Speller = { type: ({ name }) => name, term: withoutNumbers, entity: ({ name }) => name };

const termIdentities = new WeakMap<object, string>();

function termIdentity(term: Term): string {
  if (typeof term === 'number') return `_${term}`;
  let identity = termIdentities.get(term);
  if (identity !== undefined) return identity;
  let widths = '';
  identity = format(mapDynamic(term, (n) => ((widths += n.width), withData(n, NaN)))) + widths;
  termIdentities.set(term, identity);
  return identity;
}

const IDENTITIES: Speller = {
  // What a tensor or a tuple says of `const` is not kept well enough to tell types apart by it.
  type: (type) => (type instanceof PointerType ? `${identityOf(type.to)}*` : identityOf(type)),
  term: termIdentity,
  entity: (entity) => entity.identity,
};

function spell(x: Value, speller: Speller): string {
  const of = (part: Value): string => speller.type(typeOf(part));
  if (isTupleValue(x)) return `(${x.map(of).join(',')})`;
  if (isTermLeaf(x)) return speller.term(x);
  if (x instanceof Tensor) return `Tensor<${x.owns ? 'array of ' : ''}${of(x.iterator)}, ${of(x.layout)}>`;
  if (x instanceof Pointer && x.descriptor) return `${x.descriptor.family}::DescriptorIterator`;
  if (x instanceof Pointer)
    return `${x.swizzle ? `${x.swizzle.toString()}_` : ''}${x.tag ?? ''}_ptr<${speller.type(pointee(x))}>`;
  if (x instanceof Counter)
    return x.type ? `counting_iterator<${x.type.name}>` : `ArithmeticTupleIterator<${speller.term(x.origin)}>`;
  if (x instanceof Transformed) return `transform_iter<${of(x.inner)}>`;
  if (isOperation(x))
    return `${x.family}${x.args.length > 0 ? `<${x.args.map((a) => (typeof a === 'number' ? a : a.name)).join(', ')}>` : ''}`;
  if (x instanceof TiledMma) {
    return `${x instanceof ThrMma ? 'ThrMMA' : 'TiledMMA'}<${of(x.op)}, ${of(x.atomLayout)}, ${format(x.permutation)}>`;
  }
  if (x instanceof MmaAtom) return `MMA_Atom<${of(x.op)}>`;
  if (x instanceof ThrCopy) return `ThrCopy<${of(x.copy)}>`;
  if (x instanceof CopyAtom) {
    const atom = `Copy_Atom<${of(x.op)}, ${speller.type(x.type as Type)}>`;
    return x instanceof TiledCopy ? `TiledCopy<${atom}, ${of(x.threadValues)}, ${format(x.tiler)}>` : atom;
  }
  return x instanceof Entity ? speller.entity(x) : isType(x) ? speller.type(x) : of(x);
}

/** A CuTe type as the value that it stands for. Anything else stays as it is. */
export function asValue(value: Value): Value {
  const bare = unqualified(value);
  return bare instanceof ValueType ? bare.example : bare;
}

/** As C writes it, with the outermost extent first. */
export function arrayName(of: Pick<Type, 'name'>, length: number, outer = ''): string {
  const extents = `${outer}[${Number.isNaN(length) ? '' : length}]`;
  return of instanceof ArrayType ? arrayName(of.of, of.length, extents) : of.name + extents;
}
