import type { Mask } from '../tensor/mask.ts';
import type { Tensor } from '../tensor/tensor.ts';

/** What the threads would load at one point in the life of a tile iterator. */
export interface Frame {
  readonly label: string;
  readonly notes: readonly string[];
  /** The first `values` of `share` fill a thread's fragment. Absent if the position is not known. */
  readonly load?: { readonly share: Tensor; readonly values: number; readonly threads: Mask };
}

/** More to say in the picture of a tensor or layout that stands for an object of CUTLASS 2.x. */
export interface Presentation {
  readonly note?: string;
  /** The frames grow as the run goes on. Each of `tiles` is a way to lay out the memory that they are drawn on. */
  readonly walk?: {
    readonly frames: readonly Frame[];
    readonly tiles: readonly { id: string; label: string; tile: Tensor; axes: readonly [string, string] }[];
  };
}

export const presentations = new WeakMap<object, Presentation>();
