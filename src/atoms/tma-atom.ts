import { coalesce } from '../algebra/coalesce.ts';
import { composePlain, composition } from '../algebra/composition.ts';
import { concatenate, makeIdentityLayout, makeLayout } from '../algebra/construction.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { type Int, divideExactly, valueOf } from '../algebra/int.ts';
import { type IntTuple, _, productEach } from '../algebra/int-tuple.ts';
import { rightInverse } from '../algebra/inverse.ts';
import { ComposedLayout, Layout, type Tiler, plainPart, requirePlain } from '../algebra/layout.ts';
import { cosize, rank, size } from '../algebra/measure.ts';
import { mode, modesOf } from '../algebra/modes.ts';
import { tileToShape } from '../algebra/product.ts';
import { congruent } from '../algebra/shape.ts';
import { slice } from '../algebra/slice.ts';
import { compactStride } from '../algebra/stride.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { repeat, wrap } from '../algebra/tree.ts';
import { requirePointer } from '../tensor/iterator.ts';
import { type Tensor, makeCoordTensor, recastTensor } from '../tensor/tensor.ts';
import { withBits } from './catalogue/tma-copy.ts';
import { CopyAtom, TiledCopy } from './tiled-copy.ts';
import { OPERAND_MODES, type Operand, type TiledMma, threadFragments } from './tiled-mma.ts';
import { boxLayout } from './tma-box.ts';
import { type TmaDescriptor, type TmaOperation, type TmaSource, tmaOf } from './tma-operation.ts';
import { coordinateStrides, describeMap, makeTensorMap } from './tma-tensor-map.ts';

export function requireDescriptor(atom: CopyAtom): TmaDescriptor {
  const descriptor = tmaOf(atom)?.descriptor;
  if (descriptor) return descriptor;
  throw new CuteError(`${atom.op.name} has no tensor map. Make the atom with make_tma_atom or make_tma_copy`);
}

/** The tile that a tiler cuts from the start of a tensor. */
export function blockTile(global: Tensor, tiler: Tiler): Layout {
  return composePlain(makeIdentityLayout(global.layout.shape), tiler);
}

/** The two modes of an (M, N, K, …) tiler that an operand has, and those after K. */
export function operandTiler(tiler: Tiler, operand: Operand): Tiler {
  return wrap(tiler).filter((_mode, i) => i > 2 || OPERAND_MODES[operand].includes(i));
}

/** What the first block of an MMA has of the tile that a tiler cuts: half of it, under a two-SM instruction. */
export function operandTile(global: Tensor, tiler: Tiler, mma: TiledMma, operand: Operand): Layout {
  const whole = blockTile(global, operandTiler(tiler, operand));
  return plainPart(slice([_, repeat(rank(whole), _)], mode(threadFragments(mma, operand, whole), 1)));
}

/** The rank of a block among those of an MMA → its place among the blocks that share its tile of the operand. */
export function operandSharers(op: TmaOperation, mma: TiledMma, operand: 'A' | 'B'): Layout {
  const { shape } = mma.threads;
  const shared = !op.tma.multicasts ? -1 : operand === 'A' ? 2 : 1;
  const firsts = [0, 1, 2, 3].map((i) => Number(i === shared));
  return coalesce(new Layout(shape, compactStride(shape, 'left', firsts)));
}

/** `blocks` is how many blocks share the load of a tile. */
export function makeTmaAtom(op: TmaOperation, source: TmaSource, blocks: Int): CopyAtom {
  if (op.tma.isBulk) throw new CuteError(`${op.name} takes no tensor map. Use it as Copy_Atom<${op.name}, T>`);
  const { global, smem, tile, internal } = source;
  const { type } = requirePointer(global.iterator, 'the global tensor');
  const layout = requirePlain(global.layout, "the global tensor's layout");
  const recast = recastTensor(global, internal ?? type);
  const [base, inUnits] = [requirePointer(recast.iterator, ''), plainPart(recast.layout)];
  const box = boxLayout(layout, type.bits, base.type.bits, plainPart(smem), tile);
  const elements = size(box);
  if (typeof elements !== 'number') {
    throw new CuteError(
      `the box ${format(box.shape)} has a run-time side. Make the tile static, and the extents of the global modes that it spans but the last`,
    );
  }
  const outer = smem instanceof ComposedLayout ? smem.outer : undefined;
  const swizzle = outer instanceof Swizzle && outer.bits > 0 ? outer : undefined;
  const map = makeTensorMap(base, inUnits, box, swizzle, valueOf(blocks));
  const steps = coordinateStrides(map, box, layout, type.bits, inUnits);
  const descriptor = { ...source, map, steps, axes: modesOf(box).map(({ stride }) => stride), text: describeMap(map) };
  const described: TmaOperation = { ...op, descriptor };
  return new CopyAtom(withBits(described, elements * base.type.bits), type);
}

/** A tiled copy whose threads are blocks. `sharers` maps a block to its place among those that share the load. */
export function makeTmaCopy(op: TmaOperation, source: TmaSource, sharers: Layout): TiledCopy {
  const blocks = cosize(sharers);
  const atom = makeTmaAtom(op, source, blocks);
  const [inOrder, elements] = [rightInverse(plainPart(source.smem)), size(atom.ref, 1)];
  const values = tileToShape(concatenate([composition(inOrder, elements)]), size(source.tile));
  const starts = composition(inOrder, composition(new Layout(blocks, divideExactly(elements, blocks)), sharers));
  return new TiledCopy(atom, concatenate([starts, values]), productEach(source.tile.shape));
}

/** The tensor whose elements are the coordinates that the instruction takes. */
export function coordinateTensor(atom: CopyAtom, shape: IntTuple): Tensor {
  const { steps, global } = requireDescriptor(atom);
  if (!congruent(shape, steps)) {
    throw new CuteError(
      `the shape ${format(shape)} is not nested like ${format(global.layout.shape)}, of which the atom was made. Pass that tensor's shape`,
    );
  }
  return makeCoordTensor(makeLayout(shape, steps));
}
