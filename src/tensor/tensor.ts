import { makeIdentityLayout } from '../algebra/construction.ts';
import { CuteError } from '../algebra/error.ts';
import { type Int, min, multiply, add, subtract } from '../algebra/int.ts';
import { type IntTuple, asInt } from '../algebra/int-tuple.ts';
import { type AnyLayout, ComposedLayout, Layout, PointerFlag, innerOf } from '../algebra/layout.ts';
import { coprofile } from '../algebra/measure.ts';
import { recastLayout } from '../algebra/recast.ts';
import { type Slice, domainOffset, sliceAndOffset } from '../algebra/slice.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { leaves } from '../algebra/tree.ts';
import { Counter, type ElementType, type Iterator, Pointer, advance, requirePointer } from './iterator.ts';

/** How a tensor was made from another. Pictures run it again to draw all threads on the parent. */
export interface Step {
  readonly parent: Tensor;
  /** `thread` replaces the thread index of a step that has one. */
  readonly redo: (parent: Tensor, thread?: Int) => Tensor;
  /** Set if the step gives one thread its share: how many threads there are to share among. */
  readonly threads?: number;
  /** Set if those threads are blocks, as under a tcgen05 MMA. */
  readonly amongBlocks?: boolean;
  /** The names of the parent's first two modes, such as M and K. */
  readonly axes?: readonly [string, string];
  /** Set if a thread only supplies the address of each run of this many values, as for ldmatrix. */
  readonly rowLength?: number;
}

export class Tensor {
  constructor(
    readonly iterator: Iterator,
    readonly layout: AnyLayout,
    readonly step?: Step,
    /** An owning tensor is an array: a copy of it has its own elements. */
    readonly owns: boolean = false,
  ) {}
}

export function makeTensor(iterator: Iterator, layout: AnyLayout): Tensor {
  if (!(layout instanceof ComposedLayout && layout.offset instanceof PointerFlag && layout.outer instanceof Swizzle)) {
    return new Tensor(iterator instanceof Pointer ? iterator.with({}) : iterator, layout);
  }
  if (!(iterator instanceof Pointer) || iterator.tag !== 'smem') {
    throw new CuteError('this layout swizzles shared-memory addresses. Wrap the pointer in make_smem_ptr');
  }
  if (Math.abs(iterator.type.bits - layout.offset.bits) > 0) {
    throw new CuteError(
      `the layout is for ${layout.offset.bits}-bit elements, but ${iterator.type.name} has ${iterator.type.bits} bits`,
    );
  }
  return new Tensor(iterator.with({ swizzle: layout.outer.bits > 0 ? layout.outer : undefined }), innerOf(layout));
}

export function makeCoordTensor(layout: Layout): Tensor {
  return new Tensor(new Counter(coprofile(layout)), layout);
}

export function makeIdentityTensor(shape: IntTuple): Tensor {
  return makeCoordTensor(makeIdentityLayout(shape));
}

export function derive(step: Step, thread?: Int): Tensor {
  const { iterator, layout } = step.redo(step.parent, thread);
  return new Tensor(iterator, layout, step);
}

/** The same elements under another layout. */
export function view(parent: Tensor, f: (layout: AnyLayout) => AnyLayout): Tensor {
  return derive({ parent, redo: (t) => new Tensor(t.iterator, f(t.layout)) });
}

export function moved(tensor: Tensor, { layout, offset }: Slice): Tensor {
  return new Tensor(advance(tensor.iterator, offset), layout);
}

export function sliceTensor(parent: Tensor, coord: IntTuple): Tensor {
  return derive({ parent, redo: (t) => moved(t, sliceAndOffset(coord, t.layout)) });
}

export function offsetTensor(parent: Tensor, coord: IntTuple): Tensor {
  return derive({ parent, redo: (t) => moved(t, domainOffset(coord, t.layout)) });
}

export function recastTensor(parent: Tensor, type: ElementType): Tensor {
  const redo = ({ iterator, layout }: Tensor): Tensor => {
    const pointer = requirePointer(iterator, 'what is recast');
    const recast = recastLayout(pointer.type.bits, type.bits, layout);
    const widens = pointer.type.bits < type.bits && layout instanceof Layout;
    const start = widens ? advance(pointer, lowestOfGroup(layout, recast.shape)) : pointer;
    return new Tensor(requirePointer(start, '').with({ type }), recast);
  };
  return derive({ parent, redo });
}

/** Under a negative stride, a wide element starts at the last of the narrow ones. */
function lowestOfGroup(narrow: Layout, wideShape: IntTuple): Int {
  const [wide, strides] = [leaves(wideShape), leaves(narrow.stride)];
  return leaves(narrow.shape)
    .map((extent, i) => min(multiply(subtract(asInt(extent), asInt(wide[i])), asInt(strides[i])), 0))
    .reduce(add, 0);
}
