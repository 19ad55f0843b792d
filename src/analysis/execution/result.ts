import type { Diagnostic, Dim3, LaunchSummary } from '../../machine/report.ts';
import type { Span } from '../../machine/span.ts';
import type { Fault, Party } from '../../machine/fault.ts';
import type { Picture, PictureRequest } from '../pictures/picture.ts';

// What goes into an execution and comes out of it. It is plain data, and crosses the worker boundary.

export const PATTERNS = ['counting', 'random', 'identity', 'ones', 'zeros'] as const;
export type Pattern = (typeof PATTERNS)[number];

/** The numbers of a `.npy` or CSV file, last index fastest. */
export interface Table {
  readonly file: string;
  readonly shape: readonly number[];
  readonly values: Float64Array;
}

export const ORDERS = ['row-major', 'column-major'] as const;
export type Order = (typeof ORDERS)[number];

export const REFERENCES = ['gemm', 'gemm-add', 'gemm-relu', 'copy', 'transpose'] as const;
export type Reference = (typeof REFERENCES)[number];

export interface Settings {
  /** An index into the launches that `inspect` lists. By default the first that multiplies, or else has most operands. */
  readonly launch?: number;
  /** By operand. One that is left out keeps what the program gave it, and is random if that is nothing. */
  readonly inputs?: Readonly<Record<string, Pattern | Table>>;
  /** How an operand's data lies in memory, whatever the kernel's tensor says. */
  readonly orders?: Readonly<Record<string, Order>>;
  readonly seed?: number;
  /** By default, the one that fits the operands. */
  readonly reference?: Reference | Table | 'none';
  /** The operand to compare. By default the first that is written, and that a file of expected values fits. */
  readonly output?: string;
  /** What earlier runs of this program found. The one for this launch fills in the reference and the orders. */
  readonly held?: readonly Finding[];
}

export interface OperandSummary {
  readonly name: string;
  readonly type: string;
  readonly shape: readonly number[];
  /** Absent if it is neither. */
  readonly order?: Order;
  /** The tensor that its shape comes from. Absent if the shape is assumed. */
  readonly tensor?: string;
  /** The order of that tensor. */
  readonly ownOrder?: Order;
  /** Whether a setting gave `order`. */
  readonly isOrderGiven: boolean;
  readonly isRead: boolean;
  readonly isWritten: boolean;
  /** `program`, a pattern, or the name of a file. Absent if it held nothing. */
  readonly source?: string;
}

export interface Mismatch {
  readonly cell: readonly number[];
  /** Absent if it is unknown or was never written. */
  readonly value?: number;
  readonly expected: number;
}

export interface Comparison {
  readonly output: string;
  /** Such as `C = A·Bᵀ`. */
  readonly formula: string;
  readonly cells: number;
  readonly wrong: number;
  /** Of the wrong ones, those that have no known value. */
  readonly unknown: number;
  /** Among the right ones. */
  readonly largestError: number;
  readonly first: readonly Mismatch[];
}

/** A smaller problem: new arguments of `main`, inputs, or edits of numbers in the text. */
export interface Shrinking {
  readonly description: string;
  readonly args?: readonly string[];
  readonly lets?: Readonly<Record<string, string>>;
  readonly text?: string;
}

export interface Refusal {
  readonly reason: string;
  readonly shrinking?: Shrinking;
}

/** What a kernel was found to compute, and how its data lay. Later runs can be held to the same. */
export interface Finding {
  /** The kernel with its operands, such as `turn(in, out)`. A second launch of it is `turn(in, out) 2`. */
  readonly kernel: string;
  /** Absent if a file gave the expected values. */
  readonly reference?: Reference;
  readonly orders: Readonly<Record<string, Order>>;
}

export interface ExecutionReport {
  /** `clean` only if every check ran on all of the program, and none gave a warning. */
  readonly verdict: 'clean' | 'faulty' | 'incomplete';
  /** Why it is not all checked. */
  readonly unchecked: readonly string[];
  /** Set if every cell agrees with a reference that nobody gave. */
  readonly found?: Finding;
  /** What the reference was taken from, if that is an earlier run. */
  readonly held?: Finding;
  readonly launches: readonly LaunchSummary[];
  /** The one that the inputs and the comparison are about. Absent if it was not reached. */
  readonly launch?: number;
  readonly operands: readonly OperandSummary[];
  readonly comparison?: Comparison;
  readonly faults: readonly Fault[];
  /** Those that are not faults. */
  readonly diagnostics: readonly Diagnostic[];
  readonly output: string;
  readonly notes: readonly string[];
}

export interface Progress {
  /** From 0 to 1, by an estimate. */
  readonly done: number;
  readonly doing: string;
}

export interface Writer extends Party {
  /** Such as `k = 2`. */
  readonly round: string;
  /** How often its block had run that statement before. */
  readonly visit: number;
}

export interface ValuesRequest extends Omit<PictureRequest, 'binding' | 'round'> {
  /** An operand; at a line, also any tensor, array or number. */
  readonly name?: string;
  /** Absent for the end of the launch. */
  readonly at?: { readonly file?: string; readonly line: number; readonly visit: number; readonly block: Dim3 };
}

export interface Values {
  readonly name: string;
  /** What else can be shown here. */
  readonly names: readonly string[];
  /** Has one grid, with `contents`, or none. */
  readonly picture: Picture;
  /** The statement after which the values were taken, and a label for each time that the block runs it. */
  readonly stop?: { readonly span: Span; readonly visit: number; readonly visits: readonly string[] };
}
