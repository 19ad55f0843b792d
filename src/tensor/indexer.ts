import { Dynamic, dataOf, valueOf } from '../algebra/int.ts';
import { asInt } from '../algebra/int-tuple.ts';
import { type Lanes, addLanes, addScaled, mapLanes } from '../algebra/lanes.ts';
import { type AnyLayout, Layout, innerOf, intOffset } from '../algebra/layout.ts';
import { apply, size } from '../algebra/measure.ts';
import { Swizzle, swizzleFunction } from '../algebra/swizzle.ts';
import { leaves } from '../algebra/tree.ts';
import { requirePointer } from './iterator.ts';
import type { Tensor } from './tensor.ts';

export type Indexer = (index: number) => Lanes;

/** A layout's offsets as plain numbers, for walking over many indices. */
export function indexer(layout: AnyLayout): Indexer {
  if (!(layout instanceof Layout)) {
    if (!(layout.outer instanceof Swizzle)) return (index) => dataOf(asInt(apply(layout, new Dynamic(index))));
    const [inner, swizzle, offset] = [
      indexer(innerOf(layout)),
      swizzleFunction(layout.outer),
      dataOf(intOffset(layout)),
    ];
    return (index) => mapLanes(addLanes(offset, inner(index)), swizzle);
  }
  const extents = leaves(layout.shape).map((extent) => valueOf(asInt(extent)));
  const strides = leaves(layout.stride).map((stride) => dataOf(asInt(stride)));
  return (index) => {
    let total: Lanes = 0;
    for (let i = 0, rest = index; i < extents.length && rest !== 0; i++) {
      const digit = i === extents.length - 1 ? rest : rest % extents[i];
      const stride = strides[i];
      if (digit !== 0) total = addScaled(total, stride, digit);
      rest = (rest - digit) / extents[i];
    }
    return total;
  };
}

/** The bit address, within its buffer, of each element of a tensor over memory. */
export function locator(tensor: Tensor): Indexer {
  const pointer = requirePointer(tensor.iterator, 'this');
  const offset = indexer(tensor.layout);
  return (index) => pointer.locate(offset(index));
}

/** NaN if the size is not known. */
export function sizeOf(tensor: Tensor, ...path: readonly number[]): number {
  return valueOf(size(tensor.layout, ...path));
}
