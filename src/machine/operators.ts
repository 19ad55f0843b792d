import { CuteError } from '../algebra/error.ts';
import { Basis, type IntTuple, type Leaf, _, addOffsets, asInt, scale, tuplesEqual } from '../algebra/int-tuple.ts';
import { type Int, and, not } from '../algebra/int.ts';
import { addScaled, mapLanes, zipLanes } from '../algebra/lanes.ts';
import { ComposedLayout, Layout, offsetIn } from '../algebra/layout.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { mapLeaves } from '../algebra/tree.ts';
import { BOOL, CHAR, INT, LONG } from '../numerics/scalar-type.ts';
import { Pointer, advance, isIterator } from '../tensor/iterator.ts';
import { Scalar, convertScalar } from '../tensor/scalar.ts';
import { onUnknownNumbers } from './affine-arithmetic.ts';
import { anyPresence } from './any-argument.ts';
import {
  COMPARE,
  type Operator,
  calculate,
  commonType,
  isComparison,
  noteDivision,
  onIntegers,
  promoted,
} from './arithmetic.ts';
import { asScalar, convert, truth } from './conversion.ts';
import { LIMITS } from './limits.ts';
import type { Machine } from './machine.ts';
import { load, spill } from './memory.ts';
import { eachGroup, isSplit } from './per-thread.ts';
import { Unsupported } from './signals.ts';
import { describeKind } from './summary.ts';
import { fromTerm, toTerm } from './terms.ts';
import { typeOf } from './type.ts';
import { Address, Entity, Unknown, type Value, boolValue, intValue, isTupleValue } from './value.ts';
import { originOf } from './view.ts';

/** Where CuTe's operators give a static zero although one operand is run-time. */
function staysZero(op: Operator, a: Value, b: Value): boolean {
  if (op === '*' || op === '&') return a === 0 || b === 0;
  return (op === '/' && a === 0) || (op === '%' && (a === 0 || b === 1 || b === -1));
}

function numericType(value: Value): Scalar['type'] | undefined {
  return value instanceof Unknown ? value.type : asScalar(value)?.type;
}

export function operate(m: Machine, op: Operator, left: Value, right: Value): Value {
  return left instanceof Scalar && right instanceof Scalar
    ? calculate(m, op, left, right)
    : onOthers(m, op, left, right);
}

function onOthers(m: Machine, op: Operator, left: Value, right: Value): Value {
  const [a, b] = [left === _ ? 0 : left, right === _ ? 0 : right];
  if (typeof a === 'number' && typeof b === 'number') {
    if (b === 0 && (op === '/' || op === '%')) throw new CuteError('this divides by zero');
    return onIntegers(op, a, b);
  }
  const [typeA, typeB] = [numericType(a), numericType(b)];
  if (typeA && typeB) {
    if (typeA.category !== 'float' && typeB.category !== 'float' && staysZero(op, a, b)) return 0;
    const [x, y] = [asScalar(a), asScalar(b)];
    if (x && y) return calculate(m, op, x, y);
    if (op === '/') noteDivision(m, commonType(typeA, typeB), y);
    return onUnknownNumbers(m, op, [a, b], [typeA, typeB], ((x ? b : a) as Unknown).cause);
  }
  if (isSplit(a))
    return load(
      m,
      eachGroup(m, a.groups, (own) => operate(m, op, own, b)),
    );
  if (isSplit(b))
    return load(
      m,
      eachGroup(m, b.groups, (own) => operate(m, op, a, own)),
    );
  const text = op === '+' ? addToText(a, b) : undefined;
  if (text !== undefined) return text;
  if (op === '+' || op === '-') {
    const moved = movePointer(m, op, a, b) ?? (op === '+' ? movePointer(m, op, b, a) : undefined);
    if (moved !== undefined) return moved;
  }
  const unknown = [a, b].find((x) => x instanceof Unknown);
  const scalesBasis = op === '*' && unknown?.type && (a instanceof Basis || b instanceof Basis);
  if (unknown && !scalesBasis) return new Unknown(unknown.cause, isComparison(op) ? BOOL : undefined);
  const result = onPointers(m, op, a, b) ?? onTerms(m, op, a, b);
  if (result !== undefined) return result;
  throw new CuteError(`${op} does not apply to ${describeKind(a)} and ${describeKind(b)}`);
}

/** A character is appended, as to a `std::string`, and any other integer moves along the text, as for a pointer. */
function addToText(a: Value, b: Value): string | undefined {
  const [text, other] = typeof a === 'string' ? [a, asScalar(b)] : [b, asScalar(a)];
  if (typeof text !== 'string' || typeof other?.data !== 'number') return undefined;
  if (other.type !== CHAR) return text.slice(other.data);
  const character = String.fromCharCode(other.data & 0xff);
  return text === a ? text + character : character + text;
}

function movePointer(m: Machine, op: '+' | '-', start: Value, by: Value): Value | undefined {
  const iterator = start instanceof Address ? spill(m, start.target) : start;
  if (!isIterator(iterator) || isIterator(by)) return undefined;
  if (iterator instanceof Pointer && by instanceof Unknown && iterator.alignment === undefined) {
    const { cause, affine } = by;
    return iterator.plusUnknown(
      cause,
      affine && op === '-' ? { base: addScaled(0, affine.base, -1), step: affine.step } : affine,
    );
  }
  const offset = toTerm(m, by instanceof Unknown ? new Unknown(by.cause, INT) : by) as IntTuple;
  return advance(iterator, op === '+' ? offset : scale(-1, offset));
}

function onPointers(m: Machine, op: Operator, a: Value, b: Value): Value | undefined {
  if (typeof a === 'string' && typeof b === 'string') {
    if (op === '+' && a.length + b.length > LIMITS.stringCharacters)
      m.halt(`this string passes the limit of ${LIMITS.stringCharacters.toLocaleString('en')} characters`);
    // Two places in one text are its two tails.
    if (op === '-' && (a.endsWith(b) || b.endsWith(a))) return new Scalar(LONG, b.length - a.length);
    return op === '+'
      ? a + b
      : isComparison(op)
        ? boolValue(COMPARE[op](a < b ? -1 : Number(a > b), 0) === 1)
        : undefined;
  }
  if (!(a instanceof Pointer || a instanceof Address || typeof a === 'string' || b instanceof Pointer))
    return undefined;
  if (a instanceof Pointer && b instanceof Pointer && a.buffer === b.buffer && (op === '-' || isComparison(op))) {
    const distance = zipLanes(a.at, b.at, (x, y) => Math.trunc((x - y) / a.type.bits) + 0);
    const difference =
      m.mask.find(distance, Number.isNaN) >= 0
        ? new Unknown('an address is not known', LONG)
        : new Scalar(LONG, distance);
    return op === '-' ? difference : operate(m, op, difference, intValue(0));
  }
  if (op !== '==' && op !== '!=')
    return new Unknown('the two pointers are into different objects', op === '-' ? LONG : BOOL);
  const presence = truth(m, a) === 0 ? anyPresence(m, b) : truth(m, b) === 0 ? anyPresence(m, a) : undefined;
  if (presence) return presence;
  const same =
    a instanceof Address && b instanceof Address
      ? originOf(a.target) === originOf(b.target)
      : truth(m, a) === 0 && truth(m, b) === 0;
  return boolValue(same === (op === '=='));
}

function equalValues(m: Machine, a: Value, b: Value): Int {
  if (a instanceof Entity && b instanceof Entity) return Number(a.identity === b.identity);
  if (a instanceof Layout && b instanceof Layout) return tuplesEqual([a.shape, a.stride], [b.shape, b.stride]);
  if (a instanceof Swizzle && b instanceof Swizzle) return Number(a.toString() === b.toString());
  if (a instanceof ComposedLayout && b instanceof ComposedLayout) {
    return [
      equalValues(m, a.outer, b.outer),
      equalValues(m, a.inner, b.inner),
      tuplesEqual(offsetIn(a), offsetIn(b)),
    ].reduce(and);
  }
  if (isTupleValue(a) && isTupleValue(b))
    return a.length === b.length ? a.map((x, i) => equalValues(m, x, b[i])).reduce(and, 1) : 0;
  if (
    [a, b].some((x) => typeof x === 'string' || (x instanceof Scalar && x.type.category === 'float')) &&
    typeOf(a).name === typeOf(b).name
  )
    return toTerm(m, operate(m, '==', a, b)) as Int;
  return tuplesEqual(toTerm(m, a) as IntTuple, toTerm(m, b) as IntTuple);
}

/** A truth value of the algebra as a `bool`, or as a static one. */
export function fromTruth(m: Machine, holds: Int): Value {
  return typeof holds === 'number' ? holds : convert(m, fromTerm(m, holds), BOOL);
}

function onTerms(m: Machine, op: Operator, a: Value, b: Value): Value | undefined {
  if (op === '==' || op === '!=') return fromTruth(m, op === '==' ? equalValues(m, a, b) : not(equalValues(m, a, b)));
  if (isComparison(op) && isTupleValue(a) && isTupleValue(b)) {
    // A std::tuple is ordered by its first element that differs.
    const same = a.map((x, i) => truth(m, operate(m, '==', x, b[i] ?? x)));
    const at = same.findIndex((holds) => holds !== 1);
    if (at >= 0 && same[at] !== 0)
      throw new Unsupported('the order of these tuples is not the same known one in all threads');
    return at < 0 ? boolValue(op.endsWith('=')) : operate(m, op, a[at], b[at]);
  }
  if (![a, b].some((x) => isTupleValue(x) || x instanceof Basis)) return undefined;
  const [x, y] = [toTerm(m, a) as IntTuple, toTerm(m, b) as IntTuple];
  if (op === '*') return fromTerm(m, x instanceof Basis ? scale(asInt(y), x) : scale(asInt(x), y));
  if (op === '+') return fromTerm(m, addOffsets(x, y));
  return op === '-'
    ? fromTerm(
        m,
        addOffsets(
          x,
          mapLeaves<Leaf, Leaf>(y, (leaf) => scale(-1, leaf)),
        ),
      )
    : undefined;
}

export function operateOnOne(m: Machine, op: '+' | '-' | '~' | '!', value: Value): Value {
  if (op === '!') {
    const holds = truth(m, value);
    if (holds instanceof Unknown) return holds;
    const opposite = mapLanes(holds, (x) => 1 - x);
    return typeof value === 'number'
      ? Number(opposite)
      : new Scalar(BOOL, opposite, value instanceof Scalar && value.constant);
  }
  if (op === '+') return value instanceof Scalar ? convertScalar(value, promoted(value.type)) : value;
  if (value instanceof Scalar && value.type.category === 'float' && op === '-') {
    return new Scalar(
      value.type,
      mapLanes(value.data, (x) => -x),
      value.constant,
    );
  }
  return op === '-' ? operate(m, '-', 0, value) : operate(m, '^', value, -1);
}
