import { type RoundStyle, type Side, honouredStyles, narrowing, rangeOf } from './round-style.ts';
import { FLOAT, type ScalarType } from './scalar-type.ts';

// One value in one type of at most 32 bits, taken apart.

export interface BitField {
  readonly name: 'sign' | 'exponent' | 'mantissa' | 'integer' | 'unused';
  /** The number of its lowest bit. */
  readonly low: number;
  readonly width: number;
}

/** From the highest bits to the lowest. */
export function fieldsOf({ format, bits, signed }: ScalarType): BitField[] {
  const { exponentBits = 0, mantissaBits = 0, padding = 0 } = format ?? {};
  const sign = Number(signed);
  const widths: readonly (readonly [BitField['name'], number])[] = [
    ['unused', format ? bits - sign - exponentBits - mantissaBits - padding : 0],
    ['sign', sign],
    ['exponent', exponentBits],
    format ? ['mantissa', mantissaBits] : ['integer', bits - sign],
    ['unused', padding],
  ];
  let low = bits;
  return widths.filter(([, width]) => width > 0).map(([name, width]) => ({ name, width, low: (low -= width) }));
}

export const fieldValue = (pattern: number, { low, width }: BitField): number =>
  Math.floor(pattern / 2 ** low) % 2 ** width;

export const hex = (pattern: number, bits: number): string =>
  `0x${pattern.toString(16).padStart(Math.ceil(bits / 4), '0')}`;

export function binary(type: ScalarType, pattern: number): string {
  return fieldsOf(type)
    .map((field) => fieldValue(pattern, field).toString(2).padStart(field.width, '0'))
    .join(' ');
}

/** How the fields make the value. */
export function formula(type: ScalarType, pattern: number): string {
  const { format } = type;
  const value = type.decode(pattern);
  if (!format) return type.signed ? "two's complement" : 'unsigned';
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'not a number' : 'infinity';
  const fields = fieldsOf(type);
  const [sign, exponent, mantissa] = ['sign', 'exponent', 'mantissa'].map((name) => {
    const field = fields.find((each) => each.name === name);
    return field ? fieldValue(pattern, field) : 0;
  });
  const bias = 2 ** (format.exponentBits - 1) - 1;
  if (format.mantissaBits === 0) return `2^(${exponent} − ${bias})`;
  const fraction = `${mantissa}/${2 ** format.mantissaBits}`;
  const magnitude = exponent === 0 ? `${fraction} × 2^(1 − ${bias})` : `(1 + ${fraction}) × 2^(${exponent} − ${bias})`;
  return `${sign ? '−' : ''}${magnitude}${exponent === 0 && mantissa > 0 ? ', subnormal' : ''}`;
}

/** The finite value that follows one of the type's, upwards or downwards. */
function nextValue(type: ScalarType, value: number, direction: 1 | -1): number | undefined {
  if (value === rangeOf(type)[direction > 0 ? 1 : 0]) return undefined;
  if (!type.format) return value + direction;
  const step = 2 ** (type.format.padding ?? 0);
  if (value === 0) return direction * type.decode(step);
  return type.decode(type.encode(value) + direction * Math.sign(value) * step) + 0;
}

/** The type's nearest finite values strictly below and above a float. */
export function neighbours(type: ScalarType, value: number): { below?: number; above?: number } {
  if (Number.isNaN(value)) return {};
  const [least, greatest] = rangeOf(type);
  if (value < least || value > greatest) return value < least ? { above: least } : { below: greatest };
  const near = Math.min(Math.max(type.round(value) + 0, least), greatest);
  return {
    below: near < value ? near : nextValue(type, near, -1),
    above: near > value ? near : nextValue(type, near, 1),
  };
}

export interface Rounding {
  readonly style: RoundStyle;
  readonly value: number;
  readonly pattern: number;
  /** The result less the input. NaN if either is not finite. */
  readonly error: number;
}

/** `NumericConverter<type, float, style>` of the float with these bits. */
export function rounding(type: ScalarType, input: number, style: RoundStyle, side: Side = 'host'): Rounding {
  const value = narrowing(type, style, side)(input);
  const error = value - FLOAT.decode(input);
  return { style, value, pattern: type.encode(value), error: Number.isFinite(error) ? error : NaN };
}

export function roundings(type: ScalarType, input: number, side: Side = 'host'): Rounding[] {
  return honouredStyles(type).map((style) => rounding(type, input, style, side));
}

/** How many bits a value takes in a register. The MMA instructions give a 6-bit value a byte. */
export const slotBits = ({ bits }: ScalarType): number => (bits === 6 ? 8 : bits);

/** The 32-bit registers that hold these patterns. The first value is in the lowest bits. */
export function packed(type: ScalarType, patterns: readonly number[]): number[] {
  const slot = slotBits(type);
  const each = 32 / slot;
  return Array.from({ length: Math.ceil(patterns.length / each) }, (_, register) =>
    patterns.slice(register * each, (register + 1) * each).reduce((word, part, i) => word + part * 2 ** (i * slot), 0),
  );
}
