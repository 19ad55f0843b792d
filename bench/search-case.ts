import type { Tile, WarpAccess } from '../src/analysis/fix/patterns.ts';

const [ROWS, ROW_BYTES] = [128, 128];

function warps(count: number, byte: (warp: number, lane: number) => number): WarpAccess[] {
  return Array.from({ length: count }, (_, warp) => ({
    bytes: Array.from({ length: 32 }, (_, lane) => byte(warp, lane)),
  }));
}

/** A row-major 128×64 tile of halves, filled by cp.async along its rows and read by ldmatrix in 16×16 blocks. */
export const HALF_TILE: Tile = {
  elementBytes: 2,
  elements: ROWS * 64,
  accesses: [
    { kind: { op: 'cp.async', bytes: 16 }, warps: warps(32, (warp, lane) => 512 * warp + 16 * lane) },
    {
      kind: { op: 'ldmatrix', bytes: 16, matrices: 4 },
      warps: warps(
        32,
        (block, lane) => (16 * (block % 8) + (lane % 16)) * ROW_BYTES + 32 * (block >> 3) + 16 * (lane >> 4),
      ),
    },
  ],
};
