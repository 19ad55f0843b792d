// Programs move packed integers about as floats, so a NaN that is only loaded and stored must keep its bits. They ride
// in the low word of a quiet double NaN, which arithmetic clears.

const carrier = new DataView(new ArrayBuffer(8));
const QUIET_HIGH_WORD = 0x7ff80000;

export function nanCarrying(bits: number, isNegative: boolean): number {
  carrier.setUint32(0, QUIET_HIGH_WORD | (isNegative ? 1 << 31 : 0));
  carrier.setUint32(4, bits);
  return carrier.getFloat64(0);
}

/** It counts only if it is a NaN in the format at hand. */
export function carriedBy(nan: number): number {
  carrier.setFloat64(0, nan);
  return carrier.getUint32(4);
}

/** Like `Object.is`, but two NaNs are the same only if their bits are. */
export function isSameNumber(a: number, b: number): boolean {
  return Object.is(a, b) && (!Number.isNaN(a) || carriedBy(a) === carriedBy(b));
}
