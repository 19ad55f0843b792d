import { BANKS, BANK_BYTES, WARP } from '../../tensor/hardware.ts';
import type { Cost } from './summary.ts';

// What Nsight Compute counts for a cp.async, which depends on its global addresses too. The rules were fitted to
// measurements on an H200 and an H100; docs/banks.md states them. Addresses are 32 byte offsets, NaN for an idle lane.

const LINE = BANKS * BANK_BYTES;
const HALF_SECTOR = 16;
const NOWHERE = 2 ** 40;

type Addresses = ArrayLike<number>;

const lineOf = (byte: number): number => Math.floor(byte / LINE);
const activeLanes = (to: Addresses): number[] =>
  Array.from({ length: WARP }, (_, lane) => lane).filter((lane) => !Number.isNaN(to[lane]));

/**
 * `.cg` writes sectors as they arrive from L2. One wavefront takes those of one global line that go to one line of shared
 * memory, have the same halves, and differ from their places there by the same XOR of bits 4 and 5.
 */
function bypassing(to: Addresses, from: Addresses): number {
  // Of lanes with one destination, only one writes.
  const lanes = activeLanes(to).filter((lane, i, all) => all.findIndex((other) => to[other] === to[lane]) === i);
  const isWhole = (lane: number): boolean =>
    lanes.some(
      (other) =>
        (to[other] ^ to[lane]) === HALF_SECTOR &&
        lineOf(from[other]) === lineOf(from[lane]) &&
        (from[other] ^ from[lane]) === HALF_SECTOR,
    );
  const wavefrontOf = (lane: number): string =>
    `${lineOf(from[lane])} ${lineOf(to[lane])} ${(from[lane] ^ to[lane]) & 48} ${isWhole(lane) ? 'both' : from[lane] & HALF_SECTOR}`;
  return new Set(lanes.map(wavefrontOf)).size;
}

/** `.ca` goes from L1's banks to those of shared memory. A phase costs the most lanes that share either bank with one lane. */
function throughCache(bytes: number, to: Addresses, from: Addresses): number {
  const [lanes, step] = [activeLanes(to), LINE / bytes];
  let total = 0;
  for (let first = 0; first < WARP; first += step) {
    const phase = lanes.filter((lane) => lane >= first && lane < first + step);
    const rivals = (lane: number): number =>
      phase.filter((other) => (to[other] - to[lane]) % LINE === 0 || (from[other] - from[lane]) % LINE === 0).length;
    total += Math.max(0, ...phase.map(rivals));
  }
  return total;
}

/** Shared addresses that lie as the global ones do, which no layout improves on. Lanes with one source get lines of their own. */
function mirrored(to: Addresses, from: Addresses): number[] {
  const places = new Map<string, number>();
  const sources = Array.from(from);
  return sources.map((byte, lane) => {
    const key = `${lineOf(byte)} ${sources.filter((other, i) => i < lane && other === byte && !Number.isNaN(to[i])).length}`;
    if (!places.has(key)) places.set(key, places.size);
    return Number.isNaN(to[lane]) ? NaN : (places.get(key) ?? 0) * LINE + (byte & (LINE - 1));
  });
}

/** The ideal is the least that any shared layout gives with these global addresses, and at least `phases`. */
export function asyncCopyCost(
  bytes: number,
  bypassesCache: boolean,
  to: Addresses,
  from: Addresses,
  phases: number,
): Cost {
  // A lane that only writes zeros is taken to read whatever suits its destination.
  const sources = (own: (lane: number) => number): number[] =>
    Array.from(from, (byte, lane) => (byte < 0 ? NOWHERE + own(lane) : byte));
  const inOrder = sources((lane) => lane * bytes);
  const count = (places: Addresses): number =>
    bypassesCache
      ? bypassing(
          places,
          sources((lane) => places[lane]),
        )
      : throughCache(bytes, places, inOrder);
  const wavefronts = count(to);
  return { wavefronts, ideal: Math.min(wavefronts, Math.max(phases, count(mirrored(to, inOrder)))) };
}
