import type { Dim3 } from '../../machine/report.ts';

export const TILE_SCHEDULERS = ['Default', 'Persistent', 'StreamK'] as const;

/** The name of CUTLASS's default kernel and epilogue schedules. */
export const AUTO = 'ScheduleAuto';

export interface OperandFacts {
  readonly name: 'A' | 'B' | 'C';
  readonly bits: number;
  /** In elements. Absent for the widest that the type allows. */
  readonly alignment?: number;
  /** The extent of its contiguous mode, where the problem is known. */
  readonly leading?: { readonly mode: string; readonly extent: number };
}

/** A GEMM kernel, as CUTLASS's Python interface describes one. */
export interface Configuration {
  readonly cc: number;
  readonly tile: Dim3;
  /** CUTLASS's checks share the tile among the blocks of the cluster. `block` takes it as each block's own. */
  readonly tileOf: 'cluster' | 'block';
  /** A and B, and perhaps C. */
  readonly operands: readonly OperandFacts[];
  /** 0 leaves the count to CUTLASS. */
  readonly stages: number;
  readonly cluster: readonly number[];
  /** Bytes that each stage takes besides its elements and barriers, such as padding. */
  readonly spareBytes?: number;
  readonly kernelSchedule?: string;
  readonly epilogueSchedule?: string;
  readonly tileScheduler?: (typeof TILE_SCHEDULERS)[number];
}

export interface Verdict {
  readonly check: string;
  readonly valid: boolean;
  /** What the configuration has. */
  readonly found: string;
  readonly limit: string;
  /** For an invalid one: the valid choice that is closest to it. */
  readonly nearest?: string;
  /** What the check lets pass, and a GPU may still refuse. */
  readonly warning?: string;
}

/** Two blocks of a Blackwell cluster share each MMA. */
export function isPaired({ kernelSchedule = AUTO }: Configuration): boolean {
  return /(?<!\d)2Sm/.test(kernelSchedule);
}
