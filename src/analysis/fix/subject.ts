import type { Lanes } from '../../algebra/lanes.ts';
import type { Swizzle } from '../../algebra/swizzle.ts';
import type { SourceFile } from '../../machine/include.ts';
import type { Input } from '../../machine/report.ts';
import type { Span } from '../../machine/span.ts';
import type { Access, Instruction, Trace } from '../../machine/trace.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import type { Costs, Count } from './costs.ts';
import type { Candidate, Edit } from './fix.ts';
import type { Names } from './names.ts';
import type { PythonSource } from './python-source.ts';
import type { Remap } from './remap.ts';
import type { SearchOptions } from './search.ts';
import type { Seen } from './seen.ts';
import type { Source } from './source.ts';

/** A text and its run. */
export interface Program {
  readonly source: Source;
  readonly names: Names;
  readonly trace: Trace;
  readonly seen: Seen;
  readonly costs: Costs;
  /** The compute capability, such as 90. */
  readonly arch: number;
  /** What the text lacks, assumed or given. */
  readonly inputs: readonly Input[];
  /** Every source of the project that has the header, if they can all be read. */
  readonly projectOf: (header: string) => readonly SourceFile[] | undefined;
  /** Set for the Python DSL, whose `source` has the texts and no syntax. */
  readonly python?: PythonSource;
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

/** One way to fix a subject, before any run. */
export interface Proposal {
  /** It gives elements other places in shared memory, or hands the same work to other threads. */
  readonly moves: 'elements' | 'threads';
  readonly plans: () => readonly Plan[];
  /** The members that it moves, if the others use the same memory at another time. */
  readonly apart?: readonly Member[];
  /** Set if another edit of the same memory may follow it. */
  readonly isFirstStep?: boolean;
  readonly predict: (member: Member) => Count;
  readonly extraBytes: number;
  readonly describe: (extraBytes: number) => Pick<Candidate, 'kind' | 'title' | 'description' | 'layout' | 'swizzle'>;
}

/** What one source expression lays out, and how to write another layout for it. */
export interface Subject {
  readonly span: Span;
  readonly members: readonly Member[];
  /** Those that the search looks at, where instances of a template differ in their sizes. By default all. */
  readonly searched?: readonly Member[];
  readonly search: SearchOptions;
  /** Set where padding is a change of one length, which is simpler than a swizzle at every use. */
  readonly prefersPadding?: boolean;
  /** The new layout or index map, as text. */
  layoutUnder(remap: Remap): string;
  /** In the order in which to try them. */
  plans(remap: Remap): readonly Plan[];
  /** The tensor that a member goes through, as it was made. */
  tileOf?(member: Member): Tensor | undefined;
  /** Edits that the source invites, which come first among equals. */
  readonly invited?: () => readonly Proposal[];
  /** Other edits than a new place for each element. */
  readonly more?: () => readonly Proposal[];
  /** The same accesses under expressions nearer to their tensors, for when one layout cannot serve them all. */
  split?(): readonly Subject[];
  /** For parts of one storage that the same code reaches: all of it, for when none can change alone. They share this function. */
  readonly whole?: () => Subject | undefined;
}

/** Ends the making of a plan. The message says why no safe edit exists. */
export class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason);
}

/** The result, or the reason for which it was refused. */
export function unlessRefused<T>(make: () => T): T | string {
  try {
    return make();
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

/** Refuses what is not typed in a file. `word` must be part of the text, which it is not in a macro's use. */
export function requireWritten(source: Source, span: Span, word: string, what: string): void {
  if (!source.texts.has(span.file) || !source.textOf(span).includes(word))
    refuse(`${what} comes from a macro or a library (${source.placeOf(span)})`);
}
