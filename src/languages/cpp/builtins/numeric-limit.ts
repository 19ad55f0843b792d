import { rangeOf } from '../../../numerics/round-style.ts';
import { DOUBLE, FLOAT, type ScalarType, TFLOAT } from '../../../numerics/scalar-type.ts';
import { Scalar, wideScalar } from '../../../tensor/scalar.ts';
import { Unsupported } from '../../../machine/signals.ts';
import { boolValue, intValue } from '../../../machine/value.ts';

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
  const isStandard = type === FLOAT || type === DOUBLE || /^__(half|nv_bfloat16)$/.test(type.name);
  const least = isStandard ? 2 ** (2 - 2 ** ((type.format?.exponentBits ?? 11) - 1)) : type.decode(1);
  if (isStandard) return { lowest, max, epsilon, infinity: Infinity, min: least, denorm_min: least * epsilon };
  if (!/^(half|bfloat16|tfloat32|float_(e\dm\d|ue8m0))_t$/.test(type.name))
    throw new Unsupported(`${type.name} has no numeric_limits`);
  // CUTLASS's `min` is the pattern 1, and not the least normal value.
  const infinity = type.format?.specials === 'ieee' ? Infinity : max;
  return { lowest, max, epsilon, infinity, min: least, denorm_min: least, ...AS_CUTLASS_HAS[type.name] };
}

/** CUTLASS's `digits` leaves out the hidden bit, and for `tfloat32_t` counts the whole format. */
function digitsOf(type: ScalarType): number {
  const { category, format, bits, signed } = type;
  if (category !== 'float') return category === 'bool' ? 1 : bits - Number(signed);
  return format
    ? format.mantissaBits + (type === FLOAT || type.name.startsWith('__') ? 1 : type === TFLOAT ? 9 : 0)
    : 53;
}

/** `which` is a member of `std::numeric_limits`. */
export function limit(type: ScalarType, which: string): Scalar {
  const facts: Readonly<Record<string, boolean>> = {
    is_integer: type.category !== 'float',
    is_signed: type.signed,
    has_infinity: type === DOUBLE || type.format?.specials === 'ieee',
  };
  if (which in facts) return boolValue(facts[which], true);
  if (which === 'digits') return intValue(digitsOf(type), true);
  if (type.category === 'float') return new Scalar(type, floatLimits(type)[which], true);
  const top = 1n << BigInt(type.bits - Number(type.signed));
  const isLeast = type.signed && (which === 'min' || which === 'lowest');
  return wideScalar(type, [which === 'max' ? top - 1n : isLeast ? -top : 0n], true);
}
