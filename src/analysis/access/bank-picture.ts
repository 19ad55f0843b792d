import type { Picture } from '../pictures/picture.ts';
import type { Cost } from './summary.ts';

/** With no instruction and no warp, the worst of the access. */
export interface BankRequest {
  /** An `AccessSummary.id`. */
  readonly access: number;
  readonly instruction?: number;
  readonly warp?: number;
}

export interface LaneAccess {
  readonly lane: number;
  readonly thread: number;
  /** From the start of the buffer's allocation. Word `w` is in bank `w % 32`, in row `floor(w / 32)`. */
  readonly byte: number;
  /** The first element that it touches, as `Grid.offsets` counts them. */
  readonly offset: number;
  /** An index into `BankPicture.phases`. */
  readonly phase: number;
}

/** Lanes that the hardware serves together. */
export interface Phase {
  readonly firstLane: number;
  readonly lastLane: number;
  readonly wavefronts: number;
  /** For each of the 32 banks, how many wavefronts it needs in this phase. Above 1 is a collision. */
  readonly loads: readonly number[];
}

/** One warp-wide instruction on the banks of shared memory. */
export interface BankPicture extends Cost {
  readonly access: number;
  readonly instruction: number;
  readonly warp: number;
  readonly warps: number;
  /** One label for each instruction of the access, such as `k = 2, instruction 3 of 8`. */
  readonly instructions: readonly string[];
  /** For each lane. */
  readonly bytes: number;
  readonly elementBits: number;
  /** Only the lanes that take part. */
  readonly lanes: readonly LaneAccess[];
  readonly phases: readonly Phase[];
  /** The `Grid.elements` of this buffer, which links a lane's `offset` to the cells of other pictures. */
  readonly elements: string;
  /** The buffer's logical tile, with this instruction's threads as the holders. It has no grids if none is known. */
  readonly tile: Picture;
  /** The hardware that the rule was measured on, and what was not measured. With no lanes, why there is nothing to draw. */
  readonly notes: readonly string[];
}
