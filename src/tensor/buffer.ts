import { type Lanes, dirtyLanes, laneOf, newLanes } from '../algebra/lanes.ts';
import { SINGLE_CODEC } from '../numerics/float-format.ts';
import { FLOAT, INT, type ScalarType } from '../numerics/scalar-type.ts';
import { Cause, type Reason, causeOf } from './cause.ts';
import type { FragmentOrigin } from './fragment-origin.ts';
import type { Mask } from './mask.ts';
import { Scalar, wideScalar } from './scalar.ts';
import { type Addresses, WHOLE, type Words, readWords, writeWords } from './words.ts';

export type Space = 'global' | 'shared' | 'register' | 'host' | 'tmem';

export interface BufferOptions {
  readonly space: Space;
  /** Infinity if the size is not known. */
  readonly bits: number;
  /** More than 1 for memory of which each thread has its own copy. */
  readonly copies: number;
  /** A buffer that is not held has addresses but no contents. */
  readonly held: boolean;
  readonly zeroed: boolean;
  /** The byte address that the program sees. */
  readonly address: number;
}

/** Word `w` of copy `c` is at `w * copies + c`. */
export interface Storage {
  readonly words: Uint32Array;
  /** For each word, a bit for each of its eight nibbles that means something. */
  readonly known: Uint8Array;
  /** By word, the bits that are known in the other nibbles. Only types of 1, 2 or 6 bits need it. */
  partial?: Map<number, number>;
  /** The same words. */
  floats?: Words;
  ints?: Words;
}

/** The flags in `known` of the nibbles that these bits of a word touch. */
function nibbles(shift: number, count: number): number {
  return (2 << ((shift + count - 1) >> 2)) - (1 << (shift >> 2));
}

function knownBits({ known, partial }: Storage, index: number): number {
  let bits = partial?.get(index) ?? 0;
  for (let nibble = 0; nibble < 8; nibble++) if ((known[index] >> nibble) & 1) bits |= 15 << (4 * nibble);
  return bits;
}

function setKnownBits(storage: Storage, index: number, bits: number): void {
  let [flags, rest] = [0, bits];
  for (let nibble = 0; nibble < 8; nibble++) {
    if (((bits >>> (4 * nibble)) & 15) !== 15) continue;
    flags |= 1 << nibble;
    rest &= ~(15 << (4 * nibble));
  }
  storage.known[index] = flags;
  if (rest !== 0) (storage.partial ??= new Map()).set(index, rest);
  else if (storage.partial?.delete(index) && storage.partial.size === 0) storage.partial = undefined;
}

/** What `readBits` gives for bits that are not known. */
export const UNKNOWN_BITS = -1;

const UNWRITTEN = new Cause('other', 'nothing was written there');
/** What a kernel finds in global memory is its input. */
const NOT_GIVEN = new Cause('data', UNWRITTEN.text);
const UNTRACKED = new Cause('data', 'the contents of a large buffer are not tracked');

/** Holds the widest number. */
const scratch = new DataView(new ArrayBuffer(32));

/** `type.decode`, in a form that the JavaScript engine can inline for the commonest types. */
function decoded(type: ScalarType, bits: number): number {
  return type === FLOAT ? SINGLE_CODEC.decode(bits) : type === INT ? bits | 0 : type.decode(bits);
}

/** Memory, addressed by the bit so that 4-bit and 6-bit elements need no special case. Each bit is known or not. */
export class Buffer {
  readonly space: Space;
  bits: number;
  readonly copies: number;
  held: boolean;
  readonly address: number;
  name = '';
  /** Set for a `__shared__` variable. Its alignment is in bytes. */
  declared: { readonly alignment: number; readonly isDynamic: boolean } | undefined = undefined;
  /** The size of the elements that the program declared it with, if they are wider than a byte. For messages. */
  elementBits: number | undefined = undefined;
  /** Set for a `__constant__` variable, which lies in global memory and is read through a cache of its own. */
  isConstant = false;
  /** Who may reach memory from an allocator: `cudaMalloc`, `malloc`, or one for managed or pinned memory. */
  owner: 'device' | 'host' | 'both' | undefined = undefined;
  /** Where it was freed, and how many launches had started by then. */
  freed: { readonly line: number; readonly launches: number } | undefined = undefined;
  /** Set for registers while a wgmma that writes some of them is in flight. */
  isAccumulating = false;
  /** Set for the registers of a fragment. */
  fragmentOrigin: FragmentOrigin | undefined = undefined;
  /** Why the unknown parts are unknown. */
  cause: Cause;
  /** Values that have no bit pattern here, such as pointers, by their bit offset. */
  objects: Map<number, unknown> | undefined = undefined;
  /** Set once a pointer to shared memory has been put in it, which counts even after it is forgotten. */
  mayPointToShared = false;
  /** What the pointers that it has ever held lead to. */
  pointees: Set<object> | undefined = undefined;
  /** For a variable that is declared under an unknown condition: that arm. What the arm itself writes to it is certain. */
  arm: object | undefined = undefined;
  /** Goes up whenever the contents may change. */
  revision = 0;
  /** Made on the first write. */
  private stored: Storage | undefined = undefined;
  private zeroed: boolean;
  /** Set while a snapshot shares `stored`, which the next write then copies. */
  private isShared = false;

  constructor({ space, bits, copies, held, zeroed, address }: BufferOptions) {
    this.space = space;
    this.bits = bits;
    this.copies = copies;
    this.held = held;
    this.address = address;
    this.zeroed = zeroed && held;
    this.cause = !held ? UNTRACKED : space === 'global' ? NOT_GIVEN : UNWRITTEN;
  }

  get reason(): string {
    return this.cause.text;
  }

  set reason(text: string) {
    this.cause = causeOf(text);
  }

  get isBlank(): boolean {
    return !this.stored && !this.zeroed;
  }

  /** Like `isBlank`, but it looks at the contents too. */
  knowsNothing(): boolean {
    const { stored } = this;
    if (!stored) return !this.zeroed;
    for (let i = 0; i < stored.known.length; i++) if (stored.known[i] !== 0) return false;
    return !stored.partial;
  }

  /** Gives a size, and so contents, to a buffer whose size was not known. */
  hold(bits: number): void {
    Object.assign(this, { bits, held: true, cause: NOT_GIVEN });
  }

  forget(reason: Reason): void {
    this.revision++;
    this.stored = this.objects = undefined;
    this.zeroed = false;
    if (this.held) this.cause = causeOf(reason);
  }

  /** Gives the function that puts the present contents back. It costs nothing until the buffer is written. */
  snapshot(): () => void {
    const { stored, zeroed, cause, revision } = this;
    const objects = this.objects && new Map(this.objects);
    this.isShared = true;
    return () =>
      Object.assign(this, { stored, zeroed, cause, revision, isShared: true, objects: objects && new Map(objects) });
  }

  /** At most 32 bits. */
  readBits(lane: number, at: number, count: number): number {
    if (!(at >= 0 && at + count <= this.bits)) return UNKNOWN_BITS;
    const { stored } = this;
    if (!stored) return this.zeroed ? 0 : UNKNOWN_BITS;
    const shift = at & 31;
    if (shift + count > 32) {
      const [low, high] = [
        this.readBits(lane, at, 32 - shift),
        this.readBits(lane, at + 32 - shift, shift + count - 32),
      ];
      return low < 0 || high < 0 ? UNKNOWN_BITS : low + high * 2 ** (32 - shift);
    }
    const index = this.copies === 1 ? at >>> 5 : (at >>> 5) * this.copies + lane;
    const field = (-1 >>> (32 - count)) << shift;
    const flags = nibbles(shift, count);
    const isKnown =
      (stored.known[index] & flags) === flags || (stored.partial && (knownBits(stored, index) & field) === field);
    return isKnown ? (stored.words[index] & field) >>> shift : UNKNOWN_BITS;
  }

  writeBits(lane: number, at: number, count: number, value: number): void {
    if (!this.held || !(at >= 0 && at + count <= this.bits) || (value < 0 && this.isBlank)) return;
    const shift = at & 31;
    if (shift + count > 32) {
      this.writeBits(lane, at, 32 - shift, value);
      this.writeBits(lane, at + 32 - shift, shift + count - 32, value < 0 ? value : value >>> (32 - shift));
      return;
    }
    const storage = this.storage();
    const { words, known } = storage;
    const index = this.copies === 1 ? at >>> 5 : (at >>> 5) * this.copies + lane;
    const field = (-1 >>> (32 - count)) << shift;
    words[index] = (words[index] & ~field) | ((value << shift) & field);
    if (storage.partial || (shift | count) & 3) {
      const before = knownBits(storage, index);
      setKnownBits(storage, index, value < 0 ? before & ~field : before | field);
    } else if (value < 0) known[index] &= ~nibbles(shift, count);
    else known[index] |= nibbles(shift, count);
  }

  /** Undefined if any running thread would read an unknown bit. */
  read(type: ScalarType, places: Addresses, mask: Mask): Scalar | undefined {
    const { indices } = places;
    if (type.bits > 32) return this.readWide(type, places.at, mask);
    if (typeof indices === 'number' && this.copies === 1) {
      const bits = this.readBits(0, indices, type.bits);
      return bits < 0 ? undefined : new Scalar(type, decoded(type, bits));
    }
    if (this.isBlank) return undefined;
    const values = mask.count === mask.lanes ? dirtyLanes(mask.lanes) : newLanes(mask.lanes);
    const words = this.stored && this.wordsOf(this.stored, type);
    for (let lane = words ? readWords(words, places, mask, values) : mask.first; lane < values.length; lane++) {
      if (!mask.on[lane]) continue;
      const bits = this.readBits(lane, laneOf(places.at, lane), type.bits);
      if (bits < 0) return undefined;
      values[lane] = decoded(type, bits);
    }
    return new Scalar(type, mask.uniform(values) ?? values);
  }

  /**
   * For floats in registers that only some threads have written, as a predicated load leaves them. The others get NaN, which
   * shows if it reaches a result. Undefined if no running thread has a value.
   */
  readPartly(type: ScalarType, at: Lanes, mask: Mask): Scalar | undefined {
    if (this.space !== 'register' || this.cause !== UNWRITTEN || type.category !== 'float' || type.bits > 32)
      return undefined;
    const values = newLanes(mask.lanes);
    let [known, isInside] = [0, true];
    mask.forEach((lane) => {
      const start = laneOf(at, lane);
      const bits = this.readBits(lane, start, type.bits);
      isInside &&= start >= 0 && start + type.bits <= this.bits;
      values[lane] = bits < 0 ? NaN : decoded(type, bits);
      known += Number(bits >= 0);
    });
    return known > 0 && isInside ? new Scalar(type, values) : undefined;
  }

  private wordsOf(storage: Storage, type: ScalarType): Words | undefined {
    if (type === FLOAT) return (storage.floats ??= this.viewOf(storage, new Float32Array(storage.words.buffer)));
    return type === INT ? (storage.ints ??= this.viewOf(storage, new Int32Array(storage.words.buffer))) : undefined;
  }

  private viewOf({ known }: Storage, numbers: Words['numbers']): Words {
    return { numbers, known, count: Math.floor(this.bits / 32), copies: this.copies };
  }

  private readWide(type: ScalarType, at: Lanes, mask: Mask): Scalar | undefined {
    if (this.isBlank) return undefined;
    const isShared = typeof at === 'number' && this.copies === 1;
    const values = newLanes(isShared ? 1 : mask.lanes);
    let patterns: bigint[] | undefined;
    for (let lane = 0; lane < values.length; lane++) {
      if (!isShared && !mask.on[lane]) continue;
      const start = laneOf(at, lane);
      for (let done = 0; done < type.bits; done += 32) {
        const bits = this.readBits(lane, start + done, Math.min(32, type.bits - done));
        if (bits < 0) return undefined;
        scratch.setUint32(done / 8, bits, true);
      }
      if (type.category === 'float') values[lane] = scratch.getFloat64(0, true);
      else {
        patterns ??= Array<bigint>(values.length).fill(0n);
        for (let done = 0; done < type.bits; done += 64)
          patterns[lane] |= scratch.getBigUint64(done / 8, true) << BigInt(done);
      }
    }
    if (patterns) return wideScalar(type, patterns);
    return new Scalar(type, isShared ? values[0] : (mask.uniform(values) ?? values));
  }

  /** Each running thread sets whole nibbles of one word. False if it is of another kind. */
  private writeNibbles(value: Scalar | undefined, bits: number, at: Lanes, { on, first }: Mask): boolean {
    if (bits > 32 || bits & 3 || this.stored?.partial) return false;
    const { words, known } = this.storage();
    const { copies } = this;
    const uniform = typeof value?.data === 'number' ? wordOf(value, 0, 0) : undefined;
    for (let lane = first; lane < on.length; lane++) {
      if (!on[lane]) continue;
      const start = typeof at === 'number' ? at : at[lane];
      const shift = start & 31;
      if (shift + bits > 32 || shift & 3) return false;
      if (!(start >= 0 && start + bits <= this.bits)) continue;
      const index = (start >>> 5) * copies + (copies === 1 ? 0 : lane);
      const field = (-1 >>> (32 - bits)) << shift;
      known[index] = value ? known[index] | nibbles(shift, bits) : known[index] & ~nibbles(shift, bits);
      if (value) words[index] = (words[index] & ~field) | (((uniform ?? wordOf(value, lane, 0)) << shift) & field);
    }
    return true;
  }

  /** For reading. Undefined if nothing is known. */
  contents(): Storage | undefined {
    return this.stored ?? (this.zeroed ? this.own() : undefined);
  }

  /** For writing, if the buffer is held. */
  storage(): Storage {
    this.revision++;
    return this.stored && !this.isShared ? this.stored : this.own();
  }

  private own(): Storage {
    const { stored } = this;
    this.isShared = false;
    const length = Math.ceil(this.bits / 32) * this.copies;
    return (this.stored = {
      words: stored?.words.slice() ?? new Uint32Array(length),
      known: stored?.known.slice() ?? new Uint8Array(length).fill(this.zeroed ? WHOLE : 0),
      partial: stored?.partial && new Map(stored.partial),
      floats: undefined,
      ints: undefined,
    });
  }

  /** Writes `bits` unknown bits if there is no value. */
  write(value: Scalar | undefined, bits: number, at: Lanes, mask: Mask): void {
    if (!this.held || (!value && this.isBlank)) return;
    const words = value && bits === 32 && !this.stored?.partial && this.wordsOf(this.storage(), value.type);
    if ((words && writeWords(words, at, value.data, mask)) || this.writeNibbles(value, bits, at, mask)) return;
    for (let lane = mask.first; lane < mask.lanes; lane++) {
      if (!mask.on[lane]) continue;
      for (let done = 0; done < bits; done += 32) {
        this.writeBits(
          lane,
          laneOf(at, lane) + done,
          Math.min(32, bits - done),
          value ? wordOf(value, lane, done) : UNKNOWN_BITS,
        );
      }
    }
  }
}

/** The 32 bits of a thread's value from bit `from` on. */
export function wordOf(value: Scalar, lane: number, from: number): number {
  const { type } = value;
  if (type === FLOAT) return SINGLE_CODEC.encode(laneOf(value.data, lane));
  if (type.bits <= 32) return type.encode(laneOf(value.data, lane));
  if (type.category !== 'float') return Number(BigInt.asUintN(32, value.exact(lane) >> BigInt(from)));
  scratch.setFloat64(0, laneOf(value.data, lane), true);
  return from < 64 ? scratch.getUint32(from / 8, true) : 0;
}

/** One place in one thread's view of a buffer. */
export interface Place {
  readonly buffer: Buffer;
  readonly lane: number;
  readonly at: number;
}

/** Long runs of whole words, as in a `memcpy`. Gives how many bits it moved. */
function moveWords(from: Place, to: Place, count: number): number {
  const [source, target] = [from.buffer, to.buffer];
  const isPlain = source.copies === 1 && target.copies === 1 && target.held && ((from.at | to.at) & 31) === 0;
  const fits = from.at >= 0 && to.at >= 0 && from.at + count <= source.bits && to.at + count <= target.bits;
  const read = isPlain && fits && source.contents();
  if (!read || read.partial || target.storage().partial) return 0;
  const [first, length] = [from.at >>> 5, count >>> 5];
  const { words, known } = target.storage();
  words.set(read.words.subarray(first, first + length), to.at >>> 5);
  known.set(read.known.subarray(first, first + length), to.at >>> 5);
  return 32 * length;
}

export function moveBits(from: Place, to: Place, count: number): void {
  for (let done = count > 512 ? moveWords(from, to, count) : 0; done < count; done += 32) {
    const part = Math.min(32, count - done);
    to.buffer.writeBits(to.lane, to.at + done, part, from.buffer.readBits(from.lane, from.at + done, part));
  }
}

/** Moves `count` bits for each running thread. */
export function moveForEach(from: Buffer, source: Lanes, to: Buffer, target: Lanes, count: number, mask: Mask): void {
  if (!to.held || (from.isBlank && to.isBlank)) return;
  const written = to.storage();
  const read = from.contents();
  const inWords = read && !read.partial && !written.partial && (count & 31) === 0;
  const [fromStep, toStep] = [from.copies, to.copies];
  for (let lane = mask.first; lane < mask.lanes; lane++) {
    if (!mask.on[lane]) continue;
    const a = laneOf(source, lane);
    const b = laneOf(target, lane);
    if (inWords && ((a | b) & 31) === 0 && a >= 0 && b >= 0 && a + count <= from.bits && b + count <= to.bits) {
      let i = (a >>> 5) * fromStep + (fromStep === 1 ? 0 : lane);
      let j = (b >>> 5) * toStep + (toStep === 1 ? 0 : lane);
      for (let done = 0; done < count; done += 32, i += fromStep, j += toStep) {
        written.words[j] = read.words[i];
        written.known[j] = read.known[i];
      }
    } else if (count <= 32) to.writeBits(lane, b, count, from.readBits(lane, a, count));
    else moveBits({ buffer: from, lane, at: a }, { buffer: to, lane, at: b }, count);
  }
}
