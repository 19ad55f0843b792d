import { laneOf } from '../../algebra/lanes.ts';
import type { AccessKind, Instruction } from '../../machine/trace.ts';
import { BANKS, BANK_BYTES, WARP } from '../../tensor/hardware.ts';
import { asyncCopyCost } from './async-wavefronts.ts';
import type { Phase } from './bank-picture.ts';
import type { Cost } from './summary.ts';

// The rule was measured on an H100; docs/banks.md states it. `bytes` is always 32 addresses, NaN for an idle lane.

/** An aligned access of 2^n bytes fills whole banks, so its lanes collide in all of them or in none. This is n. */
function unitShift({ bytes }: AccessKind): number {
  return bytes <= 4 ? 2 : bytes <= 8 ? 3 : 4;
}

/** ldmatrix and stmatrix take eight row addresses for each matrix, and ignore the other lanes. */
export function lanesUsed({ matrices }: AccessKind): number {
  return matrices === undefined ? WARP : 8 * matrices;
}

function pairsUp(bytes: ArrayLike<number>, distance: number): boolean {
  for (let lane = 0; lane < WARP; lane++) {
    // A comparison with NaN is false, so a pair with an idle lane passes.
    if (bytes[lane] < bytes[lane ^ distance]) return false;
  }
  return true;
}

/** How many consecutive lanes the hardware serves together. */
export function phaseLanes(kind: AccessKind, bytes: ArrayLike<number>): number {
  const lanes = (BANKS * BANK_BYTES) >> unitShift(kind);
  return kind.op === 'ld' && lanes < WARP && (pairsUp(bytes, 1) || pairsUp(bytes, 2)) ? 2 * lanes : lanes;
}

/** Whether lanes on one word are served together. */
export function combinesLanes({ op, isIncrement = false }: AccessKind): boolean {
  return op === 'atomic' ? isIncrement : op !== 'cp.async';
}

// For each group of banks, a chain of the lanes that ask it for something new: its last lane, and each one's previous.
const lastLane = new Int8Array(BANKS);
const previousLane = new Int8Array(WARP);
const depth = new Int8Array(WARP);

/** The wavefronts of the lanes from `first` up to `end`. Fills `loads`, if given, with each bank's. */
export function phaseCost(
  kind: AccessKind,
  bytes: ArrayLike<number>,
  first: number,
  end: number,
  loads?: number[],
): number {
  const shift = unitShift(kind);
  const groups = (BANKS * BANK_BYTES) >> shift;
  const combines = combinesLanes(kind);
  let seen = 0;
  let worst = 0;
  for (let lane = first; lane < end; lane++) {
    if (Number.isNaN(bytes[lane])) continue;
    const unit = bytes[lane] >> shift;
    const group = unit & (groups - 1);
    const last = seen & (1 << group) ? lastLane[group] : -1;
    let equal = combines ? last : -1;
    while (equal >= 0 && bytes[equal] >> shift !== unit) equal = previousLane[equal];
    if (equal >= 0) continue;
    seen |= 1 << group;
    lastLane[group] = lane;
    previousLane[lane] = last;
    depth[lane] = last < 0 ? 1 : depth[last] + 1;
    if (depth[lane] > worst) worst = depth[lane];
    loads?.fill(depth[lane], group << (shift - 2), (group + 1) << (shift - 2));
  }
  return worst;
}

/** An instruction as one warp runs it. */
export interface WarpKind extends AccessKind {
  /** For a cp.async: each lane's global address in bytes, if they are known. */
  readonly sources?: ArrayLike<number>;
}

/** The most lanes of a phase that update one word. They take turns under any layout. */
function contention(bytes: ArrayLike<number>, first: number, end: number): number {
  const phase = Array.from(bytes).slice(first, end);
  return Math.max(...phase.map((byte) => phase.filter((other) => other === byte).length));
}

/** What one warp-wide instruction costs. Without a conflict, each phase that has an active lane takes one wavefront. */
export function warpCost(kind: WarpKind, bytes: ArrayLike<number>): Cost {
  const { sources, passes = 1 } = kind;
  const [step, used, takesTurns] = [
    phaseLanes(kind, bytes),
    lanesUsed(kind),
    kind.op === 'atomic' && !combinesLanes(kind),
  ];
  let wavefronts = 0;
  let ideal = 0;
  for (let first = 0; first < used; first += step) {
    const cost = phaseCost(kind, bytes, first, first + step);
    wavefronts += cost;
    if (cost > 0) ideal += takesTurns ? contention(bytes, first, first + step) : 1;
  }
  if (sources) return asyncCopyCost(kind.bytes, kind.bypassesCache ?? false, bytes, sources, ideal);
  return { wavefronts: passes * wavefronts, ideal: passes * ideal };
}

export function kindAt(kind: AccessKind, { sources }: Pick<Instruction, 'sources'>, warp: number): WarpKind {
  if (sources === undefined) return kind;
  const { op, bytes, bypassesCache } = kind;
  const byteOf = (_: unknown, lane: number): number => Math.floor(laneOf(sources, warp * WARP + lane) / 8);
  return { op, bytes, bypassesCache, sources: Array.from({ length: WARP }, byteOf) };
}

export function warpCount({ mask }: Pick<Instruction, 'mask'>): number {
  return Math.ceil(mask.lanes / WARP);
}

/** One warp's byte addresses, from the start of the buffer. Pass `out` to reuse an array. */
export function warpAddresses(
  { at, mask }: Pick<Instruction, 'at' | 'mask'>,
  warp: number,
  out: Float64Array = new Float64Array(WARP),
): Float64Array {
  for (let lane = 0, thread = warp * WARP; lane < WARP; lane++, thread++)
    out[lane] = thread < mask.on.length && mask.on[thread] ? Math.floor(laneOf(at, thread) / 8) : NaN;
  return out;
}

export function phasesOf(kind: AccessKind, bytes: Float64Array): Phase[] {
  const step = phaseLanes(kind, bytes);
  return Array.from({ length: lanesUsed(kind) / step }, (_, phase) => {
    const [firstLane, loads] = [phase * step, Array<number>(BANKS).fill(0)];
    const wavefronts = phaseCost(kind, bytes, firstLane, firstLane + step, loads);
    return { firstLane, lastLane: firstLane + step - 1, wavefronts, loads };
  });
}
