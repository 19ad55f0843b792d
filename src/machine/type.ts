import { format } from '../algebra/format.ts';
import { Dynamic } from '../algebra/int.ts';
import { ComposedLayout, Layout } from '../algebra/layout.ts';
import { type Term, isTermLeaf, mapDynamic, withData } from '../algebra/term.ts';
import { CopyAtom, ThrCopy, TiledCopy } from '../atoms/tiled-copy.ts';
import { MmaAtom, ThrMma, TiledMma } from '../atoms/tiled-mma.ts';
import { tmaOf } from '../atoms/tma/operation.ts';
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

/** Two types are the same if their names are. Sizes and alignments are in bits. */
export abstract class CompoundType {
  abstract get name(): string;
  abstract get bits(): number;
  abstract get alignment(): number;
}

export type Type = ScalarType | CompoundType | Unknown;

export class PointerType extends CompoundType {
  readonly bits = 64;
  readonly alignment = 64;

  constructor(readonly to: Type) {
    super();
  }

  get name(): string {
    return `${this.to.name}*`;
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
    return `${this.of.name}[${Number.isNaN(this.length) ? '' : this.length}]`;
  }

  get bits(): number {
    return this.of.bits * this.length;
  }

  get alignment(): number {
    return alignmentOf(this.of);
  }
}

export interface Field {
  readonly name: string;
  readonly type: Type;
  readonly at: number;
}

export abstract class RecordType extends CompoundType {
  abstract get fields(): readonly Field[];
  abstract derivesFrom(type: Type): boolean;
}

/** One of CuTe's types. Most are settled by any one of their values, so one stands for the type. */
export class ValueType extends CompoundType {
  private spelling: string | undefined = undefined;

  constructor(readonly example: Value) {
    super();
  }

  get name(): string {
    return (this.spelling ??= spell(this.example));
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

export const C_STRING = new PointerType(CHAR);

export function isScalarType(x: unknown): x is ScalarType {
  return typeof x === 'object' && x !== null && (x as Partial<ScalarType>).kind === 'scalar';
}

/** An unknown may be a type or a value, so it is not counted here. */
export function isType(x: Result): x is ScalarType | CompoundType {
  return x instanceof CompoundType || isScalarType(x);
}

export function sameType(a: Type, b: Type): boolean {
  return a === b || a.name === b.name;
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
    return new PointerType(value.target instanceof Cell ? typeOf(value.target.value) : VOID);
  }
  if (value instanceof Pointer && !value.tag && !value.swizzle && !value.descriptor) {
    return value.extent === undefined ? new PointerType(pointee(value)) : new ArrayType(pointee(value), value.extent);
  }
  return new ValueType(value);
}

/** `cute::is_static`: whether the type has no run-time part. */
export function isStaticType(type: Type): boolean {
  if (type instanceof RecordType) return type.fields.length === 0;
  if (!(type instanceof ValueType)) return false;
  const { example } = type;
  if (isTupleValue(example)) return example.every((item) => isStaticType(typeOf(item)));
  const holdsData = [Tensor, Pointer, Counter, Transformed, ThrMma, ThrCopy].some((kind) => example instanceof kind);
  const holdsMap = example instanceof CopyAtom && tmaOf(example)?.descriptor !== undefined;
  return !holdsData && !holdsMap && !type.name.includes('?');
}

/** As the value prints, with `?` for each run-time integer. */
function spell(x: Value): string {
  const of = (part: Value): string => typeOf(part).name;
  if (isTupleValue(x)) return `(${x.map(of).join(',')})`;
  if (isTermLeaf(x)) return format(mapDynamic(x, (n) => withData(n, NaN)));
  if (x instanceof Tensor) return `Tensor<${x.owns ? 'array of ' : ''}${of(x.iterator)}, ${of(x.layout)}>`;
  if (x instanceof Pointer && x.descriptor) return `${x.descriptor.family}::DescriptorIterator`;
  if (x instanceof Pointer) return `${x.swizzle ? `${x.swizzle.toString()}_` : ''}${x.tag ?? ''}_ptr<${x.type.name}>`;
  if (x instanceof Counter)
    return x.type
      ? `counting_iterator<${x.type.name}>`
      : `ArithmeticTupleIterator<${format(mapDynamic(x.origin, (n) => withData(n, NaN)))}>`;
  if (x instanceof Transformed) return `transform_iter<${of(x.inner)}>`;
  if (isOperation(x))
    return `${x.family}${x.args.length > 0 ? `<${x.args.map((a) => (typeof a === 'number' ? a : a.name)).join(', ')}>` : ''}`;
  if (x instanceof TiledMma) {
    return `${x instanceof ThrMma ? 'ThrMMA' : 'TiledMMA'}<${of(x.op)}, ${of(x.atomLayout)}, ${format(x.permutation)}>`;
  }
  if (x instanceof MmaAtom) return `MMA_Atom<${of(x.op)}>`;
  if (x instanceof ThrCopy) return `ThrCopy<${of(x.copy)}>`;
  if (x instanceof CopyAtom) {
    const atom = `Copy_Atom<${of(x.op)}, ${x.type.name}>`;
    return x instanceof TiledCopy ? `TiledCopy<${atom}, ${of(x.threadValues)}, ${format(x.tiler)}>` : atom;
  }
  return x instanceof Entity || isType(x) ? x.name : of(x);
}

/** A CuTe type as the value that it stands for. Anything else stays as it is. */
export function asValue(value: Value): Value {
  return value instanceof ValueType ? value.example : value;
}
