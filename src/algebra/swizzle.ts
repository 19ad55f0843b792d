import { bitAnd, bitXor, log2Exactly, popcount, shiftRight, trailingZeros } from './bits.ts';
import { CuteError } from './error.ts';
import type { Int } from './int.ts';

/** XORs `bits` bits of an offset into those `shift` places lower, and leaves the lowest `base` bits alone. */
export class Swizzle {
  readonly bits: number;
  readonly base: number;
  readonly shift: number;

  constructor(bits: number, base: number, shift: number = bits) {
    this.bits = bits;
    this.base = base;
    this.shift = shift;
    const name = this.toString();
    if (![bits, base, shift].every(Number.isInteger)) throw new CuteError(`in ${name}, B, M and S must be integers`);
    if (bits < 0 || base < 0) throw new CuteError(`in ${name}, B and M must not be negative`);
    if (Math.abs(shift) < bits) {
      throw new CuteError(
        `in ${name}, the ${bits} bits read overlap the ${bits} bits changed. Make the shift at least ${bits}`,
      );
    }
    if (bits + base + Math.abs(shift) > 32)
      throw new CuteError(`${name} reaches past bit 31. Make B + M + |S| at most 32`);
  }

  /** @internal The bits that are read: CuTe's YYY. */
  get readMask(): number {
    return (2 ** this.bits - 1) * 2 ** (this.base + Math.max(0, this.shift));
  }

  /** @internal The bits that are changed: CuTe's ZZZ. */
  get writeMask(): number {
    return (2 ** this.bits - 1) * 2 ** (this.base - Math.min(0, this.shift));
  }

  toString(): string {
    return `Sw<${this.bits},${this.base},${this.shift}>`;
  }
}

/**
 * The swizzle of a recast layout. The recast makes the offset an unsigned zero, which CuTe's rule for dropping a
 * swizzle of no bits does not match, so this one stays through later operations.
 */
export class RecastSwizzle extends Swizzle {}

export function applySwizzle(swizzle: Swizzle, offset: Int): Int {
  return bitXor(offset, shiftRight(bitAnd(offset, swizzle.readMask), swizzle.shift));
}

/** The swizzle as a function on plain numbers, for use on many points. */
export function swizzleFunction(swizzle: Swizzle): (offset: number) => number {
  const { readMask, shift } = swizzle;
  return (offset) => {
    const low = offset | 0;
    const read = low & readMask;
    return offset + ((low ^ (shift >= 0 ? read >>> shift : read << -shift)) >>> 0) - (low >>> 0);
  };
}

/** The swizzle that reads the bits of `read` and changes those of `write`. */
export function swizzleFromMasks(read: number, write: number): Swizzle {
  const [y, z, bits] = [trailingZeros(read), trailingZeros(write), popcount(read)];
  const run = 2 ** bits - 1;
  if (read !== run * 2 ** y || write !== run * 2 ** z || Math.abs(y - z) < bits) {
    throw new CuteError(
      `the swizzle would have to XOR the bits 0b${read.toString(2)} into 0b${write.toString(2)}, and a Swizzle needs two separate, unbroken runs of equal length. Use power-of-two extents and strides under it`,
    );
  }
  return new Swizzle(bits, Math.min(y, z) % 32, y - z);
}

export function mergeSwizzles(a: Swizzle, b: Swizzle): Swizzle {
  if (a.shift !== b.shift) {
    throw new CuteError(
      `${a.toString()} and ${b.toString()} shift by ${a.shift} and ${b.shift}, and only equal shifts can merge. Apply them one after the other instead`,
    );
  }
  return swizzleFromMasks(a.readMask ^ b.readMask, a.writeMask ^ b.writeMask);
}

export function upcastSwizzle(factor: number, { bits, base, shift }: Swizzle): Swizzle {
  const newBase = base - log2Exactly(factor, 'a swizzle');
  return newBase >= 0 ? new Swizzle(bits, newBase, shift) : new Swizzle(Math.max(bits + newBase, 0), 0, shift);
}

export function downcastSwizzle(factor: number, { bits, base, shift }: Swizzle): Swizzle {
  return new Swizzle(bits, base + log2Exactly(factor, 'a swizzle'), shift);
}
