import { CuteError } from '../algebra/error.ts';
import { Dynamic, dataOf } from '../algebra/int.ts';
import { addOffsets, asCoordinate, asInt } from '../algebra/int-tuple.ts';
import { laneOf } from '../algebra/lanes.ts';
import { apply } from '../algebra/measure.ts';
import { swizzleFunction } from '../algebra/swizzle.ts';
import { leaves } from '../algebra/tree.ts';
import { Counter } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { TensorMap } from './tma-tensor-map.ts';

/** Shared memory is written in units of 16 bytes, which a swizzle moves whole. */
const UNIT_BITS = 128;

/** One row of a box: its elements along dimension 0. */
export interface BoxRow {
  /** The index in the box of its first element. */
  readonly index: number;
  /** The bit of the global buffer at which that element is, or would be. */
  readonly global: number;
  /** The elements from `first` up to `end` are inside the tensor. */
  readonly first: number;
  readonly end: number;
}

export function boxSize({ box }: TensorMap): number {
  return box.reduce((a, b) => a * b, 1);
}

/** The map's coordinates at an element of a tensor of coordinates. */
export function cornerAt({ iterator, layout }: Tensor, element: number, thread: number): number[] {
  if (!(iterator instanceof Counter)) {
    throw new CuteError(
      "TMA takes the global side as coordinates. Partition the atom's get_tma_tensor(shape), and not the tensor",
    );
  }
  const corner = asCoordinate(addOffsets(iterator.origin, apply(layout, new Dynamic(element))));
  return leaves(corner).map((n) => laneOf(dataOf(asInt(n)), thread));
}

/** The rows of the box whose first element has the coordinates `corner`, in the order of shared memory. */
export function boxRows(map: TensorMap, corner: readonly number[], start: number): BoxRow[] {
  const { base, extents, strides, box, steps } = map;
  return Array.from({ length: boxSize(map) / box[0] }, (_, row) => {
    let [rest, offset, isInside] = [row, corner[0], true];
    for (let i = 1; i < box.length; i++) {
      const at = (corner[i] ?? 0) + (rest % box[i]) * (steps?.[i] ?? 1);
      isInside &&= at >= 0 && at < extents[i];
      offset += at * strides[i];
      rest = Math.floor(rest / box[i]);
    }
    const first = Math.min(box[0], Math.max(0, -corner[0]));
    const end = isInside ? Math.max(first, Math.min(box[0], extents[0] - corner[0])) : first;
    return { index: row * box[0], global: start + offset * base.type.bits, first, end };
  });
}

/** The bits that an element takes in shared memory. The `unpacksmem` types are padded to 16 in each 16 bytes. */
export function sharedBits({ base }: TensorMap): number {
  return base.type.name.includes('unpacksmem') ? 8 : base.type.bits;
}

/** The bits from one row of a box to the next in shared memory. A row that is narrower than its swizzle leaves a hole. */
function rowPitch(map: TensorMap): number {
  const { box, swizzle } = map;
  return Math.max(box[0] * sharedBits(map), swizzle ? (swizzle.base === 4 ? UNIT_BITS << swizzle.bits : 1024) : 0);
}

/** The bits of shared memory that a box covers. */
export function sharedSpan(map: TensorMap): number {
  return (boxSize(map) / map.box[0]) * rowPitch(map);
}

/** An index in the box → the bit of shared memory that holds it, for a box that starts at the bit `start`. */
export function sharedLocator(map: TensorMap, start: number): (index: number) => number {
  const [perUnit, pitch, [width]] = [UNIT_BITS / sharedBits(map), rowPitch(map), map.box];
  const permute = map.swizzle && swizzleFunction(map.swizzle);
  return (index) => {
    const column = index % width;
    const unit = start + Math.floor(index / width) * pitch + Math.floor(column / perUnit) * UNIT_BITS;
    return (permute ? 8 * permute(unit / 8) : unit) + (column % perUnit) * map.base.type.bits;
  };
}

/** Cuts a row into runs that are contiguous on both sides, and wholly inside or outside the tensor. */
export function forEachRun(
  map: TensorMap,
  { first, end }: BoxRow,
  visit: (from: number, count: number, isInside: boolean) => void,
): void {
  const perUnit = UNIT_BITS / sharedBits(map);
  for (let from = 0; from < map.box[0];) {
    const edge = from < first ? first : from < end ? end : map.box[0];
    const next = Math.min(edge, from - (from % perUnit) + perUnit);
    visit(from, next - from, from >= first && from < end);
    from = next;
  }
}
