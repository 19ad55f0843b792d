import type { IntTuple } from '../algebra/int-tuple.ts';
import type { Lanes } from '../algebra/lanes.ts';
import type { AnyLayout, Layout } from '../algebra/layout.ts';
import type { ElementType, Pointer } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { CopyOperation } from './catalogue/operation.ts';
import type { TmaInstruction } from './catalogue/tma-copy.ts';
import type { CopyAtom } from './tiled-copy.ts';
import type { TensorMap } from './tma-tensor-map.ts';

/** What a TMA atom is made from. */
export interface TmaSource {
  readonly global: Tensor;
  /** One stage of the block's tile in shared memory. */
  readonly smem: AnyLayout;
  /** An index into the block's tile → a coordinate of `global`. */
  readonly tile: Layout;
  /** The tensor map's element type, if it is not the tensor's. */
  readonly internal?: ElementType;
}

export interface TmaDescriptor extends TmaSource {
  readonly map: TensorMap;
  /** The strides of the tensor of coordinates. */
  readonly steps: IntTuple;
  /** For each of the map's dimensions, the modes of the global tensor that it spans. */
  readonly axes: IntTuple;
  /** The map in one line. */
  readonly text: string;
}

/** An instruction, with the run-time arguments that it has been given so far. */
export interface TmaOperation extends TmaInstruction {
  /** Absent for a bulk copy. */
  readonly descriptor?: TmaDescriptor;
  /** Set by `.with()`: the mbarrier that a load reports its bytes to. */
  readonly barrier?: Pointer;
  /** A bit for the rank of each block that gets the data. */
  readonly receivers?: Lanes;
  /** Why one of those arguments is not known. */
  readonly doubt?: string;
}

export function isTmaOperation(op: CopyOperation): op is TmaOperation {
  return op.instruction === 'tma';
}

export function tmaOf({ op }: { readonly op: CopyOperation }): TmaOperation | undefined {
  return isTmaOperation(op) ? op : undefined;
}

const partitioners = new WeakMap<Tensor, CopyAtom>();

/** Remembers, for its picture, that the first mode of a tensor is the boxes of this atom. */
export function partitionedBy(atom: CopyAtom, tensor: Tensor): Tensor {
  if (tmaOf(atom)?.descriptor) partitioners.set(tensor, atom);
  return tensor;
}

/** The TMA atom that partitioned this tensor, or one that it was cut from. */
export function atomBehind(tensor: Tensor): CopyAtom | undefined {
  return partitioners.get(tensor) ?? (tensor.step && atomBehind(tensor.step.parent));
}
