import type { Codec } from './codec.ts';
import { carriedBy, nanCarrying } from './nan.ts';

/** A binary floating-point format no wider than `float`, and how CUTLASS's constructor from `float` fills it. */
export interface FloatFormat {
  readonly exponentBits: number;
  /** With none, every pattern is a power of two: there is no zero and there are no subnormals. */
  readonly mantissaBits: number;
  /** An unsigned format holds the magnitude of a negative input, as CUTLASS's host code does. */
  readonly signed: boolean;
  /** `ieee`: the top exponent is infinity and NaN. `nan`: the all-ones pattern alone is NaN. `none`: every pattern is a number. */
  readonly specials: 'ieee' | 'nan' | 'none';
  /** `even` and `away` round to the nearest value and differ in ties; `up` rounds the magnitude up. */
  readonly rounding: 'even' | 'away' | 'up';
  /** Whether a value that is too large becomes the largest finite one, as under PTX's `.satfinite`. */
  readonly saturates: boolean;
  /** Unused bits below the mantissa. */
  readonly padding?: number;
}

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);
const SIGN_AND_QUIET_NAN = 0xffc00000;
const SINGLE_BIAS = 127;
const SINGLE_INFINITY = 0x7f800000;
const SINGLE_MANTISSA_BITS = 23;

/** A double of this size has no fraction bits, so adding it and taking it away rounds to an integer, ties to even. */
const NO_FRACTION = 2 ** 52;

function bitsOfSingle(value: number): number {
  single[0] = value;
  return singleBits[0];
}

export const SINGLE_CODEC: Codec = {
  round: Math.fround,
  encode(value) {
    if (!Number.isNaN(value)) return bitsOfSingle(value);
    const carried = carriedBy(value);
    return (carried & 0x7fffffff) > SINGLE_INFINITY ? carried : (bitsOfSingle(value) & SIGN_AND_QUIET_NAN) >>> 0;
  },
  decode(bits) {
    singleBits[0] = bits;
    return Number.isNaN(single[0]) ? nanCarrying(bits, bits >>> 31 === 1) : single[0];
  },
};

export function floatCodec(format: FloatFormat): Codec {
  const { exponentBits, mantissaBits, signed, specials, rounding, saturates, padding = 0 } = format;
  const bias = 2 ** (exponentBits - 1) - 1;
  const hidden = 1 << mantissaBits;
  const hasZero = mantissaBits > 0;
  const lowestField = hasZero ? 1 : 0;
  // A code is the exponent and mantissa fields together; codes count the magnitudes in order.
  const allOnes = (1 << (exponentBits + mantissaBits)) - 1;
  const signBit = signed ? allOnes + 1 : 0;
  const largestCode = allOnes - { ieee: hidden, nan: 1, none: 0 }[specials];

  // The distance between neighbouring values, by exponent field; then the same by a float's exponent field.
  const fieldStep = Float64Array.from({ length: 1 << exponentBits }, (_, field) => stepOf(field));
  const singleStep = Float64Array.from({ length: 256 }, (_, field) => stepOf(field - SINGLE_BIAS + bias));

  const largest = magnitudeOf(largestCode);
  const smallest = magnitudeOf(0);
  const overflow = saturates ? largest : Infinity;
  const notANumber = specials === 'none' ? largest : NaN;
  // CUTLASS's one zero-less format, UE8M0, saturates finite inputs only.
  const infinite = hasZero ? overflow : NaN;

  function stepOf(field: number): number {
    return 2 ** (Math.max(field, lowestField) - bias - mantissaBits);
  }

  function magnitudeOf(code: number): number {
    const field = code >>> mantissaBits;
    return ((code & (hidden - 1)) + (field < lowestField ? 0 : hidden)) * fieldStep[field];
  }

  function round(value: number): number {
    const bits = bitsOfSingle(value);
    const field = (bits >>> SINGLE_MANTISSA_BITS) & 0xff;
    let magnitude = infinite;
    if (field !== 0xff) {
      const step = singleStep[field];
      const steps = Math.abs(single[0]) / step;
      if (rounding === 'even') magnitude = (steps + NO_FRACTION - NO_FRACTION) * step;
      else if (rounding === 'away') magnitude = Math.floor(steps + 0.5) * step;
      else magnitude = Math.max(Math.ceil(steps) * step, smallest);
      if (magnitude > largest) magnitude = overflow;
    } else if (Number.isNaN(value)) magnitude = notANumber;
    return signed && bits >>> 31 ? -magnitude : magnitude;
  }

  function encode(value: number): number {
    if (Number.isNaN(value)) {
      const carried = carriedBy(value);
      const isOwn = carried >>> padding <= (signBit | allOnes) && Number.isNaN(decode(carried));
      return isOwn ? carried : (allOnes << padding) >>> 0;
    }
    const bits = bitsOfSingle(value);
    const singleField = (bits >>> SINGLE_MANTISSA_BITS) & 0xff;
    const field = Math.max(singleField - SINGLE_BIAS + bias, lowestField);
    // Counting in steps includes the hidden bit, which carries one into the exponent field.
    const code = singleField === 0xff ? largestCode + 1 : (field - 1) * hidden + Math.abs(value) / fieldStep[field];
    return (((bits >>> 31 ? signBit : 0) | code) << padding) >>> 0;
  }

  function decode(bits: number): number {
    const pattern = bits >>> padding;
    const code = pattern & allOnes;
    if (code > largestCode + Number(specials === 'ieee')) return nanCarrying(bits, (pattern & signBit) !== 0);
    const magnitude = code > largestCode ? Infinity : magnitudeOf(code);
    return pattern & signBit ? -magnitude : magnitude;
  }

  return { round, encode, decode };
}
