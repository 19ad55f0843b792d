import { isPowerOfTwo } from '../../algebra/bits.ts';
import type { AccessKind } from '../../machine/trace.ts';
import { BANKS, BANK_BYTES } from '../../tensor/hardware.ts';
import { type WarpKind, lanesUsed, warpCost } from '../access/wavefronts.ts';
import { type Remap, byteMap, offsetMap } from './remap.ts';

/** One warp-wide instruction. */
export interface WarpAccess extends Pick<WarpKind, 'sources'> {
  /** Its 32 byte addresses from the start of the tile, with NaN for an idle lane. */
  readonly bytes: ArrayLike<number>;
}

export interface TileAccess {
  readonly kind: AccessKind;
  readonly warps: Iterable<WarpAccess>;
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
  readonly kind: WarpKind;
  readonly elementBytes: number;
  readonly bytes: Float64Array;
  count: number;
}

const LINE_BYTES = BANKS * BANK_BYTES;

/** A cp.async costs the same if all its sources move by whole lines. */
function fromFirstLine(sources: ArrayLike<number>): number[] {
  const start = Array.from(sources).find((byte) => byte >= 0) ?? 0;
  return Array.from(sources, (byte) => (byte < 0 ? NaN : byte - start + (start % LINE_BYTES)));
}

/** 53 bits, so that two patterns are very unlikely to share one; if they did, only the ranking could suffer. */
function hash({ bytes, kind: { sources } }: Pattern): number {
  let [low, high] = [0x811c9dc5, 0x1b873593];
  for (const byte of sources ? [...bytes, ...fromFirstLine(sources)] : bytes) {
    const word = Number.isNaN(byte) ? -1 : byte;
    low = Math.imul(low ^ word, 0x01000193) ^ (low >>> 15);
    high = Math.imul(high + word, 0x85ebca6b) ^ (high >>> 13);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Adds `count` to the pattern of these addresses, which are copied if they are new. */
function tally(found: Map<number, Pattern>, pattern: Pattern): void {
  const key = hash(pattern);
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
      for (const { bytes: own, sources } of warps) {
        bytes.set(own);
        bytes.fill(NaN, lanesUsed(kind));
        tally(found, { kind: sources ? { ...kind, sources } : kind, elementBytes, bytes, count: 1 });
      }
      return [...found.values()];
    }),
  );
}

/** The cost of a `cp.async.cg` depends on where in a line it writes, and not only on the banks' order. */
const bypassesCache = ({ kind }: Pattern): boolean => kind.sources !== undefined && kind.bypassesCache === true;

/**
 * Under a map that is linear over GF(2), XORing one address into all lanes only renames the banks. That folds the
 * instructions of a tile with power-of-two strides into one or two.
 */
export function foldedForXor(patterns: readonly Pattern[]): readonly Pattern[] {
  if (patterns.some(bypassesCache) || !patterns.every(({ elementBytes }) => isPowerOfTwo(8 * elementBytes)))
    return patterns;
  const found = new Map<number, Pattern>();
  for (const pattern of patterns) {
    const first = pattern.bytes.find((byte) => !Number.isNaN(byte)) ?? 0;
    tally(found, { ...pattern, bytes: pattern.bytes.map((byte) => (Number.isNaN(byte) ? NaN : byte ^ first)) });
  }
  return [...found.values()];
}

/** Under padding, moving all lanes by whole rows, or along their rows, only turns the banks if it is by whole words. */
export function foldedForRows(patterns: readonly Pattern[], pitch: number): readonly Pattern[] {
  if (patterns.some(bypassesCache)) return patterns;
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
