import { wideAnd, wideOr, wideXor } from '../algebra/bits.ts';
import { CuteError } from '../algebra/error.ts';
import { type Lanes, addLanes, arrayOf, indexMask, laneOf, mapLanes, newLanes, zipLanes } from '../algebra/lanes.ts';
import { BOOL, FLOAT, INT, type ScalarType } from '../numerics/scalar-type.ts';
import { Scalar, convertScalar, fitsExactly, roundedTo, wideScalar } from '../tensor/scalar.ts';
import type { Machine } from './machine.ts';

// Arithmetic on numbers, with C's widths, promotions and wrap-around.

export type Comparison = '==' | '!=' | '<' | '>' | '<=' | '>=';
export type Arithmetic = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>';
export type Operator = Arithmetic | Comparison;

/** The lexer's texts are compared letter by letter, and these by identity. */
export const OPERATORS: readonly Operator[] = [
  '+',
  '-',
  '*',
  '/',
  '%',
  '&',
  '|',
  '^',
  '<<',
  '>>',
  '==',
  '!=',
  '<',
  '>',
  '<=',
  '>=',
];

export const COMPARE: Readonly<Record<Comparison, (a: number | bigint, b: number | bigint) => number>> = {
  '==': (a, b) => Number(a === b),
  '!=': (a, b) => Number(a !== b),
  '<': (a, b) => Number(a < b),
  '>': (a, b) => Number(a > b),
  '<=': (a, b) => Number(a <= b),
  '>=': (a, b) => Number(a >= b),
};

/** Exact as long as the result is below 2^53. A thread that is not running may divide by zero. */
export function onIntegers(op: Operator, a: number, b: number): number {
  // Adding zero turns -0, which no integer type has, into 0.
  switch (op) {
    case '+':
      return a + b;
    case '*':
      return a * b + 0;
    case '<':
      return a < b ? 1 : 0;
    case '-':
      return a - b;
    case '/':
      return b === 0 ? 0 : Math.trunc(a / b) + 0;
    case '%':
      return b === 0 ? 0 : a - Math.trunc(a / b) * b;
    default:
      return onBits(op, a, b);
  }
}

const powerOfTwo = (n: number): number => (n >= 0 && n < 31 ? 1 << n : 2 ** n);

function onBits(op: Exclude<Operator, '+' | '*' | '-' | '/' | '%'>, a: number, b: number): number {
  switch (op) {
    case '&':
      return wideAnd(a, b);
    case '|':
      return wideOr(a, b);
    case '^':
      return wideXor(a, b);
    case '<<':
      return a * powerOfTwo(b);
    case '>>':
      return Math.floor(a / powerOfTwo(b));
    default:
      return COMPARE[op](a, b);
  }
}

const ON_WIDE: Readonly<Record<Arithmetic, (a: bigint, b: bigint) => bigint>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0n ? 0n : a / b),
  '%': (a, b) => (b === 0n ? 0n : a % b),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << BigInt.asUintN(9, b),
  '>>': (a, b) => a >> BigInt.asUintN(9, b),
};

function onFloats(op: Operator, a: number, b: number): number {
  return op === '*' ? a * b : op === '+' ? a + b : op === '-' ? a - b : a / b;
}

export function isComparison(op: string): op is Comparison {
  return op === '<' || op === '>' || op === '==' || op === '!=' || op === '<=' || op === '>=';
}

export function promoted(type: ScalarType): ScalarType {
  return type.bits < 32 && type.category !== 'float' ? INT : (type.underlying ?? type);
}

/** C's usual arithmetic conversions. A narrow float that meets any other type goes through float. */
export function commonType(a: ScalarType, b: ScalarType): ScalarType {
  if (a === b) return promoted(a);
  if (a.category === 'float' && a.bits > 32) return a;
  if (b.category === 'float' && b.bits > 32) return b;
  if (a.category === 'float' || b.category === 'float') return FLOAT;
  const [x, y] = [promoted(a), promoted(b)];
  return x.bits === y.bits ? (x.signed ? y : x) : x.bits > y.bits ? x : y;
}

export function resultType(op: Operator, a: ScalarType, b: ScalarType): ScalarType {
  return isComparison(op) ? BOOL : op === '<<' || op === '>>' ? promoted(a) : commonType(a, b);
}

/** The exact result in each thread. */
function integerLanes(op: Operator, x: Lanes, y: Lanes): Lanes {
  if (op === '+') return addLanes(x, y);
  const [a, b] = [arrayOf(x, 0), arrayOf(y, 1)];
  const [inA, inB] = [indexMask(a), indexMask(b)];
  const out = newLanes(Math.max(a.length, b.length));
  const { length } = out;
  if (op === '*') for (let i = 0; i < length; i++) out[i] = a[i & inA] * b[i & inB] + 0;
  else for (let i = 0; i < length; i++) out[i] = onIntegers(op, a[i & inA], b[i & inB]);
  return out;
}

function floatLanes(op: Operator, type: ScalarType, x: Lanes, y: Lanes): Lanes {
  const [a, b] = [arrayOf(x, 0), arrayOf(y, 1)];
  const [inA, inB] = [indexMask(a), indexMask(b)];
  const out = newLanes(Math.max(a.length, b.length));
  const { length } = out;
  let i = 0;
  // A round of a loop costs as much as a product, so those of a GEMM go four at a time.
  const fours = type === FLOAT && a.length === b.length ? length & ~3 : 0;
  if (op === '*')
    for (; i < fours; i += 4) {
      out[i] = Math.fround(a[i] * b[i]);
      out[i + 1] = Math.fround(a[i + 1] * b[i + 1]);
      out[i + 2] = Math.fround(a[i + 2] * b[i + 2]);
      out[i + 3] = Math.fround(a[i + 3] * b[i + 3]);
    }
  else if (op === '+')
    for (; i < fours; i += 4) {
      out[i] = Math.fround(a[i] + b[i]);
      out[i + 1] = Math.fround(a[i + 1] + b[i + 1]);
      out[i + 2] = Math.fround(a[i + 2] + b[i + 2]);
      out[i + 3] = Math.fround(a[i + 3] + b[i + 3]);
    }
  for (; i < length; i++) out[i] = roundedTo(type, onFloats(op, a[i & inA], b[i & inB]));
  return out;
}

function eachExact<T>(a: Scalar, b: Scalar, f: (x: bigint, y: bigint) => T): T[] {
  return Array.from({ length: Math.max(a.lanes, b.lanes) }, (_, lane) => f(a.exact(lane), b.exact(lane)));
}

/** A division of floats branches to a slow path, unless the compiler can multiply instead. No access is merged across that. */
export function noteDivision(m: Machine, type: ScalarType, divisor: Scalar | undefined): void {
  if (type.category !== 'float') return;
  const constant = divisor?.constant && typeof divisor.data === 'number' ? divisor.data : NaN;
  if (!Number.isInteger(Math.log2(Math.abs(constant)))) m.recorder.endStretch();
}

export function calculate(m: Machine, op: Operator, left: Scalar, right: Scalar): Scalar {
  m.onOperation?.(op, left, right);
  if (left.type === right.type && left.type.bits >= 32 && !left.type.underlying) return calculateIn(m, op, left, right);
  if (op === '<<' || op === '>>') return calculateIn(m, op, convertScalar(left, promoted(left.type)), right);
  const type = commonType(left.type, right.type);
  return calculateIn(m, op, convertScalar(left, type), convertScalar(right, type));
}

/** The operands have the type of the operation, but for the amount of a shift. */
function calculateIn(m: Machine, op: Operator, a: Scalar, b: Scalar): Scalar {
  const { type } = a;
  const constant = a.constant && b.constant;
  if (a.wide || b.wide) return calculateWide(m, op, a, b);
  const x = a.data;
  const y = b.data;
  const isUniform = typeof x === 'number' && typeof y === 'number';
  if (isComparison(op)) return new Scalar(BOOL, isUniform ? onIntegers(op, x, y) : integerLanes(op, x, y), constant);
  if (b.type.category === 'float' || type.category === 'float') {
    if (op === '/') noteDivision(m, type, b);
    else if (op !== '*' && op !== '+' && op !== '-') refuseFloats(op, a, b);
    return new Scalar(type, isUniform ? roundedTo(type, onFloats(op, x, y)) : floatLanes(op, type, x, y), constant);
  }
  if (op === '/' || op === '%') requireDivisor(m, b);
  const exact = isUniform ? onIntegers(op, x, y) : integerLanes(op, x, y);
  if (fitsExactly(type, exact)) return new Scalar(type, exact, constant);
  return type.bits > 32 ? calculateWide(m, op, a, b) : wrapped(m, op, a, b, exact);
}

function refuseFloats(op: Operator, a: Scalar, b: Scalar): never {
  throw new CuteError(`${op} needs integers, and got ${a.type.name} and ${b.type.name}`);
}

const isZero = (x: number): boolean => x === 0;

function requireDivisor(m: Machine, divisor: Scalar): void {
  if (m.mask.find(divisor.data, isZero) >= 0) throw new CuteError('this divides by zero');
}

function calculateWide(m: Machine, op: Operator, a: Scalar, b: Scalar): Scalar {
  const constant = a.constant && b.constant;
  if (isComparison(op)) {
    const results = eachExact(a, b, COMPARE[op]);
    return new Scalar(BOOL, results.length === 1 ? results[0] : Float64Array.from(results), constant);
  }
  if (op === '/' || op === '%') requireDivisor(m, b);
  return wideScalar(a.type, eachExact(a, b, ON_WIDE[op]), constant);
}

/** A result of 32 bits that is out of range. A product may be past 2^53, and so is worked out again. */
function wrapped(m: Machine, op: Operator, a: Scalar, b: Scalar, exact: Lanes): Scalar {
  const { type } = a;
  const lane = type.signed && op !== '<<' && op !== '>>' ? m.mask.find(exact, (x) => x !== (x | 0)) : -1;
  if (lane >= 0 && m.unevaluated === 0)
    m.report('warning', `the result ${laneOf(exact, lane)} overflows int. Make one operand int64_t`);
  const low = op === '*' ? zipLanes(a.data, b.data, Math.imul) : exact;
  return new Scalar(type, mapLanes(low, type.round), a.constant && b.constant);
}
