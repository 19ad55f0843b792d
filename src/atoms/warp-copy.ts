import { type Lanes, laneOf } from '../algebra/lanes.ts';
import { moveBits } from '../tensor/buffer.ts';
import { WARP } from '../tensor/hardware.ts';
import { indexer } from '../tensor/indexer.ts';
import type { Pointer } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import type { CopyAtom } from './tiled-copy.ts';

/** Where each thread's values are on one side of an instruction. */
export interface Values {
  readonly pointer: Pointer;
  readonly at: readonly Lanes[];
}

/** Runs one ldmatrix or stmatrix: each value goes from the thread that has it in `atom.src` to the one in `atom.dst`. */
export function exchange(atom: CopyAtom, src: Values, dst: Values, mask: Mask): void {
  const [give, take] = [indexer(atom.src), indexer(atom.dst)];
  // The lanes whose addresses an x1 or x2 form ignores repeat earlier ones in the layout, so the first one counts.
  const giver = new Map<Lanes, readonly [number, number]>();
  src.at.forEach((_, value) => {
    for (let lane = WARP - 1; lane >= 0; lane--) giver.set(give(lane + WARP * value), [lane, value]);
  });
  const used = atom.op.instruction === 'stmatrix' ? 8 * (atom.op.matrices ?? 4) : WARP;
  mask.forEach((thread) => {
    const lane = thread % WARP;
    if (lane >= used) return;
    dst.at.forEach((at, value) => {
      const [fromLane, fromValue] = giver.get(take(lane + WARP * value)) ?? [lane, value];
      const from = thread - lane + fromLane;
      moveBits(
        { buffer: src.pointer.buffer, lane: from, at: laneOf(src.at[fromValue], from) },
        { buffer: dst.pointer.buffer, lane: thread, at: laneOf(at, thread) },
        dst.pointer.type.bits,
      );
    });
  });
}

/** Which lane has element (row, column) of an 8×8 matrix of 16-bit values after ldmatrix, and where in its register. */
export function matrixPlace(row: number, column: number, transposed: boolean): { lane: number; bit: number } {
  const [major, minor] = transposed ? [column, row] : [row, column];
  return { lane: 4 * major + (minor >> 1), bit: 16 * (minor & 1) };
}
