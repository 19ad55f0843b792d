import { isPowerOfTwo } from '../../algebra/bits.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { BANKS, BANK_BYTES } from '../../tensor/hardware.ts';
import { type Pattern, type Tile, excessUnder, foldedForRows, foldedForXor, patternsOf } from './patterns.ts';
import { type Remap, changedBits, staysWithin } from './remap.ts';
import { solveXorMap } from './xor-map.ts';

/** Padding may follow every `pitch` elements, in multiples of `step`. */
export interface Row {
  readonly pitch: number;
  readonly step: number;
  /** How much of the pitch is padding already, which may be taken away. */
  readonly slack?: number;
}

export interface SearchOptions {
  /** By default, every power of two from one row of banks up, and the strides between neighbouring lanes. */
  readonly rows?: readonly Row[];
  /** The bits of an offset that an XOR may change. By default all. */
  readonly changeable?: number;
  /** The widest vector that must stay whole, if it is wider than those of the accesses. */
  readonly vectorBytes?: number;
  /** Only the modes of wgmma, tcgen05 and TMA. They act on bytes, so the tiles' elements must be bytes. */
  readonly hardwareOnly?: boolean;
}

export interface Found {
  readonly remap: Remap;
  /** Wavefronts above the ideal, summed over all instructions. 0 is perfect. */
  readonly excess: number;
  readonly extraBytes: number;
}

const ROW_BYTES = BANKS * BANK_BYTES;
const KEPT = { swizzles: 4, paddings: 3 };

/** No swizzle, and those of 32, 64 and 128 bytes. */
const HARDWARE_MODES = [0, 1, 2, 3].map((bits) => new Swizzle(bits, 4, 3));

/** Simplest first: the fewest bits, then the longest runs left whole, which the compiler may still merge. */
function swizzlesFor(tiles: readonly Tile[]): Swizzle[] {
  const offsetBits = Math.ceil(Math.log2(Math.max(...tiles.map(({ elements }) => elements))));
  // The lowest set bit of the size: multiples of an element of 12 bytes reach the same banks as those of 4.
  const smallest = Math.min(...tiles.map(({ elementBytes: size }) => (size < 1 ? size : size & -size)));
  const [lowest, top] = [Math.max(0, Math.log2(BANK_BYTES / smallest)), Math.log2(ROW_BYTES / smallest)];
  const swizzles = [new Swizzle(0, 0, 0)];
  for (let bits = 1; bits <= top - lowest; bits++) {
    for (let base = top - bits; base >= lowest; base--) {
      for (let shift = bits; bits + base + shift <= Math.min(offsetBits, 24); shift++)
        swizzles.push(new Swizzle(bits, base, shift));
    }
  }
  return swizzles;
}

function rowsFor(tiles: readonly Tile[], patterns: readonly Pattern[]): Row[] {
  const { elementBytes, elements } = tiles[0];
  const pitches = new Set<number>();
  for (let pitch = 2 ** Math.ceil(Math.log2(ROW_BYTES / elementBytes)); pitch < elements; pitch *= 2)
    pitches.add(pitch);
  for (const { bytes, elementBytes: size } of patterns) {
    const stride = Math.abs(bytes[1] - bytes[0]) / size;
    if (Number.isInteger(stride) && stride * size >= 32 && pitches.size < 16) pitches.add(stride);
  }
  return [...pitches].map((pitch) => ({ pitch, step: 1 }));
}

/** The wavefronts above the ideal of all accesses, or Infinity once one passes its limit or all pass `bound`. */
type Counter = (remap: Remap, bound?: number) => number;

function counterOf(tiles: readonly Tile[], byAccess: readonly (readonly Pattern[])[]): Counter {
  const limits = tiles.flatMap(({ accesses }) => accesses.map(({ limit = Infinity }) => limit));
  return (remap, bound = Infinity) => {
    let sum = 0;
    for (const [i, patterns] of byAccess.entries()) {
      const most = Math.min(limits[i], bound - sum);
      const excess = excessUnder(remap, patterns, most);
      if (excess > most) return Infinity;
      sum += excess;
    }
    return sum;
  };
}

/** The best padding of that row, and the least of those. More than a row of banks would only repeat. */
function paddingOf(row: Row, vector: number, tiles: readonly Tile[], count: Counter): Found[] {
  const { pitch, step, slack = 0 } = row;
  const most = step * Math.max(...tiles.map(({ elementBytes: size }) => ROW_BYTES / Math.min(size, BANK_BYTES)));
  let best: Found | undefined;
  for (let pad = -slack; pad < most - slack && best?.excess !== 0; pad += step) {
    const remap: Remap = { kind: 'padding', pitch, pad };
    if (pad === 0 || pitch % vector !== 0 || pad % vector !== 0) continue;
    const excess = count(remap, best && best.excess - 1);
    if (excess === Infinity) continue;
    const extraBytes = tiles.reduce((sum, tile) => sum + Math.ceil(tile.elements / pitch) * pad * tile.elementBytes, 0);
    best = { remap, excess, extraBytes };
  }
  return best ? [best] : [];
}

/**
 * Layouts that serve all accesses of the tiles together, make none of them worse, and keep every vector whole and aligned. The fewest
 * wavefronts come first; among equals a swizzle, then padding, then a general XOR map. A swizzle of no bits stands for
 * the tile as it is.
 */
export function searchLayouts(tiles: readonly Tile[], options: SearchOptions = {}): Found[] {
  const byAccess = patternsOf(tiles);
  const folded = byAccess.map(foldedForXor);
  const count = counterOf(tiles, folded);
  const widths = tiles.flatMap(({ accesses, elementBytes }) =>
    accesses.map(({ kind }) => Math.max(kind.bytes, options.vectorBytes ?? 0) / elementBytes),
  );
  const vector = 2 ** Math.ceil(Math.log2(Math.max(1, ...widths)));
  const changeable = (options.changeable ?? -1) & -vector;
  const scored = (remap: Remap): Found[] =>
    (changedBits(remap) & ~changeable) === 0 && tiles.every(({ elements }) => staysWithin(remap, elements))
      ? [{ remap, excess: count(remap), extraBytes: 0 }]
      : [];
  const ranked = (found: readonly Found[]): Found[] =>
    found.filter(({ excess }) => excess < Infinity).sort((a, b) => a.excess - b.excess);

  const swizzles = ranked(
    (options.hardwareOnly ? HARDWARE_MODES : swizzlesFor(tiles)).flatMap((swizzle) =>
      scored({ kind: 'swizzle', swizzle }),
    ),
  ).slice(0, KEPT.swizzles);
  if (options.hardwareOnly) return swizzles;

  const paddings = (options.rows ?? rowsFor(tiles, byAccess.flat()))
    .flatMap((row) =>
      paddingOf(
        row,
        vector,
        tiles,
        counterOf(
          tiles,
          byAccess.map((own) => foldedForRows(own, row.pitch)),
        ),
      ),
    )
    .sort((a, b) => a.excess - b.excess || a.extraBytes - b.extraBytes)
    .slice(0, KEPT.paddings);

  const { elementBytes } = tiles[0];
  const linear = isPowerOfTwo(8 * elementBytes) && tiles.every((tile) => tile.elementBytes === elementBytes);
  // Changing only bits below the lowest of the size keeps every offset inside the allocation.
  const inside = tiles.reduce((bits, { elements }) => bits & ((elements & -elements) - 1), changeable);
  const least = swizzles.at(0)?.excess ?? Infinity;
  const maps =
    linear && least > 0
      ? scored({ kind: 'xor', terms: solveXorMap(folded.flat(), elementBytes, inside) }).filter(
          ({ excess }) => excess < least,
        )
      : [];
  return ranked([...swizzles, ...paddings, ...maps]);
}
