import { formatNumber } from '../../../machine/c-format.ts';
import type { Run } from '../../../machine/signals.ts';
import { finish } from '../../../machine/step.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { DOUBLE } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { callSpecial, typeName } from './attribute.ts';
import { requireRoom } from './collection.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { plainText, stringOf } from './text.ts';
import { BigInteger, Instance, Real, plainNumberOf, standsFor } from './value.ts';

const SPEC = /^(?:(.)?([<>^=]))?([-+ ])?(#)?(0)?(\d*)([,_])?(?:\.(\d{1,3}))?([bcdeEfFgGnosxX%])?$/su;
const RADIX: Readonly<Record<string, number>> = { b: 2, o: 8, x: 16, X: 16 };

function digitsOf(value: Value, x: number, letter: string | undefined, precision: number | undefined): string {
  if (!(value instanceof Real) && !/[efg%]/i.test(letter ?? '')) {
    const whole = value instanceof BigInteger ? value.value : BigInt(x);
    return letter === 'c' ? String.fromCodePoint(x) : (whole < 0n ? -whole : whole).toString(RADIX[letter ?? ''] ?? 10);
  }
  if (letter === undefined && precision === undefined) return plainText(new Real(Math.abs(x)), undefined);
  if (/[^efg%n]/i.test(letter ?? '')) fail('ValueError', `the format ${letter} needs an integer, and has a float`);
  const number = new Scalar(DOUBLE, Math.abs(letter === '%' ? 100 * x : x));
  const text = formatNumber(number, 0, {
    flags: '',
    width: 0,
    precision,
    length: '',
    letter: letter === '%' ? 'f' : (letter ?? 'g').replace('n', 'g'),
  });
  return letter === '%' ? `${text}%` : letter === undefined && /^\d+$/.test(text) ? `${text}.0` : text;
}

/** `format(value, spec)` */
export function* formatted(cx: Context, given: Value, spec: string): Run<string> {
  const own = given instanceof Instance ? yield* finish(callSpecial(cx, given, '__format__', [spec])) : undefined;
  if (own !== undefined || spec === '') return yield* stringOf(cx, own ?? given);
  const [match, fill, align, sign = '', marked, zeros, width, separator, precision, letter] = SPEC.exec(spec) ?? [];
  if (match === undefined) fail('ValueError', `"${spec}" is not a format`);
  const value = standsFor(given);
  const x = plainNumberOf(value);
  const places = precision === undefined ? undefined : Number(precision);
  let [head, text] = ['', ''];
  if (x === undefined) {
    if (letter !== undefined && letter !== 's' && !(value instanceof Unknown || value instanceof Scalar))
      fail('ValueError', `the format ${letter} needs a number, and has a \`${typeName(cx, value)}\``);
    text = (yield* stringOf(cx, given)).slice(0, typeof value === 'string' ? places : undefined);
  } else {
    head =
      (x < 0 || Object.is(x, -0) ? '-' : sign.replace('-', '')) + (marked && RADIX[letter ?? ''] ? `0${letter}` : '');
    text = digitsOf(value, x, letter, places);
    if (letter === 'X') text = text.toUpperCase();
    if (separator && RADIX[letter ?? '']) text = text.replace(/\B(?=(\w{4})+$)/g, separator);
    else if (separator) text = text.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, separator));
  }
  const room = Math.max(0, Number(width) - [...head, ...text].length);
  requireRoom(room);
  const padding = (length: number): string => (fill ?? (zeros ? '0' : ' ')).repeat(length);
  const side = align ?? (x === undefined ? '<' : zeros ? '=' : '>');
  if (side === '=') return head + padding(room) + text;
  const before = side === '<' ? 0 : side === '>' ? room : Math.floor(room / 2);
  return padding(before) + head + text + padding(room - before);
}
