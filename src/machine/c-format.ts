import { laneOf } from '../algebra/lanes.ts';
import type { Scalar } from '../tensor/scalar.ts';

// printf's number formats. JavaScript's own round a tie away from zero, where C rounds it to even.

/** `x * 10^power`, rounded to an integer, exactly. */
function scaled(x: number, power: number): bigint {
  let mantissa = Math.abs(x);
  let halvings = 0n;
  for (; !Number.isInteger(mantissa); halvings++) mantissa *= 2;
  const numerator = BigInt(mantissa) * 10n ** BigInt(Math.max(power, 0));
  const denominator = (1n << halvings) * 10n ** BigInt(Math.max(-power, 0));
  const [whole, twice] = [numerator / denominator, 2n * (numerator % denominator)];
  return twice > denominator || (twice === denominator && whole % 2n === 1n) ? whole + 1n : whole;
}

function withPoint(digits: bigint, precision: number): string {
  const text = digits.toString().padStart(precision + 1, '0');
  return precision === 0 ? text : `${text.slice(0, -precision)}.${text.slice(-precision)}`;
}

function scientific(x: number, precision: number): { mantissa: string; exponent: number } {
  let exponent = Number(Math.abs(x).toExponential().split('e')[1]);
  if (scaled(x, precision - exponent) >= 10n ** BigInt(precision + 1)) exponent++;
  return { mantissa: withPoint(scaled(x, precision - exponent), precision), exponent };
}

function magnitude(x: number, style: string, precision: number, keepZeros: boolean): string {
  if (!Number.isFinite(x)) return Number.isNaN(x) ? 'nan' : 'inf';
  if (style === 'f') return withPoint(scaled(x, precision), precision);
  const digits = style === 'g' ? Math.max(precision, 1) - 1 : precision;
  const { mantissa, exponent } = scientific(x, digits);
  const trim = (text: string): string =>
    style === 'g' && !keepZeros && text.includes('.') ? text.replace(/\.?0*$/, '') : text;
  if (style === 'g' && exponent >= -4 && exponent <= digits) return trim(magnitude(x, 'f', digits - exponent, true));
  return `${trim(mantissa)}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

export interface Conversion {
  readonly flags: string;
  readonly width: number;
  readonly precision?: number;
  /** `hh`, `h`, `l`, `ll`, `z`, `t`, `j`, or empty. */
  readonly length: string;
  readonly letter: string;
}

export function pad(text: string, { flags, width }: Pick<Conversion, 'flags' | 'width'>): string {
  return flags.includes('-') ? text.padEnd(width) : text.padStart(width);
}

function signedAndPadded(negative: boolean, prefix: string, digits: string, spec: Conversion, zeros: boolean): string {
  const { flags, width } = spec;
  const head = (negative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '') + prefix;
  const filled =
    zeros && flags.includes('0') && !flags.includes('-') ? digits.padStart(width - head.length, '0') : digits;
  const text = pad(head + filled, spec);
  return /[A-Z]/.test(spec.letter) ? text.toUpperCase() : text;
}

const LENGTH_BITS: Readonly<Record<string, number>> = { hh: 8, h: 16, '': 32 };
const RADIX: Readonly<Record<string, number>> = { x: 16, o: 8 };

/** One number under one of `%d %i %u %x %o %c %f %e %g`. */
export function formatNumber(value: Scalar, lane: number, spec: Conversion): string {
  const { flags, precision } = spec;
  const letter = spec.letter.toLowerCase();
  if ('feg'.includes(letter)) {
    const x = laneOf(value.data, lane);
    const digits = magnitude(x, letter, precision ?? 6, flags.includes('#'));
    return signedAndPadded(x < 0 || Object.is(x, -0), '', digits, spec, Number.isFinite(x));
  }
  if (letter === 'c') return pad(String.fromCharCode(Number(BigInt.asUintN(8, value.exact(lane)))), spec);
  const bits = LENGTH_BITS[spec.length] ?? 64;
  const n = 'di'.includes(letter) ? BigInt.asIntN(bits, value.exact(lane)) : BigInt.asUintN(bits, value.exact(lane));
  const digits =
    n === 0n && precision === 0 ? '' : (n < 0n ? -n : n).toString(RADIX[letter] ?? 10).padStart(precision ?? 1, '0');
  const prefix = flags.includes('#') && n !== 0n ? ({ x: '0x', o: '0' }[letter] ?? '') : '';
  return signedAndPadded(n < 0n, prefix, digits, spec, precision === undefined);
}

export function formatFloat(value: Scalar, lane: number, letter: string, precision: number, width = 0): string {
  return formatNumber(value, lane, { flags: '', width, precision, length: '', letter });
}
