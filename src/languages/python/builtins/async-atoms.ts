import { concatenate } from '../../../algebra/construction.ts';
import type { IntTuple } from '../../../algebra/int-tuple.ts';
import { Dynamic } from '../../../algebra/int.ts';
import { type AnyLayout, ComposedLayout, Layout, PointerFlag, UNIT, plainPart } from '../../../algebra/layout.ts';
import { replace } from '../../../algebra/modes.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import { leaves, mapLeaves } from '../../../algebra/tree.ts';
import type { Major } from '../../../atoms/catalogue/operation.ts';
import { selectTmemLoad } from '../../../atoms/catalogue/selector.ts';
import { type SwizzleMode, selectSwizzle, smemAtom, tileToMmaShape } from '../../../atoms/catalogue/smem-atom.ts';
import { withBits } from '../../../atoms/catalogue/tma-copy.ts';
import { makeDescriptor } from '../../../atoms/descriptor.ts';
import type { CopyAtom } from '../../../atoms/tiled-copy.ts';
import { MmaAtom } from '../../../atoms/tiled-mma.ts';
import { makeTmaAtom } from '../../../atoms/tma-atom.ts';
import type { TmaOperation } from '../../../atoms/tma-operation.ts';
import { instructionOffsets, requireTmem } from '../../../atoms/tmem/copy.ts';
import { scaleFactorLayout } from '../../../atoms/tmem/fragment.ts';
import { toTerm } from '../../../machine/terms.ts';
import type { Value } from '../../../machine/value.ts';
import { type ScalarType, knownType, scalarType } from '../../../numerics/scalar-type.ts';
import { WARP } from '../../../tensor/hardware.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor, view } from '../../../tensor/tensor.ts';
import { known } from '../compile/collection.ts';
import type { Context } from '../compile/context.ts';
import { fail } from '../compile/error.ts';
import { indexOf } from '../compile/iteration.ts';
import { TRUE } from '../compile/value.ts';
import { toRuntime } from './bridge.ts';
import { expect, natives } from './native.ts';

const intTuple = (cx: Context, value: Value): IntTuple => toTerm(cx.m, toRuntime(known(value))) as IntTuple;

/** torch gives a mode of extent 1 a stride of 1. C++ refuses to make a tensor map of that, and the DSL never looks. */
function withoutIdleStrides(tensor: Tensor): Tensor {
  const { shape, stride } = plainPart(tensor.layout);
  const [extents, strides] = [leaves(shape), leaves(stride)];
  const isUnit = (n: unknown): boolean => (n instanceof Dynamic ? n.data : n) === 1;
  const leads = strides.findIndex((by, i) => by === 1 && !isUnit(extents[i]));
  const isIdle = (i: number): boolean => leads >= 0 && isUnit(extents[i]) && strides[i] !== 0;
  let i = 0;
  const kept = mapLeaves(stride, (by) => (isIdle(i++) ? new Dynamic(0) : by));
  return extents.some((_extent, mode) => isIdle(mode)) ? view(tensor, () => new Layout(shape, kept)) : tensor;
}

export const hopperNatives = natives({
  _widest_swizzle: (cx, extent: Value, bits: Value) => selectSwizzle(indexOf(cx, extent), indexOf(cx, bits)),
  /** Its swizzle, and its plain layout. */
  _smem_atom(_cx, major: Major, mode: SwizzleMode, bits: number) {
    const atom = smemAtom(major, mode, bits);
    return [atom.outer, plainPart(atom)];
  },
  _tile_to_mma_shape: (cx, atom: AnyLayout, shape: Value, order: Value) =>
    tileToMmaShape(atom, intTuple(cx, shape), intTuple(cx, order)),
  /** TMA takes the swizzle of a DSL layout to act on bytes, which C++ says with a flag in place of the offset. */
  _swizzling_bytes: (_cx, layout: Value, bits: number) =>
    layout instanceof ComposedLayout && layout.outer instanceof Swizzle
      ? new ComposedLayout(layout.outer, new PointerFlag(bits), plainPart(layout))
      : layout,
  _without_idle_strides: (_cx, tensor: Value) => withoutIdleStrides(expect(tensor, Tensor, 'a tensor')),
  /** `tile` maps a value of the block to a coordinate of the global tensor. */
  _tma_atom_of_tile: (_cx, op: TmaOperation, global: Tensor, smem: AnyLayout, tile: Layout, blocks: number) =>
    makeTmaAtom(op, { global, smem, tile }, blocks),
  _descriptor_of: (_cx, operand: Value, major: Major) =>
    makeDescriptor(expect(operand, Tensor, 'a tensor'), 'UMMA', major),
  /** A thread's values in tensor memory, as the whole instruction of its warp. */
  _for_whole_warp(_cx, given: Value, { op }: CopyAtom) {
    const tensor = expect(given, Tensor, 'a tensor');
    const start = requireTmem(tensor);
    const { at } = start;
    const layout = plainPart(tensor.layout);
    const offsets = concatenate([instructionOffsets(op, start.type.bits), UNIT]);
    const ofWarp = typeof at === 'number' ? at : at.map((_own, lane) => at[lane - (lane % WARP)]);
    return new Tensor(start.with({ at: ofWarp }), replace(layout, 0, offsets));
  },
  _with_bits: (_cx, op: TmaOperation, bits: number) => withBits(op, bits),
  _with_accumulate: (_cx, atom: MmaAtom, holds: Value) =>
    atom.with({ accumulate: holds instanceof Scalar ? holds.data : NaN }),
  _negated: (cx, { op, settings }: MmaAtom, side: string, holds: Value) =>
    new MmaAtom({ ...op, negated: { a: false, b: false, ...op.negated, [side]: indexOf(cx, holds) !== 0 } }, settings),
  /** (thread, value) → index, for the scale factors of A, which is side 0, or of B. */
  _scale_factor_values: (_cx, { op }: MmaAtom, side: number) =>
    op.scale?.layouts?.[side === 0 ? 'a' : 'b'] ?? fail('TypeError', `${op.name} has no scale factors in registers`),
  /** The type that TMA pads to a byte for each element in shared memory. */
  _unpacked_type: (_cx, { name }: ScalarType) =>
    scalarType(name.replace(/_t$/, '_unpacksmem_t')) ?? fail('TypeError', `TMA cannot widen ${name} to bytes`),
  /** Holds torch's float4_e2m1fn_x2, a byte whose value is its bits. */
  _pair_of_nibbles: () => knownType('type_erased_dynamic_float8_t'),
  _index: (cx, value: Value) => indexOf(cx, value),
  /** The lanes, the bits and the repeats of the load that CUTLASS's epilogue takes for one warp's tile. */
  _select_tmem_load(cx, tile: Value[], accumulatorBits: number, outputBits: number, isMMajor: Value) {
    const [lanes, columns] = tile.map((extent) => indexOf(cx, extent));
    const { name } = selectTmemLoad({ lanes, columns, accumulatorBits, outputBits, outputIsMMajor: isMMajor === TRUE });
    return (/(\d+)dp(\d+)b(\d+)x/.exec(name) ?? []).slice(1).map(Number);
  },
  _scale_factor_layout: (cx, shape: Value, inHalves: Value) =>
    scaleFactorLayout(8, intTuple(cx, shape), inHalves === TRUE),
});
