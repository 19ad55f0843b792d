import { type Lanes, collapse, laneOf } from '../algebra/lanes.ts';
import type { ScalarType } from '../numerics/scalar-type.ts';
import type { Mask } from './mask.ts';
import { Scalar, wideScalar } from './scalar.ts';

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

/** Word `w` of copy `c` is at `w * copies + c`. A bit of `known` is 1 where that of `words` means something. */
interface Storage {
  readonly words: Uint32Array;
  readonly known: Uint32Array;
}

/** What `readBits` gives for bits that are not known. */
export const UNKNOWN_BITS = -1;

const scratch = new DataView(new ArrayBuffer(8));

/** Memory, addressed by the bit so that 4-bit and 6-bit elements need no special case. Each bit is known or not. */
export class Buffer {
  readonly space: Space;
  readonly bits: number;
  readonly copies: number;
  readonly held: boolean;
  readonly address: number;
  name = '';
  /** Why the unknown parts are unknown. */
  reason: string;
  /** Values that have no bit pattern here, such as pointers, by their bit offset. */
  objects: Map<number, unknown> | undefined;
  /** Made on the first write. */
  private stored: Storage | undefined;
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
    this.reason = held ? 'nothing was written there' : 'the contents of a large buffer are not tracked';
  }

  get isBlank(): boolean {
    return !this.stored && !this.zeroed;
  }

  forget(reason: string): void {
    this.stored = this.objects = undefined;
    this.zeroed = false;
    if (this.held) this.reason = reason;
  }

  /** Gives the function that puts the present contents back. It costs nothing until the buffer is written. */
  snapshot(): () => void {
    const { stored, zeroed, reason } = this;
    const objects = this.objects && new Map(this.objects);
    this.isShared = true;
    return () => Object.assign(this, { stored, zeroed, reason, isShared: true, objects: objects && new Map(objects) });
  }

  /** At most 32 bits. */
  readBits(lane: number, at: number, count: number): number {
    if (!(at >= 0 && at + count <= this.bits)) return UNKNOWN_BITS;
    const { stored } = this;
    if (!stored) return this.zeroed ? 0 : UNKNOWN_BITS;
    const shift = at % 32;
    if (shift + count > 32) {
      const [low, high] = [
        this.readBits(lane, at, 32 - shift),
        this.readBits(lane, at + 32 - shift, shift + count - 32),
      ];
      return low < 0 || high < 0 ? UNKNOWN_BITS : low + high * 2 ** (32 - shift);
    }
    const index = ((at - shift) / 32) * this.copies + (this.copies === 1 ? 0 : lane);
    const field = (-1 >>> (32 - count)) << shift;
    return (stored.known[index] & field) === field ? (stored.words[index] & field) >>> shift : UNKNOWN_BITS;
  }

  writeBits(lane: number, at: number, count: number, value: number): void {
    if (!this.held || !(at >= 0 && at + count <= this.bits) || (value < 0 && this.isBlank)) return;
    const shift = at % 32;
    if (shift + count > 32) {
      this.writeBits(lane, at, 32 - shift, value);
      this.writeBits(lane, at + 32 - shift, shift + count - 32, value < 0 ? value : value >>> (32 - shift));
      return;
    }
    const { words, known } = this.storage();
    const index = ((at - shift) / 32) * this.copies + (this.copies === 1 ? 0 : lane);
    const field = (-1 >>> (32 - count)) << shift;
    known[index] = value < 0 ? known[index] & ~field : known[index] | field;
    words[index] = (words[index] & ~field) | ((value << shift) & field);
  }

  /** Undefined if any running thread would read an unknown bit. */
  read(type: ScalarType, at: Lanes, mask: Mask): Scalar | undefined {
    if (this.isBlank) return undefined;
    const uniform = typeof at === 'number' && this.copies === 1;
    if (uniform && type.bits <= 32) {
      const bits = this.readBits(0, at, type.bits);
      return bits < 0 ? undefined : new Scalar(type, type.decode(bits));
    }
    if (this.readBits(mask.first, laneOf(at, mask.first), Math.min(32, type.bits)) < 0) return undefined;
    const values = new Float64Array(uniform ? 1 : mask.lanes);
    const patterns = type.bits > 32 ? Array<bigint>(values.length).fill(0n) : undefined;
    for (let lane = 0; lane < values.length; lane++) {
      if (!uniform && !mask.on[lane]) continue;
      for (let done = 0; done < type.bits; done += 32) {
        const bits = this.readBits(lane, laneOf(at, lane) + done, Math.min(32, type.bits));
        if (bits < 0) return undefined;
        if (patterns) patterns[lane] |= BigInt(bits) << BigInt(done);
        else values[lane] = type.decode(bits);
      }
    }
    if (patterns && type.category !== 'float') return wideScalar(type, patterns);
    patterns?.forEach((pattern, lane) => {
      scratch.setBigUint64(0, BigInt.asUintN(64, pattern));
      values[lane] = scratch.getFloat64(0);
    });
    return new Scalar(type, uniform ? values[0] : (mask.uniform(values) ?? collapse(values)));
  }

  /** The usual write to a local variable: every thread sets the same part of one word of its own copy. */
  private writeAllCopies(value: Scalar | undefined, bits: number, at: number): void {
    const { words, known } = this.storage();
    const shift = at % 32;
    const first = ((at - shift) / 32) * this.copies;
    const field = (-1 >>> (32 - bits)) << shift;
    const uniform = typeof value?.data === 'number' ? wordOf(value, 0, 0) : undefined;
    for (let lane = 0, index = first; lane < this.copies; lane++, index++) {
      known[index] = value ? known[index] | field : known[index] & ~field;
      if (value) words[index] = (words[index] & ~field) | (((uniform ?? wordOf(value, lane, 0)) << shift) & field);
    }
  }

  private storage(): Storage {
    if (this.isShared && this.stored)
      this.stored = { words: this.stored.words.slice(), known: this.stored.known.slice() };
    this.isShared = false;
    const length = Math.ceil(this.bits / 32) * this.copies;
    return (this.stored ??= {
      words: new Uint32Array(length),
      known: new Uint32Array(length).fill(this.zeroed ? ~0 : 0),
    });
  }

  /** Writes `bits` unknown bits if there is no value. */
  write(value: Scalar | undefined, bits: number, at: Lanes, mask: Mask): void {
    if (!this.held || (!value && this.isBlank)) return;
    if (
      typeof at === 'number' &&
      at >= 0 &&
      at + bits <= this.bits &&
      (at % 32) + bits <= 32 &&
      mask.count === this.copies &&
      mask.lanes === this.copies
    ) {
      return this.writeAllCopies(value, bits, at);
    }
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

function wordOf(value: Scalar, lane: number, from: number): number {
  const { type } = value;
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

export function moveBits(from: Place, to: Place, count: number): void {
  for (let done = 0; done < count; done += 32) {
    const part = Math.min(32, count - done);
    to.buffer.writeBits(to.lane, to.at + done, part, from.buffer.readBits(from.lane, from.at + done, part));
  }
}
