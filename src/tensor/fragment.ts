import { type Lanes, laneOf } from '../algebra/lanes.ts';
import { FLOAT, type ScalarType } from '../numerics/scalar-type.ts';
import { type Buffer, UNKNOWN_BITS } from './buffer.ts';
import { WHOLE } from './words.ts';
import type { Mask } from './mask.ts';

/** Many numbers of each thread, for arithmetic in bulk. Value `i` of thread `t` is at `i * lanes + t`. */
export interface Fragment {
  readonly values: Float64Array;
  /** Set if some were not known. They are NaN, and so is whatever is computed from them. */
  hasUnknown: boolean;
}

/** The widest type whose values are looked up, and not decoded. */
const TABLE_BITS = 16;
const tables = new Map<ScalarType, Float32Array>();

function tableOf(type: ScalarType): Float32Array {
  const table = tables.get(type) ?? new Float32Array(1 << type.bits).map((_, bits) => type.decode(bits));
  tables.set(type, table);
  return table;
}

const scratch = new DataView(new ArrayBuffer(8));

/** A number of up to 32 bits, or a double. Undefined if it is not known. */
export function readNumber(buffer: Buffer, type: ScalarType, lane: number, at: number): number | undefined {
  const low = buffer.readBits(lane, at, Math.min(32, type.bits));
  if (type.bits <= 32) return low < 0 ? undefined : type.decode(low);
  const high = buffer.readBits(lane, at + 32, 32);
  if (low < 0 || high < 0) return undefined;
  if (type.category !== 'float') return (type.signed ? high | 0 : high) * 2 ** 32 + low;
  scratch.setUint32(0, high);
  scratch.setUint32(4, low);
  return scratch.getFloat64(0);
}

/** `value` must be one that the type holds. */
export function writeNumber(buffer: Buffer, type: ScalarType, lane: number, at: number, value: number): void {
  if (type.bits <= 32) return buffer.writeBits(lane, at, type.bits, type.encode(value));
  if (type.category === 'float') scratch.setFloat64(0, value);
  else scratch.setBigInt64(0, BigInt(value));
  buffer.writeBits(lane, at, 32, scratch.getUint32(4));
  buffer.writeBits(lane, at + 32, 32, scratch.getUint32(0));
}

/** Whether all threads have this value at one place within one word of their own copy. */
function isInRegister(buffer: Buffer, at: Lanes, bits: number, mask: Mask): at is number {
  return (
    typeof at === 'number' &&
    buffer.copies === mask.lanes &&
    at >= 0 &&
    at + bits <= buffer.bits &&
    (at & 31) + bits <= 32
  );
}

function allWhole(known: Uint8Array, from: number, count: number): boolean {
  let flags = WHOLE;
  for (let i = from; i < from + count; i++) flags &= known[i];
  return flags === WHOLE;
}

function lookUp(words: Uint32Array, from: number, shift: number, table: Float32Array, values: Float64Array): void {
  const field = table.length - 1;
  for (let i = 0; i < values.length; i++) values[i] = table[(words[from + i] >>> shift) & field];
}

/** How many threads run, if they are neighbours. */
function stretchOf({ on, first, count }: Mask): number | undefined {
  return on.lastIndexOf(1) === first + count - 1 ? count : undefined;
}

/** Reads the bits at each of `places` as a `type`, for the running threads. */
export function readFragment(buffer: Buffer, type: ScalarType, places: readonly Lanes[], mask: Mask): Fragment {
  const { lanes, on, first } = mask;
  const values = new Float64Array(places.length * lanes);
  const stored = buffer.contents();
  const table = type.bits <= TABLE_BITS ? tableOf(type) : undefined;
  const floats = stored && type === FLOAT ? new Float32Array(stored.words.buffer) : undefined;
  const count = table || floats ? stretchOf(mask) : undefined;
  let hasUnknown = false;
  for (let i = 0, out = first; i < places.length; i++, out += lanes) {
    const at = places[i];
    if (
      stored &&
      count &&
      isInRegister(buffer, at, type.bits, mask) &&
      allWhole(stored.known, (at >>> 5) * lanes + first, count)
    ) {
      const word = (at >>> 5) * lanes + first;
      if (table) lookUp(stored.words, word, at & 31, table, values.subarray(out, out + count));
      else if (floats) values.set(floats.subarray(word, word + count), out);
      continue;
    }
    for (let lane = first; lane < lanes; lane++) {
      const value = on[lane] ? readNumber(buffer, type, lane, laneOf(at, lane)) : 0;
      hasUnknown ||= value === undefined;
      values[out + lane - first] = value ?? NaN;
    }
  }
  return { values, hasUnknown };
}

/** The values must be ones that the type holds. */
export function writeFragment(
  buffer: Buffer,
  type: ScalarType,
  places: readonly Lanes[],
  mask: Mask,
  { values, hasUnknown }: Fragment,
): void {
  if (!buffer.held) return;
  const { lanes, on, first } = mask;
  const { words, known, partial } = buffer.storage();
  const count = type === FLOAT && !hasUnknown && !partial ? stretchOf(mask) : undefined;
  const floats = new Float32Array(words.buffer);
  for (let i = 0, from = 0; i < places.length; i++, from += lanes) {
    const at = places[i];
    if (count && isInRegister(buffer, at, type.bits, mask)) {
      const word = (at >>> 5) * lanes + first;
      floats.set(values.subarray(from + first, from + first + count), word);
      known.fill(WHOLE, word, word + count);
      continue;
    }
    for (let lane = first; lane < lanes; lane++) {
      if (!on[lane]) continue;
      const value = values[from + lane];
      if (!hasUnknown || !Number.isNaN(value)) writeNumber(buffer, type, lane, laneOf(at, lane), value);
      else buffer.writeBits(lane, laneOf(at, lane), Math.min(32, type.bits), UNKNOWN_BITS);
    }
  }
}
