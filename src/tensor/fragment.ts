import { type Lanes, laneOf } from '../algebra/lanes.ts';
import { FLOAT, type ScalarType } from '../numerics/scalar-type.ts';
import { type Buffer, UNKNOWN_BITS, WHOLE } from './buffer.ts';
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

/** Reads the bits at each of `places` as a `type`, for the running threads. */
export function readFragment(buffer: Buffer, type: ScalarType, places: readonly Lanes[], mask: Mask): Fragment {
  const { lanes, on, first } = mask;
  const values = new Float64Array(places.length * lanes);
  const stored = buffer.contents();
  const table = type.bits <= TABLE_BITS ? tableOf(type) : undefined;
  const floats = stored && type === FLOAT ? new Float32Array(stored.words.buffer) : undefined;
  let hasUnknown = false;
  for (let i = 0, out = 0; i < places.length; i++, out += lanes) {
    const at = places[i];
    const isPlain = stored && isInRegister(buffer, at, type.bits, mask);
    const [word, shift] = isPlain ? [(at >>> 5) * lanes, at & 31] : [0, 0];
    for (let lane = first; lane < lanes; lane++) {
      if (!on[lane]) continue;
      const isWhole = isPlain && stored.known[word + lane] === WHOLE;
      if (isWhole && floats) values[out + lane] = floats[word + lane];
      else if (isWhole && table) values[out + lane] = table[(stored.words[word + lane] >>> shift) & (table.length - 1)];
      else {
        const value = readNumber(buffer, type, lane, laneOf(at, lane));
        hasUnknown ||= value === undefined;
        values[out + lane] = value ?? NaN;
      }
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
  const floats = type === FLOAT && !hasUnknown && !partial ? new Float32Array(words.buffer) : undefined;
  for (let i = 0, from = 0; i < places.length; i++, from += lanes) {
    const at = places[i];
    const word = isInRegister(buffer, at, type.bits, mask) ? (at >>> 5) * lanes : -1;
    for (let lane = first; lane < lanes; lane++) {
      if (!on[lane]) continue;
      const value = values[from + lane];
      if (floats && word >= 0) {
        floats[word + lane] = value;
        known[word + lane] = WHOLE;
      } else if (!hasUnknown || !Number.isNaN(value)) writeNumber(buffer, type, lane, laneOf(at, lane), value);
      else buffer.writeBits(lane, laneOf(at, lane), Math.min(32, type.bits), UNKNOWN_BITS);
    }
  }
}
