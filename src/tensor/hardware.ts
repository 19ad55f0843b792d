/** Threads in a warp. */
export const WARP = 32;

/** Shared memory is rows of this many banks. */
export const BANKS = 32;
export const BANK_BYTES = 4;

/** The bank that holds a bit of shared memory. */
export function bankOfBit(bit: number): number {
  return Math.floor(bit / 8 / BANK_BYTES) & (BANKS - 1);
}
