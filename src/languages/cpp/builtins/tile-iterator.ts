import { type Lanes, collapse, hasUnknown, laneOf } from '../../../algebra/lanes.ts';
import { Layout } from '../../../algebra/layout.ts';
import { Dynamic } from '../../../algebra/int.ts';
import {
  ACCESS_BYTES,
  type Position,
  type VoltaTile,
  accessCount,
  accessLayout,
  exchangesHalves,
} from '../../../atoms/volta-iterator.ts';
import { LONG } from '../../../numerics/scalar-type.ts';
import { WARP } from '../../../tensor/hardware.ts';
import type { Pointer } from '../../../tensor/iterator.ts';
import { Mask } from '../../../tensor/mask.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { Call, constantOf } from '../../../cute/builtin.ts';
import type { Machine } from '../../../machine/machine.ts';
import type { Frame } from '../../../machine/presentation.ts';
import { Unsupported } from '../../../machine/signals.ts';
import { Cell, Struct, type Value } from '../../../machine/value.ts';
import type { UserRecord } from '../types/record.ts';
import { uniform } from './cutlass-layout-intrinsics.ts';

/** The state of a Volta iterator, which the program keeps in a `__Walk`. */
export interface Walk {
  readonly tile: VoltaTile;
  readonly start: Pointer;
  /** One for each thread. On the host, the program's own and then those of a whole warp, which are kept for the picture. */
  readonly positions: readonly Position[];
}

const FIELDS = ['pointer', 'other', 'offset', 'group'] as const;

/** By the `offset` of the host's position, which copies of the iterator share. */
const warps = new WeakMap<object, readonly Position[]>();

export const lanesOfWarp = Array.from({ length: WARP }, (_, lane) => lane);

export function tileOf(type: UserRecord, stride: number): VoltaTile {
  const [bytes, isA, isCrosswise, ...extents] = type.args.slice(1).map(constantOf);
  if (isCrosswise && bytes !== 2) throw new Unsupported('a crosswise iterator is followed for 16-bit elements only');
  return {
    operand: isA ? 'A' : 'B',
    isCrosswise: isCrosswise === 1,
    elementBytes: bytes,
    shape: [extents[0], extents[1]],
    instruction: [extents[2], extents[3]],
    stride,
  };
}

export function readWalk(m: Machine, state: Struct): Walk {
  const names = ['start', 'stride', ...FIELDS];
  const fields = new Call(
    m,
    names.map((name) => state.fields.get(name) as Cell),
    [],
  );
  const numbers = FIELDS.map((_, i) => fields.scalar(i + 2));
  const positions = Array.from({ length: m.mask.lanes }, (_, lane): Position => {
    const [pointer, other, offset, group] = numbers.map(({ data }) => laneOf(data, lane));
    return { pointer, other, offset, group };
  });
  return {
    tile: tileOf(state.type as UserRecord, uniform(fields, 1, 'a stride')),
    start: fields.pointer(0),
    positions: [...positions, ...(warps.get(numbers[2]) ?? [])],
  };
}

export const across = (positions: readonly Position[], f: (position: Position) => number): Lanes =>
  collapse(Float64Array.from(positions, f));

export function writeWalk(m: Machine, type: UserRecord, { tile, start, positions }: Walk): Struct {
  const own = positions.slice(0, m.mask.lanes);
  const numbers = FIELDS.map(
    (name) =>
      new Scalar(
        LONG,
        across(own, (position) => position[name]),
      ),
  );
  if (positions.length > own.length) warps.set(numbers[2], positions.slice(own.length));
  const values: Value[] = [start, new Scalar(LONG, tile.stride), ...numbers];
  const cells = ['start', 'stride', ...FIELDS].map(
    (name, i) => [name, new Cell(name, values[i], m.mask.count)] as const,
  );
  return new Struct(type, new Map(cells));
}

/** What each thread loads: a tensor of (half of a vector, half, access). */
export function shareOf({ tile, start }: Walk, positions: readonly Position[]): Tensor {
  const { elementBytes } = tile;
  const half = ACCESS_BYTES / 2 / elementBytes;
  const exchanged = (position: Position): number => Number(exchangesHalves(tile, position));
  const first = across(positions, (each) => (each.pointer + each.offset) / elementBytes + half * exchanged(each));
  const toSecondHalf = new Dynamic(across(positions, (each) => (exchanged(each) ? -half : half)));
  const toOther = across(positions, ({ pointer, other }) => (other - pointer) / elementBytes);
  const accesses = accessLayout(tile, toOther, elementBytes);
  return new Tensor(start.plus(first), new Layout([half, 2, accesses.shape], [1, toSecondHalf, accesses.stride]));
}

export const drawnStart = ({ start }: Walk): Pointer => (hasUnknown(start.at) ? start.with({ at: 0 }) : start);

export function loadOf(m: Machine, walk: Walk): Frame['load'] {
  const { tile, positions } = walk;
  const isExtended = positions.length > m.mask.lanes;
  return {
    share: shareOf({ ...walk, start: drawnStart(walk) }, isExtended ? positions.slice(1) : positions),
    values: (accessCount(tile) * ACCESS_BYTES) / tile.elementBytes,
    threads: isExtended ? Mask.all(WARP) : m.mask,
  };
}
