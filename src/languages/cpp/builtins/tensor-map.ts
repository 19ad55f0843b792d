import { format } from '../../../algebra/format.ts';
import { laneOf } from '../../../algebra/lanes.ts';
import { CopyAtom } from '../../../atoms/tiled-copy.ts';
import { requireDescriptor } from '../../../atoms/tma-atom.ts';
import { MAP_ELEMENTS, MAP_SWIZZLES, MOST_DIMENSIONS, driverRefusal } from '../../../atoms/tma-encoding.ts';
import { type TensorMap } from '../../../atoms/tma-tensor-map.ts';
import { perOwner } from '../../../machine/block.ts';
import type { Machine } from '../../../machine/machine.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Builtin, type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { writeTensorMap } from '../../../machine/instructions/tensor-map.ts';
import { read } from '../../../machine/memory.ts';
import { Unsupported } from '../../../machine/signals.ts';
import { Unknown, type Value, intValue } from '../../../machine/value.ts';
import { contextOf } from '../compile/context.ts';
import { preludeRecord } from './prelude.ts';

const [SUCCESS, INVALID_VALUE] = [intValue(0), intValue(1)];

function numbersAt(c: Call, i: number, length: number): number[] {
  return Array.from({ length }, (_, n) => {
    const value = c.value(i) instanceof Unknown ? undefined : read(c.m, c.pointer(i).element(n));
    return value instanceof Scalar ? laneOf(value.data, 0) : NaN;
  });
}

function encode(c: Call): Value {
  const [{ m }, rank, tensor] = [c, c.number(2), c.value(3)];
  const refuse = (why: string): Value => {
    m.report('error', `cuTensorMapEncodeTiled gives CUDA_ERROR_INVALID_VALUE: ${why}`);
    return INVALID_VALUE;
  };
  if (Number.isNaN(rank)) throw new Unsupported('the rank of this tensor map is not known');
  if (rank < 1 || rank > MOST_DIMENSIONS) return refuse(`the rank is ${rank}, and must be 1 to ${MOST_DIMENSIONS}`);
  const encoding = {
    type: c.number(1),
    address: tensor instanceof Pointer ? laneOf(m.heap.addressOf(tensor), 0) : NaN,
    extents: numbersAt(c, 4, rank),
    strides: numbersAt(c, 5, rank - 1),
    box: numbersAt(c, 6, rank),
    steps: numbersAt(c, 7, rank),
    interleave: c.number(8),
    swizzle: c.number(9),
    promotion: c.number(10),
    fill: c.number(11),
  };
  const refusal = driverRefusal(encoding);
  if (refusal !== undefined) return refuse(refusal);
  writeTensorMap(m, c.pointer(0), encoding);
  return SUCCESS;
}

/** What `cuTensorMapEncodeTiled` of library/include/cuda.h is written in. */
export const tensorMapIntrinsic: Definition = fn('__encode_tensor_map(map, arguments…)', '', encode, (args) => args[0]);

const encoded = perOwner((_m: Machine) => new WeakMap<TensorMap, Pointer>());

/** An atom's map as the bytes of a `CUtensorMap`, which a kernel may copy and edit. */
function mapAddress(c: Call): Value {
  const { m } = c;
  const { map } = requireDescriptor(c.instance(0, 'a TMA atom, from make_tma_atom or make_tma_copy', CopyAtom));
  const { base, extents, strides, box, swizzle } = map;
  const type = preludeRecord(contextOf(m), 'CUtensorMap');
  const address = encoded(m).get(map) ?? m.heap.allocate({ space: 'global', type, count: 1, alignment: 64 });
  encoded(m).set(map, address);
  address.buffer.name = 'a tensor map';
  const own = MAP_ELEMENTS.findIndex(({ name }) => name === base.type.name);
  writeTensorMap(m, address, {
    type: own >= 0 ? own : MAP_ELEMENTS.findIndex(({ bits }) => bits === base.type.bits),
    address: laneOf(m.heap.addressOf(base), m.mask.first),
    extents,
    strides: strides.slice(1).map((stride) => (stride * base.type.bits) / 8),
    box,
    steps: box.map(() => 1),
    interleave: 0,
    swizzle: MAP_SWIZZLES.findIndex((each) => (each && format(each)) === (swizzle && format(swizzle))),
    promotion: 0,
    fill: 0,
  });
  return address.with({ readOnly: true });
}

export const GET_TMA_DESCRIPTOR = new Builtin(fn('.get_tma_descriptor()', '', mapAddress));
