import { type Lanes, laneOf, mapLanes } from '../../algebra/lanes.ts';
import { BOOL, DOUBLE, FLOAT, type ScalarType, knownType, unsignedOfBits } from '../../numerics/scalar-type.ts';
import { wordOf } from '../../tensor/buffer.ts';
import { Scalar, convertScalar, wideScalar } from '../../tensor/scalar.ts';

/** A type qualifier, such as `.f32`, or `.f16x2` for two values in one register. */
export interface PtxType {
  readonly name: string;
  readonly element: ScalarType;
  readonly count: number;
  /** What holds all of it. */
  readonly register: ScalarType;
}

const ELEMENTS = new Map<string, ScalarType>([
  ...[8, 16, 32, 64, 128].flatMap((bits) =>
    [...'bus'].map((kind) => [kind + bits, knownType(`${kind === 's' ? '' : 'u'}int${bits}_t`)] as const),
  ),
  ...Object.entries({ pred: BOOL, f32: FLOAT, f64: DOUBLE }),
  ...Object.entries({ f16: 'half_t', bf16: 'bfloat16_t', tf32: 'tfloat32_t', b1: 'uint1_t' }).map(
    ([name, cpp]) => [name, knownType(cpp)] as const,
  ),
  ...['s4', 'u4', 's2', 'u2'].map((name) => [name, knownType(`${name[0] === 's' ? '' : 'u'}int${name[1]}_t`)] as const),
  ...'e4m3 e5m2 e2m3 e3m2 e2m1 ue8m0 ue4m3'.split(' ').map((name) => [name, knownType(`float_${name}_t`)] as const),
]);

/** A 6-bit value takes a byte. */
const slotOf = ({ bits }: ScalarType): number => (bits === 6 ? 8 : bits);

export const bitsType = (bits: number): ScalarType => unsignedOfBits(bits) ?? knownType('uint8_t');

export function ptxType(name: string): PtxType | undefined {
  const count = name.endsWith('x2') ? 2 : 1;
  const element = ELEMENTS.get(name.replace(/x2$/, ''));
  return element && { name, element, count, register: count > 1 ? bitsType(count * slotOf(element)) : element };
}

const scratch = new DataView(new ArrayBuffer(8));

function patternOf(value: Scalar): Scalar {
  const { type, data, lanes } = value;
  if (type.category !== 'float') return value;
  if (type.bits <= 32) return new Scalar(bitsType(slotOf(type)), mapLanes(data, type.encode));
  const pattern = (lane: number): bigint => (BigInt(wordOf(value, lane, 32)) << 32n) | BigInt(wordOf(value, lane, 0));
  return wideScalar(
    bitsType(64),
    Array.from({ length: lanes }, (_, lane) => pattern(lane)),
  );
}

/** The same bits as another type. They are cut off, or extended by the value's own sign, to fit. */
export function reinterpret(value: Scalar, type: ScalarType): Scalar {
  if (value.type === type) return value;
  if (type.category !== 'float') return convertScalar(patternOf(value), type);
  const pattern = convertScalar(patternOf(value), bitsType(type.bits));
  if (type.bits <= 32) return new Scalar(type, mapLanes(pattern.data, type.decode));
  const double = (lane: number): number => (scratch.setBigUint64(0, pattern.exact(lane)), scratch.getFloat64(0));
  return new Scalar(type, typeof value.data === 'number' ? double(0) : value.data.map((_, lane) => double(lane)));
}

/** Cuts a value into `count` parts, the lowest bits first. */
export function split(value: Scalar, part: ScalarType, count: number): Scalar[] {
  if (count === 1) return [reinterpret(value, part)];
  const [whole, slot] = [patternOf(value), slotOf(part)];
  return Array.from({ length: count }, (_, i) => {
    const shifted =
      whole.type.bits <= 32
        ? new Scalar(
            bitsType(32),
            mapLanes(whole.data, (bits) => bits >>> (i * slot)),
          )
        : wideScalar(
            whole.type,
            Array.from({ length: whole.lanes }, (_, lane) => whole.exact(lane) >> BigInt(i * slot)),
          );
    return reinterpret(shifted, part);
  });
}

/** The reverse of `split`. */
export function join(parts: readonly Scalar[]): Scalar {
  if (parts.length === 1) return parts[0];
  const slot = slotOf(parts[0].type);
  const type = bitsType(slot * parts.length);
  const patterns = parts.map((part) => reinterpret(part, bitsType(slot)));
  if (type.bits > 32)
    return onIntegers(type, patterns, (...all) => all.reduceRight((high, low) => (high << BigInt(slot)) | low));
  return new Scalar(
    type,
    onNumbers(patterns, (...all) => all.reduceRight((high, low) => high * 2 ** slot + low)),
  );
}

const lanesOf = (values: readonly Scalar[]): number => Math.max(...values.map(({ lanes }) => lanes));

/** Works out each lane exactly, and wraps the result into `type`. */
export function onIntegers(type: ScalarType, values: readonly Scalar[], f: (...operands: bigint[]) => bigint): Scalar {
  return wideScalar(
    type,
    Array.from({ length: lanesOf(values) }, (_, lane) => f(...values.map((value) => value.exact(lane)))),
  );
}

export function onNumbers(values: readonly Scalar[], f: (...operands: number[]) => number): Lanes {
  const [a, b = a, c = a, d = a] = values.map(({ data }) => data);
  const at = (lane: number): number => f(...[a, b, c, d].slice(0, values.length).map((data) => laneOf(data, lane)));
  const lanes = lanesOf(values);
  return lanes === 1 ? at(0) : new Float64Array(lanes).map((_, lane) => at(lane));
}
