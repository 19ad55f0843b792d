import { Dynamic } from '../algebra/int.ts';
import type { Lanes } from '../algebra/lanes.ts';
import { Layout } from '../algebra/layout.ts';
import type { Pitch } from './multiplicand-layout.ts';

// MmaVoltaTensorOpMultiplicandTileIterator, for one lane. It is followed as CUTLASS's header has it, faults included.

export interface VoltaTile {
  readonly operand: 'A' | 'B';
  readonly isCrosswise: boolean;
  readonly elementBytes: number;
  /** The warp's tile and one instruction's. */
  readonly shape: Pitch;
  readonly instruction: Pitch;
  /** The layout's stride, in elements. */
  readonly stride: number;
}

/** In bytes from the start of the tensor. */
export interface Position {
  readonly pointer: number;
  /** Congruous A alternates between two pointers. */
  readonly other: number;
  /** Added to both. */
  readonly offset: number;
  /** Crosswise only: the place among eight k-groups, which settles the order of a vector's halves. */
  readonly group: number;
}

/** Every load is one LDS.128. */
export const ACCESS_BYTES = 16;
/** One load of a warp covers this many elements of M or N, and four of K. */
const SPAN = 32;

const { trunc } = Math;
const perAccess = (tile: VoltaTile): number => ACCESS_BYTES / tile.elementBytes;
const isCongruousA = (tile: VoltaTile): boolean => !tile.isCrosswise && tile.operand === 'A';

function lineBytes(tile: VoltaTile): number {
  return ACCESS_BYTES * trunc(tile.stride / (tile.isCrosswise ? 2 : perAccess(tile)));
}

export function startOf(tile: VoltaTile, lane: number): Position {
  const [inQuad, upperHalf] = [lane & 3, (lane >> 4) & 1];
  const at = (line: number, side: number): number =>
    line * lineBytes(tile) + ACCESS_BYTES * ((side << 2) | (inQuad ^ line));
  if (tile.isCrosswise) {
    const side = (lane >> (tile.operand === 'A' ? 2 : 3)) & 1;
    return { pointer: 0, other: 0, offset: ACCESS_BYTES * (8 * upperHalf + 2 * inQuad + (side ^ upperHalf)), group: 0 };
  }
  if (tile.operand === 'B') return { pointer: at((lane >> 3) & 3, 0), other: 0, offset: 0, group: 0 };
  const side = (lane >> 2) & 1;
  return { pointer: at(lane >> 4, side), other: at((lane >> 4) | 2, side), offset: 0, group: 0 };
}

export function withBytes(from: Position, bytes: number): Position {
  return { ...from, offset: from.offset + bytes };
}

/** `add_tile_offset`. A tile is the warp's extent in M or N, and one instruction's in K. */
export function withTiles(tile: VoltaTile, from: Position, [contiguous, strided]: Pitch): Position {
  const { shape, instruction } = tile;
  if (tile.isCrosswise) {
    const along = contiguous * trunc(instruction[0] / 4) * lineBytes(tile);
    return { ...from, pointer: from.pointer + along + ACCESS_BYTES * trunc((strided * shape[1]) / 2), group: 0 };
  }
  // Two 32-wide tiles of A share their lines, and the second is reached by exchanging the pointers.
  const odd = isCongruousA(tile) && shape[0] === SPAN ? contiguous % 2 : 0;
  const turned = odd ? { ...from, pointer: from.other, other: from.pointer } : from;
  return withBytes(turned, loadOffset(tile, [contiguous - odd, strided]));
}

/** `operator++`. */
export function advanced(tile: VoltaTile, from: Position): Position {
  if (!tile.isCrosswise) return withTiles(tile, from, [0, 1]);
  const group = (from.group + 1) % 8;
  const offset = group % 4 === 0 ? from.offset ^ ACCESS_BYTES : from.offset;
  return { ...from, pointer: from.pointer + lineBytes(tile), offset, group };
}

/** `operator--` of a congruous iterator. The one for B adds where it should subtract. */
export function retreated(tile: VoltaTile, from: Position): Position {
  return withTiles(tile, from, [0, tile.operand === 'A' ? -1 : 1]);
}

/** The bytes that `load` adds for a tile offset. It is plain arithmetic, which does not follow the permutation. */
export function loadOffset(tile: VoltaTile, [contiguous, strided]: Pitch): number {
  const { shape, instruction, stride } = tile;
  return tile.isCrosswise
    ? ACCESS_BYTES * (trunc((contiguous * instruction[0]) / 8) + strided * shape[1] * stride * 8)
    : contiguous * shape[0] * tile.elementBytes + strided * instruction[1] * lineBytes(tile);
}

export function accessCount({ isCrosswise, shape, instruction }: VoltaTile): number {
  return isCrosswise ? trunc(shape[1] / SPAN) : trunc(shape[0] / SPAN) * trunc(instruction[1] / 4);
}

/** Whether a load exchanges the two 64-bit halves of each vector. */
export const exchangesHalves = (tile: VoltaTile, { group }: Position): boolean => tile.isCrosswise && (group & 2) !== 0;

/** From the number of an access to its distance from the first, in `unit` bytes. `toOther` is that of the other pointer. */
export function accessLayout(tile: VoltaTile, toOther: Lanes, unit: number): Layout {
  const { shape, instruction } = tile;
  const [spans, groups] = [trunc(shape[0] / SPAN), trunc(instruction[1] / 4)];
  const [vector, down] = [ACCESS_BYTES / unit, (4 * lineBytes(tile)) / unit];
  if (tile.isCrosswise) return new Layout(accessCount(tile), (SPAN / 2) * vector);
  if (tile.operand === 'B') return new Layout([spans, groups], [(SPAN * tile.elementBytes) / unit, down]);
  return new Layout([groups, 2, Math.ceil(spans / 2)], [SPAN * vector, new Dynamic(toOther), down]);
}
