import type { Caller, Coverage, Report, Space } from '../../machine/report.ts';
import type { Span } from '../../machine/span.ts';
import type { CauseKind } from '../../tensor/cause.ts';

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
  readonly space: Space | 'constant';
  readonly buffer: string;
  /** For each thread. */
  readonly bytes: number;
  /** For global memory: the 32-byte sectors that the worst warp-wide instruction touches, and the fewest that could hold its bytes. */
  readonly sectors?: number;
  readonly idealSectors?: number;
  /** For constant memory: the most addresses that a warp reads at once. They are served one after another. */
  readonly addresses?: number;
  /** Set if the compiler will merge a thread's neighbouring accesses: the worst merged instruction, which is the verdict. */
  readonly merged?: Cost & { readonly bytes: number };
  /** For shared memory: the sums over all warps and all instructions that were run. */
  readonly total?: Cost;
  /** Why there is no verdict. The counts are then absent. */
  readonly unknown?: string;
  /** Why it is not known which threads take part. The counts are then those of all that may, and so upper bounds. */
  readonly condition?: string;
  /** The kind of `unknown` or `condition`. */
  readonly cause?: CauseKind;
  /** The guesses that the counts rest on, such as `if BK = 32`. */
  readonly proviso?: string;
  /** For a conflict: an estimate of its wavefronts above the ideal, over all blocks and rounds of the launch. */
  readonly excess?: number;
  /** Set for a conflict that a comment accepts. It does not count against the verdict. */
  readonly accepted?: boolean;
  /** Set for a conflict that comes from a guessed argument, such as a pitch. It is a gap, and not the program's fault. */
  readonly isConjecture?: boolean;
  /** Set if the block that is shown does not reach it. */
  readonly isUnreached?: boolean;
  /** The block and the loop rounds that the verdict covers, as a phrase. */
  readonly covers: string;
  /** Sentences that qualify the count, such as that this instruction was not measured. */
  readonly notes: readonly string[];
}

/** The count by which a shared access is judged. */
export function costOf({ merged, wavefronts, ideal }: AccessSummary): Cost | undefined {
  return merged ?? (wavefronts === undefined || ideal === undefined ? undefined : { wavefronts, ideal });
}

export function isConflict(access: AccessSummary): boolean {
  const cost = costOf(access);
  return cost !== undefined && cost.wavefronts > cost.ideal;
}

export function isFinding(access: AccessSummary): boolean {
  return isConflict(access) && !access.accepted && !access.isConjecture;
}

/** A report with its memory accesses. Their findings are among its diagnostics. */
export interface AnalysedReport extends Report, Coverage {
  readonly accesses: readonly AccessSummary[];
}
