import type { Span } from '../../../machine/span.ts';
import type { Expr, Fundamental } from './ast.ts';

const integerPattern = /^(0x[\da-f]+|0b[01]+|\d+)(u?(?:ll?|z)?|(?:ll?|z)u)(_\w*)?$/i;
const decimalPattern = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)([fl]?)(_\w*)?$/i;
const hexFloatPattern = /^0x([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)([fl]?)(_\w*)?$/i;
const longestNumber = 1000;

/** In the order that C++ tries them. `longs` is the number of `l`s that a suffix may have and still get the type. */
const integerTypes: readonly { name: Fundamental; longs: number; unsigned: boolean; bound: bigint }[] = [
  { name: 'int', longs: 0, unsigned: false, bound: 1n << 31n },
  { name: 'unsigned int', longs: 0, unsigned: true, bound: 1n << 32n },
  { name: 'long', longs: 1, unsigned: false, bound: 1n << 63n },
  { name: 'unsigned long', longs: 1, unsigned: true, bound: 1n << 64n },
  { name: 'long long', longs: 2, unsigned: false, bound: 1n << 63n },
  { name: 'unsigned long long', longs: 2, unsigned: true, bound: 1n << 64n },
];

function integer([, digits, suffix, userSuffix]: RegExpExecArray, span: Span): Expr | string {
  const octal = /^0\d/.test(digits);
  if (octal && /[89]/.test(digits)) return `${digits} begins with 0, so it is octal and cannot hold an 8 or a 9.`;
  const value = BigInt(octal ? `0o${digits}` : digits);
  const unsigned = /u/i.test(suffix);
  const longs = suffix.length - Number(unsigned);
  const signedOnly = !unsigned && digits[0] !== '0';
  const fitting = integerTypes.filter((type) => type.longs >= longs && value < type.bound);
  if (fitting.length === 0) return `${digits} does not fit in 64 bits.`;
  const type = fitting.find((type) => (type.unsigned ? !signedOnly : !unsigned)) ?? fitting[0];
  return { kind: 'integer', span, value, type: type.name, ...(userSuffix && { userSuffix }) };
}

function float(value: number, suffix: string, userSuffix: string | undefined, span: Span): Expr {
  if (suffix.toLowerCase() === 'f') return { kind: 'float', span, value: Math.fround(value), type: 'float' };
  return { kind: 'float', span, value, type: 'double', ...(userSuffix && { userSuffix }) };
}

/** The literal, or the reason that it is none. */
export function numberLiteral(text: string, span: Span): Expr | string {
  if (text.length === 1) return { kind: 'integer', span, value: BigInt(text), type: 'int' };
  if (text.length > longestNumber) return `This number is longer than ${longestNumber} characters.`;
  const plain = text.replaceAll("'", '');
  const whole = integerPattern.exec(plain);
  if (whole) return integer(whole, span);
  const decimal = decimalPattern.exec(plain);
  if (decimal) return float(Number(decimal[1]), decimal[2], decimal[3], span);
  const [, before = '', after = '', exponent, suffix, userSuffix] = hexFloatPattern.exec(plain) ?? [];
  if (before + after === '') return `'${text}' is not a number.`;
  const mantissa = Number(BigInt(`0x${before}${after}`)) / 16 ** after.length;
  return float(mantissa * 2 ** Number(exponent), suffix, userSuffix, span);
}

const escapes: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  a: '\x07',
  b: '\b',
  f: '\f',
  v: '\v',
  e: '\x1b',
};

function unescape(escape: string): string {
  const body = escape.slice(1);
  if (/^[0-7]/.test(body)) return String.fromCharCode(parseInt(body, 8) & 0xff);
  if (/^[xuU]./.test(body)) return String.fromCodePoint(Math.min(parseInt(body.slice(1), 16), 0x10ffff));
  return /[\r\n]/.test(body) ? '' : (escapes[body] ?? body);
}

/** What stands between the quotes of a string or character literal. */
export function quotedValue(text: string): string {
  const opening = text.search(/["']/);
  const body = text.slice(opening + 1, -1);
  if (text[opening - 1] === 'R') {
    const fence = body.indexOf('(') + 1;
    return body.slice(fence, -fence).replaceAll('\r\n', '\n');
  }
  return body.replace(/\\(?:[0-7]{1,3}|x[\da-fA-F]+|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[ \t]*\r?\n|[^])/g, unescape);
}

/** A plain `char` is signed, and one of several characters packs them into an int, as in GCC. */
export function charValue(text: string): number {
  const codes = Array.from(quotedValue(text), (character) => character.codePointAt(0) ?? 0);
  if (codes.length !== 1) return codes.reduce((packed, code) => (packed << 8) | (code & 0xff), 0);
  return text[0] === "'" && codes[0] < 256 ? (codes[0] << 24) >> 24 : codes[0];
}
