import type { Lanes } from '../../algebra/lanes.ts';
import type { Swizzle } from '../../algebra/swizzle.ts';
import type { Input } from '../../machine/report.ts';
import type { Span } from '../../machine/span.ts';
import type { Access, Instruction, Trace } from '../../machine/trace.ts';
import type { Edit } from './fix.ts';
import type { Names } from './names.ts';
import type { PythonEditor } from './python-edits.ts';
import type { Remap } from './remap.ts';
import type { SearchOptions } from './search.ts';
import type { Source } from './source.ts';

/** A text and its run. */
export interface Program {
  readonly source: Source;
  readonly names: Names;
  readonly trace: Trace;
  /** What the text lacks, assumed or given. */
  readonly inputs: readonly Input[];
  /** Set for the Python DSL, whose `source` has the text and no syntax. */
  readonly python?: PythonEditor;
}

/** The memory that a tensor or an array lays out. */
export interface Extent {
  /** In bits from the start of the buffer. */
  readonly start: Lanes;
  readonly elementBits: number;
  readonly elements: number;
  /** The swizzle in force, on offsets from `start` or on the buffer's byte addresses. */
  readonly swizzle?: { readonly map: Swizzle; readonly onBytes: boolean };
}

export interface Member {
  /** An index into `Trace.accesses`. */
  readonly id: number;
  readonly access: Access;
  readonly extentOf: (instruction: Instruction) => Extent;
}

/** Edits to try, or why there are none. */
export type Plan = readonly Edit[] | string;

/** What one source expression lays out, and how to write another layout for it. */
export interface Subject {
  readonly span: Span;
  readonly members: readonly Member[];
  readonly search: SearchOptions;
  /** The new layout or index map, as text. */
  layoutUnder(remap: Remap): string;
  /** In the order in which to try them. */
  plans(remap: Remap): readonly Plan[];
  /** The same accesses under expressions nearer to their tensors, for when one layout cannot serve them all. */
  split?(): readonly Subject[];
}

/** Ends the making of a plan. The message says why no safe edit exists. */
export class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

export function planOf(make: () => readonly Edit[]): Plan {
  try {
    return make();
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

/** Refuses what is not typed in the main file. `word` must be part of the text, which it is not in a macro's use. */
export function requireWritten(source: Source, span: Span, word: string, what: string): void {
  if (span.file !== source.file) refuse(`${what} is in another file (${source.placeOf(span)})`);
  if (!source.textOf(span).includes(word))
    refuse(`${what} comes from a macro or a library class (${source.placeOf(span)})`);
}
