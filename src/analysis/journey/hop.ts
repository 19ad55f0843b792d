import { laneOf } from '../../algebra/lanes.ts';
import { matrixPlace } from '../../atoms/warp-copy.ts';
import type { Move, Slot, Transfer } from '../../machine/trace.ts';
import { Buffer } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';

/** Where one copy of an element is. */
export interface Spot {
  readonly home: Slot['home'];
  /** Whose registers; -1 for memory that all threads see. */
  readonly thread: number;
  readonly at: number;
  readonly bits: number;
}

/** What one instruction does with an element: it takes it to `spot`, or if there is none, only uses it. */
export interface Hop {
  /** The thread that gives the memory address, or whose register is used. */
  readonly thread: number;
  /** The slot that held it, and the bit of that slot where it starts. */
  readonly slot: Slot;
  readonly bit: number;
  readonly target?: Slot;
  readonly spot?: Spot;
}

export function isMemory(home: Slot['home']): home is Buffer {
  return home instanceof Buffer && (home.space === 'shared' || home.space === 'global');
}

/** Where the bits from `bit` on of a lane's slot `index` go: the lane, the slot and the bit on the other side. */
function across(move: Move, fromRow: boolean, lane: number, index: number, bit: number): readonly number[] | undefined {
  if (move.op !== 'ldmatrix' && move.op !== 'stmatrix') return [lane, index, bit];
  const [matrix, half] = [fromRow ? lane >> 3 : index, bit % 16];
  for (let row = 0; row < 8; row++) {
    for (let column = 0; column < 8; column++) {
      const place = matrixPlace(row, column, move.transposed ?? false);
      if (fromRow && row === (lane & 7) && 16 * column + half === bit) return [place.lane, matrix, place.bit + half];
      if (!fromRow && place.lane === lane && place.bit + half === bit) return [8 * matrix + row, 0, 16 * column + half];
    }
  }
  return undefined;
}

/** What a transfer does with the element at `spot`; backwards, where it got what it put there. */
export function hopsOf(move: Move, { mask, from, to }: Transfer, spot: Spot, backwards = false): Hop[] {
  const [here, there] = backwards ? [to, from] : [from, to];
  const fromRow = move.op === (backwards ? 'stmatrix' : 'ldmatrix');
  const hops: Hop[] = [];
  here.forEach((slot, index) => {
    if (slot.home !== spot.home) return;
    const [first, end] = spot.thread < 0 ? [mask.first, mask.lanes] : [spot.thread, spot.thread + 1];
    for (let thread = first; thread < end; thread++) {
      const [bit, lane] = [spot.at - laneOf(slot.at, thread), thread % WARP];
      if (!mask.on[thread] || !(bit >= 0 && bit < slot.bits) || (fromRow && lane >= 8 * there.length)) continue;
      const [otherLane, otherIndex, otherBit] = across(move, fromRow, lane, index, bit) ?? [];
      const target = move.op === 'mma' ? undefined : there.at(otherIndex);
      if (!target) {
        hops.push({ thread, slot, bit });
        continue;
      }
      const other = thread - lane + otherLane;
      const converts = move.op === 'copy' && target.bits !== slot.bits;
      const landed = {
        home: target.home,
        thread: isMemory(target.home) ? -1 : other,
        at: laneOf(target.at, other) + (converts ? 0 : otherBit),
        bits: converts ? target.bits : spot.bits,
      };
      hops.push({ thread: move.op === 'stmatrix' && !backwards ? other : thread, slot, bit, target, spot: landed });
    }
  });
  return hops;
}
