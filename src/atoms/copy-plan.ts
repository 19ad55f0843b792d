import { zippedDivide } from '../algebra/divide.ts';
import { CuteError, unlessRefused } from '../algebra/error.ts';
import { count, format } from '../algebra/format.ts';
import { Dynamic, describeDynamic, gcd, valueOf } from '../algebra/int.ts';
import { _, isStatic } from '../algebra/int-tuple.ts';
import { nullspace } from '../algebra/inverse.ts';
import { type AnyLayout, Layout, plainPart } from '../algebra/layout.ts';
import { cosize, dynamicParts, rank, size } from '../algebra/measure.ts';
import { group, mode } from '../algebra/modes.ts';
import { runTimeOne } from '../algebra/recast.ts';
import { isTuple } from '../algebra/tree.ts';
import { maxAlignment, maxCommonVector } from '../algebra/vector.ts';
import { unsignedOfBits } from '../numerics/scalar-type.ts';
import { sizeOf } from '../tensor/indexer.ts';
import { Pointer, requirePointer } from '../tensor/iterator.ts';
import { type Tensor, recastTensor, sliceTensor, view } from '../tensor/tensor.ts';
import type { CopyAtom, Side } from './tiled-copy.ts';

/** The instructions of one `copy`. Instruction i moves the elements from `i * values[side]` on, of each side. */
export interface CopyPlan {
  readonly src: Tensor;
  readonly dst: Tensor;
  readonly values: Readonly<Record<Side, number>>;
  /** Absent for an assignment of each element, which may convert it. */
  readonly atom?: CopyAtom;
  /** Set if each element is copied by a cp.async of its own. */
  readonly isAsync?: boolean;
}

const ONE_EACH = { src: 1, dst: 1 };

export function planElementwise(src: Tensor, dst: Tensor): CopyPlan {
  return { src, dst, values: ONE_EACH };
}

/** The elements that are contiguous in both; 0 if they differ in type, or are not in memory. */
export function commonVector(a: Tensor, b: Tensor): number {
  const [x, y] = [a.iterator, b.iterator];
  const plain = x instanceof Pointer && y instanceof Pointer && x.type.name === y.type.name && x.type.bits >= 8;
  return plain ? maxCommonVector(a.layout, b.layout) : 0;
}

/** In bits. A plain pointer puts no bound on it. */
export function tensorAlignment({ iterator, layout }: Tensor): number {
  const { swizzle, type } = requirePointer(iterator, 'this');
  return valueOf(gcd(swizzle ? 8 * maxAlignment(swizzle) : 0, maxAlignment(layout) * type.bits));
}

/** The widest vectors that the static parts of the layouts allow, up to the alignment that the caller vouches for. */
export function planVectorized(src: Tensor, dst: Tensor, assumedBits: number): CopyPlan {
  const common = commonVector(src, dst);
  if (common <= 1) return planElementwise(src, dst);
  const { bits } = requirePointer(dst.iterator, 'the destination').type;
  const width = [tensorAlignment(src), tensorAlignment(dst), assumedBits].reduce(
    (a, b) => valueOf(gcd(a, b)),
    common * bits,
  );
  const vector = width % 8 === 0 && width > bits ? unsignedOfBits(width) : undefined;
  return vector ? planElementwise(recastTensor(src, vector), recastTensor(dst, vector)) : planElementwise(src, dst);
}

/** AutoCopyAsync uses cp.async only from global to shared memory, and only for the widths that it has. */
export function planAsync(src: Tensor, dst: Tensor): CopyPlan {
  const [from, to] = [src.iterator, dst.iterator];
  const isAsync =
    from instanceof Pointer &&
    to instanceof Pointer &&
    from.tag === 'gmem' &&
    to.tag === 'smem' &&
    from.type.bits === to.type.bits &&
    [32, 64, 128].includes(to.type.bits);
  return { ...planElementwise(src, dst), isAsync };
}

function requireOneSource(repeats: AnyLayout, src: Tensor, dst: Tensor): void {
  if (cosize(repeats) === 1) return;
  throw new CuteError(
    `the destination ${format(dst.layout)} has a stride of _0 where the source ${format(src.layout)} has different elements, so they would overwrite each other`,
  );
}

/** CuTe's AutoFilter: an element that a stride of _0 repeats in the destination is copied once. */
function filtered(src: Tensor, dst: Tensor): readonly [Tensor, Tensor] {
  const repeats = nullspace(dst.layout);
  if (size(repeats) === 1 || !isStatic([src.layout.shape, dst.layout.shape]) || sizeOf(src) !== sizeOf(dst))
    return [src, dst];
  const [from, to] = [src, dst].map((tensor) => view(tensor, (layout) => zippedDivide(layout, repeats)));
  requireOneSource(mode(from.layout, 0), src, dst);
  return [sliceTensor(from, [0, _]), sliceTensor(to, [0, _])];
}

/** The same for an atom, which keeps its mode of values whole. */
function filteredColumns(src: Tensor, dst: Tensor): readonly [Tensor, Tensor] {
  const modes = rank(dst.layout);
  if (modes === 1 || !isStatic([src.layout.shape, dst.layout.shape])) return [src, dst];
  const repeats = nullspace(mode(group(dst.layout, 1, modes), 1));
  if (size(repeats) === 1) return [src, dst];
  const [from, to] = [src, dst].map((tensor) =>
    view(tensor, (layout) => zippedDivide(group(layout, 1, modes), [mode(layout, 0).shape, repeats])),
  );
  requireOneSource(mode(from.layout, 0, 1), src, dst);
  const once = [
    [_, 0],
    [0, _],
  ];
  return [sliceTensor(from, once), sliceTensor(to, once)];
}

export function planAligned(src: Tensor, dst: Tensor): CopyPlan {
  return planVectorized(...filtered(src, dst), 128);
}

/** `copy(src, dst)` assumes 128-bit alignment only if both layouts are static. */
export function planDefault(src: Tensor, dst: Tensor): CopyPlan {
  const allStatic = dynamicParts(src.layout).length + dynamicParts(dst.layout).length === 0;
  return planVectorized(...filtered(src, dst), allStatic ? 128 : 8);
}

/** Follows CuTe down to the operands of one instruction, and refuses what it would. */
export function firstInstruction(atom: CopyAtom, src: Tensor, dst: Tensor): Record<Side, Tensor> {
  let piece = { src, dst };
  for (;;) {
    piece = firstColumn(piece.src, piece.dst);
    const fits = (side: Side): boolean => size(piece[side].layout) === size(atom[side], 1);
    if (fits('src') || fits('dst')) return piece;
    if (!isTuple(piece.src.layout.shape) || !isTuple(piece.dst.layout.shape)) {
      throw new CuteError(
        `${atom.op.name} moves ${count(valueOf(size(atom.src, 1)), 'value')} for each thread, but the first mode of the source is ${format(mode(src.layout, 0).shape)} and that of the destination ${format(mode(dst.layout, 0).shape)}. Partition both with this copy's partition_S and partition_D, or retile the fragment`,
      );
    }
    piece = { src: view(piece.src, (l) => mode(l, 0)), dst: view(piece.dst, (l) => mode(l, 0)) };
  }
}

export function planAtom(atom: CopyAtom, src: Tensor, dst: Tensor, predicated: boolean): CopyPlan {
  const piece = firstInstruction(atom, src, dst);
  const values = { src: sizeOf(piece.src), dst: sizeOf(piece.dst) };
  if (atom.op.instruction === 'auto') return { src, dst, values };
  checkRegisters(atom, 'src', piece.src);
  checkRegisters(atom, 'dst', piece.dst);
  const [from, to] = predicated ? [src, dst] : filteredColumns(src, dst);
  return { src: from, dst: to, values, atom };
}

function firstColumn(src: Tensor, dst: Tensor): Record<Side, Tensor> {
  const modes = rank(src.layout);
  const shapes = (): string =>
    `the source is ${format(src.layout.shape)} and the destination ${format(dst.layout.shape)}`;
  if (modes !== rank(dst.layout)) {
    throw new CuteError(
      `${shapes()}: ${modes} modes against ${rank(dst.layout)}. Slice the extra mode away, as in t(_,_,_,k)`,
    );
  }
  if (modes === 1) return { src, dst };
  const [from, to] = [src, dst].map((tensor) => view(tensor, (layout) => group(layout, 1, modes)));
  if (isStatic([src.layout.shape, dst.layout.shape]) && sizeOf(from, 1) !== sizeOf(to, 1)) {
    throw new CuteError(
      `${shapes()}: ${sizeOf(from, 1)} instructions against ${sizeOf(to, 1)}. Partition tiles of the same shape`,
    );
  }
  const first = [_, new Dynamic(0)];
  return { src: sliceTensor(from, first), dst: sliceTensor(to, first) };
}

export function checkRegisters({ op }: CopyAtom, side: Side, piece: Tensor): void {
  const { type, count: registers } = op.registers[side];
  const name = side === 'src' ? 'source' : 'destination';
  const pointer = requirePointer(piece.iterator, `the ${name}`);
  const packed = unlessRefused(() => size(recastTensor(piece, type).layout));
  if (packed !== registers) {
    const one = runTimeOne(plainPart(piece.layout));
    const wayOut = one
      ? `Its stride is ${describeDynamic(one)}, which CuTe cannot see at compile time: write it as Int<1>{}`
      : piece.layout instanceof Layout && sizeOf(piece) * pointer.type.bits === registers * type.bits
        ? `They are not contiguous: lay the values along the ${name}'s mode of stride _1, or use a narrower copy`
        : `Give the Copy_Atom the tensor's element type, and keep each vector within one run of any swizzle`;
    throw new CuteError(
      `${op.name} needs ${count(registers, `contiguous ${type.bits}-bit piece`)} of the ${name} for each thread, and it has ${pointer.type.name} values at ${format(piece.layout)}. ${wayOut}`,
    );
  }
}
