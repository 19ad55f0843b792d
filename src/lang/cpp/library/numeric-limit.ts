import { rangeOf } from '../../../numerics/round-style.ts';
import { DOUBLE, FLOAT, type ScalarType } from '../../../numerics/scalar-type.ts';
import { Scalar, wideScalar } from '../../../tensor/scalar.ts';
import { Unsupported } from '../../runtime/signals.ts';

/** Where CUTLASS's limits are not what their names say. */
const AS_CUTLASS_HAS: Readonly<Record<string, Readonly<Record<string, number>>>> = {
  half_t: { epsilon: 2 ** -9 },
  tfloat32_t: { epsilon: 0 },
  float_e4m3_t: { infinity: 256 },
  float_e2m3_t: { lowest: -1.875 },
  float_e3m2_t: { lowest: -1.75 },
  float_ue8m0_t: { lowest: 2 ** 127, infinity: 2 ** 127 },
};

function floatLimits(type: ScalarType): Readonly<Record<string, number>> {
  const [lowest, max] = rangeOf(type);
  const epsilon = 2 ** -(type.format?.mantissaBits ?? 52);
  if (type === FLOAT || type === DOUBLE)
    return { lowest, max, epsilon, infinity: Infinity, min: type === FLOAT ? 2 ** -126 : 2 ** -1022 };
  if (!/^(half|bfloat16|tfloat32|float_(e\dm\d|ue8m0))_t$/.test(type.name))
    throw new Unsupported(`${type.name} has no numeric_limits`);
  // CUTLASS's `min` is the pattern 1, and not the least normal value.
  const infinity = type.format?.specials === 'ieee' ? Infinity : max;
  return { lowest, max, epsilon, infinity, min: type.decode(1), ...AS_CUTLASS_HAS[type.name] };
}

/** `which` is `max`, `min`, `lowest`, `epsilon` or `infinity`, as in `std::numeric_limits`. */
export function limit(type: ScalarType, which: string): Scalar {
  if (type.category === 'float') return new Scalar(type, floatLimits(type)[which], true);
  const top = 1n << BigInt(type.bits - Number(type.signed));
  const isLeast = type.signed && (which === 'min' || which === 'lowest');
  return wideScalar(type, [which === 'max' ? top - 1n : isLeast ? -top : 0n], true);
}
