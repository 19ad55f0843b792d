import { greatest } from 'd3';
import { count } from '../algebra/format.ts';
import { type AccessSummary, type AnalysedReport, type Cost, costOf, isConflict } from '../analysis/access/summary.ts';
import type { Caller, Coverage, CoverageGap } from '../machine/report.ts';
import { type Span, encloses } from '../machine/span.ts';
import type { Cursor } from './choice.ts';

// Which memory access is meant, and how its verdict is worded.

export type Tone = 'conflict' | 'wasteful' | 'unknown' | 'clean';

export const TONES: Readonly<Record<Coverage['verdict'], Tone>> = {
  clean: 'clean',
  conflicts: 'conflict',
  incomplete: 'unknown',
};

export const GAP_WORDS: Readonly<Record<CoverageGap['kind'], string>> = {
  kernel: 'not run',
  unreached: 'not reached',
  unknown: 'not followed',
  data: 'from data',
  rounds: 'skipped',
  assumed: 'guessed',
};

export function costTone({ wavefronts, ideal }: Cost): Tone {
  return wavefronts > ideal ? 'conflict' : 'clean';
}

const isIdealAsGuessed = (access: AccessSummary): boolean => access.proviso !== undefined && !isConflict(access);

export function toneOf(access: AccessSummary): Tone {
  const { sectors, idealSectors, unknown } = access;
  const cost = costOf(access);
  if (cost) return access.isConjecture || isIdealAsGuessed(access) ? 'unknown' : costTone(cost);
  if ((access.addresses ?? 1) > 1) return 'wasteful';
  if (sectors === undefined || idealSectors === undefined) return unknown === undefined ? 'clean' : 'unknown';
  return sectors > idealSectors ? 'wasteful' : 'clean';
}

export function costText({ wavefronts, ideal }: Cost): string {
  return `${count(wavefronts, 'wavefront')}, ideal ${ideal}`;
}

export function verdictText(access: AccessSummary): string {
  const { sectors, idealSectors, unknown, merged, condition, proviso } = access;
  const cost = costOf(access);
  if (cost) {
    const vectors = merged ? `, as ${merged.bytes}-byte vectors` : '';
    const guess = isIdealAsGuessed(access) ? ', as guessed' : proviso ? `, ${proviso}` : '';
    return `${condition === undefined ? '' : 'up to '}${costText(cost)}${vectors}${guess}${access.accepted ? ', accepted' : ''}`;
  }
  if (access.addresses) return access.addresses > 1 ? `${access.addresses} addresses, ideal 1` : 'broadcast';
  if (sectors !== undefined) return `${count(sectors, 'sector')}, ideal ${idealSectors}`;
  return unknown === undefined ? 'no count' : `unknown: ${unknown}`;
}

const toneRanks: Record<Tone, number> = { conflict: 3, unknown: 2, wasteful: 1, clean: 0 };

/** The higher, the more an access deserves to be the one shown. */
export function priority(access: AccessSummary): number {
  const size = access.excess ?? (access.sectors ?? 0) - (access.idealSectors ?? 0);
  // It only breaks ties between accesses of one tone.
  const excess = 20 * Math.log2(1 + Math.max(0, size));
  const rank = toneRanks[isIdealAsGuessed(access) ? 'clean' : toneOf(access)];
  return 10_000 * Number(access.space === 'shared') + 1000 * rank + excess;
}

export function isUnder(span: Span, { line, column = 0 }: Cursor): boolean {
  return encloses(span, { file: span.file, line, column, endLine: line, endColumn: column });
}

/** Of the accesses on the cursor's line: a shared one before a global one, then the one under the cursor, then the worst. */
export function accessAt(report: AnalysedReport, cursor: Cursor, shown?: AccessSummary): AccessSummary | undefined {
  const { line } = cursor;
  return greatest(
    report.accesses.filter((access) => access.line <= line && line <= access.endLine),
    (access) => priority(access) + 5000 * Number(isUnder(access, cursor)) + 4000 * Number(access.id === shown?.id),
  );
}

/** The worst conflict inside a function that one of these calls leads to. */
export function conflictCalledAt(
  report: AnalysedReport,
  isCall: (caller: Caller) => boolean,
): AccessSummary | undefined {
  const called = report.accesses.filter((access) => access.callers.some(isCall));
  return greatest(
    called.filter((access) => toneOf(access) === 'conflict'),
    priority,
  );
}
