import { wideAnd, wideOr, wideXor } from '../algebra/bits.ts';
import { CuteError } from '../algebra/error.ts';
import { type Lanes, laneOf, mapLanes, zipLanes } from '../algebra/lanes.ts';
import { BOOL, FLOAT, INT, type ScalarType } from '../numerics/scalar-type.ts';
import { Scalar, convertScalar, fitsExactly, wideScalar } from '../tensor/scalar.ts';
import type { Machine } from './machine.ts';

// Arithmetic on numbers, with C's widths, promotions and wrap-around.

export type Comparison = '==' | '!=' | '<' | '>' | '<=' | '>=';
export type Arithmetic = '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>';
export type Operator = Arithmetic | Comparison;

export const COMPARE: Readonly<Record<Comparison, (a: number | bigint, b: number | bigint) => number>> = {
  '==': (a, b) => Number(a === b),
  '!=': (a, b) => Number(a !== b),
  '<': (a, b) => Number(a < b),
  '>': (a, b) => Number(a > b),
  '<=': (a, b) => Number(a <= b),
  '>=': (a, b) => Number(a >= b),
};

/** Exact as long as the result is below 2^53. A thread that is not running may divide by zero. */
export const ON_INTEGERS: Readonly<Record<Arithmetic, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b + 0,
  '/': (a, b) => (b === 0 ? 0 : (a - (a % b)) / b + 0),
  '%': (a, b) => (b === 0 ? 0 : (a % b) + 0),
  '&': wideAnd,
  '|': wideOr,
  '^': wideXor,
  '<<': (a, b) => a * 2 ** b,
  '>>': (a, b) => Math.floor(a / 2 ** b),
};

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

const ON_FLOATS: Partial<Record<Arithmetic, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

export const onIntegers = (op: Arithmetic, a: number, b: number): number => ON_INTEGERS[op](a, b);

export function isComparison(op: string): op is Comparison {
  return op in COMPARE;
}

export function promoted(type: ScalarType): ScalarType {
  return type.category !== 'float' && type.bits < 32 ? INT : type;
}

/** C's usual arithmetic conversions. A narrow float that meets any other type goes through float. */
export function commonType(a: ScalarType, b: ScalarType): ScalarType {
  if (a === b) return promoted(a);
  const floats = [a, b].filter((type) => type.category === 'float');
  if (floats.length > 0) return floats.find((type) => type.bits > 32) ?? FLOAT;
  const [x, y] = [promoted(a), promoted(b)];
  return x.bits === y.bits ? (x.signed ? y : x) : x.bits > y.bits ? x : y;
}

export function resultType(op: Operator, a: ScalarType, b: ScalarType): ScalarType {
  return isComparison(op) ? BOOL : op === '<<' || op === '>>' ? promoted(a) : commonType(a, b);
}

function eachExact<T>(a: Scalar, b: Scalar, f: (x: bigint, y: bigint) => T): T[] {
  return Array.from({ length: Math.max(a.lanes, b.lanes) }, (_, lane) => f(a.exact(lane), b.exact(lane)));
}

export function calculate(m: Machine, op: Operator, left: Scalar, right: Scalar): Scalar {
  m.onOperation?.(op, left, right);
  if (left.type === INT && right.type === INT && typeof left.data === 'number' && typeof right.data === 'number') {
    // Loop counters and indices take this way, and are most of what a program computes.
    const known = left.constant && right.constant;
    if (isComparison(op)) return new Scalar(BOOL, COMPARE[op](left.data, right.data), known);
    const result = ON_INTEGERS[op](left.data, right.data);
    if (result === (result | 0) && right.data !== 0) return new Scalar(INT, result, known);
  }
  const shifts = op === '<<' || op === '>>';
  const type = shifts ? promoted(left.type) : commonType(left.type, right.type);
  const a = convertScalar(left, type);
  const b = shifts ? right : convertScalar(right, type);
  const constant = a.constant && b.constant;
  if (isComparison(op)) {
    if (!a.wide && !b.wide) return new Scalar(BOOL, zipLanes(a.data, b.data, COMPARE[op]), constant);
    const results = eachExact(a, b, COMPARE[op]);
    return new Scalar(BOOL, results.length === 1 ? results[0] : Float64Array.from(results), constant);
  }
  if (type.category === 'float' || b.type.category === 'float') {
    const f = ON_FLOATS[op];
    if (!f) throw new CuteError(`${op} needs integers, and got ${left.type.name} and ${right.type.name}`);
    const { round } = type;
    return new Scalar(
      type,
      zipLanes(a.data, b.data, (x, y) => round(f(x, y))),
      constant,
    );
  }
  if ((op === '/' || op === '%') && m.mask.find(b.data, (y) => y === 0) >= 0)
    throw new CuteError('this divides by zero');
  const data = a.wide || b.wide ? NaN : zipLanes(a.data, b.data, ON_INTEGERS[op]);
  if (type.bits > 32) {
    return fitsExactly(type, data)
      ? new Scalar(type, data, constant)
      : wideScalar(type, eachExact(a, b, ON_WIDE[op]), constant);
  }
  if (type.signed && !shifts) warnOfOverflow(m, data);
  return new Scalar(type, mapLanes(op === '*' ? zipLanes(a.data, b.data, Math.imul) : data, type.round), constant);
}

function warnOfOverflow(m: Machine, exact: Lanes): void {
  if (typeof exact === 'number' && exact === (exact | 0)) return;
  const lane = m.mask.find(exact, (x) => x !== (x | 0));
  if (lane >= 0 && m.unevaluated === 0)
    m.report('warning', `the result ${laneOf(exact, lane)} overflows int. Make one operand int64_t`);
}
