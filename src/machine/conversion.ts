import { CuteError } from '../algebra/error.ts';
import { type Lanes, addLanes, addScaled, laneOf, mapLanes } from '../algebra/lanes.ts';
import { type Term, isTermLeaf, mapDynamic, withData } from '../algebra/term.ts';
import { BOOL, INT, type ScalarType, ULONG } from '../numerics/scalar-type.ts';
import { losingShared } from '../tensor/cause.ts';
import { Pointer } from '../tensor/iterator.ts';
import { Scalar, convertScalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { tmemBit } from '../tensor/tmem.ts';
import { anyPresence } from './any-argument.ts';
import { convertUnknown } from './affine-arithmetic.ts';
import { RANK_STRIDE, isNull, nullPointer } from './heap.ts';
import { byValue, eachGroup, isSplit } from './per-thread.ts';
import type { Machine } from './machine.ts';
import { allocateLocal, load, spill } from './memory.ts';
import { describeKind } from './summary.ts';
import {
  ArrayType,
  type Field,
  PointerType,
  RecordType,
  type Type,
  VOID,
  ValueType,
  isScalarType,
  isStaticType,
  pointee,
  similarTypes,
  typeOf,
} from './type.ts';
import { Address, Cell, Entity, Struct, Unknown, type Value, boolValue, isTupleValue } from './value.ts';
import { relatedPointer, requalified, viewAs, withConst } from './view.ts';

/** A static integer or `_` as the `int` that it converts to. */
export function asScalar(value: Value): Scalar | undefined {
  if (typeof value === 'number') return new Scalar(INT, value, true);
  return value instanceof Scalar ? value : undefined;
}

/** Tells a probe of each rounding to 16 bits, from which the tolerance of a result follows. */
export function convertNumber(m: Machine, number: Scalar, type: ScalarType): Scalar {
  if (type.bits === 16 && number.type.bits > 16 && !number.constant) m.probe?.rounded?.(type);
  return convertScalar(number, type);
}

function toScalar(m: Machine, value: Value, type: ScalarType): Value {
  const scalar = asScalar(value);
  if (scalar) return convertNumber(m, scalar, type);
  if (isSplit(value))
    return load(
      m,
      eachGroup(m, value.groups, (own) => toScalar(m, own, type)),
    );
  if (value instanceof Unknown) return value.type === type ? value : convertUnknown(value, type);
  if (value instanceof Address && type.category === 'integer') return toScalar(m, spill(m, value.target), type);
  if (value instanceof Pointer && type.category !== 'float') {
    if (type === BOOL) return anyPresence(m, value) ?? boolValue(!isNull(value));
    const address = m.heap.addressOf(value);
    if (m.mask.find(address, Number.isNaN) >= 0) return unknownAddress(m, value, type);
    return convertScalar(new Scalar(ULONG, address), type);
  }
  if (type === BOOL && (typeof value === 'string' || value instanceof Address || value instanceof Entity))
    return boolValue(true);
  throw new CuteError(`${describeKind(value)} cannot be converted to ${type.name}`);
}

function unknownAddress(m: Machine, { buffer, unknownPart }: Pointer, type: ScalarType): Unknown {
  const reason = unknownPart?.cause ?? 'the address is not known';
  const bits = unknownPart?.affine;
  if (!bits?.step || bits.step % 8 !== 0) return new Unknown(reason, type);
  // The address that stands for all must lie in the buffer, which is found again by it.
  const first = laneOf(bits.base, m.mask.first);
  const back = first >= 0 && first < buffer.bits ? 0 : bits.step * Math.floor(first / bits.step);
  const base = addScaled(buffer.address, addLanes(bits.base, -back), 1 / 8);
  return new Unknown(reason, type, undefined, { base, step: bits.step / 8 });
}

/** The pointer that an unknown integer stands for, if what is known of it lies in shared or global memory. */
function pointerAtUnknown(m: Machine, value: Unknown, to: Type): Value {
  const { affine, cause } = value;
  const first = affine && affine.base !== 0 ? m.heap.pointerAt(affine.base, m.mask.first, to) : undefined;
  if (affine && first)
    return first.with({ at: NaN, unknownPart: { cause, affine: { base: first.at, step: 8 * affine.step } } });
  return value.type && m.heap.hasExposedShared ? new Unknown(losingShared(cause)) : value;
}

function toAddress(m: Machine, address: Address, type: PointerType): Value {
  const { to, readOnly } = type;
  const keeps =
    to === VOID || to instanceof PointerType || to instanceof Unknown || similarTypes(type, typeOf(address));
  const place = keeps ? address.target : viewAs(address.target, to);
  if (!place) return spill(m, address.target).with({ type: to, readOnly });
  const target = requalified(place, readOnly) as Address['target'];
  return target === address.target ? address : new Address(target);
}

function toPointer(m: Machine, value: Value, type: PointerType): Value {
  const { to, readOnly } = type;
  if (isSplit(value))
    return load(
      m,
      eachGroup(m, value.groups, (own) => toPointer(m, own, type)),
    );
  if (value instanceof Unknown) return pointerAtUnknown(m, value, to);
  if (value instanceof Pointer) {
    const related = isNull(value) ? undefined : relatedPointer(value, to);
    const isVolatile = type.isVolatile || value.isVolatile;
    return (related ?? value).with({ type: related?.type ?? to, tag: undefined, readOnly, isVolatile });
  }
  if (value instanceof Address) return toAddress(m, value, type);
  const address = asScalar(value);
  if (!address) return value;
  const { data } = address;
  const pointer = (): Value =>
    m.heap.pointerAt(data, m.mask.first, to) ?? new Unknown('the integer is not the address of a known buffer');
  if (m.mode === 'inspect' || !m.block?.geometry.cluster) return pointer();
  // Threads may point into the shared memory of different blocks.
  const ranks = mapLanes(data, (byte) => (byte < 2 ** 32 ? Math.floor(byte / RANK_STRIDE) : -1));
  return eachGroup(m, byValue(m.mask, ranks), pointer) as Value;
}

/** An integer converts to the pointer with that address. */
function toTmemPointer(value: Value, like: Pointer): Value {
  const address = value instanceof Unknown ? NaN : asScalar(value)?.data;
  return address === undefined ? value : like.with({ at: mapLanes(address, tmemBit) });
}

/** The conversion that an assignment, an argument or a cast makes. Structs are the front end's matter. */
export function convert(m: Machine, value: Value, type: Type): Value {
  if (isScalarType(type)) return toScalar(m, value, type);
  if (type instanceof PointerType) return toPointer(m, value, type);
  if (type instanceof ValueType && type.example instanceof Pointer && type.example.tag === 'tmem')
    return toTmemPointer(value, type.example);
  if (
    type instanceof ValueType &&
    isTupleValue(type.example) &&
    isTupleValue(value) &&
    value.length === type.example.length
  ) {
    const { example } = type;
    return value.map((item, i) => convert(m, item, typeOf(example[i])));
  }
  return value;
}

/** Each thread's truth value, as 1 or 0. */
export function truth(m: Machine, value: Value): Lanes | Unknown {
  if (typeof value === 'number') return Number(value !== 0);
  const test = value instanceof Scalar ? value : toScalar(m, value, BOOL);
  if (!(test instanceof Scalar)) return test as Unknown;
  const shared = m.mask.uniform(test.data);
  if (shared !== undefined) return shared === 0 ? 0 : 1;
  return test.type === BOOL ? test.data : mapLanes(test.data, BOOL.round);
}

/** A value that only shows its type: `declval`, or a variable that was not initialised. */
export function placeholder(m: Machine, type: Type, reason: string): Value {
  if (isScalarType(type)) return new Unknown(reason, type);
  if (type instanceof PointerType) return nullPointer(type.to).with({ at: NaN, readOnly: type.readOnly });
  if (type instanceof ArrayType) return allocateLocal(m, type.of, type.length).with({ extent: type.length });
  if (type instanceof RecordType) {
    const field = ({ name, type: own }: Field): Cell =>
      new Cell(name, own === type ? new Unknown(reason) : placeholder(m, own, reason), m.mask.count);
    return new Struct(type, new Map(type.fields.map((declared) => [declared.name, field(declared)])));
  }
  return type instanceof ValueType
    ? refilled(m, type.example, NaN, reason)
    : type instanceof Unknown
      ? type
      : new Unknown(reason);
}

/** `T{}`, for all types but structs. */
export function zeroValue(m: Machine, type: Type): Value {
  if (m.unevaluated > 0 && type instanceof ValueType)
    return placeholder(m, type, 'it stands for any value of its type');
  if (isScalarType(type)) return new Scalar(type, 0, true);
  if (type instanceof PointerType) return withConst(nullPointer(type.to), type.readOnly);
  if (type instanceof ArrayType) return allocateLocal(m, type.of, type.length, true).with({ extent: type.length });
  return type instanceof ValueType
    ? refilled(m, type.example, 0, '')
    : placeholder(m, type, `\`${type.name}\` has no value`);
}

/** The example of a type, with `fill` for each run-time number. */
function refilled(m: Machine, example: Value, fill: number, reason: string): Value {
  if (isTupleValue(example))
    return example.map((item) => (fill === 0 ? zeroValue(m, typeOf(item)) : placeholder(m, typeOf(item), reason)));
  if (example instanceof Tensor && example.owns && example.iterator instanceof Pointer) {
    const { buffer, type } = example.iterator;
    return new Tensor(
      allocateLocal(m, pointee(example.iterator), buffer.bits / type.bits),
      example.layout,
      undefined,
      true,
    );
  }
  if (example instanceof Tensor && example.iterator instanceof Pointer && fill === 0) {
    const { iterator, layout } = example;
    const { buffer } = iterator.tag === 'tmem' ? iterator : nullPointer(VOID);
    return new Tensor(iterator.with({ buffer, at: 0, region: undefined }), refilled(m, layout, 0, '') as typeof layout);
  }
  if (isStaticType(typeOf(example))) return example;
  return isTermLeaf(example)
    ? (mapDynamic<Term>(example, (n) => withData(n, fill, reason || undefined)) as Value)
    : example;
}
