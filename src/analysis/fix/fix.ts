import type { Span } from '../../machine/span.ts';
import type { Cost } from '../access/summary.ts';

export interface Edit {
  readonly span: Span;
  readonly text: string;
}

export interface Candidate {
  readonly kind: 'swizzle' | 'padding' | 'xor' | 'threads';
  /** Such as `Swizzle<3,3,3>` or `Pad each row by 8 elements`. */
  readonly title: string;
  /** What it does, including whether a swizzle acts on elements or on bytes. */
  readonly description: string;
  /** The new layout or index map, as text. */
  readonly layout: string;
  /** For a swizzle: its B, M and S, in the units of the place where it is typed. */
  readonly swizzle?: { readonly bits: number; readonly base: number; readonly shift: number };
  readonly extraBytes: number;
  /** Whether every access of the group then costs its ideal. */
  readonly perfect: boolean;
  /** For each of the group's accesses, in order. One with no known address has 0 for both counts. */
  readonly after: readonly Cost[];
  /** Absent where no safe edit exists; `whyNoEdit` then says why. */
  readonly edits?: readonly Edit[];
  readonly whyNoEdit?: string;
  /** For an edit: what was run to confirm it, as a sentence. */
  readonly confirmation?: string;
  /** Set if the memory that it adds leaves room for fewer blocks on an SM. */
  readonly occupancy?: { readonly before: number; readonly after: number };
}

/** The accesses that one source expression lays out, at least one of which has a conflict, and the ways to fix them. */
export interface FixGroup {
  readonly buffers: readonly string[];
  /** The expression or declaration. */
  readonly span: Span;
  /** `AccessSummary.id`s. */
  readonly accesses: readonly number[];
  readonly before: readonly Cost[];
  /** Best first. */
  readonly candidates: readonly Candidate[];
  /** Such as that no candidate is perfect, or why there is none. */
  readonly notes: readonly string[];
}

export function occupancyNote({ occupancy }: Pick<Candidate, 'occupancy'>): string | undefined {
  return (
    occupancy &&
    `It costs occupancy: an SM then has room for ${occupancy.after} of these blocks, where it had room for ${occupancy.before}.`
  );
}
