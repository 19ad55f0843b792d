import { CuteError } from './error.ts';
import { count, format } from './format.ts';
import * as int from './int.ts';
import type { Int } from './int.ts';
import { type IntTuple, asInt, product, tuplesEqual } from './int-tuple.ts';
import { isTuple, leaves, modesLike, unwrap } from './tree.ts';

// Division and comparison of shapes.

type Division = (a: IntTuple, b: IntTuple) => IntTuple;

/** Each mode of `a` takes what it can of `b`, from the left. */
function divideAcross(a: readonly IntTuple[], b: IntTuple, divide: Division): IntTuple {
  let rest = b;
  return a.map((mode) => {
    const result = divide(mode, rest);
    rest = divide(rest, mode);
    return result;
  });
}

/** Pairs the modes of `a` with those of a divisor that may have fewer. */
export function byMode<T>(a: readonly IntTuple[], b: readonly T[], f: (x: IntTuple, y: T | 1) => IntTuple): IntTuple {
  if (b.length > a.length) {
    throw new CuteError(
      `the divisor has ${count(b.length, 'mode')}, but ${format(a)} has only ${a.length}. Drop modes from the divisor`,
    );
  }
  return a.map((mode, i) => f(mode, b[i] ?? 1));
}

export function ceilDivShape(a: IntTuple, b: IntTuple): IntTuple {
  if (!isTuple(a)) return int.divideUp(asInt(a), product(b));
  return isTuple(b) ? byMode(a, b, ceilDivShape) : divideAcross(a, b, ceilDivShape);
}

export function roundUp(a: IntTuple, b: IntTuple): IntTuple {
  if (isTuple(a) && isTuple(b)) return byMode(a, b, roundUp);
  return int.multiply(int.divideUp(asInt(a), asInt(b)), asInt(b));
}

/** Like `ceil_div`, but where both numbers are static, one must divide the other. */
export function shapeDiv(a: IntTuple, b: IntTuple): IntTuple {
  if (isTuple(a)) {
    if (!isTuple(b)) return divideAcross(a, b, shapeDiv);
    const modes = modesLike(b, a, ['the shape', 'the divisor']);
    return a.map((mode, i) => shapeDiv(mode, modes[i]));
  }
  const [x, y] = [asInt(a), product(b)];
  if (typeof x === 'number' && typeof y === 'number' && x % y !== 0 && y % x !== 0) {
    throw new CuteError(
      `neither of ${x} and ${y} divides the other. Choose a divisor that does, or round up with ceil_div`,
    );
  }
  return int.divideUp(x, y);
}

export function elemScale(a: IntTuple, b: IntTuple): IntTuple {
  if (!isTuple(a)) return int.multiply(asInt(a), product(b));
  const modes = modesLike(b, a, ['the tuple', 'the scale']);
  return a.map((mode, i) => elemScale(mode, modes[i]));
}

/** Multiplies neighbouring extents that are both static or both run-time. */
export function coalesceShape(shape: IntTuple): IntTuple {
  const merged: Int[] = [];
  for (const extent of leaves(shape).map(asInt)) {
    const last = merged.length - 1;
    if (last >= 0 && typeof merged[last] === typeof extent) merged[last] = int.multiply(merged[last], extent);
    else merged.push(extent);
  }
  return unwrap(merged);
}

function everyMode(a: readonly IntTuple[], b: IntTuple, test: (x: IntTuple, y: IntTuple) => Int): Int {
  return isTuple(b) && a.length === b.length ? a.map((mode, i) => test(mode, b[i])).reduce(int.and, 1) : 0;
}

/** Whether the two have the same nesting. */
export function congruent(a: IntTuple, b: IntTuple): Int {
  return isTuple(a) ? everyMode(a, b, congruent) : Number(!isTuple(b));
}

/** Whether `b` nests wherever `a` does. */
export function weaklyCongruent(a: IntTuple, b: IntTuple): Int {
  return isTuple(a) ? everyMode(a, b, weaklyCongruent) : 1;
}

/** Whether every coordinate of `a` is a coordinate of `b`, and their sizes agree. */
export function compatible(a: IntTuple, b: IntTuple): Int {
  return isTuple(a) ? everyMode(a, b, compatible) : int.equal(asInt(a), product(b));
}

export function elemLess(a: IntTuple, b: IntTuple): Int {
  if (!isTuple(a) || !isTuple(b)) return int.less(asInt(a), asInt(b));
  return a.map((mode, i) => (i < b.length ? elemLess(mode, b[i]) : 0)).reduce(int.and, 1);
}

function ordered(a: IntTuple, b: IntTuple, fromEnd: boolean): Int {
  if (!isTuple(a) || !isTuple(b)) return int.less(asInt(a), asInt(b));
  const [x, y] = fromEnd ? [a.toReversed(), b.toReversed()] : [a, b];
  const from = (i: number): Int => {
    if (i === y.length || i === x.length) return Number(i !== y.length);
    return int.or(ordered(x[i], y[i], fromEnd), int.and(tuplesEqual(x[i], y[i]), from(i + 1)));
  };
  return from(0);
}

export function lexLess(a: IntTuple, b: IntTuple): Int {
  return ordered(a, b, false);
}

export function colexLess(a: IntTuple, b: IntTuple): Int {
  return ordered(a, b, true);
}
