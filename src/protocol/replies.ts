import type { Diagnostic } from '../machine/report.ts';
import type { Span } from '../machine/span.ts';
import type { JobKind } from './requests.ts';

// What the routes answer, and what `--json` prints. Fields may be added, and none may go.

export interface ToolStatus {
  readonly id: 'gpu' | 'driver' | 'nvcc' | 'compiler' | 'ncu' | 'cutlass' | 'cublas' | 'dsl';
  readonly label: string;
  /** Its version and place. Absent if it is missing, and `advice` then says how to get it. */
  readonly found?: string;
  readonly advice?: string;
}

export interface Status {
  readonly name: 'cutescope';
  readonly version: string;
  /** The GPU's name and compute capability, such as 90. */
  readonly gpu?: { readonly name: string; readonly cc: number };
  readonly tools: readonly ToolStatus[];
  /** For each job, the labels of the tools that it needs and that are missing. */
  readonly lacks: Readonly<Record<JobKind, readonly string[]>>;
}

export interface RunResult {
  /** Null if a signal ended the program. */
  readonly exitCode: number | null;
  readonly signal?: string;
}

/** `unchecked` has no bearing on whether we are right, and comes with a note that says why. */
export type Agreement = 'equal' | 'different' | 'unchecked';

export interface PrintedValue {
  readonly text: string;
  /** In elements from the start of the buffer. */
  readonly offset?: number;
}

export interface VerifiedValue {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly scope: string;
  readonly agreement: Agreement;
  readonly ours?: PrintedValue;
  readonly real?: PrintedValue;
  readonly note?: string;
}

export interface VerifyResult {
  /** The compiler, the headers and where the code ran. */
  readonly method: string;
  readonly values: readonly VerifiedValue[];
}

export interface Wavefronts {
  /** Warp-wide instructions; the other two are sums over them. */
  readonly instructions: number;
  readonly wavefronts: number;
  readonly ideal: number;
}

export interface MeasuredLine {
  /** For people: its name and where it is launched. */
  readonly kernel: string;
  readonly file: string;
  readonly line: number;
  /** `ld`, `st`, `ldmatrix`, `stmatrix`, `cp.async` or `atomic`. */
  readonly op: string;
  readonly agreement: Agreement;
  /** Of the block and the loop rounds that cutescope ran. */
  readonly predicted?: Wavefronts;
  /** Of the whole launch. */
  readonly measured?: Wavefronts;
  readonly note?: string;
}

export interface MeasureResult {
  readonly method: string;
  readonly lines: readonly MeasuredLine[];
}

/** Entry `thread * values + value` of each list is a column-major index into the tile, or -1 for none. */
export interface ProbedOperand {
  readonly name: string;
  readonly rows: number;
  readonly columns: number;
  readonly values: number;
  readonly found: readonly number[];
  readonly expected: readonly number[];
}

export interface ProbedAtom {
  readonly name: string;
  readonly ptx: string;
  readonly agreement: Agreement;
  readonly operands: readonly ProbedOperand[];
  readonly note?: string;
}

export interface ProbeResult {
  readonly method: string;
  readonly atoms: readonly ProbedAtom[];
}

export interface Timing {
  readonly milliseconds: number;
  readonly tflops: number;
}

export interface GemmResult {
  readonly gpu: string;
  readonly kernel: Timing;
  /** Absent if cuBLAS is missing or lacks these types. The reference is then a plain kernel in double precision. */
  readonly cublas?: Timing;
  /** The largest difference from the reference, over the reference's largest magnitude. Null if it is not a number. */
  readonly error: number | null;
  readonly tolerance: number;
  readonly correct: boolean;
}

export interface Results {
  readonly run: RunResult;
  readonly verify: VerifyResult;
  readonly measure: MeasureResult;
  readonly probe: ProbeResult;
  readonly gemm: GemmResult;
}

export type JobState = 'queued' | 'running' | 'done' | 'failed' | 'cancelled';

export interface Job<Kind extends JobKind = JobKind> {
  readonly id: string;
  readonly kind: Kind;
  readonly state: JobState;
  /** What it is doing or waiting for. */
  readonly step: string;
  /** The compiler's, on the user's lines. */
  readonly diagnostics: readonly Diagnostic[];
  /** The code that was written to start a text with no `main`. */
  readonly harness?: string;
  readonly result?: Results[Kind];
  readonly error?: string;
  /** Set if a `run` failed only for want of a GPU. */
  readonly isCompiledOnly?: boolean;
}

export type Stream = 'stdout' | 'stderr' | 'compiler';

/** One line of a job's events. The last is a `job` whose state is final. */
export type JobEvent<Kind extends JobKind = JobKind> =
  | { readonly type: 'job'; readonly job: Job<Kind> }
  | { readonly type: 'output'; readonly stream: Stream; readonly text: string };

export function isOver({ state }: Pick<Job, 'state'>): boolean {
  return state !== 'queued' && state !== 'running';
}

/** All of a line but its indentation. A tool's columns are no guide, since code may have been added to the line. */
export function lineSpan(text: string, file: string, line: number): Span {
  const own = text.split(/\r\n?|\n/, line)[line - 1] ?? '';
  return { file, line, column: Math.max(0, own.search(/\S/)) + 1, endLine: line, endColumn: own.length + 1 };
}

/** Such as "12 equal, 1 different". */
export function tally(rows: readonly { readonly agreement: Agreement }[]): string {
  const counts = (['equal', 'different', 'unchecked'] as const).flatMap((agreement) => {
    const count = rows.filter((row) => row.agreement === agreement).length;
    return count > 0 ? [`${count} ${agreement}`] : [];
  });
  return counts.join(', ') || 'nothing to compare';
}

/** Such as "32 (ideal 1)": the mean of one instruction. */
export function wavefrontsText({ instructions, wavefronts, ideal }: Wavefronts): string {
  const mean = (sum: number): number => Number((sum / instructions).toFixed(2));
  return `${mean(wavefronts)} (ideal ${mean(ideal)})`;
}

export function printedValueText({ text, offset }: PrintedValue): string {
  return [text.trim(), offset === undefined ? '' : `at ${offset}`].filter(Boolean).join(' ');
}
