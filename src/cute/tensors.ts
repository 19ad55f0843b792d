import { makeLayout, makeLayoutLike } from '../algebra/construction.ts';
import { diceTree } from '../algebra/coordinate.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { Dynamic, type Int, describeDynamic, valueOf } from '../algebra/int.ts';
import { mapLanes } from '../algebra/lanes.ts';
import { type AnyLayout, compose, isLayout, plainPart, requirePlain } from '../algebra/layout.ts';
import { cosize, dynamicParts, hasBasis, size } from '../algebra/measure.ts';
import { group, mode } from '../algebra/modes.ts';
import { makeFragmentLike } from '../algebra/product.ts';
import { recastLayout } from '../algebra/recast.ts';
import { dice } from '../algebra/slice.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { INT } from '../numerics/scalar-type.ts';
import type { Space } from '../tensor/buffer.ts';
import { Counter, Pointer, type PointerFields, Transformed, isIterator, requirePointer } from '../tensor/iterator.ts';
import { setFragmentOrigin } from '../tensor/fragment-origin.ts';
import { innerPartition, localPartition, outerPartition } from '../tensor/partition.ts';
import {
  Tensor,
  derive,
  makeCoordTensor,
  makeIdentityTensor,
  makeTensor,
  recastTensor,
  view,
} from '../tensor/tensor.ts';
import { tmemAddress } from '../tensor/tmem.ts';
import { FragmentType } from './fragment-type.ts';
import type { Machine } from '../machine/machine.ts';
import { allocateLocal, load } from '../machine/memory.ts';
import { UnknownOperand } from '../machine/signals.ts';
import { fromTerm } from '../machine/terms.ts';
import { type Type, pointee, typeOf } from '../machine/type.ts';
import { Address, LAYOUT_LEFT, LAYOUT_RIGHT, Unknown, type Value } from '../machine/value.ts';
import { type Call, type Definition, fn } from './builtin.ts';
import { nthElement } from './elements.ts';

export function elementType(m: Machine, tensor: Tensor): Type {
  return tensor.iterator instanceof Pointer ? pointee(tensor.iterator) : typeOf(load(m, nthElement(m, tensor, 0)));
}

export function owningTensor(m: Machine, type: Type, layout: AnyLayout): Tensor {
  if (type instanceof FragmentType) return type.make(m, layout.shape);
  const [runTime] = dynamicParts(layout);
  if (runTime) {
    throw new CuteError(
      `a tensor in registers needs a static layout, and ${format(layout)} has ${describeDynamic(runTime)}. Write it as Int<N>`,
    );
  }
  return new Tensor(allocateLocal(m, type, valueOf(cosize(layout))), layout, undefined, true);
}

/** Notes the block size that a partition by thread index was made for. */
export function sharedAmong(m: Machine, threads: Int | number | undefined, index: Int): void {
  if (threads !== undefined && index instanceof Dynamic && typeof index.data !== 'number')
    m.threadsWanted ??= valueOf(threads);
}

/** From argument `i` on: a layout, or what `make_layout` takes. */
function layoutFrom(c: Call, i: number): AnyLayout {
  const [first, second] = [c.value(i), c.args[i + 1]];
  if (isLayout(first)) return first;
  const major = second === LAYOUT_RIGHT ? 'right' : second === LAYOUT_LEFT || second === undefined ? 'left' : undefined;
  return makeLayout(c.intTuple(i), major ?? c.intTuple(i + 1));
}

function warnOfOverflow(m: Machine, layout: AnyLayout): void {
  const extent = hasBasis(plainPart(layout)) ? 0 : cosize(layout);
  if (extent instanceof Dynamic && extent.width === 0 && extent.value > 2 ** 31) {
    m.report(
      'warning',
      `offsets in ${format(layout)} reach ${extent.value - 1}, which overflows int. Make the strides int64_t`,
    );
  }
}

const SPACES = { gmem: 'global', smem: 'shared', rmem: 'register' } as const;

/** A tensor over an unknown pointer still has its layout. Only its address and its element type are unknown. */
function pointerFrom(c: Call, space: Space): Pointer {
  const given = c.value(0);
  if (!(given instanceof Unknown)) return c.pointer(0);
  return c.m.heap.allocate({ space, type: new Unknown(given.cause), count: NaN }).with({ at: NaN });
}

/** What depends on the width of a tensor's elements is unknown if their type is. */
export function requireKnownType(tensor: Tensor): Tensor {
  const type = tensor.iterator instanceof Pointer ? tensor.iterator.type : undefined;
  if (type instanceof Unknown) throw new UnknownOperand(type.cause);
  return tensor;
}

/** A pointer into tensor memory holds a plain number. */
function unwrapped(m: Machine, pointer: Pointer, changes: Partial<PointerFields>): Value {
  if (pointer.tag !== 'tmem') return pointer.with(changes);
  return fromTerm(m, new Dynamic(mapLanes(pointer.at, tmemAddress), 1, 'the address in tensor memory is not known'));
}

function tagged(tag: keyof typeof SPACES, space: string): Definition {
  return fn(
    `make_${tag}_ptr(pointer)`,
    `Marks a pointer as one into ${space}, so that algorithms can pick their instructions.`,
    (c) => {
      if (c.args[0] instanceof Counter) return c.args[0];
      const pointer = pointerFrom(c, SPACES[tag]);
      const swizzle = c.args[1] instanceof Swizzle && c.args[1].bits > 0 ? c.args[1] : pointer.swizzle;
      return pointer.with({ tag, swizzle, type: c.templateArgs.length > 0 ? c.type(0) : pointer.type });
    },
  );
}

function like(c: Call, layoutLike: (layout: AnyLayout) => AnyLayout): Tensor {
  const model = c.value(0);
  if (model instanceof Unknown) throw new UnknownOperand(model.cause);
  if (!(model instanceof Tensor)) return owningTensor(c.m, c.type(0), layoutLike(layoutFrom(c, 0)));
  const type = c.templateArgs.length > 0 ? c.type(0) : elementType(c.m, model);
  return setFragmentOrigin(owningTensor(c.m, type, layoutLike(model.layout)), () => model);
}

/** `make_fragment_like` of a tensor, or with a type. Without either it is a function of the algebra. */
export function fragmentLike(c: Call): Tensor {
  return like(c, makeFragmentLike);
}

function positionIndependent({ iterator, layout }: Tensor): Tensor {
  const pointer = requirePointer(iterator, 'this');
  if (!pointer.swizzle) return new Tensor(pointer, layout);
  return new Tensor(
    pointer.with({ swizzle: undefined }),
    compose(recastLayout(8, pointer.type.bits, pointer.swizzle), 0, layout),
  );
}

export const tensorDefinitions: readonly Definition[] = [
  fn(
    'make_tensor(pointer, layout)',
    'A view of memory through a layout. With a type and no pointer, an array in registers.',
    (c) => {
      if (c.templateArgs[0] instanceof FragmentType && c.args[0] instanceof Tensor)
        return c.templateArgs[0].make(c.m, c.args[0]);
      if (c.templateArgs.length > 0 && !isIterator(c.args[0])) return owningTensor(c.m, c.type(0), layoutFrom(c, 0));
      const iterator =
        c.args[0] instanceof Address || c.args[0] instanceof Unknown
          ? pointerFrom(c, 'host')
          : c.expect(0, 'a pointer or an iterator', isIterator);
      const layout = layoutFrom(c, 1);
      warnOfOverflow(c.m, layout);
      return makeTensor(iterator, layout);
    },
  ),
  fn(
    'make_tensor_like<T>(tensor)',
    'A compact array in registers, with the shape and the stride order of the tensor.',
    (c) => like(c, (layout) => makeLayoutLike(requirePlain(layout, "the tensor's layout"))),
  ),
  fn(
    'make_identity_tensor(shape)',
    'A tensor whose elements are their own coordinates. Partition it like the data to get predicates.',
    (c) => makeIdentityTensor(c.intTuple(0)),
  ),
  fn('make_coord_tensor(layout)', "A tensor whose elements are the layout's results.", (c) =>
    makeCoordTensor(c.layout(0)),
  ),
  fn('make_counting_tensor(layout)', 'The older name of make_coord_tensor.', (c) => makeCoordTensor(c.layout(0))),
  fn(
    'make_inttuple_iter(origin…)',
    'An iterator over coordinates.',
    (c) => new Counter(c.args.length === 1 ? c.intTuple(0) : c.args.map((_, i) => c.intTuple(i))),
  ),
  fn(
    'make_counting_iterator(start)',
    'An iterator whose elements count up from the start.',
    (c) => new Counter(c.int(0), INT),
  ),
  tagged('gmem', 'global memory'),
  tagged('smem', 'shared memory'),
  tagged('rmem', 'registers'),
  fn('recast_ptr<T>(pointer)', 'The same address as a pointer to another type.', (c) =>
    c.pointer(0).with({ type: c.type(0) }),
  ),
  fn('raw_pointer_cast(pointer)', 'The plain pointer inside a tagged or swizzled one.', (c) =>
    unwrapped(c.m, c.pointer(0), { tag: undefined, swizzle: undefined }),
  ),
  fn('.get()', 'The pointer inside a tagged or swizzled one.', (c) => {
    const pointer = c.pointer(0);
    return unwrapped(c.m, pointer, pointer.swizzle ? { swizzle: undefined } : { tag: undefined });
  }),
  fn('.data()', "The tensor's pointer or iterator.", (c) => c.tensor(0).iterator),
  fn('.size()', 'The number of elements.', (c) => fromTerm(c.m, size(c.tensor(0).layout))),
  fn('.tensor()', 'The tensor itself.', (c) => view(c.tensor(0), (layout) => layout)),
  fn('tensor<I…>(tensor)', 'The tensor over one mode of this one.', (c) =>
    view(c.tensor(0), (layout) => mode(layout, ...c.indices())),
  ),
  fn('group_modes<Begin, End>(tensor)', 'The same tensor with the modes Begin to End - 1 nested as one.', (c) => {
    const [begin, end] = [c.index(0), c.index(1)];
    return view(c.tensor(0), (layout) => group(layout, begin, end));
  }),
  fn('recast<T>(tensor)', 'The same memory as elements of another type.', (c) =>
    recastTensor(requireKnownType(c.tensor(0)), c.type(0)),
  ),
  fn(
    'as_position_independent_swizzle_tensor(tensor)',
    "Moves a swizzle of byte addresses from the tensor's pointer into its layout.",
    (c) => derive({ parent: c.tensor(0), redo: positionIndependent }),
  ),
  fn('lazy::transform(tensor, f)', 'A tensor whose elements are f of those of this one, worked out when read.', (c) => {
    const f = c.value(1);
    return derive({ parent: c.tensor(0), redo: (t) => new Tensor(new Transformed(t.iterator, f), t.layout) });
  }),
  fn(
    'inner_partition(tensor, tiler, coord)',
    'Divides the tensor into tiles and keeps the one at the coordinate.',
    (c) => innerPartition(c.tensor(0), c.tiler(1), c.intTuple(2)),
  ),
  fn(
    'outer_partition(tensor, tiler, coord)',
    'Divides the tensor into tiles and keeps the element at the coordinate of each.',
    (c) => outerPartition(c.tensor(0), c.tiler(1), c.intTuple(2)),
  ),
  fn(
    'local_tile(tensor, tiler, coord, [step])',
    "One block's tile of a tensor. A _ in the coordinate keeps all tiles along that mode; an X in the step drops the mode.",
    (c) => {
      const [tensor, tiler, coord] = [c.tensor(0), c.tiler(1), c.intTuple(2)];
      if (c.args.length < 4) return innerPartition(tensor, tiler, coord);
      return innerPartition(tensor, diceTree(c.intTuple(3), tiler), diceTree(c.intTuple(3), coord));
    },
  ),
  fn(
    'local_partition(tensor, threads, index, [step])',
    "One thread's element of every tile shaped like the thread layout. An X in the step drops that mode of the layout.",
    (c) => {
      const [tensor, threads, index] = [c.tensor(0), c.layout(1), c.int(2)];
      sharedAmong(c.m, size(threads), index);
      return localPartition(tensor, c.args.length < 4 ? threads : dice(c.intTuple(3), threads), index, threads);
    },
  ),
];
