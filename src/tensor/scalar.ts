import { type Lanes, collapse, laneOf, mapLanes, newLanes } from '../algebra/lanes.ts';
import { roundTo } from '../numerics/rounding.ts';
import { DOUBLE, FLOAT, INT, type ScalarType } from '../numerics/scalar-type.ts';

/** A run-time number of a C++ type, for all threads. Here NaN is the floating-point value, not an unknown. */
export class Scalar {
  constructor(
    readonly type: ScalarType,
    readonly data: Lanes,
    /** Whether the compiler knows the value: a literal, a constexpr, or arithmetic on those. */
    readonly constant: boolean = false,
    /** The exact values, one for each entry of `data`, where a 64-bit integer is past 2^53. */
    readonly wide?: readonly bigint[],
    /** Where it came from, for messages. */
    readonly origin?: string,
    /** Set for an integer that the algebra gave: what it is known to be a multiple of. */
    readonly divisor?: number,
  ) {}

  exact(lane: number): bigint {
    if (this.wide) return this.wide[this.wide.length === 1 ? 0 : lane];
    const value = laneOf(this.data, lane);
    return Number.isFinite(value) ? BigInt(Math.trunc(value)) : 0n;
  }

  get lanes(): number {
    return typeof this.data === 'number' ? 1 : this.data.length;
  }
}

/** Wraps the values into the integer type. One value serves all threads. */
export function wideScalar(type: ScalarType, values: readonly bigint[], constant = false): Scalar {
  const wrapped = values.map((x) => (type.signed ? BigInt.asIntN(type.bits, x) : BigInt.asUintN(type.bits, x)));
  const numbers = Float64Array.from(wrapped, Number);
  if (numbers.every(Number.isSafeInteger)) return new Scalar(type, collapse(numbers), constant);
  return new Scalar(type, values.length === 1 ? numbers[0] : numbers, constant, wrapped);
}

/** Whether an integer type holds these whole numbers, and a double holds them exactly. */
export function fitsExactly(type: ScalarType, data: Lanes): boolean {
  if (type === INT && typeof data === 'number') return (data | 0) === data;
  const width = type.signed ? type.bits - 1 : type.bits;
  const most = width > 32 ? 2 ** Math.min(width, 53) - 1 : width > 0 ? -1 >>> (32 - width) : 0;
  const least = !type.signed ? 0 : width >= 53 ? -most : -most - 1;
  if (typeof data === 'number') return data >= least && data <= most;
  for (let i = 0; i < data.length; i++) if (!(data[i] >= least && data[i] <= most)) return false;
  return true;
}

/** `type.round`, in a form that the JavaScript engine can inline for the commonest types. */
export function roundedTo(type: ScalarType, exact: number): number {
  return type === FLOAT ? Math.fround(exact) : type === DOUBLE ? exact : type.round(exact);
}

function roundedLanes(type: ScalarType, data: Lanes): Lanes {
  if (typeof data === 'number') return roundedTo(type, data);
  const out = newLanes(data.length);
  for (let i = 0; i < out.length; i++) out[i] = roundedTo(type, data[i]);
  return out;
}

/**
 * C++ leaves a float that an integer cannot hold undefined. A GPU saturates it at 32 bits or more, and makes 0 of NaN, or
 * the top bit alone if either type has 64 bits. CUDA's own narrow floats saturate at the integer's own range.
 */
function truncated({ data, type: from, constant }: Scalar, type: ScalarType): Scalar {
  const bits = from.name.startsWith('__') ? type.bits : Math.max(32, type.bits);
  const limit = 2 ** (bits - Number(type.signed));
  const ofNan = bits > 32 || from.bits > 32 ? (type.signed ? -limit : limit / 2) : 0;
  const wholes = mapLanes(data, (x) =>
    Number.isNaN(x) ? ofNan : Math.min(Math.max(Math.trunc(x), type.signed ? -limit : 0), limit - 1) + 0,
  );
  if (bits <= 32) return new Scalar(type, mapLanes(wholes, type.round), constant);
  const exact = (x: number): bigint => BigInt(x) - BigInt(x === limit);
  return wideScalar(type, Array.from(typeof wholes === 'number' ? [wholes] : wholes, exact), constant);
}

/** `static_cast<type>(value)` */
export function convertScalar(value: Scalar, type: ScalarType): Scalar {
  if (value.type === type) return value;
  const { data, constant, origin } = value;
  const isInteger = type.category === 'integer';
  const fits = isInteger && !value.wide && fitsExactly(type, data);
  if (isInteger && !fits && value.type.category === 'float') return truncated(value, type);
  if (isInteger && !fits && (value.wide || type.bits > 32)) return convertWide(value, type);
  // CUDA's own halves are rounded once. CUTLASS's go by way of a float.
  if (type.bits === 16 && value.type.bits > 16 && value.type !== FLOAT && type.name.startsWith('__'))
    return new Scalar(
      type,
      mapLanes(data, (x) => roundTo(type, x)),
      constant,
      undefined,
      origin,
    );
  const converted = fits && value.type.category !== 'float' ? data : roundedLanes(type, data);
  return new Scalar(
    type,
    converted,
    constant,
    undefined,
    origin,
    isInteger && type.bits >= 32 ? value.divisor : undefined,
  );
}

function convertWide(value: Scalar, type: ScalarType): Scalar {
  const exact = Array.from({ length: value.lanes }, (_, lane) => value.exact(lane));
  return wideScalar(type, exact, value.constant);
}
