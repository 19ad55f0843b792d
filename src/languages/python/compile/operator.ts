import { Basis } from '../../../algebra/int-tuple.ts';
import type { Lanes } from '../../../algebra/lanes.ts';
import { isTermLeaf } from '../../../algebra/term.ts';
import { convertUnknown } from '../../../machine/affine-arithmetic.ts';
import { COMPARE, OPERATORS, type Operator, isComparison } from '../../../machine/arithmetic.ts';
import { truth } from '../../../machine/conversion.ts';
import { operate, operateOnOne } from '../../../machine/operators.ts';
import { type Run, UnknownOperand } from '../../../machine/signals.ts';
import { type Step, after, atOnce, finish, start } from '../../../machine/step.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { BOOL, INT, LONG } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { callSpecial, special, typeName } from './attribute.ts';
import { call } from './call.ts';
import { repeatedly } from './code.ts';
import { entriesOf, keyOf, listItems, plainEntries, plainItems, requireRoom } from './collection.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { itemsOf } from './iteration.ts';
import { converted, numericArithmetic, plainArithmetic } from './number.ts';
import {
  Bound,
  Class,
  Dict,
  FALSE,
  Instance,
  List,
  NONE,
  NOT_IMPLEMENTED,
  Range,
  Real,
  Stream,
  TRUE,
  Vector,
  flag,
  isFlag,
  plainNumberOf,
  standsFor,
  isUntyped,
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
export function plainTruth(value: Value): boolean | undefined {
  if (value === TRUE || value === FALSE || value === NONE) return value === TRUE;
  if (typeof value !== 'object') return value !== 0 && value !== '';
  const length = plainItems(value)?.length ?? plainEntries(value)?.size;
  return length === undefined ? isScalarType(value) || undefined : length > 0;
}

function* askedTruth(cx: Context, value: Value): Run<Lanes | Unknown> {
  const asked =
    (yield* finish(callSpecial(cx, value, '__bool__', []))) ??
    (yield* finish(callSpecial(cx, value, '__len__', []))) ??
    standsFor(value);
  return asked === value ? 1 : yield* finish(truthOf(cx, asked));
}

/** Each thread's truth value, as 1 or 0. */
export function truthOf(cx: Context, value: Value): Step<Lanes | Unknown> {
  const plain = plainTruth(value);
  if (plain !== undefined) return Number(plain);
  if (value instanceof Scalar) return truth(cx.m, value);
  if (value instanceof Unknown) return value;
  const number = plainNumberOf(value);
  if (number !== undefined) return Number(number !== 0);
  if (value instanceof Vector)
    fail('TypeError', 'a TensorSSA is not one condition. Use cute.any_, cute.all_ or cute.where');
  const mayAnswer =
    value instanceof Instance || value instanceof List || value instanceof Dict || value instanceof Range;
  return mayAnswer ? start(askedTruth(cx, value)) : 1;
}

function uniformly(lanes: Lanes | Unknown): boolean {
  if (lanes instanceof Unknown) throw new UnknownOperand(lanes.cause);
  return typeof lanes === 'number'
    ? lanes !== 0
    : fail('TypeError', 'this needs one truth value, and has one for each thread');
}

/** A condition that has to be the same in all threads. */
export function holds(cx: Context, value: Value): Step<boolean> {
  return after(truthOf(cx, value), uniformly);
}

const sequenceOf = (value: Value): readonly Value[] | undefined =>
  value instanceof List ? listItems(value) : isTupleValue(value) ? value : undefined;

/** Folds truth values with `and` or `or`, as far as is needed. Any of them may be run-time. */
function folded(cx: Context, op: '&' | '|', length: number, truthAt: (i: number) => Step<Value>): Step<Value> {
  const [neutral, settled] = op === '&' ? [TRUE, FALSE] : [FALSE, TRUE];
  let total: Value = neutral;
  let i = 0;
  const take = (next: Value): boolean => {
    if (next !== neutral) total = total === neutral || next === settled ? next : atOnce(binary(cx, op, total, next));
    return total !== settled;
  };
  return after(
    repeatedly(() => i < length && after(truthAt(i++), take)),
    () => total,
  );
}

/** As containers compare their items. */
const sameItem = (cx: Context, a: Value, b: Value): Step<Value> =>
  a === b && !(a instanceof Unknown) ? TRUE : binary(cx, '==', a, b);

function* ordered(cx: Context, op: keyof typeof COMPARE, x: readonly Value[], y: readonly Value[]): Run<Value> {
  for (let i = 0; i < Math.min(x.length, y.length); i++)
    if (!(yield* finish(holds(cx, yield* finish(binary(cx, '==', x[i], y[i]))))))
      return yield* finish(binary(cx, op, x[i], y[i]));
  return flag(COMPARE[op](x.length, y.length) === 1);
}

function onSequences(cx: Context, op: string, a: Value, b: Value): Step<Value> | undefined {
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
  if (op === '==') return x.length === y.length ? folded(cx, '&', x.length, (i) => sameItem(cx, x[i], y[i])) : FALSE;
  return isComparison(op) && op !== '!=' ? start(ordered(cx, op, x, y)) : undefined;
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
function plainBinary(cx: Context, op: string, a: Value, b: Value): Value | undefined {
  if (a instanceof Vector || b instanceof Vector) return elementwise(cx, op, a, b);
  return plainArithmetic(op, a, b) ?? numericArithmetic(cx, op, a, b) ?? onCuteValues(cx, op, a, b);
}

const negation = (cx: Context, step: Step<Value>): Step<Value> => after(step, (value) => unary(cx, 'not', value));

/** What is left once neither operand's methods have answered. */
function builtIn(cx: Context, op: string, a: Value, b: Value): Step<Value> {
  if (op === '!=') return negation(cx, binary(cx, '==', a, b));
  const result = onSequences(cx, op, a, b);
  if (result !== undefined) return result;
  if (standsFor(a) !== a || standsFor(b) !== b) return binary(cx, op, standsFor(a), standsFor(b));
  if (op === '==')
    return flag(a === b || (a instanceof Bound && b instanceof Bound && a.method === b.method && a.self === b.self));
  // `int | None`, in an annotation or for `isinstance`.
  if (op === '|' && [a, b].some((x) => x instanceof Class || x === NONE || isTupleValue(x) || isScalarType(x)))
    return [a, b].flat();
  return fail('TypeError', `${op} does not apply to \`${typeName(cx, a)}\` and \`${typeName(cx, b)}\``);
}

/** Asks the operands' methods in turn, from the one at `first` in `SPECIALS`. */
function overloaded(cx: Context, op: string, a: Value, b: Value, first: number): Step<Value> {
  const methods = SPECIALS.get(op) ?? [];
  // An object of a subclass that has a method of its own is asked before one of its base.
  const isRightFirst =
    a instanceof Instance &&
    b instanceof Instance &&
    b.type.order.includes(a.type) &&
    b.type.find(methods[2]) !== a.type.find(methods[2]);
  for (let turn = first; turn < methods.length; turn++) {
    const i = isRightFirst && turn > 0 ? 3 - turn : turn;
    const [self, other] = i < 2 ? [a, b] : [b, a];
    if (other instanceof Unknown && !other.type) return new Unknown(other.cause);
    const method = special(cx, self, methods[i]);
    if (method !== undefined)
      return after(call(cx, method, [self, other]), (result) =>
        result === NOT_IMPLEMENTED ? overloaded(cx, op, a, b, turn + 1) : result,
      );
  }
  return builtIn(cx, op, a, b);
}

/** The search for inputs that a program accepts watches its integers. */
export function observe({ m }: Context, op: string, a: number, b: number): void {
  const own = op === '//' ? '/' : op;
  if (op !== '/' && OPERATORS.includes(own as Operator))
    m.onOperation?.(own as Operator, new Scalar(LONG, a, true), new Scalar(LONG, b, true));
}

export function binary(cx: Context, op: string, a: Value, b: Value, inPlace = false): Step<Value> {
  if (typeof a !== 'object' && typeof b !== 'object') {
    if (cx.m.onOperation && typeof a === 'number' && typeof b === 'number') observe(cx, op, a, b);
    if (op === '==' || op === '!=') return flag((a === b) === (op === '=='));
    const result = plainArithmetic(op, a, b);
    if (result !== undefined) return result;
  }
  return plainBinary(cx, op, a, b) ?? overloaded(cx, op, a, b, inPlace ? 0 : 1);
}

const UNARY_METHODS: Readonly<Record<string, string>> = { '-': '__neg__', '+': '__pos__', '~': '__invert__' };

function opposite(cx: Context, value: Value): Step<Value> {
  if (value instanceof Scalar) return value.constant ? flag(value.data === 0) : operateOnOne(cx.m, '!', value);
  return after(truthOf(cx, value), (lanes) => {
    if (lanes instanceof Unknown) return lanes.type ? convertUnknown(lanes, BOOL) : new Unknown(lanes.cause);
    return typeof lanes === 'number' ? flag(lanes === 0) : operateOnOne(cx.m, '!', new Scalar(BOOL, lanes));
  });
}

const onEach = (cx: Context, op: string, { items, shape, type }: Vector): Vector =>
  new Vector(
    items.map((item) => atOnce(unary(cx, op, item))),
    shape,
    type,
  );

export function unary(cx: Context, op: string, value: Value): Step<Value> {
  if (op === 'not') return value === TRUE ? FALSE : value === FALSE ? TRUE : opposite(cx, value);
  if (value instanceof Unknown)
    return value.affine && op !== '+'
      ? converted(cx, atOnce(binary(cx, '-', op === '~' ? -1 : 0, value)), value.type ?? INT)
      : value;
  if (value instanceof Real && op !== '~') return op === '-' ? new Real(-value.value) : value;
  if (value instanceof Vector) return onEach(cx, op, value);
  if (value instanceof Scalar && value.type === BOOL && op === '~') return operateOnOne(cx.m, '!', value);
  if (value instanceof Scalar && value.divisor !== undefined && op === '-') return binary(cx, '-', 0, value);
  if (value instanceof Scalar) return converted(cx, operateOnOne(cx.m, op as '+' | '-' | '~', value), value.type);
  if (plainNumberOf(value) !== undefined) return binary(cx, op === '+' ? op : '-', op === '~' ? -1 : 0, value);
  const method = special(cx, value, UNARY_METHODS[op]);
  if (method !== undefined) return call(cx, method, [value]);
  return standsFor(value) === value
    ? fail('TypeError', `${op} does not apply to \`${typeName(cx, value)}\``)
    : unary(cx, op, standsFor(value));
}

function contains(cx: Context, whole: Value, item: Value): Step<Value> {
  if (isUntyped(whole) || isUntyped(item)) return isUntyped(whole) ? whole : item;
  if (typeof whole === 'string' && typeof item === 'string') return flag(whole.includes(item));
  if (whole instanceof Dict) return flag(entriesOf(whole).has(keyOf(cx, item)));
  const method = special(cx, whole, '__contains__');
  if (method !== undefined)
    return after(call(cx, method, [whole, item]), (answer) => negation(cx, unary(cx, 'not', answer)));
  const inner = standsFor(whole);
  if (inner instanceof Dict || typeof inner === 'string' || typeof whole === 'string') {
    if (inner === whole && standsFor(item) === item) fail('TypeError', 'only a string can be in a string');
    return contains(cx, inner, standsFor(item));
  }
  if (!(whole instanceof Stream))
    return after(itemsOf(cx, whole), (all) => folded(cx, '|', all.length, (i) => sameItem(cx, item, all[i])));
  // An iterator is used up only as far as the item.
  let found: Value = FALSE;
  const isAhead = (each: Value | undefined): Step<boolean> =>
    each !== undefined && (cx.m.charge(1), after(sameItem(cx, item, each), (same) => (found = same) === FALSE));
  return after(
    repeatedly(() => after(whole.next(), isAhead)),
    () => found,
  );
}

export function compare(cx: Context, op: string, a: Value, b: Value): Step<Value> {
  if (op === 'is' || op === 'is not') return isUntyped(a) ? a : isUntyped(b) ? b : flag((a === b) === (op === 'is'));
  if (op === 'in') return contains(cx, b, a);
  if (op === '<>') fail('SyntaxError', 'write != in place of <>');
  return op === 'not in' ? negation(cx, contains(cx, b, a)) : binary(cx, op, a, b);
}
