import type { Space } from '../../machine/report.ts';

// The map of one launch: where its data lies, and which instructions move it. Plain data, for a view to draw.

/** The top left corner of a tile. Each cell is a small number that chooses a colour, or `BLANK`. */
export interface Thumbnail {
  readonly columns: number;
  readonly cells: Uint8Array;
}

export const BLANK = 255;

export function bytesText(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toPrecision(3))} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** An array, a fragment, a variable or an MMA. */
export interface MapNode {
  readonly kind: Space | 'constant' | 'mma';
  readonly name: string;
  /** Such as `128×64×3 half_t`; for an MMA, its instruction's shape and types. */
  readonly shape: string;
  /** For registers, those of one thread. Absent where the size is not known. */
  readonly bytes?: number;
  readonly swizzle?: string;
  readonly thumbnail?: Thumbnail;
  /** What a click shows: a `Binding.id`, or else an `AccessSummary.id`. */
  readonly binding?: number;
  readonly access?: number;
  /** For an MMA: its name in the catalogue. */
  readonly atom?: string;
}

export const AS_GUESSED = 'as guessed';

export interface EdgeVerdict {
  readonly tone: 'clean' | 'conflict' | 'wasteful' | 'unknown' | 'guessed';
  readonly text: string;
  /** The `AccessSummary.id` of the worst access. */
  readonly access: number;
}

export interface MapEdge {
  /** Indices into `KernelMap.nodes`. They are equal for an update in place, and for a store that has no source. */
  readonly from: number;
  readonly to: number;
  /** Such as `cp.async 16 B` or `ldmatrix.x4`. None for an operand in registers. */
  readonly instructions: readonly string[];
  /** One for global memory and one for shared memory, where the edge has counted accesses. */
  readonly verdicts: readonly EdgeVerdict[];
  /** Set for arithmetic between registers, which a run does not record: the edge joins a result to what led up to it. */
  readonly isInferred: boolean;
  /** The `Stop.site` of each place in the source that it stands for. */
  readonly sites: readonly string[];
  /** For an edge with no verdict: the `Binding.id` that a click shows, and else the line that it goes to. */
  readonly binding?: number;
  readonly source?: { readonly file: string; readonly line: number };
}

/** A stretch of the block's shared memory, in bytes. */
export interface SharedBuffer {
  /** The nodes that lie there, at the same time or in turn. */
  readonly nodes: readonly number[];
  readonly start: number;
  readonly bytes: number;
  readonly stages: number;
  /** One that uses the bytes of an earlier one again is in a later row. */
  readonly row: number;
}

export interface KernelMap {
  readonly launch: number;
  readonly title: string;
  readonly nodes: readonly MapNode[];
  /** They form no cycle: an array that is filled again from what was read from it is a second node. */
  readonly edges: readonly MapEdge[];
  /** By row, and then in the order of their addresses. */
  readonly buffers: readonly SharedBuffer[];
  /** All that the block declares or is launched with. */
  readonly sharedBytes: number;
  readonly notes: readonly string[];
}

/** One access's threads on the array that it touches. */
export interface ThreadsRequest {
  /** An `AccessSummary.id`. */
  readonly access: number;
  /** Which stretch between two barriers. */
  readonly pass?: number;
}
