import { CuteError } from './error.ts';
import { format } from './format.ts';
import { type Int, multiply } from './int.ts';
import { Basis, type IntTuple, asInt, productLike, scale } from './int-tuple.ts';
import { isTuple, leaves, modesLike, unflattenTree } from './tree.ts';

/** `left` is CuTe's `LayoutLeft` (column-major), and `right` its `LayoutRight`. */
export type Major = 'left' | 'right';

/** The strides that pack `shape` without gaps. A static extent of 1 gets a stride of 0. */
export function compactStride(shape: IntTuple, major: Major = 'left', first: IntTuple = 1): IntTuple {
  if (isTuple(first)) {
    return modesLike(shape, first, ['the stride', 'the shape']).map((mode, i) => compactStride(mode, major, first[i]));
  }
  let current = first;
  const visit = (mode: IntTuple): IntTuple => {
    if (isTuple(mode)) return major === 'left' ? mode.map(visit) : mode.toReversed().map(visit).reverse();
    if (mode === 1) return 0;
    const stride = current;
    current = scale(asInt(mode), current);
    return stride;
  };
  return visit(shape);
}

/** Compact strides that grow as `order` does. Run-time orders come after all static ones, from the left. */
export function orderedStride(shape: IntTuple, order: IntTuple | Major): IntTuple {
  if (typeof order === 'string') return compactStride(shape, order);
  const given = leaves(order);
  if (given.some((o) => o instanceof Basis)) {
    throw new CuteError(`the basis strides ${format(order)} have no order. Build the layout from the shape alone`);
  }
  const extents = leaves(productLike(shape, order)).map(asInt);
  const highest = Math.max(0, ...given.filter((o) => typeof o === 'number'));
  const ranks = given.map(asInt).map((o, i) => (typeof o === 'number' ? o : highest + 1 + i));
  const firsts = ranks.map((rank) => extents.reduce<Int>((p, s, i) => (ranks[i] < rank ? multiply(p, s) : p), 1));
  return compactStride(shape, 'left', unflattenTree(firsts, order));
}
