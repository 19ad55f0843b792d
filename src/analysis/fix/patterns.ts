import { isPowerOfTwo } from '../../algebra/bits.ts';
import type { AccessKind } from '../../machine/trace.ts';
import { BANK_BYTES } from '../../tensor/hardware.ts';
import { lanesUsed, warpCost } from '../access/wavefronts.ts';
import { type Remap, byteMap, offsetMap } from './remap.ts';

export interface TileAccess {
  readonly kind: AccessKind;
  /** For each warp-wide instruction, its 32 byte addresses from the start of the tile, with NaN for an idle lane. */
  readonly warps: Iterable<ArrayLike<number>>;
  /** The most wavefronts above the ideal that it may take. */
  readonly limit?: number;
}

/** Memory with no swizzle, and all that reads or writes it. */
export interface Tile {
  readonly elementBytes: number;
  /** The size of the allocation. */
  readonly elements: number;
  readonly accesses: readonly TileAccess[];
}

/** Warp-wide instructions that cost the same. */
export interface Pattern {
  readonly kind: AccessKind;
  readonly elementBytes: number;
  readonly bytes: Float64Array;
  count: number;
}

/** 53 bits, so that two patterns are very unlikely to share one; if they did, only the ranking could suffer. */
function hash(bytes: Float64Array): number {
  let [low, high] = [0x811c9dc5, 0x1b873593];
  for (const byte of bytes) {
    const word = Number.isNaN(byte) ? -1 : byte;
    low = Math.imul(low ^ word, 0x01000193) ^ (low >>> 15);
    high = Math.imul(high + word, 0x85ebca6b) ^ (high >>> 13);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Adds `count` to the pattern of these addresses, which are copied if they are new. */
function tally(found: Map<number, Pattern>, pattern: Pattern): void {
  const key = hash(pattern.bytes);
  const known = found.get(key);
  if (known) known.count += pattern.count;
  else found.set(key, { ...pattern, bytes: pattern.bytes.slice() });
}

/** For each access, its distinct instructions. */
export function patternsOf(tiles: readonly Tile[]): Pattern[][] {
  const bytes = new Float64Array(32);
  return tiles.flatMap(({ elementBytes, accesses }) =>
    accesses.map(({ kind, warps }) => {
      const found = new Map<number, Pattern>();
      for (const warp of warps) {
        bytes.set(warp);
        tally(found, { kind, elementBytes, bytes: bytes.fill(NaN, lanesUsed(kind)), count: 1 });
      }
      return [...found.values()];
    }),
  );
}

/**
 * Under a map that is linear over GF(2), XORing one address into all lanes only renames the banks. That folds the
 * instructions of a tile with power-of-two strides into one or two.
 */
export function foldedForXor(patterns: readonly Pattern[]): readonly Pattern[] {
  if (!patterns.every(({ elementBytes }) => isPowerOfTwo(8 * elementBytes))) return patterns;
  const found = new Map<number, Pattern>();
  for (const pattern of patterns) {
    const first = pattern.bytes.find((byte) => !Number.isNaN(byte)) ?? 0;
    tally(found, { ...pattern, bytes: pattern.bytes.map((byte) => (Number.isNaN(byte) ? NaN : byte ^ first)) });
  }
  return [...found.values()];
}

/** Under padding, moving all lanes by whole rows, or along their rows, only turns the banks if it is by whole words. */
export function foldedForRows(patterns: readonly Pattern[], pitch: number): readonly Pattern[] {
  const found = new Map<number, Pattern>();
  const moved = new Float64Array(32);
  for (const pattern of patterns) {
    const { kind, elementBytes, bytes } = pattern;
    const rowBytes = pitch * elementBytes;
    const rowsStep = rowBytes * Math.max(1, BANK_BYTES / Math.min(kind.bytes, elementBytes));
    const columnsStep = Math.max(BANK_BYTES, kind.bytes);
    let [lowest, leftmost] = [Infinity, Infinity];
    for (const byte of bytes) {
      if (Number.isNaN(byte)) continue;
      lowest = Math.min(lowest, byte);
      leftmost = Math.min(leftmost, byte % rowBytes);
    }
    const shift = lowest - (lowest % rowsStep) + leftmost - (leftmost % columnsStep);
    for (let lane = 0; lane < 32; lane++) moved[lane] = bytes[lane] - shift;
    tally(found, { ...pattern, bytes: moved });
  }
  return [...found.values()];
}

/** The wavefronts above the ideal, over all instructions. It stops counting once it is past `bound`. */
export function excessUnder(remap: Remap, patterns: readonly Pattern[], bound = Infinity): number {
  const map = offsetMap(remap);
  const moved = new Float64Array(32);
  let excess = 0;
  for (const { kind, elementBytes, bytes, count } of patterns) {
    const move = byteMap(map, elementBytes);
    for (let lane = 0; lane < 32; lane++) moved[lane] = Number.isNaN(bytes[lane]) ? NaN : move(bytes[lane]);
    const { wavefronts, ideal } = warpCost(kind, moved);
    excess += (wavefronts - ideal) * count;
    if (excess > bound) break;
  }
  return excess;
}
