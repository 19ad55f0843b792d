import { type Lanes, arrayOf, hasUnknown, indexMask } from '../algebra/lanes.ts';
import type { Mask } from './mask.ts';

// The usual reads and writes, of a whole `float` or `int` for each thread. A NaN is left to the caller, which keeps its bits.
// A round of a JavaScript loop costs as much as the work in it, so where all threads run, one round serves four.

/** The `known` of a word that is wholly known. */
export const WHOLE = 0xff;

/** A buffer's words as numbers. Word `w` of copy `c` is at `w * copies + c`. */
export interface Words {
  readonly numbers: Float32Array | Int32Array;
  readonly known: Uint8Array;
  /** Of one copy. */
  readonly count: number;
  readonly copies: number;
}

/** Each thread's first bit. Most subscripts are read at once, so `at` is worked out only on demand, as `offset + scale * indices`. */
export interface Addresses {
  readonly at: Lanes;
  /** Whole numbers. If all threads share one, it is `at` itself. */
  readonly indices: Lanes;
  readonly scale: number;
  readonly offset: number;
}

/** The word that starts at a bit, or -1. */
function wordAt(bit: number, count: number): number {
  const word = (bit * (1 / 32)) | 0;
  return word * 32 === bit && word >>> 0 < count >>> 0 ? word : -1;
}

function gatherFours({ numbers, known, count }: Words, places: Addresses, values: Float64Array): number {
  const indices = places.indices as Float64Array;
  const scale = places.scale / 32;
  const offset = places.offset / 32;
  const end = values.length & ~3;
  const last = (count - 1) | 0;
  let i = 0;
  for (; i < end; i += 4) {
    const x0 = offset + scale * indices[i];
    const x1 = offset + scale * indices[i + 1];
    const x2 = offset + scale * indices[i + 2];
    const x3 = offset + scale * indices[i + 3];
    const a = x0 | 0;
    const b = x1 | 0;
    const c = x2 | 0;
    const d = x3 | 0;
    if (a !== x0 || b !== x1 || c !== x2 || d !== x3) break;
    if ((a | b | c | d | (last - a) | (last - b) | (last - c) | (last - d)) < 0) break;
    if ((known[a] & known[b] & known[c] & known[d]) !== WHOLE) break;
    const sum =
      (values[i] = numbers[a]) +
      (values[i + 1] = numbers[b]) +
      (values[i + 2] = numbers[c]) +
      (values[i + 3] = numbers[d]);
    if (sum !== sum) break;
  }
  return i;
}

/** The same word of each thread's own copy, as of an array in registers. */
function readRowFours({ numbers, known, count, copies }: Words, bit: number, values: Float64Array): number {
  const word = wordAt(bit, count);
  const end = word < 0 || copies !== values.length ? 0 : copies & ~3;
  let i = 0;
  for (let at = Math.imul(word, copies); i < end; i += 4, at += 4) {
    if ((known[at] & known[at + 1] & known[at + 2] & known[at + 3]) !== WHOLE) break;
    const sum =
      (values[i] = numbers[at]) +
      (values[i + 1] = numbers[at + 1]) +
      (values[i + 2] = numbers[at + 2]) +
      (values[i + 3] = numbers[at + 3]);
    if (sum !== sum) break;
  }
  return i;
}

/** Gives the first thread whose read is of another kind. */
export function readWords(words: Words, places: Addresses, mask: Mask, values: Float64Array): number {
  const { numbers, known, count, copies } = words;
  const { indices, scale, offset } = places;
  const { on } = mask;
  let lane = mask.first | 0;
  if (mask.count === on.length)
    lane =
      typeof indices === 'number'
        ? readRowFours(words, indices, values)
        : copies === 1
          ? gatherFours(words, places, values)
          : 0;
  const own = copies === 1 ? 0 : -1;
  const each = arrayOf(indices, 0);
  for (const inEach = indexMask(each), lanes = values.length | 0; lane < lanes; lane++) {
    if (on[lane] === 0) continue;
    const word = wordAt(offset + scale * each[lane & inEach], count);
    const index = (Math.imul(word, copies) + (lane & own)) | 0;
    if (word < 0 || known[index] !== WHOLE) return lane;
    const value = numbers[index];
    if (value !== value) return lane;
    values[lane] = value;
  }
  return values.length;
}

function writeRow({ numbers, known, count, copies }: Words, bit: number, data: Lanes): boolean {
  const start = wordAt(bit, count) * copies;
  if (start < 0 || hasUnknown(data) || (typeof data !== 'number' && data.length !== copies)) return false;
  if (typeof data === 'number') numbers.fill(data, start, start + copies);
  else numbers.set(data, start);
  known.fill(WHOLE, start, start + copies);
  return true;
}

/** False if some thread's write is of another kind. */
export function writeWords(words: Words, at: Lanes, data: Lanes, { on, first, count: running }: Mask): boolean {
  const { numbers, known, count, copies } = words;
  if (typeof at === 'number' && copies > 1 && running === copies && on.length === copies)
    return writeRow(words, at, data);
  const own = copies === 1 ? 0 : -1;
  const [starts, values] = [arrayOf(at, 0), arrayOf(data, 1)];
  const [inStarts, inValues] = [indexMask(starts), indexMask(values)];
  for (let lane = first | 0, lanes = on.length | 0; lane < lanes; lane++) {
    if (on[lane] === 0) continue;
    const word = wordAt(starts[lane & inStarts], count);
    const value = values[lane & inValues];
    if (word < 0 || value !== value) return false;
    const index = (Math.imul(word, copies) + (lane & own)) | 0;
    numbers[index] = value;
    known[index] = WHOLE;
  }
  return true;
}
