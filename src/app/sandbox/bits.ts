import { range } from 'd3';
import { Swizzle } from '../../algebra/swizzle.ts';
import type { BankPicture } from '../../analysis/access/bank-picture.ts';
import { elementBytes, type Setup } from './setup.ts';
import { bufferLength } from './source.ts';

/** One bit of a byte address. */
export interface AddressBit {
  readonly index: number;
  /** Its place in the offset in elements, on which the swizzle acts. Negative within an element. */
  readonly elementIndex: number;
  readonly swizzle?: 'read' | 'changed';
  readonly role: 'row' | 'bank' | 'byte';
  /** Whether the lanes of the phase differ in it, after the swizzle. */
  readonly varies: boolean;
}

// A word is 2² bytes, and there are 2⁵ banks.
const [firstBankBit, firstRowBit] = [2, 7];

/** The highest first, up to the last that the buffer needs. */
export function addressBits(setup: Setup, picture: BankPicture, phase: number): AddressBit[] {
  const width = elementBytes[setup.type];
  const { readMask, writeMask } =
    setup.bits > 0 ? new Swizzle(setup.bits, setup.base, setup.shift) : new Swizzle(0, 0, 0);
  const bytes = picture.lanes.filter((lane) => lane.phase === phase).map((lane) => lane.byte);
  const varying = bytes.reduce((mask, byte) => mask | (byte ^ bytes[0]), 0);
  const count = Math.max(firstRowBit + 1, 32 - Math.clz32((bufferLength(setup) * width - 1) | (readMask * width)));
  return range(count - 1, -1, -1).map((index) => {
    const has = (mask: number): boolean => (mask & (1 << index)) !== 0;
    return {
      index,
      elementIndex: index - Math.log2(width),
      swizzle: has(readMask * width) ? 'read' : has(writeMask * width) ? 'changed' : undefined,
      role: index >= firstRowBit ? 'row' : index >= firstBankBit ? 'bank' : 'byte',
      varies: has(varying),
    };
  });
}
