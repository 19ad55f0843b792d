import { Basis } from '../../../algebra/int-tuple.ts';
import type { Lanes } from '../../../algebra/lanes.ts';
import { isTermLeaf } from '../../../algebra/term.ts';
import { BOOL } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { COMPARE, isComparison } from '../../../machine/arithmetic.ts';
import { truth } from '../../../machine/conversion.ts';
import { operate, operateOnOne } from '../../../machine/operators.ts';
import { type Run, UnknownOperand } from '../../../machine/signals.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { callSpecial, special, typeName } from './attribute.ts';
import { call } from './call.ts';
import { entriesOf, keyOf, listItems, plainEntries, plainItems, requireRoom } from './collection.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { itemsOf } from './iteration.ts';
import { converted, numericArithmetic, plainArithmetic } from './number.ts';
import {
  Bound,
  Class,
  FALSE,
  Instance,
  List,
  NONE,
  NOT_IMPLEMENTED,
  Range,
  Real,
  TRUE,
  Dict,
  Vector,
  flag,
  isFlag,
  plainNumberOf,
  standsFor,
} from './value.ts';
import { elementwise } from './vector.ts';

/** The name in `__add__`, and the name under which the right operand is asked. */
const METHODS: Readonly<Record<string, readonly [string, string?]>> = {
  '+': ['add'],
  '-': ['sub'],
  '*': ['mul'],
  '/': ['truediv'],
  '//': ['floordiv'],
  '%': ['mod'],
  '**': ['pow'],
  '@': ['matmul'],
  '&': ['and'],
  '|': ['or'],
  '^': ['xor'],
  '<<': ['lshift'],
  '>>': ['rshift'],
  '==': ['eq', 'eq'],
  '!=': ['ne', 'ne'],
  '<': ['lt', 'gt'],
  '>': ['gt', 'lt'],
  '<=': ['le', 'ge'],
  '>=': ['ge', 'le'],
};

/** The methods that are asked in turn: the one that works in place, the left operand's, and the right one's. */
const SPECIALS = new Map(
  Object.entries(METHODS).map(([op, [name, reflected = `r${name}`]]) => [
    op,
    [`i${name}`, name, reflected].map((method) => `__${method}__`),
  ]),
);

/** Undefined unless it takes no call to find, and is the same for all threads at compile time. */
export function plainTruth(value: Value | undefined): boolean | undefined {
  if (value === TRUE || value === FALSE || value === NONE) return value === TRUE;
  if (typeof value !== 'object') return value === undefined ? undefined : value !== 0 && value !== '';
  const length = plainItems(value)?.length ?? plainEntries(value)?.size;
  return length === undefined ? isScalarType(value) || undefined : length > 0;
}

/** Each thread's truth value, as 1 or 0. */
export function* truthOf(cx: Context, value: Value): Run<Lanes | Unknown> {
  const plain = plainTruth(value);
  if (plain !== undefined) return Number(plain);
  if (value instanceof Scalar) return truth(cx.m, value);
  if (value instanceof Unknown) return value;
  const number = plainNumberOf(value);
  if (number !== undefined) return Number(number !== 0);
  if (value instanceof Vector)
    fail('TypeError', 'a TensorSSA is not one condition. Use cute.any_, cute.all_ or cute.where');
  if (!(value instanceof Instance || value instanceof List || value instanceof Dict || value instanceof Range))
    return 1;
  const asked =
    (yield* callSpecial(cx, value, '__bool__', [])) ??
    (yield* callSpecial(cx, value, '__len__', [])) ??
    standsFor(value);
  return asked === value ? 1 : yield* truthOf(cx, asked);
}

/** A condition that has to be the same in all threads. */
export function* holds(cx: Context, value: Value): Run<boolean> {
  const lanes = yield* truthOf(cx, value);
  if (lanes instanceof Unknown) throw new UnknownOperand(lanes.reason);
  return typeof lanes === 'number'
    ? lanes !== 0
    : fail('TypeError', 'this needs one truth value, and has one for each thread');
}

const sequenceOf = (value: Value): readonly Value[] | undefined =>
  value instanceof List ? listItems(value) : isTupleValue(value) ? value : undefined;

/** `a and b` or `a or b` of two truth values, either of which may be run-time. */
function* joined(cx: Context, op: '&' | '|', a: Value, b: Value): Run<Value> {
  const [neutral, settled] = op === '&' ? [TRUE, FALSE] : [FALSE, TRUE];
  if (a === settled || b === settled) return settled;
  return a === neutral ? b : b === neutral ? a : yield* binary(cx, op, a, b);
}

function* onSequences(cx: Context, op: string, a: Value, b: Value): Run<Value | undefined> {
  const [x, y] = [sequenceOf(a), sequenceOf(b)];
  const like = (model: Value, items: readonly Value[]): Value => (model instanceof List ? new List(items) : items);
  if (op === '*') {
    const [repeated, factor] = typeof b === 'number' || isFlag(b) ? [a, b] : [b, a];
    const times = isFlag(factor) ? Number(factor === TRUE) : factor;
    const items = typeof repeated === 'string' ? repeated : (x ?? y);
    if (typeof times !== 'number' || items === undefined) return undefined;
    requireRoom(Math.max(1, items.length) * times);
    return typeof items === 'string'
      ? items.repeat(Math.max(0, times))
      : like(
          repeated,
          Array.from({ length: Math.max(0, times) * items.length }, (_, i) => items[i % items.length]),
        );
  }
  if (typeof a === 'string' && typeof b === 'string') {
    requireRoom(a.length + b.length);
    return op === '+' ? a + b : isComparison(op) ? flag(COMPARE[op](a < b ? -1 : Number(a > b), 0) === 1) : undefined;
  }
  if (!x || !y || a instanceof List !== b instanceof List) return undefined;
  if (op === '+') return (requireRoom(x.length + y.length), like(a, [...x, ...y]));
  if (op === '==') {
    let same = flag(x.length === y.length);
    for (let i = 0; i < x.length && same !== FALSE; i++)
      same = yield* joined(
        cx,
        '&',
        same,
        x[i] === y[i] && !(x[i] instanceof Unknown) ? TRUE : yield* binary(cx, op, x[i], y[i]),
      );
    return same;
  }
  if (!isComparison(op) || op === '!=') return undefined;
  for (let i = 0; i < Math.min(x.length, y.length); i++)
    if (!(yield* holds(cx, yield* binary(cx, '==', x[i], y[i])))) return yield* binary(cx, op, x[i], y[i]);
  return flag(COMPARE[op](x.length, y.length) === 1);
}

function onCuteValues(cx: Context, op: string, a: Value, b: Value): Value | undefined {
  const isInteger = (x: Value): boolean => typeof x === 'number' || x instanceof Scalar;
  if (op === '==' && isTermLeaf(a) && isTermLeaf(b) && typeof a === 'object' && a.constructor === b.constructor) {
    const same = operate(cx.m, op, a, b);
    return typeof same === 'number' ? flag(same === 1) : same;
  }
  const moves = (op === '+' || op === '-') && a instanceof Pointer && (isInteger(b) || b instanceof Unknown);
  const scales = op === '*' && [a, b].some((x) => x instanceof Basis) && [a, b].some(isInteger);
  return moves || scales || (op === '+' && b instanceof Pointer && isInteger(a)) ? operate(cx.m, op, a, b) : undefined;
}

/** The cases that take no call of the program. */
export function plainBinary(cx: Context, op: string, a: Value, b: Value): Value | undefined {
  if (a instanceof Vector || b instanceof Vector) return elementwise(cx, op, a, b);
  return plainArithmetic(op, a, b) ?? numericArithmetic(cx, op, a, b) ?? onCuteValues(cx, op, a, b);
}

export function* binary(cx: Context, op: string, a: Value, b: Value, inPlace = false): Run<Value> {
  const plain = plainBinary(cx, op, a, b);
  if (plain !== undefined) return plain;
  if (op === '==' && typeof a !== 'object' && typeof b !== 'object') return flag(a === b);
  const methods = SPECIALS.get(op) ?? [];
  for (let i = inPlace ? 0 : 1; i < methods.length; i++) {
    const [self, other] = i < 2 ? [a, b] : [b, a];
    if (other instanceof Unknown && !other.type) return new Unknown(other.reason);
    const method = special(cx, self, methods[i]);
    const result = method === undefined ? undefined : yield* call(cx, method, [self, other]);
    if (result !== undefined && result !== NOT_IMPLEMENTED) return result;
  }
  if (op === '!=') return yield* unary(cx, 'not', yield* binary(cx, '==', a, b));
  const result = yield* onSequences(cx, op, a, b);
  if (result !== undefined) return result;
  if (standsFor(a) !== a || standsFor(b) !== b) return yield* binary(cx, op, standsFor(a), standsFor(b));
  if (op === '==')
    return flag(a === b || (a instanceof Bound && b instanceof Bound && a.method === b.method && a.self === b.self));
  // `int | None`, in an annotation or for `isinstance`.
  if (op === '|' && [a, b].some((x) => x instanceof Class || x === NONE || isTupleValue(x))) return [a, b].flat();
  return fail('TypeError', `${op} does not apply to \`${typeName(cx, a)}\` and \`${typeName(cx, b)}\``);
}

export function* unary(cx: Context, op: string, value: Value): Run<Value> {
  if (op === 'not') {
    if (value instanceof Scalar) return value.constant ? flag(value.data === 0) : operateOnOne(cx.m, '!', value);
    const lanes = yield* truthOf(cx, value);
    if (lanes instanceof Unknown) return new Unknown(lanes.reason, lanes.type && BOOL);
    return typeof lanes === 'number' ? flag(lanes === 0) : operateOnOne(cx.m, '!', new Scalar(BOOL, lanes));
  }
  if (value instanceof Unknown) return value;
  if (value instanceof Real && op !== '~') return op === '-' ? new Real(-value.value) : value;
  if (value instanceof Vector) {
    const items: Value[] = [];
    for (const item of value.items) items.push(yield* unary(cx, op, item));
    return new Vector(items, value.shape, value.type);
  }
  if (value instanceof Scalar && value.type === BOOL && op === '~') return operateOnOne(cx.m, '!', value);
  if (value instanceof Scalar && value.divisor !== undefined && op === '-') return yield* binary(cx, '-', 0, value);
  if (value instanceof Scalar) return converted(cx, operateOnOne(cx.m, op as '+' | '-' | '~', value), value.type);
  if (plainNumberOf(value) !== undefined) return yield* binary(cx, op === '+' ? op : '-', op === '~' ? -1 : 0, value);
  const result = yield* callSpecial(cx, value, { '-': '__neg__', '+': '__pos__' }[op] ?? '__invert__', []);
  if (result !== undefined) return result;
  return standsFor(value) === value
    ? fail('TypeError', `${op} does not apply to \`${typeName(cx, value)}\``)
    : yield* unary(cx, op, standsFor(value));
}

function* contains(cx: Context, whole: Value, item: Value): Run<Value> {
  const unknown = [whole, item].find((x) => x instanceof Unknown && !x.type);
  if (unknown !== undefined) return unknown;
  if (typeof whole === 'string' && typeof item === 'string') return flag(whole.includes(item));
  if (whole instanceof Dict) return flag(entriesOf(whole).has(keyOf(item)));
  const asked = yield* callSpecial(cx, whole, '__contains__', [item]);
  if (asked !== undefined) return asked;
  let found: Value = FALSE;
  for (const each of yield* itemsOf(cx, whole)) {
    found = yield* joined(cx, '|', found, each === item ? TRUE : yield* binary(cx, '==', item, each));
    if (found === TRUE) break;
  }
  return found;
}

export function* compare(cx: Context, op: string, a: Value, b: Value): Run<Value> {
  if (op === 'is' || op === 'is not') {
    const unknown = [a, b].find((x) => x instanceof Unknown && !x.type);
    return unknown ?? flag((a === b) === (op === 'is'));
  }
  if (op === 'in') return yield* contains(cx, b, a);
  if (op === '<>') fail('SyntaxError', 'write != in place of <>');
  return yield* op === 'not in' ? unary(cx, 'not', yield* contains(cx, b, a)) : binary(cx, op, a, b);
}
