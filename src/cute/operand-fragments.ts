import { CuteError } from '../algebra/error.ts';
import type { IntTuple } from '../algebra/int-tuple.ts';
import type { Layout } from '../algebra/layout.ts';
import type { Major, MmaOperation } from '../atoms/catalogue/operation.ts';
import { descriptorFragment, encodeDescriptor } from '../atoms/descriptor.ts';
import { arrangementOf, scaleFactorLayout, tmemLayout } from '../atoms/tmem/fragment.ts';
import { ULONG } from '../numerics/scalar-type.ts';
import { type ElementType, type MatrixDescriptor, Pointer } from '../tensor/iterator.ts';
import { wideScalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { placeholder } from '../machine/conversion.ts';
import { FragmentType } from './fragment-type.ts';
import type { Machine } from '../machine/machine.ts';
import { type Type, pointee } from '../machine/type.ts';
import { Unknown, type Value } from '../machine/value.ts';
import { describedOn } from './host-descriptors.ts';
import { tmemStart } from '../machine/instructions/tensor-memory.ts';

/** CuTe's `smem_desc`. `element` is what the MMA takes, if the type belongs to one. */
function descriptorType(family: MatrixDescriptor['family'], major: Major, element?: ElementType): FragmentType {
  return new FragmentType(`${family}::smem_desc<${major}>`, (m, model) => {
    if (!(model instanceof Tensor))
      throw new CuteError('descriptors are made from a tensor in shared memory, not from a shape');
    const held = model.iterator instanceof Pointer ? model.iterator.type : element;
    // The narrow formats may be kept in any container of their width, or in bytes.
    if (element && held && held.name !== element.name && !(held.bits <= 8 && element.bits <= held.bits))
      throw new CuteError(`the MMA takes ${element.name}, and this tensor holds ${held.name}`);
    return describedOn(m, descriptorFragment(model, family, major));
  });
}

/** An element of a fragment that is not in registers: a descriptor's bits. */
export function opaqueElement(m: Machine, pointer: Pointer): Value {
  const { descriptor } = pointer;
  if (!descriptor && m.unevaluated > 0) return placeholder(m, pointee(pointer), 'it is in tensor memory');
  if (!descriptor) throw new CuteError('tensor memory has no plain loads and stores. Use a copy from make_tmem_copy');
  const address = m.heap.addressOf(pointer);
  if (m.mask.find(address, Number.isNaN) >= 0) return new Unknown('the start of this descriptor is not known', ULONG);
  const starts = typeof address === 'number' ? [address] : [...address];
  return wideScalar(
    ULONG,
    starts.map((start) => encodeDescriptor(descriptor, start)),
  );
}

function inTmem(name: string, type: ElementType, layoutOf: (shape: IntTuple) => Layout): FragmentType {
  return new FragmentType(
    name,
    (m, model) => new Tensor(tmemStart(m, type), layoutOf(model instanceof Tensor ? model.layout.shape : model)),
  );
}

/** `FrgTypeA` and its kin. */
export function fragmentTypeOf(op: MmaOperation, operand: 'a' | 'b' | 'c'): Type {
  const type = op.types[operand];
  if (op.sources[operand] === 'registers') return type;
  if (operand !== 'c' && op.sources[operand] === 'smem')
    return descriptorType(op.ctaGroup ? 'UMMA' : 'GMMA', op.majors?.[operand] ?? 'K', type);
  const arrangement = arrangementOf(op, operand);
  const name = `UMMA::tmem_frg<${type.name}, ${arrangement.slotBits} bits, ${arrangement.blocks}, ${arrangement.packing}>`;
  return inTmem(name, type, (shape) => tmemLayout(arrangement, shape));
}

/** `FrgTypeSFA` and `FrgTypeSFB`, for a block-scaled tcgen05 MMA. */
export function scaleFactorType(op: MmaOperation, type: ElementType, operand: 'a' | 'b'): FragmentType {
  const inHalves = operand === 'b' && op.ctaGroup === 2 && op.shape[0] === 128;
  return inTmem(`UMMA::tmem_sf_frg<${type.name}, ${operand}, ${inHalves ? '2×2' : '4×1'}>`, type, (shape) =>
    scaleFactorLayout(type.bits, shape, inHalves),
  );
}
