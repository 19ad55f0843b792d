/** How a type holds numbers. The three functions do not use `this`, so a hot loop may detach them. */
export interface Codec {
  /** What `static_cast<T>(value)` holds. Integers are exact up to 2^53. */
  round(value: number): number;
  /** The bit pattern of an already rounded value, as an unsigned number. For types of at most 32 bits. */
  encode(value: number): number;
  decode(bits: number): number;
}

/** For a type whose bit pattern does not fit a 32-bit word. */
export function wideCodec(bits: number, round: (value: number) => number): Codec {
  const refuse = (): never => {
    throw new RangeError(`A ${bits}-bit value does not fit the 32 bits that encode and decode work on.`);
  };
  return { round, encode: refuse, decode: refuse };
}

/** Two's complement: fractions are cut off, and what is out of range wraps. */
export function integerCodec(bits: number, signed: boolean): Codec {
  if (bits > 32) return wideCodec(bits, wideIntegerRounding(bits, signed));
  const spare = 32 - bits;
  const unsigned = (value: number): number => (value << spare) >>> spare;
  const round = signed ? (value: number): number => (value << spare) >> spare : unsigned;
  return { round, encode: unsigned, decode: round };
}

function wideIntegerRounding(bits: number, signed: boolean): (value: number) => number {
  const lowest = signed ? -(2 ** (bits - 1)) : 0;
  const limit = 2 ** (signed ? bits - 1 : bits);
  const wrap = signed ? BigInt.asIntN : BigInt.asUintN;
  return (value) => {
    // Adding zero turns -0, which no integer type has, into 0.
    const whole = Math.trunc(value) + 0;
    // `limit` itself is kept: it is the nearest double to the type's largest value.
    if (whole >= lowest && whole <= limit) return whole;
    return Number.isFinite(whole) ? Number(wrap(bits, BigInt(whole))) : 0;
  };
}
