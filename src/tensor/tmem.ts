// Blackwell's tensor memory is 128 lanes of 512 columns, each of 32 bits. An address has the lane in its upper 16 bits and
// the column in its lower 16, so a pointer counts 2^21 bits from one lane to the next. Its buffer has no such gaps.

export const TMEM_LANES = 128;
export const TMEM_COLUMNS = 512;
export const COLUMN_BITS = 32;

/** The bits that one lane holds. */
export const LANE_BITS = TMEM_COLUMNS * COLUMN_BITS;
export const LANE_STRIDE_BITS = 2 ** 16 * COLUMN_BITS;

/** Races are looked for in patches of one column and this many lanes, which no instruction splits. */
export const PATCH_LANES = 16;
export const TMEM_PATCH_BITS = (TMEM_LANES / PATCH_LANES) * LANE_BITS;

/** Where a bit address is in the buffer. One past the last column is outside the buffer, and not in the next lane. */
export function tmemPlace(bit: number): number {
  const inLane = bit % LANE_STRIDE_BITS;
  return inLane >= LANE_BITS ? TMEM_LANES * LANE_BITS + bit : ((bit - inLane) / LANE_STRIDE_BITS) * LANE_BITS + inLane;
}

/** The 32-bit address. CuTe keeps the position within a column in its top bits. */
export function tmemAddress(bit: number): number {
  return Math.floor(bit / COLUMN_BITS) + (bit % COLUMN_BITS) * 2 ** 27;
}

export function tmemBit(address: number): number {
  return (address % 2 ** 27) * COLUMN_BITS + Math.floor(address / 2 ** 27);
}

/** As `cute::print` gives it: lane, then column. */
export function formatTmemAddress(bit: number): string {
  const address = tmemAddress(bit);
  const halves = [Math.floor(address / 2 ** 16), address % 2 ** 16];
  return Number.isNaN(address) ? '?' : `0x${halves.map((n) => n.toString(16).padStart(4, '0')).join('.')}`;
}
