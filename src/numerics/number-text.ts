import { FLOAT } from './scalar-type.ts';

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/;
const HEX_FLOAT = /^([+-]?)0x([\da-f]*)\.?([\da-f]*)p([+-]?\d+)$/;
const QUIET_NAN = 0x7fffffff;

export const NUMBER_FORMS =
  'a decimal such as -1.5e-3, a fraction such as 1/3, inf, nan, or the bits of a float as 0x3f800000';

function valueOf(text: string): number | undefined {
  if (/^[+-]?inf(inity)?$/.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const hexFloat = HEX_FLOAT.exec(text.replace(/(?<=p[+-]?\d+)f$/, ''));
  if (hexFloat && hexFloat[2] + hexFloat[3] !== '') {
    const [, sign, whole, fraction, exponent] = hexFloat;
    return Number.parseInt(sign + whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
  }
  const parts = text.replace(/f$/, '').split('/');
  if (parts.length > 2 || !parts.every((part) => DECIMAL.test(part))) return undefined;
  return Number(parts[0]) / Number(parts[1] ?? 1);
}

/** The bits of the float that a text stands for, if it is a number. */
export function parseFloatBits(given: string): number | undefined {
  const text = given.trim().toLowerCase().replaceAll('−', '-');
  if (text.length > 400) return undefined;
  if (/^0x[\da-f]{1,8}$/.test(text)) return Number(text);
  const value = /^[+-]?nan$/.test(text) ? NaN : valueOf(text);
  return value === undefined ? undefined : floatBits(value);
}

/** The number that a text stands for, before it becomes a float. NaN if even a double has no room for it. */
export function parseNumber(given: string): number {
  const text = given.trim().toLowerCase().replaceAll('−', '-');
  const value = valueOf(text) ?? FLOAT.decode(parseFloatBits(given) ?? QUIET_NAN);
  return value === 0 && /^[^ep/]*[1-9].*[ep]/.test(text) ? NaN : value;
}

export const floatBits = (value: number): number => (Number.isNaN(value) ? QUIET_NAN : FLOAT.encode(value));

/** Reads back as the same number. */
export function numberText(value: number): string {
  if (Number.isFinite(value)) return Object.is(value, -0) ? '-0' : String(value);
  return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
}

/** Three digits, with a sign. */
export function errorText(error: number): string {
  if (Number.isNaN(error)) return '–';
  if (error === 0) return 'exact';
  const digits = Math.abs(error) < 1e-3 || Math.abs(error) >= 1e3 ? error.toExponential(2) : error.toPrecision(3);
  return error > 0 ? `+${digits}` : digits;
}
