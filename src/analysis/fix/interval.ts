import type { BinaryOp } from '../../languages/cpp/syntax/ast.ts';

/** The whole numbers from `low` to `high`, both included. */
export type Interval = readonly [low: number, high: number];

export const ANY: Interval = [-Infinity, Infinity];
export const ZERO: Interval = [0, 0];

export function hull(...intervals: readonly Interval[]): Interval {
  return [Math.min(...intervals.map(([low]) => low)), Math.max(...intervals.map(([, high]) => high))];
}

/** NaN unless it holds one number. */
export function exactly([low, high]: Interval): number {
  return low === high ? low : NaN;
}

export function isWithin([low, high]: Interval, end: number): boolean {
  return low >= 0 && high < end;
}

function overCorners(a: Interval, b: Interval, op: (x: number, y: number) => number): Interval {
  const corners = a.flatMap((x) => b.map((y) => op(x, y)));
  return corners.some(Number.isNaN) ? ANY : [Math.min(...corners), Math.max(...corners)];
}

const times = (x: number, y: number): number => (x === 0 || y === 0 ? 0 : x * y);
const allBits = (n: number): number => 2 ** Math.ceil(Math.log2(n + 1)) - 1;

/** Holds every result of C's operator on numbers of `a` and `b`. */
export function combine(op: BinaryOp, a: Interval, b: Interval): Interval {
  const [x, y] = [exactly(a), exactly(b)];
  const [isSmall, isNatural] = [Math.abs(x) < 2 ** 31 && Math.abs(y) < 2 ** 31, a[0] >= 0 && b[0] >= 0];
  switch (op) {
    case '+':
      return [a[0] + b[0], a[1] + b[1]];
    case '-':
      return [a[0] - b[1], a[1] - b[0]];
    case '*':
      return overCorners(a, b, times);
    case '/':
      return isNatural && b[0] > 0 ? [Math.floor(a[0] / b[1]), Math.floor(a[1] / b[0])] : ANY;
    case '%':
      if (isSmall && isNatural && y > 0) return [x % y, x % y];
      return isNatural ? (a[1] < b[0] ? a : [0, Math.min(a[1], b[1] - 1)]) : b[0] > 0 ? [1 - b[1], b[1] - 1] : ANY;
    case '<<':
      return isNatural ? overCorners(a, b, (n, by) => times(n, 2 ** by)) : ANY;
    case '>>':
      return isNatural ? overCorners(a, b, (n, by) => Math.floor(n / 2 ** by)) : ANY;
    case '&':
      if (isSmall) return [x & y, x & y];
      return a[0] >= 0 || b[0] >= 0 ? [0, Math.min(a[0] >= 0 ? a[1] : Infinity, b[0] >= 0 ? b[1] : Infinity)] : ANY;
    case '|':
    case '^':
      if (isSmall) return op === '|' ? [x | y, x | y] : [x ^ y, x ^ y];
      return isNatural ? [0, Math.min(a[1] + b[1], allBits(Math.max(a[1], b[1])))] : ANY;
    case ',':
      return b;
    default:
      return isSmall ? (compare(op, x, y) ? [1, 1] : ZERO) : [0, 1];
  }
}

function compare(op: BinaryOp, x: number, y: number): boolean {
  if (op === '&&' || op === '||') return op === '&&' ? x !== 0 && y !== 0 : x !== 0 || y !== 0;
  return op === '!='
    ? x !== y
    : (op.includes('<') && x < y) || (op.includes('>') && x > y) || (op.includes('=') && x === y);
}
