import type { Space } from '../../machine/report.ts';
import type { Move } from '../../machine/trace.ts';

/** An element of a picture: its grid's `elements`, and its offset there. */
export interface JourneyRequest {
  readonly elements: string;
  readonly offset: number;
}

/** One move of the element, or its use by an MMA. */
export interface Stop {
  readonly file: string;
  readonly line: number;
  /** Tells its place in the source, on its call path, from all others. It links the stop to an edge of the map. */
  readonly site: string;
  /** `cp.async`, `ldmatrix`, `ld`, `st`, `mma`, … */
  readonly op: string;
  /** A whole sentence, such as "Thread 37 copies it to sA, offset 328, bank 4." */
  readonly text: string;
  /** The loop round, as `BankPicture.instructions` names it; empty outside loops. */
  readonly round: string;
  /** The threads that act, or that then hold it. */
  readonly threads: readonly number[];
  /** Where it is afterwards. `elements` and `offset` link it to the cells of pictures. */
  readonly space: Space;
  readonly buffer: string;
  readonly elements?: string;
  readonly offset?: number;
  readonly bank?: number;
  readonly register?: number;
}

/** The way of one element through a kernel, in order. The notes say why it ends early, if it does. */
export interface Journey {
  readonly stops: readonly Stop[];
  readonly notes: readonly string[];
}

export function siteOf({ span, path }: Pick<Move, 'span' | 'path'>): string {
  return [...path.chain().map((call) => call.span), span].map(({ line, column }) => `${line}:${column}`).join();
}
