import { laneOf, mapLanes, zipLanes } from '../../../algebra/lanes.ts';
import { convertUnknown, isUniform } from '../../../machine/affine-arithmetic.ts';
import { allocateLocal, read, write } from '../../../machine/memory.ts';
import type { Run } from '../../../machine/signals.ts';
import { after, atOnce, finish, start } from '../../../machine/step.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { DATA_TYPES, FRAMEWORKS } from '../../../numerics/data-type.ts';
import { HAVE_SLOW_PATH, REAL_FUNCTIONS } from '../../../numerics/real-functions.ts';
import { BOOL, INT, type ScalarType } from '../../../numerics/scalar-type.ts';
import { UNIFORM } from '../../../tensor/affine.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { reinterpret } from '../../ptx/types.ts';
import { callSpecial, typeName } from '../compile/attribute.ts';
import { known } from '../compile/collection.ts';
import type { Context } from '../compile/context.ts';
import { fail } from '../compile/error.ts';
import { indexOf } from '../compile/iteration.ts';
import { asNumeric } from '../compile/merge.ts';
import { converted, numericArithmetic, promotedType } from '../compile/number.ts';
import { truthOf } from '../compile/operator.ts';
import { dslName, irName } from '../compile/text.ts';
import {
  BigInteger,
  Instance,
  Real,
  TRUE,
  Vector,
  flag,
  plainNumberOf,
  standsFor,
  wholeNumber,
} from '../compile/value.ts';
import { asVector, broadcast, broadcastShape } from '../compile/vector.ts';
import { natives, text } from './native.ts';

/** C's functions, and what the DSL and torch have besides or spell otherwise. */
export const FUNCTIONS: typeof REAL_FUNCTIONS = {
  ...REAL_FUNCTIONS,
  abs: REAL_FUNCTIONS.fabs,
  roundeven: REAL_FUNCTIONS.rint,
  min: REAL_FUNCTIONS.fmin,
  max: REAL_FUNCTIONS.fmax,
  minimum: Math.min,
  maximum: Math.max,
  rcp: (x) => 1 / x,
};

/** A function of the DSL's numbers, element by element over a `TensorSSA`. */
function apply(cx: Context, name: string, first: Value, second: Value = first): Value {
  if (first instanceof Vector || second instanceof Vector) {
    const [a, b] = [first, second].map((operand) => asVector(known(operand)) ?? fail('TypeError', 'it takes numbers'));
    const shape = broadcastShape(a.shape as number, b.shape as number);
    const [x, y] = [broadcast(a, shape), broadcast(b, shape)];
    return new Vector(
      x.items.map((item, i) => apply(cx, name, item, y.items[i])),
      shape,
      promotedType(a.type, b.type),
      x.held ?? y.held,
    );
  }
  const [p, q] = [first, second].map((operand) => asNumeric(standsFor(operand)));
  if (!(p instanceof Scalar || p instanceof Unknown) || !(q instanceof Scalar || q instanceof Unknown))
    fail(
      'TypeError',
      `it takes numbers or a TensorSSA, and got a \`${typeName(cx, first)}\`. Call .load() on a tensor first`,
    );
  const type = p.type && q.type && promotedType(p.type, q.type);
  if (p instanceof Unknown || q instanceof Unknown || !type) {
    const unknown = p instanceof Unknown ? p : (q as Unknown);
    const isShared = isUniform(cx.m, p) && isUniform(cx.m, q);
    return unknown.type === type && !unknown.affine
      ? unknown
      : new Unknown(unknown.cause, type, undefined, isShared ? UNIFORM : undefined);
  }
  const [a, b] = [p, q].map((operand) => (converted(cx, operand, type) as Scalar).data);
  return new Scalar(type, mapLanes(zipLanes(a, b, FUNCTIONS[name]), type.round), p.constant && q.constant);
}

function realOf(cx: Context, given: Value): number {
  const value = known(standsFor(given));
  const number = value instanceof Scalar ? cx.m.mask.uniform(value.data) : plainNumberOf(value);
  return number ?? fail('TypeError', `it takes a number, and got a \`${typeName(cx, value)}\``);
}

/** The same bits as a number of another type. */
export function bitcast(cx: Context, items: readonly Value[], from: ScalarType, to: ScalarType): Value[] {
  const { m } = cx;
  const length = Math.floor((items.length * from.bits) / to.bits);
  const unknown = items.find((item) => item instanceof Unknown);
  if (unknown) return Array<Value>(length).fill(new Unknown(unknown.cause, to));
  const memory = allocateLocal(m, from, items.length);
  const { uncertainty } = m;
  m.uncertainty = undefined;
  items.forEach((item, i) => write(m, memory.element(i), item));
  m.uncertainty = uncertainty;
  return Array.from({ length }, (_, i) => read(m, memory.with({ type: to }).element(i)));
}

const RADIXES: Readonly<Record<string, number | undefined>> = { '0b': 2, '0o': 8, '0x': 16 };

function* integerOf(cx: Context, given: Value, base: Value = 10): Run<Value> {
  const value =
    (given instanceof Instance
      ? ((yield* finish(callSpecial(cx, given, '__int__', []))) ??
        (yield* finish(callSpecial(cx, given, '__index__', []))))
      : undefined) ?? standsFor(given);
  if (value instanceof Unknown || value instanceof BigInteger) return value;
  if (value instanceof Scalar && (!value.constant || value.wide) && cx.phase !== 'host')
    return value.type.category === 'integer' ? value : converted(cx, value, INT);
  if (typeof value !== 'string')
    return Number.isFinite(realOf(cx, value))
      ? wholeNumber(BigInt(Math.trunc(realOf(cx, value))))
      : fail('ValueError', 'an infinity or a NaN is no integer');
  const [, sign, mark = '', digits = ''] = /^\s*([-+]?)(0[box](?=.))?([\da-z_]{1,1000})\s*$/i.exec(value) ?? [];
  const radix = indexOf(cx, base) || (RADIXES[mark.toLowerCase()] ?? 10);
  const isPrefix = radix === RADIXES[mark.toLowerCase()];
  const values = [...((isPrefix ? '' : mark) + digits).replaceAll('_', '')].map((digit) => parseInt(digit, radix));
  if (values.length === 0 || values.some(Number.isNaN))
    fail('ValueError', `invalid literal for int() with base ${radix}: '${value}'`);
  return wholeNumber(
    values.reduce((total, digit) => total * BigInt(radix) + BigInt(digit), 0n) * (sign === '-' ? -1n : 1n),
  );
}

export const numberNatives = natives({
  _int: (cx, given: Value, base?: Value) => (typeof given === 'number' ? given : start(integerOf(cx, given, base))),
  _float(cx, given: Value) {
    const value = (given instanceof Instance ? atOnce(callSpecial(cx, given, '__float__', [])) : undefined) ?? given;
    if (typeof value !== 'string') return value instanceof Unknown ? value : new Real(realOf(cx, value));
    const spelled = value.trim().replace(/inf(inity)?$/i, 'Infinity');
    return /^[-+]?nan$/i.test(spelled) || !Number.isNaN(Number(spelled || NaN))
      ? new Real(Number(spelled))
      : fail('ValueError', `could not convert string to float: '${value}'`);
  },
  _bool: (cx, value: Value) =>
    after(truthOf(cx, value), (lanes) => {
      if (lanes instanceof Unknown) return lanes.type ? convertUnknown(lanes, BOOL) : lanes;
      return value instanceof Scalar && !value.constant && cx.phase !== 'host'
        ? new Scalar(BOOL, lanes)
        : flag(laneOf(lanes, cx.m.mask.first) !== 0);
    }),
  _real: (cx, name: string, x: Value, y: Value = x) => new Real(FUNCTIONS[name](realOf(cx, x), realOf(cx, y))),
  _numeric: apply,
  /** With `isFast`, it is the approximate instruction, which has no slow path. */
  _math(cx, name: string, x: Value, isFast: Value) {
    if (isFast !== TRUE && HAVE_SLOW_PATH.has(name)) cx.m.recorder.endStretch();
    return apply(cx, name, x);
  },
  _as_numeric: (_cx, value: Value) => asNumeric(standsFor(value)),
  _is_numeric: (_cx, value: Value) =>
    flag(value instanceof Scalar || value instanceof Vector || value instanceof Unknown),
  _fold(cx, name: string, start: Value, items: readonly Value[]) {
    const op = { ADD: '+', MUL: '*', OR: '|', AND: '&' }[name];
    return items.reduce(
      (total, item) =>
        op
          ? (numericArithmetic(cx, op, total, item) ?? total)
          : apply(cx, name === 'MAX' ? 'maximum' : 'minimum', total, item),
      start,
    );
  },
  _is_run_time: (_cx, value: Value) =>
    flag(value instanceof Unknown ? value.type !== undefined : value instanceof Scalar && !value.constant),
  /** The Python number that a constant such as `Int32(3)` holds. */
  _constant_of(_cx, value: Scalar) {
    if (!(value instanceof Scalar) || !value.constant) return value;
    return value.type === BOOL
      ? flag(value.data !== 0)
      : value.type.category === 'float'
        ? new Real(laneOf(value.data, 0))
        : wholeNumber(value.exact(0));
  },
  /** A run-time integer of that type, known to be a multiple of `divisor`. */
  _assumed(cx, given: Value, type: ScalarType, divisor: Value) {
    const value = converted(cx, given, type);
    return value instanceof Scalar
      ? new Scalar(type, value.data, false, value.wide, value.origin, indexOf(cx, divisor))
      : value;
  },
  _divisor_of: (_cx, value: Value) =>
    value instanceof Scalar ? (value.divisor ?? 1) : typeof value === 'number' ? value : 1,
  _bitcast: (cx, value: Scalar | Unknown, type: ScalarType) =>
    value instanceof Scalar && value.type.bits === type.bits
      ? reinterpret(value, type)
      : bitcast(cx, [value], value.type ?? known(type), known(type))[0],
  _numeric_types: () => DATA_TYPES.flatMap(({ dsl, type }) => (dsl === undefined ? [] : [[dsl, type]])),
  _framework_types: (_cx, given: Value) =>
    DATA_TYPES.flatMap(({ frameworks, type }) =>
      FRAMEWORKS.flatMap((name) =>
        name === text(given) && frameworks[name].length > 0 ? [[frameworks[name], type]] : [],
      ),
    ),
  _describe_type: (_cx, type: Value) =>
    isScalarType(type)
      ? [
          dslName(type),
          type === BOOL ? 1 : type.bits,
          flag(type.category === 'float'),
          flag(type.signed || type === BOOL),
          irName(type),
        ]
      : fail('TypeError', 'expected a numeric type'),
});
