import { type Lanes, collapse, laneOf, mapLanes } from '../algebra/lanes.ts';
import type { ScalarType } from '../numerics/scalar-type.ts';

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

export function fitsExactly(type: ScalarType, data: Lanes): boolean {
  const fits = (x: number): boolean => Math.abs(x) <= Number.MAX_SAFE_INTEGER && (type.signed || x >= 0);
  return typeof data === 'number' ? fits(data) : data.every(fits);
}

/** `static_cast<type>(value)` */
export function convertScalar(value: Scalar, type: ScalarType): Scalar {
  if (value.type === type) return value;
  if (type.category === 'integer' && (value.wide || (type.bits > 32 && !fitsExactly(type, value.data)))) {
    return wideScalar(
      type,
      Array.from({ length: value.lanes }, (_, lane) => value.exact(lane)),
      value.constant,
    );
  }
  return new Scalar(
    type,
    mapLanes(value.data, type.round),
    value.constant,
    undefined,
    value.origin,
    type.category === 'integer' && type.bits >= 32 ? value.divisor : undefined,
  );
}
