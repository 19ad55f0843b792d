import { CuteError } from '../algebra/error.ts';
import { count } from '../algebra/format.ts';
import { Dynamic, type Int, divide, gcd, multiply, valueOf } from '../algebra/int.ts';
import { Basis, type IntTuple, type Leaf, asInt, basisLike, tuplesEqual } from '../algebra/int-tuple.ts';
import { laneOf } from '../algebra/lanes.ts';
import type { Layout } from '../algebra/layout.ts';
import { size } from '../algebra/measure.ts';
import { modesOf } from '../algebra/modes.ts';
import type { Swizzle } from '../algebra/swizzle.ts';
import { leaves, mapLeaves, modeOf, rankOf } from '../algebra/tree.ts';
import type { Pointer } from '../tensor/iterator.ts';
import { MOST_BOX, isIdle } from './tma-box.ts';
import { sharedBits } from './tma-transfer.ts';

/** What the driver encodes as a CUtensorMap. Dimension 0 is the contiguous one. Numbers count elements of `base`. */
export interface TensorMap {
  readonly base: Pointer;
  readonly extents: readonly number[];
  readonly strides: readonly number[];
  /** What one instruction moves. Under multicast, this is one block's part of the tile. */
  readonly box: readonly number[];
  /** Acts on byte addresses in shared memory. */
  readonly swizzle: Swizzle | undefined;
  /** The box takes every that many elements along each dimension. Absent for all ones. */
  readonly steps?: readonly number[];
  /** Whether elements outside the tensor are loaded as NaN, and not as zero. */
  readonly fillsWithNan?: boolean;
}

/** TMA's addresses, strides and rows are multiples of this many bytes. */
const GRAIN = 16;

function along(axis: Leaf, t: IntTuple): Int {
  return asInt(axis instanceof Basis ? modeOf(t, ...axis.path) : t);
}

/** Modes that share a dimension are spanned by steps of their strides' greatest common divisor. */
function dimensionOver(axes: readonly Leaf[], { shape, stride }: Layout): { extent: number; stride: number } {
  const modes = axes.map((axis) => [shape, stride].map((t) => valueOf(along(axis, t))));
  const step = modes.reduce((common, [, d]) => valueOf(gcd(common, d)), 0);
  if (step === 0 || modes.length === 1) return { extent: modes[modes.length - 1][0], stride: step };
  return { extent: modes.reduce((last, [s, d]) => last + ((s - 1) * d) / step, 1), stride: step };
}

/** Each of `blocks` blocks loads a part of the box, cut from its outermost sides. */
function partOfBox(whole: readonly number[], blocks: number): number[] {
  const box = [...whole];
  let left = blocks;
  for (let i = box.length - 1; left > 1; i--) {
    if (i < 0 || (box[i] % left !== 0 && left % box[i] !== 0)) {
      throw new CuteError(
        `the box ${whole.join('×')} cannot be cut into equal parts for a multicast among ${blocks} blocks. Use a cluster size that divides its outer side`,
      );
    }
    [box[i], left] = [Math.ceil(box[i] / left), Math.ceil(left / box[i])];
  }
  return box;
}

/** `global` is in elements of `base`, and `box` comes from `boxLayout`. */
export function makeTensorMap(
  base: Pointer,
  global: Layout,
  box: Layout,
  swizzle: Swizzle | undefined,
  blocks: number,
): TensorMap {
  const sides = modesOf(box);
  const dimensions = sides.map(({ stride }) => dimensionOver(leaves(stride), global));
  const whole = sides.map((side) => valueOf(size(side)));
  return {
    base,
    extents: dimensions.map(({ extent }) => extent),
    strides: dimensions.map(({ stride }) => stride),
    box: Number.isNaN(blocks) ? whole.map(() => NaN) : partOfBox(whole, blocks),
    swizzle,
  };
}

/**
 * For each mode of the global tensor, what a step along it adds to the tensor map's coordinates. `global` is the layout
 * as given, in elements of `bits`, and `recast` that in the map's elements.
 */
export function coordinateStrides(map: TensorMap, box: Layout, global: Layout, bits: number, recast: Layout): IntTuple {
  const sides = modesOf(box).map(({ stride }) => stride);
  const unit = map.base.type.bits;
  return mapLeaves<Leaf, Leaf>(basisLike(global.shape), (axis) => {
    const step = along(axis, recast.stride);
    const i = sides.findIndex((side) => leaves(side).some((d) => tuplesEqual(d, axis) === 1));
    if (i < 0 || isIdle(along(axis, recast.shape), step)) return 0;
    if (i === 0) {
      // In wider elements a static step is a fraction.
      const scaled = multiply(along(axis, global.stride), bits);
      return new Basis(typeof scaled === 'number' ? scaled / unit : divide(scaled, unit), [0]);
    }
    if (rankOf(sides[i]) === 1) return new Basis(1, [i]);
    const bytes = Math.max(Math.floor((map.strides[i] * unit) / 8), GRAIN);
    return new Basis(new Dynamic(Math.ceil(Math.floor((valueOf(step) * unit) / bytes) / 8)), [i]);
  });
}

/** The bytes of one row of the swizzle's pattern. Undefined if TMA has no such swizzle. */
function swizzleSpan({ bits, base, shift }: Swizzle): number | undefined {
  if (base === 4) return bits <= 3 && shift === 3 ? GRAIN * 2 ** bits : undefined;
  return bits === 2 && (base === 6 || (base === 5 && shift === 2)) ? 128 : undefined;
}

/** What CuTe asserts of a tensor map when the program runs. An unknown number passes. */
export function assertedFaults({ base, extents, strides, box }: TensorMap): string[] {
  const bytes = (elements: number): number => Math.floor((elements * base.type.bits) / 8);
  const start = Math.floor(laneOf(base.at, 0) / 8) % GRAIN;
  const faults: string[] = [];
  if (start !== 0 && !Number.isNaN(start))
    faults.push(
      `the tensor starts ${count(Math.abs(start), 'byte')} past a multiple of 16, and TMA needs 16-byte alignment`,
    );
  if (strides[0] !== 1 && !Number.isNaN(strides[0])) {
    faults.push(
      `the mode that is contiguous in shared memory has the stride ${strides[0]} in global memory, and TMA needs 1. Give the two the same major mode`,
    );
  }
  extents.forEach((extent, i) => {
    const step = bytes(strides[i]);
    if (extent < 1 || extent > 2 ** 32) faults.push(`dimension ${i} has ${extent} elements, and TMA takes 1 to 2^32`);
    if (i > 0 && strides[0] === 1 && (step % GRAIN > 0 || step < 0 || step >= 2 ** 40)) {
      faults.push(
        `dimension ${i} has a stride of ${count(step, 'byte')}, and TMA needs a multiple of 16 below 2^40. Pad the global tensor's rows`,
      );
    }
    if (box[i] > MOST_BOX)
      faults.push(`the box has a side of ${box[i]} elements, and TMA takes at most ${MOST_BOX}. Use a smaller tile`);
  });
  return faults;
}

/** What only a build with nvcc finds, when the map is encoded. */
export function encodingFaults(map: TensorMap): string[] {
  const { box, swizzle } = map;
  const span = swizzle && swizzleSpan(swizzle);
  const row = (box[0] * sharedBits(map)) / 8;
  if (swizzle && span === undefined) {
    return [
      `TMA has no swizzle ${swizzle.toString()}, so nvcc refuses this. It reads the swizzle as one of byte addresses: use a GMMA::Layout_…_Atom`,
    ];
  }
  if (row % GRAIN > 0) return [`a row of the box has ${count(row, 'byte')}, and the driver needs a multiple of 16`];
  return span !== undefined && row > span
    ? [`a row of the box has ${row} bytes, and the driver takes at most the ${span} that the swizzle spans`]
    : [];
}

export function describeMap({ base, extents, box, swizzle }: TensorMap): string {
  const sides = (numbers: readonly number[]): string => numbers.map((n) => (Number.isNaN(n) ? '?' : n)).join('×');
  const span = swizzle && swizzleSpan(swizzle);
  return `box ${sides(box)} of ${base.name || 'a tensor'} (${sides(extents)})${span ? `, ${span}-byte swizzle` : ''}`;
}
