import { forget } from '../../../machine/memory.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import type { ScalarType } from '../../../numerics/scalar-type.ts';
import { Cause, type Reason } from '../../../tensor/cause.ts';
import type { Pointer } from '../../../tensor/iterator.ts';
import { Mask } from '../../../tensor/mask.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { known } from '../compile/collection.ts';
import type { Context } from '../compile/context.ts';
import { indexOf } from '../compile/iteration.ts';
import { NONE, Real, TRUE, flag, plainNumberOf } from '../compile/value.ts';
import { natives } from './native.ts';
import { FUNCTIONS } from './numbers.ts';

// The arithmetic of torch and NumPy. Each operand is a pointer with a stride for every axis of one common shape, so a
// stride of 0 in an input broadcasts it, and one in the output sums over that axis.

type View = readonly [Pointer, readonly number[]];

/** The most points of one operation that are worked out. */
const MOST_POINTS = { inspect: 2 ** 16, execute: 2 ** 28 };
const ONE_THREAD = Mask.all(1);

const OPERATIONS: Readonly<Record<string, (x: number, y: number) => number>> = {
  ...FUNCTIONS,
  copy: (x) => x,
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  truediv: (x, y) => x / y,
  floordiv: (x, y) => Math.floor(x / y),
  mod: (x, y) => x - y * Math.floor(x / y),
  and: (x, y) => x & y,
  or: (x, y) => x | y,
  kept: (x, y) => (y ? x : 0),
  eq: (x, y) => Number(x === y),
  ne: (x, y) => Number(x !== y),
  lt: (x, y) => Number(x < y),
  le: (x, y) => Number(x <= y),
  gt: (x, y) => Number(x > y),
  ge: (x, y) => Number(x >= y),
};

/** Calls `visit` with each point's offsets under three lists of strides, the last axis fastest. */
function walk(
  shape: readonly number[],
  strides: readonly (readonly number[])[],
  visit: (a: number, b: number, c: number) => void,
): void {
  const step = (axis: number, a: number, b: number, c: number): void => {
    if (axis === shape.length) return visit(a, b, c);
    const [x, y, z] = [0, 1, 2].map((i) => strides[i]?.[axis] ?? 0);
    if (axis === shape.length - 1) for (let i = 0; i < shape[axis]; i++) visit(a + i * x, b + i * y, c + i * z);
    else for (let i = 0; i < shape[axis]; i++) step(axis + 1, a + i * x, b + i * y, c + i * z);
  };
  step(0, 0, 0, 0);
}

const distinct = (shape: readonly number[], strides: readonly number[]): number[] =>
  shape.map((extent, i) => (strides[i] === 0 ? Math.min(1, extent) : extent));
const reach = (shape: readonly number[], strides: readonly number[]): number =>
  shape.reduce((sum, extent, i) => sum + Math.max(0, extent - 1) * strides[i], 1);

/** By offset. Undefined if any element is not known. */
function contents(shape: readonly number[], [start, strides]: View): Float64Array | undefined {
  const { buffer, at, type } = start;
  if (buffer.isBlank) return undefined;
  const { bits, decode } = type as ScalarType;
  let isKnown = true;
  const values = new Float64Array(reach(shape, strides));
  walk(distinct(shape, strides), [strides], (offset) => {
    const place = Number(at) + offset * bits;
    const pattern = bits > 32 ? 0 : buffer.readBits(0, place, bits);
    const value =
      bits > 32
        ? buffer.read(type as ScalarType, start.plus(offset), ONE_THREAD)?.data
        : pattern < 0
          ? undefined
          : decode(pattern);
    isKnown &&= value !== undefined;
    values[offset] = Number(value);
  });
  return isKnown ? values : undefined;
}

function fill(
  cx: Context,
  shape: readonly number[],
  [{ buffer, at, type }, strides]: View,
  value: (offset: number) => number,
): void {
  const { bits, encode, round } = type as ScalarType;
  cx.m.undoLog.noteBuffer(buffer);
  walk(distinct(shape, strides), [strides], (offset) => {
    if (bits <= 32) buffer.writeBits(0, Number(at) + offset * bits, bits, encode(round(value(offset))) >>> 0);
    else
      buffer.write(new Scalar(type as ScalarType, round(value(offset))), bits, Number(at) + offset * bits, ONE_THREAD);
  });
}

/** Whether an operation on these many points is worked out. If not, its output becomes unknown. */
function isFollowed(cx: Context, shape: readonly number[], [{ buffer }]: View, lacks?: Reason): boolean {
  const { m } = cx;
  if (cx.isDry || !buffer.held) return false;
  const points = shape.reduce((a, b) => a * b, 1);
  const reason =
    lacks ??
    m.uncertainty ??
    (points > MOST_POINTS[m.mode] ? new Cause('data', 'the contents of a large tensor are not tracked') : undefined);
  if (reason !== undefined) forget(m, buffer, reason);
  else m.charge(Math.ceil(points / 64));
  return reason === undefined;
}

/** One generator for each run, so that a run repeats. It is not that of torch or NumPy. */
function generator(cx: Context): () => number {
  let state = cx.seed;
  cx.seed += 0x632be5ab;
  return () => {
    let x = (state = (state + 0x9e3779b9) | 0);
    x = Math.imul(x ^ (x >>> 16), 0x21f0aaad);
    x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
    return ((x ^ (x >>> 15)) >>> 0) / 2 ** 32;
  };
}

export const hostNatives = natives({
  _allocate(cx, onDevice: Value, type: ScalarType, count: Value, zeroed: Value) {
    const pointer = cx.m.heap.allocate({
      space: onDevice === TRUE ? 'global' : 'host',
      type: known(type),
      count: count === NONE ? NaN : indexOf(cx, count),
      zeroed: zeroed === TRUE,
    });
    return pointer.with({ tag: onDevice === TRUE ? 'gmem' : undefined });
  },
  /** `steps` counts up from `a` by `b`. The others are random: between `a` and `b`, or with that mean and deviation. */
  _host_generate(cx, shape: readonly number[], out: View, kind: string, ...bounds: Value[]) {
    const [a, b] = bounds.map((bound) => plainNumberOf(bound));
    const lacks =
      a === undefined || b === undefined
        ? 'it is filled with a value that is not known'
        : kind !== 'steps' && cx.m.mode === 'inspect'
          ? new Cause('data', 'it holds random numbers')
          : undefined;
    if (!isFollowed(cx, shape, out, lacks) || a === undefined || b === undefined) return NONE;
    const random = generator(cx);
    let i = 0;
    const normal = (): number => a + b * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const uniform = (): number => a + (b - a) * random();
    fill(cx, shape, out, { steps: () => a + b * i++, normal, uniform }[kind] ?? (() => Math.floor(uniform())));
    return NONE;
  },
  /** `out = op(a, b)`, folded with `fold` over the axes along which the output has a stride of 0. */
  _host_apply(cx, shape: readonly number[], op: string, fold: string, out: View, a: View, b: View) {
    const blank = [a, b].find(([{ buffer }]) => buffer.isBlank)?.[0].buffer.cause;
    if (!isFollowed(cx, shape, out, blank)) return NONE;
    const [x, y] = [contents(shape, a), a === b ? undefined : contents(shape, b)];
    const other = a === b ? x : y;
    if (!x || !other) return (forget(cx.m, out[0].buffer, (x ? b : a)[0].buffer.cause), NONE);
    const [f, combine] = [OPERATIONS[op], OPERATIONS[fold]];
    const results = new Float64Array(reach(shape, out[1])).fill({ maximum: -Infinity, minimum: Infinity }[fold] ?? 0);
    walk(
      shape,
      [out[1], a[1], b[1]],
      (to, i, j) => (results[to] = combine ? combine(results[to], f(x[i], other[j])) : f(x[i], other[j])),
    );
    fill(cx, shape, out, (offset) => results[offset]);
    return NONE;
  },
  /** For an input, or a tensor to compile for, which stands for whatever the caller passes. */
  _holding_data: (_cx, pointer: Pointer) => (
    pointer.buffer.forget(new Cause('data', 'its contents are not given')),
    pointer
  ),
  _is_blank: (_cx, { buffer }: Pointer) => flag(buffer.isBlank),
  _host_item(_cx, pointer: Pointer) {
    const [value] = contents([], [pointer, []]) ?? [];
    const { category } = pointer.type as ScalarType;
    if (value === undefined)
      return new Unknown(
        pointer.buffer.cause.reworded(`read from ${pointer.name || 'a tensor'}: ${pointer.buffer.reason}`),
      );
    return category === 'float' ? new Real(value) : category === 'bool' ? flag(value !== 0) : value;
  },
  _forget: (cx, { buffer }: Pointer, reason: string) => (cx.isDry || forget(cx.m, buffer, reason), NONE),
  /** What `run` prints may then differ from what the real program does. */
  _note_partial: (cx, message: string) => (cx.m.mode === 'execute' && cx.m.notePartialOutput(message), NONE),
});
