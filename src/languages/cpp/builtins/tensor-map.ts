import { laneOf } from '../../../algebra/lanes.ts';
import { MOST_DIMENSIONS, driverRefusal } from '../../../atoms/tma-encoding.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { type Call, type Definition, fn } from '../../../cute/builtin.ts';
import { writeTensorMap } from '../../../machine/instructions/tensor-map.ts';
import { read } from '../../../machine/memory.ts';
import { Unsupported } from '../../../machine/signals.ts';
import { Unknown, type Value, intValue } from '../../../machine/value.ts';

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
