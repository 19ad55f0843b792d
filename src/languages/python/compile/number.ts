import { Dynamic, type Int, add, divide, divisorOf, modulo, multiply } from '../../../algebra/int.ts';
import { mapLanes, zipLanes } from '../../../algebra/lanes.ts';
import { convertUnknown, onUnknownNumbers } from '../../../machine/affine-arithmetic.ts';
import { COMPARE, type Operator, calculate, isComparison, noteDivision } from '../../../machine/arithmetic.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { BOOL, DOUBLE, FLOAT, HALF, INT, type ScalarType } from '../../../numerics/scalar-type.ts';
import { Scalar, convertScalar, wideScalar } from '../../../tensor/scalar.ts';
import { typeName } from './attribute.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { asNumeric } from './merge.ts';
import { dslName } from './text.ts';
import { BigInteger, FALSE, Real, TRUE, flag, plainNumberOf, standsFor, wholeNumber } from './value.ts';

const floorRemainder = (x: number, y: number): number => (x % y !== 0 && x < 0 !== y < 0 ? (x % y) + y : (x % y) + 0);

const ON_NUMBERS: Readonly<Record<string, ((x: number, y: number) => number) | undefined>> = {
  '+': (x, y) => x + y,
  '-': (x, y) => x - y,
  '*': (x, y) => x * y,
  '/': (x, y) => x / y,
  '//': (x, y) => Math.round((x - floorRemainder(x, y)) / y),
  '%': floorRemainder,
  '**': (x, y) => x ** y,
};

const MOST_BITS = 4096n;
const limited = (bits: bigint): bigint =>
  bits > MOST_BITS ? fail('OverflowError', `the result has more than ${MOST_BITS} bits, which is the limit`) : bits;

const ON_INTEGERS: Readonly<Record<string, ((x: bigint, y: bigint) => bigint) | undefined>> = {
  '+': (x, y) => x + y,
  '-': (x, y) => x - y,
  '*': (x, y) => (limited(BigInt(x.toString(2).length)), x * y),
  '//': (x, y) => (x - (((x % y) + y) % y)) / y,
  '%': (x, y) => ((x % y) + y) % y,
  '**': (x, y) => x ** limited(y),
  '&': (x, y) => x & y,
  '|': (x, y) => x | y,
  '^': (x, y) => x ^ y,
  '<<': (x, y) => x << limited(y),
  '>>': (x, y) => x >> y,
};

/** Undefined where the result may not be a small integer or a truth value. */
function onSmallIntegers(op: string, x: number, y: number): Value | undefined {
  switch (op) {
    case '+':
      return x + y;
    case '-':
      return x - y;
    case '*':
      return Math.abs(x * y) <= Number.MAX_SAFE_INTEGER ? x * y + 0 : undefined;
    case '//':
      return y > 0 ? Math.floor(x / y) + 0 : undefined;
    case '%':
      return y > 0 && x >= 0 ? x % y : undefined;
    case '<':
      return flag(x < y);
    case '>':
      return flag(x > y);
    default:
      return undefined;
  }
}

/** On Python's own numbers. Undefined if the operator does not apply to them. */
export function plainArithmetic(op: string, a: Value, b: Value): Value | undefined {
  const x = plainNumberOf(a);
  const y = x === undefined ? undefined : plainNumberOf(b);
  if (x === undefined || y === undefined) return undefined;
  return ((x | 0) === a && (y | 0) === b ? onSmallIntegers(op, x, y) : undefined) ?? onAnyNumbers(op, a, b, x, y);
}

function onAnyNumbers(op: string, a: Value, b: Value, x: number, y: number): Value | undefined {
  const isWhole = !(a instanceof Real || b instanceof Real);
  const exact = (value: Value, n: number): bigint => (value instanceof BigInteger ? value.value : BigInt(n));
  if (isComparison(op))
    return flag(
      (isWhole && (a instanceof BigInteger || b instanceof BigInteger)
        ? COMPARE[op](exact(a, x), exact(b, y))
        : COMPARE[op](x, y)) === 1,
    );
  if (y === 0 && (op === '/' || op === '//' || op === '%')) fail('ZeroDivisionError', 'this divides by zero');
  const result = ON_NUMBERS[op]?.(x, y);
  if (!isWhole || op === '/' || (op === '**' && y < 0)) return result === undefined ? undefined : new Real(result);
  if (result !== undefined && Number.isSafeInteger(result) && !(a instanceof BigInteger || b instanceof BigInteger))
    return result + 0;
  if (y < 0 && (op === '<<' || op === '>>')) fail('ValueError', 'the shift count is negative');
  const whole = ON_INTEGERS[op]?.(exact(a, x), exact(b, y));
  if (whole === undefined) return undefined;
  return [a, b].every((n) => n === TRUE || n === FALSE) && '&|^'.includes(op) ? flag(whole === 1n) : wholeNumber(whole);
}

/** `type(value)`, for one of the DSL's numeric types. */
export function converted(cx: Context, given: Value, type: ScalarType): Value {
  const value = standsFor(given);
  if (value instanceof Unknown) return value.type === type ? value : convertUnknown(value, type);
  if (value instanceof Scalar) return convertScalar(value, type);
  if (value instanceof BigInteger && type.category === 'integer') return wideScalar(type, [value.value], true);
  const number =
    plainNumberOf(value) ?? fail('TypeError', `a \`${typeName(cx, value)}\` cannot be converted to ${dslName(type)}`);
  return convertScalar(new Scalar(DOUBLE, number, true), type);
}

const widthOf = (type: ScalarType): number => (type === BOOL ? 1 : type.bits);

/** The DSL's promotion. Unlike C, it does not widen narrow types to 32 bits. */
export function promotedType(a: ScalarType, b: ScalarType): ScalarType {
  if (a === b) return a;
  const [wide, narrow] = widthOf(a) >= widthOf(b) ? [a, b] : [b, a];
  if (a.category !== 'float' && b.category !== 'float') return widthOf(a) === widthOf(b) && wide.signed ? narrow : wide;
  if (wide.category === 'float' && wide.bits > widthOf(narrow) && wide.bits >= 16) return wide;
  return [HALF, FLOAT, DOUBLE].find(({ bits }) => bits >= wide.bits) ?? DOUBLE;
}

export function resultTypeOf(op: string, a: ScalarType, b: ScalarType): ScalarType {
  const type = promotedType(a, b);
  return isComparison(op) ? BOOL : op === '/' && type.category !== 'float' ? FLOAT : type;
}

const ON_DIVISORS: Readonly<Record<string, ((a: Int, b: Int) => Int) | undefined>> = {
  '+': add,
  '-': add,
  '*': multiply,
  '//': divide,
  '%': modulo,
};

/** An integer of the algebra keeps its known divisor through arithmetic with its like and with Python's integers. */
function divisorAfter(op: string, a: Value, b: Value): number | undefined {
  const [x, y] = [a, b].map((n) =>
    typeof n === 'number'
      ? n
      : n instanceof Scalar && n.divisor
        ? new Dynamic(NaN, 0, undefined, n.divisor)
        : undefined,
  );
  const result = x === undefined || y === undefined || y === 0 ? undefined : ON_DIVISORS[op]?.(x, y);
  return result === undefined ? undefined : divisorOf(result) || 1;
}

/** On two numbers of which one is the DSL's. Undefined if either is no number. */
export function numericArithmetic(cx: Context, op: string, left: Value, right: Value): Value | undefined {
  const [p, q] = [asNumeric(left), asNumeric(right)];
  if (!(p instanceof Scalar || p instanceof Unknown) || !(q instanceof Scalar || q instanceof Unknown))
    return undefined;
  const type = p.type && q.type && resultTypeOf(op, p.type, q.type);
  if (p instanceof Unknown || q instanceof Unknown || !type) {
    if (op === '/' && type) noteDivision(cx.m, type, q instanceof Scalar ? q : undefined);
    const settles = type === BOOL && [p, q].find((n) => n instanceof Scalar && n.data === { '&': 0, '|': 1 }[op]);
    const { cause } = p instanceof Unknown ? p : (q as Unknown);
    if (settles || !type || !p.type || !q.type || op === '**' || op === '@') return settles || new Unknown(cause, type);
    const result = onUnknownNumbers(
      cx.m,
      (op === '//' ? '/' : op) as Operator,
      [p, q],
      [op === '/' ? type : p.type, q.type],
      cause,
    );
    return converted(cx, result, type);
  }
  const common = op === '/' ? type : promotedType(p.type, q.type);
  const [a, b] = [convertScalar(p, common), convertScalar(q, common)];
  const constant = a.constant && b.constant;
  const isFloat = common.category === 'float';
  if (op === '@' || (isFloat && /^([&|^]|<<|>>)$/.test(op))) return undefined;
  if (op === '**' || (isFloat && (op === '//' || op === '%'))) {
    const f =
      op === '**'
        ? Math.pow
        : op === '%'
          ? (x: number, y: number): number => x % y
          : (x: number, y: number): number => Math.floor(x / y);
    return new Scalar(type, mapLanes(zipLanes(a.data, b.data, f), type.round), constant);
  }
  if (cx.isDry && (op === '//' || op === '%') && b.data === 0) return new Unknown('it is divided by zero', type);
  let result = calculate(cx.m, (op === '//' ? '/' : op) as Operator, a, b);
  // `//` rounds down. The compiled `%` takes the sign of the dividend, as in C.
  const isNegative = (n: Scalar): boolean => cx.m.mask.find(n.data, (x) => x < 0) >= 0;
  if ((op === '//' || (op === '%' && constant)) && !a.wide && !b.wide && (isNegative(a) || isNegative(b)))
    result = new Scalar(
      result.type,
      zipLanes(a.data, b.data, (x, y) => (y === 0 ? 0 : (ON_NUMBERS[op]?.(x, y) ?? 0) + 0)),
      constant,
    );
  result = convertScalar(result, type);
  const divisor = type.bits >= INT.bits && !isFloat ? divisorAfter(op, left, right) : undefined;
  return divisor === result.divisor ? result : new Scalar(type, result.data, constant, result.wide, undefined, divisor);
}
