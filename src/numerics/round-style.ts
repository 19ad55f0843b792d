import { BFLOAT, FLOAT, HALF, INT, knownType, type ScalarType, TFLOAT, UINT } from './scalar-type.ts';

/** `cutlass::FloatRoundStyle`, in the order of its values. */
export const ROUND_STYLES = [
  'round_indeterminate',
  'round_toward_zero',
  'round_to_nearest',
  'round_to_nearest_satfinite',
  'round_toward_infinity',
  'round_toward_neg_infinity',
  'round_half_ulp_truncate',
  'round_half_ulp_trunc_dntz',
] as const;
export type RoundStyle = (typeof ROUND_STYLES)[number];

/** CUTLASS converts with PTX in a kernel and with C++ on the host. The two disagree on some values out of range. */
export type Side = 'host' | 'device';

/** From the bits of a float, since a JavaScript number does not keep a NaN's payload, and cutting that off leaves infinity. */
export type Narrowing = (bits: number) => number;
type Rule = (side: Side) => Narrowing;

const { encode: bitsOf, decode: single } = FLOAT;
const EXPONENT = 0x7f800000;
const HALF_LARGEST = 65504;
const isFinite = (bits: number): boolean => (bits & EXPONENT) !== EXPONENT;
const isNan = (bits: number): boolean => (bits & 0x7fffffff) > EXPONENT;

/** Adds `bias` to a finite pattern, and drops its `dropped` lowest bits. */
function cut(dropped: number, bias = 0): Rule {
  return () => (bits) => single(((isFinite(bits) ? bits + bias : bits) >>> dropped) << dropped);
}

const halfTowardZero: Rule = (side) => (bits) => {
  const value = single(bits);
  const magnitude = Math.abs(value);
  // The host's code takes whatever is past the top exponent to infinity, although it rounds toward zero.
  if (magnitude >= 2 ** 16) return Math.sign(value) * (side === 'host' || !isFinite(bits) ? Infinity : HALF_LARGEST);
  if (magnitude < 2 ** -14) return Math.trunc(value * 2 ** 24) / 2 ** 24;
  return isNan(bits) ? NaN : single((bits >>> 13) << 13);
};

const tfloatEven: Rule = (side) => {
  const [down, up] = [cut(13, 0xfff)(side), cut(13, 0x1000)(side)];
  return (bits) => (isNan(bits) ? NaN : bits & 0x2000 ? up(bits) : down(bits));
};

/** Adds half a step in float arithmetic. For a subnormal, that half step comes out as zero. */
const tfloatByAddition: Rule = () => (bits) => {
  const halfStep = Math.fround(single(bits & 0xff800000) / 2 ** 11);
  return TFLOAT.decode(bitsOf(halfStep + single(bits)));
};

export const roundToEven = (x: number): number => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

/** The least and the greatest finite value of a type. */
export function rangeOf(type: ScalarType): readonly [number, number] {
  const { format, bits, signed, category } = type;
  if (category === 'bool') return [0, 1];
  if (category === 'integer') return signed ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : [0, 2 ** bits - 1];
  if (!format) return [-Number.MAX_VALUE, Number.MAX_VALUE];
  const reserved = { ieee: 2 ** format.mantissaBits, nan: 1, none: 0 }[format.specials];
  const code = 2 ** (format.exponentBits + format.mantissaBits) - 1 - reserved;
  const largest = type.decode(code * 2 ** (format.padding ?? 0));
  return [signed ? -largest : type.decode(0), largest];
}

/** A GPU saturates, and makes 0 of NaN. x86 gives the least int for whatever an int cannot hold. */
function integer(type: ScalarType, whole: (value: number) => number): Rule {
  const [least, greatest] = rangeOf(type);
  return (side) => (bits) => {
    let value = whole(single(bits));
    if (side === 'host' && !(Math.abs(value) < 2 ** 31)) value = -(2 ** 31);
    return Math.min(Math.max(value, least), greatest) || 0;
  };
}

const integerRules = (type: ScalarType): Partial<Record<RoundStyle, Rule>> => ({
  round_to_nearest: integer(type, roundToEven),
  round_toward_zero: integer(type, Math.trunc),
});

const INT8 = knownType('int8_t');
const UINT8 = knownType('uint8_t');

/** The specialisations of `NumericConverter<T, float, Style>`. Every other style is a plain `static_cast`. */
const RULES = new Map<ScalarType, Partial<Record<RoundStyle, Rule>>>([
  [HALF, { round_toward_zero: halfTowardZero }],
  [BFLOAT, { round_toward_zero: cut(16), round_half_ulp_truncate: cut(16, 0x8000) }],
  [
    TFLOAT,
    {
      round_to_nearest: tfloatEven,
      round_toward_zero: cut(13),
      round_half_ulp_truncate: cut(13, 0x1000),
      round_half_ulp_trunc_dntz: tfloatByAddition,
    },
  ],
  ...[INT, INT8, UINT8].map((type) => [type, integerRules(type)] as const),
]);

const isSubbyteInteger = (type: ScalarType): boolean => type.category === 'integer' && type.bits < 8;

/** `static_cast<T>(float)`. */
function cast(to: ScalarType, side: Side): Narrowing {
  if (to === TFLOAT) return cut(13, 0x1000)(side);
  if (to === INT || (to === UINT && side === 'device')) return integer(to, Math.trunc)(side);
  const { round } = to;
  if (to.category === 'integer' && to.bits < 32) {
    const whole = cast(INT, side);
    return (bits) => round(whole(bits));
  }
  return (bits) => round(single(bits));
}

/** `NumericConverter<to, float, style>`. */
export function narrowing(to: ScalarType, style: RoundStyle, side: Side): Narrowing {
  if (!isSubbyteInteger(to)) return RULES.get(to)?.[style]?.(side) ?? cast(to, side);
  // These go through int or unsigned, and unsigned has no rule, so uint4b_t cuts off under every style.
  const middle = narrowing(to.signed ? INT : UINT, style, side);
  return (bits) => to.round(middle(bits));
}

/** The styles that `NumericConverter<to, float>` honours. It takes the others too, and then does a `static_cast`. */
export function honouredStyles(to: ScalarType): RoundStyle[] {
  const rules = RULES.get(isSubbyteInteger(to) && to.signed ? INT : to) ?? {};
  const own = to.category === 'integer' ? 'round_toward_zero' : 'round_to_nearest';
  return ROUND_STYLES.filter((style) => style === own || style in rules);
}

/** Whether `NumericConverter<to, from, style>` is `to.round`. */
export function isPlainCast(to: ScalarType, from: ScalarType, style: RoundStyle): boolean {
  if (from === FLOAT) return (to.category !== 'integer' || to.bits > 32) && !RULES.get(to)?.[style];
  return !(from === HALF && to === INT8 && style === 'round_to_nearest');
}

/** `NumericConverter<to, from, style>`, on numbers. Make it once, outside a hot loop. */
export function converter(to: ScalarType, from: ScalarType, style: RoundStyle, side: Side): (value: number) => number {
  if (to === from) return (value) => value;
  if (isPlainCast(to, from, style)) return to.round;
  const narrow = narrowing(to, style, side);
  return (value) => narrow(bitsOf(value));
}
