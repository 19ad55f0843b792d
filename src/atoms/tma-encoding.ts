import { Swizzle } from '../algebra/swizzle.ts';
import { type ScalarType, knownType } from '../numerics/scalar-type.ts';
import { MOST_BOX } from './tma-box.ts';

/** The arguments of `cuTensorMapEncodeTiled`, with its enums as numbers. NaN stands for what is not known. */
export interface TiledEncoding {
  readonly type: number;
  readonly address: number;
  readonly extents: readonly number[];
  /** In bytes, from dimension 1 on. */
  readonly strides: readonly number[];
  readonly box: readonly number[];
  readonly steps: readonly number[];
  readonly interleave: number;
  readonly swizzle: number;
  readonly promotion: number;
  readonly fill: number;
}

export const MOST_DIMENSIONS = 5;
/** The shared memory of an H100's SM. */
const MOST_BOX_BYTES = 228 * 1024;

/** By `CUtensorMapDataType`. */
export const MAP_ELEMENTS: readonly ScalarType[] = [
  ...'uint8_t uint16_t uint32_t int32_t uint64_t int64_t half_t float double bfloat16_t float tfloat32_t tfloat32_t'.split(
    ' ',
  ),
  ...'float_e2m1_t float_e2m1_unpacksmem_t float_e2m3_unpacksmem_t'.split(' '),
].map(knownType);

/** By `CUtensorMapSwizzle`. Null for the one that is no `Swizzle`. */
export const MAP_SWIZZLES: readonly (Swizzle | undefined | null)[] = [
  undefined,
  ...[1, 2, 3].map((bits) => new Swizzle(bits, 4, 3)),
  new Swizzle(2, 5, 2),
  null,
  new Swizzle(1, 6, 1),
];

/** Why the driver gives `CUDA_ERROR_INVALID_VALUE`, if it does. An unknown number passes. */
export function driverRefusal(encoding: TiledEncoding): string | undefined {
  const { type, address, extents, strides, box, steps, interleave, swizzle, promotion, fill } = encoding;
  const limits = [
    ['the data type', [type], 0, MAP_ELEMENTS.length - 1],
    ['the interleave', [interleave], 0, 2],
    ['the swizzle', [swizzle], 0, MAP_SWIZZLES.length - 1],
    ['the L2 promotion', [promotion], 0, 3],
    ['the fill', [fill], 0, 1],
    ['globalDim', extents, 1, 2 ** 32],
    ['globalStrides', strides, 0, 2 ** 40 - 1],
    ['boxDim', box, 1, MOST_BOX],
    ['elementStrides', steps, 1, 8],
  ] as const;
  for (const [name, values, least, most] of limits) {
    const i = values.findIndex((n) => n < least || n > most);
    if (i >= 0)
      return `${name}${name.startsWith('the ') ? '' : `[${i}]`} is ${values[i]}, and must be ${least} to ${most}`;
  }
  const element = MAP_ELEMENTS.at(type);
  if (!element || Number.isNaN(type)) return undefined;
  const isPadded = element.name.includes('unpacksmem');
  const grain = interleave === 2 || isPadded ? 32 : 16;
  const [row, span] = [(box[0] * (isPadded ? 8 : element.bits)) / 8, 16 << Math.min(3, swizzle)];
  const odd = strides.findIndex((stride) => stride % grain > 0);
  if (address % grain > 0) return `the tensor starts ${address % grain} bytes past a multiple of ${grain}`;
  if (odd >= 0)
    return `globalStrides[${odd}] is ${strides[odd]} bytes, and must be a multiple of ${grain}. Pad the tensor's rows`;
  if (interleave > 0 && extents.length < 3) return 'an interleaved tensor needs at least 3 dimensions';
  if (interleave === 0 && row % 16 > 0) return `a row of the box has ${row} bytes, and must have a multiple of 16`;
  if (interleave === 0 && swizzle > 0 && row > span)
    return `a row of the box has ${row} bytes, and the swizzle spans ${span}. Narrow the box, or add a dimension for its column blocks`;
  const bytes = box.slice(1).reduce((all, side, i) => all * Math.ceil(side / steps[i + 1]), row);
  if (bytes > MOST_BOX_BYTES) return `the box has ${bytes} bytes, and may have ${MOST_BOX_BYTES}`;
  if (fill === 1 && element.category !== 'float') return 'only floats can be filled with NaN';
  return undefined;
}
