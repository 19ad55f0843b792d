import type { Cost } from './summary.ts';

export const SECTOR_BYTES = 32;

/** The sectors that one warp-wide global instruction touches, in the place of wavefronts, and the fewest for its bytes. */
export function sectorCost(width: number, bytes: Float64Array): Cost {
  let [sectors, distinct] = [0, 0];
  let [end, lastSector] = [-Infinity, -Infinity];
  // Idle lanes are NaN, which sorts last.
  for (const byte of bytes.toSorted()) {
    if (Number.isNaN(byte)) break;
    const start = Math.max(byte, end);
    end = byte + width;
    distinct += end - start;
    const last = Math.floor((end - 1) / SECTOR_BYTES);
    sectors += last - Math.max(lastSector, Math.floor(byte / SECTOR_BYTES) - 1);
    lastSector = last;
  }
  return { wavefronts: sectors, ideal: Math.ceil(distinct / SECTOR_BYTES) };
}
