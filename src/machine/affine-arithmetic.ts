import { type Lanes, addScaled, mapLanes, zipLanes } from '../algebra/lanes.ts';
import { LONG, type ScalarType } from '../numerics/scalar-type.ts';
import { type Affine, UNIFORM, commonStep } from '../tensor/affine.ts';
import type { Cause } from '../tensor/cause.ts';
import type { Mask } from '../tensor/mask.ts';
import { Scalar, convertScalar } from '../tensor/scalar.ts';
import { type Arithmetic, type Operator, isComparison, onIntegers, resultType } from './arithmetic.ts';
import type { Machine } from './machine.ts';
import { Unknown, type Value } from './value.ts';

// Arithmetic on unknown integers, as far as it keeps them affine. They are taken not to overflow, nor to be negative
// where they are divided, which holds for whatever ends up in an address.

/** A known number has the step 0. */
export function affineOf(value: Value): Affine | undefined {
  if (value instanceof Unknown) return value.affine;
  if (typeof value === 'number') return { base: value, step: 0 };
  return value instanceof Scalar && !value.wide ? { base: value.data, step: 0 } : undefined;
}

/** Whether all running threads have the same number, known or not. */
export function isUniform(m: Machine, value: Value): boolean {
  const form = affineOf(value);
  return form !== undefined && m.mask.uniform(form.base) !== undefined;
}

/** The largest power of two that divides a step. */
const lowestBit = (step: number): number => commonStep(step, 2 ** 52);

/** Whether the threads differ only below a multiple of `unit`. */
const agreeAbove = (threads: Mask, { base }: Affine, unit: number): boolean =>
  threads.uniform(mapLanes(base, (x) => Math.floor(x / unit))) !== undefined;

const isBelow = (threads: Mask, { base, step }: Affine, unit: number): boolean =>
  step === 0 && threads.find(base, (x) => x < 0 || x >= unit) < 0;

const rangeOf = ({ step, range }: Affine): Affine['range'] => (step === 0 ? [0, 0] : range);

function scaled(range: Affine['range'], by: number | undefined): Affine['range'] {
  if (!range || by === undefined) return undefined;
  return by < 0 ? [range[1] * by, range[0] * by] : [range[0] * by, range[1] * by];
}

function sum(a: Affine, b: Affine, sign: 1 | -1): Affine {
  const [x, y] = [rangeOf(a), scaled(rangeOf(b), sign)];
  const range = x && y && ([x[0] + y[0], x[1] + y[1]] as const);
  return { base: addScaled(a.base, b.base, sign), step: commonStep(a.step, b.step), range };
}

/** Whether no running thread's number can be negative or overflow an `int`, so that its type does not matter. */
function isPlain(threads: Mask, form: Affine): boolean {
  const [least, most] = rangeOf(form) ?? [NaN, NaN];
  return threads.find(form.base, (x) => !(x + least >= 0 && x + most < 2 ** 31)) < 0;
}

/** What a comparison gives, if each thread gets one answer whatever the unknown part of `difference` is. */
function decided(threads: Mask, op: Operator, difference: Affine): Lanes | undefined {
  const { base, step, range = [NaN, NaN] } = difference;
  const answers = mapLanes(base, (x) => {
    const [least, most] = [x + range[0], x + range[1]];
    if (op === '==' || op === '!=') return least > 0 || most < 0 || x % step !== 0 ? Number(op === '!=') : NaN;
    const [below, above] = op === '<' || op === '>=' ? [most < 0, least >= 0] : [most <= 0, least > 0];
    return below || above ? Number(below === (op === '<' || op === '<=')) : NaN;
  });
  return threads.find(answers, Number.isNaN) < 0
    ? (threads.uniform(answers) ?? mapLanes(answers, (x) => x || 0))
    : undefined;
}

function product(threads: Mask, a: Affine, b: Affine): Affine | undefined {
  const [x, y] = [threads.uniform(a.base), threads.uniform(b.base)];
  if ((a.step > 0 && y === undefined) || (b.step > 0 && x === undefined)) return undefined;
  const step = commonStep(commonStep(a.step * (y ?? 0), b.step * (x ?? 0)), a.step * b.step);
  const range = b.step === 0 ? scaled(a.range, y) : a.step === 0 ? scaled(b.range, x) : undefined;
  return { base: zipLanes(a.base, b.base, (p, q) => p * q), step, range };
}

function quotient(threads: Mask, a: Affine, by: number): Affine | undefined {
  const base = mapLanes(a.base, (x) => Math.floor(x / by));
  if (a.step % by === 0) return { base, step: a.step / by, range: scaled(a.range, 1 / by) };
  return agreeAbove(threads, a, commonStep(a.step, by)) ? { base, step: 1 } : undefined;
}

function remainder(threads: Mask, a: Affine, by: number): Affine | undefined {
  const base = mapLanes(a.base, (x) => ((x % by) + by) % by);
  const step = commonStep(a.step, by);
  return step === by ? { base, step: 0 } : agreeAbove(threads, a, step) ? { base, step } : undefined;
}

/** Below the lowest bit of the steps, every bit is known. */
function bitwise(threads: Mask, op: '&' | '|' | '^', a: Affine, b: Affine): Affine | undefined {
  const unit = lowestBit(commonStep(a.step, b.step));
  const base = zipLanes(a.base, b.base, (x, y) => onIntegers(op, x, y));
  const [form, other] = a.step > 0 ? [a, b] : [b, a];
  if (isBelow(threads, other, unit)) return { base, step: op === '&' ? 0 : form.step };
  const mask = op === '&' && other.step === 0 ? threads.uniform(other.base) : undefined;
  if (mask !== undefined && (mask | (unit - 1)) === -1) return { base, step: form.step };
  if (!agreeAbove(threads, a, unit) || !agreeAbove(threads, b, unit)) return undefined;
  return { base, step: mask === undefined ? unit : lowestBit(mask - (mask & (unit - 1))) };
}

function onForms(threads: Mask, op: Arithmetic, a: Affine, b: Affine): Affine | undefined {
  if (op === '+' || op === '-') return sum(a, b, op === '+' ? 1 : -1);
  if (op === '*') return product(threads, a, b);
  if (op === '&' || op === '|' || op === '^') return bitwise(threads, op, a, b);
  const known = b.step === 0 ? threads.uniform(b.base) : undefined;
  const by = known !== undefined && (op === '<<' || op === '>>') ? 2 ** known : known;
  if (by === undefined || !(by >= 1)) return undefined;
  return op === '<<' ? product(threads, a, { base: by, step: 0 }) : (op === '%' ? remainder : quotient)(threads, a, by);
}

/** The result of an operator on two numbers, at least one of which is unknown for this cause. */
export function onUnknownNumbers(
  m: Machine,
  op: Operator,
  [left, right]: readonly [Value, Value],
  [leftType, rightType]: readonly [ScalarType, ScalarType],
  cause: Cause,
): Value {
  const type = resultType(op, leftType, rightType);
  const [a, b] = [affineOf(left), affineOf(right)];
  if (!a || !b) return new Unknown(cause, type);
  const areIntegers = leftType.category !== 'float' && rightType.category !== 'float';
  const form = areIntegers ? onForms(m.mask, isComparison(op) ? '-' : op, a, b) : undefined;
  if (form && !isComparison(op) && Number.isSafeInteger(form.step)) {
    const base = m.mask.uniform(form.base) ?? form.base;
    return form.step === 0
      ? convertScalar(new Scalar(LONG, base), type)
      : new Unknown(cause, type, undefined, { base, step: form.step, range: form.range });
  }
  const answers =
    form && isComparison(op) && isPlain(m.mask, a) && isPlain(m.mask, b) ? decided(m.mask, op, form) : undefined;
  if (answers !== undefined) return new Scalar(type, answers);
  const isShared = (form ? [form] : [a, b]).every(({ base }) => m.mask.uniform(base) !== undefined);
  return new Unknown(cause, type, undefined, isShared ? UNIFORM : undefined);
}

/** `static_cast<type>` of an unknown number. */
export function convertUnknown({ cause, affine, type: from }: Unknown, type: ScalarType): Unknown {
  const keepsForm = type.category === 'integer' && type.bits >= 32 && from?.category !== 'float';
  return new Unknown(
    cause,
    type,
    undefined,
    keepsForm ? affine : typeof affine?.base === 'number' ? UNIFORM : undefined,
  );
}
