import { Dynamic } from '../algebra/int.ts';
import { type Lanes, addLanes, zipLanes } from '../algebra/lanes.ts';
import { ComposedLayout, Layout } from '../algebra/layout.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { Pointer } from '../tensor/iterator.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import type { Value } from '../machine/value.ts';
import type { Recall } from './memo.ts';

function sameLanes(a: Lanes, b: Lanes): boolean {
  return (
    a === b ||
    (typeof a !== 'number' && typeof b !== 'number' && a.length === b.length && a.every((x, i) => x === b[i]))
  );
}

/** Tensors are alike if they differ only in where they start. */
export function alike(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => alike(item, b[i]));
  if (a instanceof Dynamic)
    return b instanceof Dynamic && a.width === b.width && a.divisor === b.divisor && sameLanes(a.data, b.data);
  if (a instanceof Scalar)
    return (
      b instanceof Scalar &&
      a.type === b.type &&
      a.divisor === b.divisor &&
      !a.wide &&
      !b.wide &&
      sameLanes(a.data, b.data)
    );
  if (a instanceof Layout) return b instanceof Layout && alike(a.shape, b.shape) && alike(a.stride, b.stride);
  if (a instanceof Swizzle) return b instanceof Swizzle && a.toString() === b.toString();
  if (a instanceof ComposedLayout)
    return b instanceof ComposedLayout && alike([a.outer, a.offset, a.inner], [b.outer, b.offset, b.inner]);
  if (a instanceof Pointer)
    return (
      b instanceof Pointer &&
      alike(
        [a.type, a.tag, a.swizzle, a.alignment, a.descriptor],
        [b.type, b.tag, b.swizzle, b.alignment, b.descriptor],
      )
    );
  return a instanceof Tensor && b instanceof Tensor && alike(a.iterator, b.iterator) && alike(a.layout, b.layout);
}

/** How to get a result again, if it can be. */
export function recallOf(args: readonly Value[], result: Value): Recall | undefined {
  const place = args.findIndex((arg) => arg instanceof Tensor);
  if (place < 0) return result instanceof Tensor ? undefined : () => result;
  const from = (args[place] as Tensor).iterator;
  if (!(result instanceof Tensor && result.step?.parent === args[place])) return undefined;
  const { iterator, layout, step } = result;
  if (!(
    iterator instanceof Pointer &&
    from instanceof Pointer &&
    alike(iterator.with({ alignment: from.alignment }), from)
  ))
    return undefined;
  const distance = zipLanes(iterator.at, from.at, (end, start) => end - start);
  if (typeof distance === 'number' ? Number.isNaN(distance) : distance.includes(NaN)) return undefined;
  return (given) => {
    const parent = given[place] as Tensor;
    const start = parent.iterator as Pointer;
    return new Tensor(start.with({ at: addLanes(start.at, distance), alignment: iterator.alignment }), layout, {
      ...step,
      parent,
    });
  };
}
