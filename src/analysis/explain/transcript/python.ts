import { CuteError } from '../../../algebra/error.ts';
import { Dynamic, valueOf } from '../../../algebra/int.ts';
import { Basis } from '../../../algebra/int-tuple.ts';
import { ComposedLayout, Layout, type Mapping, PointerFlag, type Tiler } from '../../../algebra/layout.ts';
import { size } from '../../../algebra/measure.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import { isTuple } from '../../../algebra/tree.ts';
import { dslSpelling } from '../../../atoms/catalogue/dsl-spelling.ts';
import type { CopyOperation, Operation } from '../../../atoms/catalogue/operation.ts';
import { TiledCopy } from '../../../atoms/tiled-copy.ts';
import { TiledMma } from '../../../atoms/tiled-mma.ts';
import { isScalarType } from '../../../machine/type.ts';
import { dataTypeOf } from '../../../numerics/data-type.ts';
import { type Writer, tallCall } from './writer.ts';

function term(value: Tiler | Mapping | PointerFlag): string {
  if (typeof value === 'number') return String(value);
  if (value instanceof Dynamic) return `cutlass.Int${Math.abs(valueOf(value)) < 2 ** 31 ? 32 : 64}(${valueOf(value)})`;
  if (value instanceof Basis) {
    const mode = value.path.length === 1 ? String(value.path[0]) : `[${value.path.join(', ')}]`;
    return value.scale === 1 ? `cute.E(${mode})` : `cute.ScaledBasis(${term(value.scale)}, ${mode})`;
  }
  if (value instanceof Swizzle) return `cute.make_swizzle(${value.bits}, ${value.base}, ${value.shift})`;
  // The DSL writes a swizzle of byte addresses as any other, and moves it to the pointer when it makes the tensor.
  if (value instanceof PointerFlag) return '0';
  if (value instanceof Layout) return `cute.make_layout(${term(value.shape)}, stride=${term(value.stride)})`;
  if (value instanceof ComposedLayout)
    return `cute.make_composed_layout(${term(value.outer)}, ${term(value.offset)}, ${term(value.inner)})`;
  return isTuple(value) ? `(${value.map(term).join(', ')}${value.length === 1 ? ',' : ''})` : 'None';
}

function operation(op: Operation): string {
  if (op.kind === 'copy' && op.instruction === 'tma')
    throw new CuteError('a TMA copy is made from its tensors, with cpasync.make_tiled_tma_atom');
  const spelled = dslSpelling(op);
  if (spelled === undefined) throw new CuteError(`the DSL has no operation for ${op.name}`);
  return spelled.replace(/(?<![\w.])(?=[A-Za-z]\w*[.(])(?!cutlass\.)/g, 'cute.nvgpu.');
}

/** The DSL has one class for all widths of a plain or an asynchronous copy. */
export function widthArgument(op: CopyOperation, spelled: string): string {
  return /Universal|G2SOp/.test(spelled) ? `, num_bits_per_copy=${op.maxVectorBits ?? valueOf(size(op.src))}` : '';
}

export const PYTHON: Writer = {
  term,
  copy(value) {
    const { op, type } = value;
    const named = isScalarType(type) ? dataTypeOf(type)?.dsl : undefined;
    if (named === undefined) throw new CuteError(`the DSL has no type for ${type.name}`);
    // An atom that vectorises by itself moves one value, and a width would change its layouts.
    const width = op.instruction === 'auto' ? '' : widthArgument(op, operation(op));
    const atom = `cute.make_copy_atom(${operation(op)}, cutlass.${named}${width})`;
    return value instanceof TiledCopy
      ? tallCall('cute.make_tiled_copy', [atom, term(value.threadValues), term(value.tiler)])
      : atom;
  },
  mma: (value) =>
    value instanceof TiledMma
      ? tallCall('cute.make_tiled_mma', [
          operation(value.op),
          term(value.atomLayout),
          `permutation_mnk=${term(value.permutation)}`,
        ])
      : `cute.make_mma_atom(${operation(value.op)})`,
};
