import { CuteError } from '../../../algebra/error.ts';
import { Dynamic, valueOf } from '../../../algebra/int.ts';
import { Basis, type IntTuple } from '../../../algebra/int-tuple.ts';
import { ComposedLayout, Layout, type Mapping, PointerFlag, type Tiler } from '../../../algebra/layout.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import { isTuple, leaves } from '../../../algebra/tree.ts';
import { typeSpelling } from '../../../atoms/catalogue/definition.ts';
import type { Operation } from '../../../atoms/catalogue/operation.ts';
import { TiledCopy } from '../../../atoms/tiled-copy.ts';
import { TiledMma } from '../../../atoms/tiled-mma.ts';
import { isScalarType } from '../../../machine/type.ts';
import { type Writer, tallCall } from './writer.ts';

export const staticType = (n: number): string =>
  (n === 0 || Number.isInteger(Math.log2(n))) && n <= 512 ? `_${n}` : `Int<${n}>`;

function typeOf(tuple: IntTuple, kind: string): string {
  if (isTuple(tuple)) return `${kind}<${tuple.map((mode) => typeOf(mode, kind)).join(', ')}>`;
  return staticType(Number(tuple));
}

function term(value: Tiler | Mapping | PointerFlag, kind = 'tile'): string {
  if (typeof value === 'number') return `${staticType(value)}{}`;
  if (value instanceof Dynamic) return `${valueOf(value)}${Math.abs(valueOf(value)) < 2 ** 31 ? '' : 'LL'}`;
  if (value instanceof Basis)
    return `${value.scale === 1 ? '' : `${term(value.scale)} * `}E<${value.path.join(', ')}>{}`;
  if (value instanceof Swizzle) return `Swizzle<${value.bits}, ${value.base}, ${value.shift}>{}`;
  if (value instanceof PointerFlag) return `smem_ptr_flag_bits<${value.bits}>{}`;
  if (value instanceof Layout) {
    const { shape, stride } = value;
    return leaves([shape, stride]).every((leaf) => typeof leaf === 'number')
      ? `Layout<${typeOf(shape, 'Shape')}, ${typeOf(stride, 'Stride')}>{}`
      : `make_layout(${term(shape, 'shape')}, ${term(stride, 'stride')})`;
  }
  if (value instanceof ComposedLayout) {
    const { outer, offset, inner } = value;
    return outer instanceof Swizzle && offset === 0
      ? `composition(${term(outer)}, ${term(inner)})`
      : `make_composed_layout(${term(outer)}, ${term(offset, 'coord')}, ${term(inner)})`;
  }
  return isTuple(value) ? `make_${kind}(${value.map((mode) => term(mode, kind)).join(', ')})` : '_';
}

function nameOf(op: Operation): string {
  if (op.dslOnly) throw new CuteError(`CuTe's C++ has no class for ${op.name}`);
  if (op.kind === 'copy' && op.instruction === 'tma')
    throw new CuteError('a TMA copy is made from its tensors, with make_tma_copy');
  return op.name;
}

export const CPP: Writer = {
  term,
  copy(value) {
    const { op, type } = value;
    const atom = `Copy_Atom<${nameOf(op)}, ${isScalarType(type) ? typeSpelling(type) : type.name}>{}`;
    return value instanceof TiledCopy
      ? tallCall('make_tiled_copy_impl', [atom, term(value.threadValues), term(value.tiler)])
      : atom;
  },
  mma: (value) =>
    value instanceof TiledMma
      ? tallCall('make_tiled_mma', [`${nameOf(value.op)}{}`, term(value.atomLayout), term(value.permutation)])
      : `MMA_Atom<${nameOf(value.op)}>{}`,
};
