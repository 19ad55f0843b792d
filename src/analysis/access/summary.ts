import type { Caller, Report, Space } from '../../machine/report.ts';
import type { Span } from '../../machine/span.ts';

/** The cost of one warp-wide instruction on shared memory. It is a conflict if `wavefronts` is above `ideal`. */
export interface Cost {
  readonly wavefronts: number;
  readonly ideal: number;
}

/** One place in the source, on one call path, that reads or writes one shared or global buffer. */
export interface AccessSummary extends Span, Partial<Cost> {
  /** Its index in `AnalysedReport.accesses`. Those of `Trace.accesses` come first, in the same order. */
  readonly id: number;
  readonly launch: number;
  /** Outermost first. */
  readonly callers: readonly Caller[];
  /** `ld`, `st`, `ldmatrix`, `stmatrix`, `cp.async` or `atomic`; `unknown` for code that was not followed. */
  readonly op: string;
  readonly space: Space;
  readonly buffer: string;
  /** For each thread. */
  readonly bytes: number;
  /** For global memory: the 32-byte sectors that the worst warp-wide instruction touches, and the fewest that could hold its bytes. */
  readonly sectors?: number;
  readonly idealSectors?: number;
  /** Set if the compiler may merge a thread's neighbouring accesses: the cost of the worst merged instruction. */
  readonly merged?: Cost & { readonly bytes: number };
  /** For shared memory: the sums over all warps and all instructions that were run. */
  readonly total?: Cost;
  /** Why there is no verdict. The counts are then absent. */
  readonly unknown?: string;
  /** The block and the loop rounds that the verdict covers, as a phrase. */
  readonly covers: string;
  /** Sentences that qualify the count, such as that this instruction was not measured. */
  readonly notes: readonly string[];
}

/** A report with its memory accesses. Their findings are among its diagnostics. */
export interface AnalysedReport extends Report {
  readonly accesses: readonly AccessSummary[];
}
