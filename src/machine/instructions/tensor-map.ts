import { CuteError } from '../../algebra/error.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { MAP_ELEMENTS, MAP_SWIZZLES, type TiledEncoding } from '../../atoms/tma-encoding.ts';
import type { TensorMap } from '../../atoms/tma-tensor-map.ts';
import { DOUBLE } from '../../numerics/scalar-type.ts';
import { UNKNOWN_BITS } from '../../tensor/buffer.ts';
import { readNumber, writeNumber } from '../../tensor/fragment.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import type { Machine } from '../machine.ts';
import { forget } from '../memory.ts';
import { Unsupported } from '../signals.ts';
import { Unknown } from '../value.ts';

// A CUtensorMap is 128 opaque bytes. Here they hold the driver's arguments, so that a map survives any copy of its bytes.
// In 32-bit words: 0 a mark, 1 the type, 2 the rank, 3 the interleave, 4 the swizzle, 5 the fill, 6-10 the extents,
// 11-15 the box, 16-20 the steps, and then as doubles 22 the address and 24-31 the strides.

const MARK = 0x544d4150;
const WORD = 32;
const [EXTENTS, BOX, STEPS, ADDRESS, STRIDES] = [6, 11, 16, 22, 24];

/** A number that is not known is NaN, and stays so in the map. */
export function writeTensorMap(m: Machine, { buffer, at }: Pointer, encoding: TiledEncoding): void {
  const { type, interleave, swizzle, fill, extents, box, steps, address, strides } = encoding;
  const start = laneOf(at, 0);
  const words = (first: number, values: readonly number[]): void =>
    values.forEach((n, i) => buffer.writeBits(0, start + WORD * (first + i), WORD, Number.isNaN(n) ? UNKNOWN_BITS : n));
  m.undoLog.noteBuffer(buffer);
  words(0, new Array<number>(32).fill(0));
  words(0, [MARK, type, extents.length, interleave, swizzle, fill]);
  words(
    EXTENTS,
    extents.map((extent) => extent - 1),
  );
  words(BOX, box);
  words(STEPS, steps);
  [address, ...strides].forEach((n, i) => writeNumber(buffer, DOUBLE, 0, start + WORD * (ADDRESS + 2 * i), n));
}

/** The map at the first running thread's address. */
export function readTensorMap(m: Machine, { buffer, at }: Pointer): TensorMap | Unknown {
  const lane = m.mask.first;
  const start = laneOf(at, lane);
  const words = (first: number, length: number): number[] =>
    Array.from({ length }, (_, i) => buffer.readBits(lane, start + WORD * (first + i), WORD)).map((n) =>
      n < 0 ? NaN : n,
    );
  const double = (word: number): number => readNumber(buffer, DOUBLE, lane, start + WORD * word) ?? NaN;
  const [mark, code, rank, interleave, swizzle, fill] = words(0, EXTENTS);
  if (mark !== MARK && !Number.isNaN(mark) && m.mode === 'execute')
    throw new CuteError('this is no tensor map that cuTensorMapEncodeTiled has made');
  if (mark !== MARK || Number.isNaN(code + rank + interleave + swizzle + fill)) return new Unknown(buffer.cause);
  const type = MAP_ELEMENTS[code];
  const base = m.heap.pointerAt(double(ADDRESS), 0, type);
  if (!base) return new Unknown('its tensor is in no known buffer');
  if (m.mode === 'execute' && (interleave !== 0 || MAP_SWIZZLES[swizzle] === null))
    throw new Unsupported('a tensor map that interleaves its elements, or flips halves of them, is not run');
  // Without an interleave, TMA takes every element of dimension 0.
  const steps = words(STEPS, rank).with(0, 1);
  return {
    base,
    extents: words(EXTENTS, rank).map((last) => last + 1),
    strides: steps.map((_, i) => (i === 0 ? 1 : (8 * double(STRIDES + 2 * (i - 1))) / type.bits)),
    box: words(BOX, rank).map((side, i) => Math.ceil(side / steps[i])),
    swizzle: MAP_SWIZZLES[swizzle] ?? undefined,
    steps,
    fillsWithNan: fill === 1,
  };
}

const FIELDS = new Map(
  Object.entries({
    elemtype: 1,
    rank: 2,
    interleave_layout: 3,
    swizzle_mode: 4,
    fill_mode: 5,
    global_dim: EXTENTS,
    box_dim: BOX,
    element_stride: STEPS,
    global_address: ADDRESS,
    global_stride: STRIDES,
  }),
);

/** PTX numbers the types in another order than the driver. */
const DRIVER_TYPES = [0, 1, 2, 3, 4, 5, 6, 7, 10, 8, 9, 11, 12, 13, 14, 15];

export const isMapField = (name: string): boolean => FIELDS.has(name);

/** `tensormap.replace`, by the one running thread. The rank is given as one less. */
export function replaceMapField(
  m: Machine,
  { buffer, at }: Pointer,
  field: string,
  dimension: number,
  given: number,
): void {
  const [first = NaN, lane] = [FIELDS.get(field), m.mask.first];
  const start = laneOf(at, lane) + WORD * (first + (first >= ADDRESS ? 2 : 1) * dimension);
  if (Number.isNaN(start) || m.uncertainty !== undefined)
    return forget(m, buffer, `line ${m.span.line} changes a tensor map in it`);
  m.undoLog.noteBuffer(buffer);
  if (first >= ADDRESS) return writeNumber(buffer, DOUBLE, lane, start, given);
  const value =
    field === 'elemtype' ? DRIVER_TYPES[given] : given + Number(field === 'rank') - Number(field === 'global_dim');
  buffer.writeBits(lane, start, WORD, value >= 0 ? value : UNKNOWN_BITS);
}
