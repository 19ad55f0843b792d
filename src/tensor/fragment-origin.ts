import { Pointer } from './iterator.ts';
import type { Tensor } from './tensor.ts';

/** Says what a fragment's registers stand for: element i of `view` is element i of the partition `like`. */
export interface FragmentOrigin {
  readonly view: Tensor;
  readonly like: () => Tensor;
}

/** The first thing that a fragment is made like, or filled from, is what it stands for. */
export function setFragmentOrigin(view: Tensor, like: () => Tensor): Tensor {
  if (view.iterator instanceof Pointer) view.iterator.buffer.fragmentOrigin ??= { view, like };
  return view;
}

export function fragmentOriginOf(tensor: Tensor): FragmentOrigin | undefined {
  return tensor.iterator instanceof Pointer ? tensor.iterator.buffer.fragmentOrigin : undefined;
}
