import type { Buffer } from './buffer.ts';
import { Pointer } from './iterator.ts';
import type { Tensor } from './tensor.ts';

/** Says what a fragment's registers stand for: element i of `view` is element i of the partition `like`. */
export interface FragmentOrigin {
  readonly view: Tensor;
  readonly like: () => Tensor;
}

const fragmentOrigins = new WeakMap<Buffer, FragmentOrigin>();

/** The first thing that a fragment is made like, or filled from, is what it stands for. */
export function setFragmentOrigin(view: Tensor, like: () => Tensor): Tensor {
  if (view.iterator instanceof Pointer && !fragmentOrigins.has(view.iterator.buffer))
    fragmentOrigins.set(view.iterator.buffer, { view, like });
  return view;
}

export function fragmentOriginOf(tensor: Tensor): FragmentOrigin | undefined {
  return tensor.iterator instanceof Pointer ? fragmentOrigins.get(tensor.iterator.buffer) : undefined;
}

export function shareFragmentOrigin(from: Buffer, to: Buffer): void {
  const fragmentOrigin = fragmentOrigins.get(from);
  if (fragmentOrigin) fragmentOrigins.set(to, fragmentOrigin);
}
