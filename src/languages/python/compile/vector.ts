import { format } from '../../../algebra/format.ts';
import { type Tree, leaves, wrap } from '../../../algebra/tree.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { asNumeric } from './merge.ts';
import { numericArithmetic, resultTypeOf } from './number.ts';
import { Vector } from './value.ts';

type Shape = Tree<number>;

/** Modes of extent 1 stretch, and a shape of lower rank gets more of them at its end. */
export function broadcastShape(a: Shape, b: Shape): Shape {
  if (a === 1 || b === 1 || format(a) === format(b)) return a === 1 ? b : a;
  if (typeof a === 'number' && typeof b === 'number')
    fail('ValueError', `the extents ${a} and ${b} cannot be broadcast. Make them equal, or one of them 1`);
  const [x, y] = [wrap(a), wrap(b)];
  return Array.from({ length: Math.max(x.length, y.length) }, (_, i) => broadcastShape(x[i] ?? 1, y[i] ?? 1));
}

export function broadcast({ items, shape, type, held }: Vector, target: Shape): Vector {
  const extents = leaves(target);
  const size = extents.reduce((a, b) => a * b, 1);
  if (size === items.length) return new Vector(items, target, type, held);
  const spread = (own: Shape, wanted: Shape): number[] =>
    typeof wanted === 'number'
      ? leaves(own)
      : own === 1
        ? leaves(wanted).fill(1)
        : wanted.flatMap((mode, i) => spread(wrap(own)[i] ?? 1, mode));
  const own = spread(shape as Shape, target);
  const item = (_: unknown, index: number): Value => {
    let [from, stride, rest] = [0, 1, index];
    extents.forEach((extent, i) => {
      from += ((rest % extent) % own[i]) * stride;
      [stride, rest] = [stride * own[i], Math.floor(rest / extent)];
    });
    return items[from];
  };
  return new Vector(Array.from({ length: size }, item), target, type);
}

/** A number as a vector of one. Undefined for anything else. */
export function asVector(given: Value): Vector | undefined {
  const value = asNumeric(given);
  if (value instanceof Vector) return value;
  return (value instanceof Scalar || value instanceof Unknown) && value.type
    ? new Vector([value], 1, value.type)
    : undefined;
}

export function elementwise(cx: Context, op: string, left: Value, right: Value): Value | undefined {
  const [a, b] = [asVector(left), asVector(right)];
  if (!a || !b) return undefined;
  const shape = broadcastShape(a.shape as Shape, b.shape as Shape);
  const [{ items: x, held: first }, { items: y, held }] = [broadcast(a, shape), broadcast(b, shape)];
  let last: Value | undefined;
  const items = x.map((item, i) => {
    // Data that is not tracked is one unknown value many times over.
    if (last === undefined || item !== x[i - 1] || y[i] !== y[i - 1]) last = numericArithmetic(cx, op, item, y[i]);
    return last ?? fail('TypeError', `${op} does not apply to the elements of this TensorSSA`);
  });
  return new Vector(items, shape, resultTypeOf(op, a.type, b.type), first ?? held);
}
