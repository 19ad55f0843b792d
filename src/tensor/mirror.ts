import type { Buffer } from './buffer.ts';
import { Pointer } from './iterator.ts';
import type { Tensor } from './tensor.ts';

/** Says what a fragment's registers stand for: element i of `view` is element i of the partition `like`. */
export interface Mirror {
  readonly view: Tensor;
  readonly like: () => Tensor;
}

const mirrors = new WeakMap<Buffer, Mirror>();

/** The first thing that a fragment is made like, or filled from, is what it stands for. */
export function setMirror(view: Tensor, like: () => Tensor): Tensor {
  if (view.iterator instanceof Pointer && !mirrors.has(view.iterator.buffer))
    mirrors.set(view.iterator.buffer, { view, like });
  return view;
}

export function mirrorOf(tensor: Tensor): Mirror | undefined {
  return tensor.iterator instanceof Pointer ? mirrors.get(tensor.iterator.buffer) : undefined;
}

export function shareMirror(from: Buffer, to: Buffer): void {
  const mirror = mirrors.get(from);
  if (mirror) mirrors.set(to, mirror);
}
