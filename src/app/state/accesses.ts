import { greatest } from 'd3';
import { count } from '../../algebra/format.ts';
import type { AccessSummary, AnalysedReport, Cost } from '../../analysis/access/summary.ts';
import type { Caller } from '../../machine/report.ts';
import { callPath, type Cursor } from './choice.ts';
import type { AccessKey } from './workspace.ts';

// Which memory access is meant, and how its verdict is worded.

export type Tone = 'conflict' | 'wasteful' | 'unknown' | 'clean';

export function costTone({ wavefronts, ideal }: Cost): Tone {
  return wavefronts > ideal ? 'conflict' : 'clean';
}

export function toneOf({ wavefronts, ideal, sectors, idealSectors, unknown }: AccessSummary): Tone {
  if (wavefronts !== undefined && ideal !== undefined) return costTone({ wavefronts, ideal });
  if (sectors === undefined || idealSectors === undefined) return unknown === undefined ? 'clean' : 'unknown';
  return sectors > idealSectors ? 'wasteful' : 'clean';
}

export function costText({ wavefronts, ideal }: Cost): string {
  return `${count(wavefronts, 'wavefront')}, ideal ${ideal}`;
}

export function verdictText({ wavefronts, ideal, sectors, idealSectors, unknown }: AccessSummary): string {
  if (wavefronts !== undefined && ideal !== undefined) return costText({ wavefronts, ideal });
  if (sectors !== undefined) return `${count(sectors, 'sector')}, ideal ${idealSectors}`;
  return unknown === undefined ? 'no count' : `unknown: ${unknown}`;
}

const toneRanks: Record<Tone, number> = { conflict: 3, unknown: 2, wasteful: 1, clean: 0 };

/** The higher, the more an access deserves to be the one shown. */
export function urgency(access: AccessSummary): number {
  const excess = (access.wavefronts ?? access.sectors ?? 0) - (access.ideal ?? access.idealSectors ?? 0);
  return 10_000 * Number(access.space === 'shared') + 1000 * toneRanks[toneOf(access)] + excess;
}

function agrees(access: AccessSummary, key: Omit<AccessKey, 'nth'>): boolean {
  const { op, buffer, launch } = access;
  return op === key.op && buffer === key.buffer && launch === key.launch && callPath(access) === key.calls;
}

export function accessKey(report: AnalysedReport, access: AccessSummary): AccessKey {
  const key = { op: access.op, buffer: access.buffer, launch: access.launch, calls: callPath(access) };
  return { ...key, nth: report.accesses.slice(0, access.id).filter((other) => agrees(other, key)).length };
}

export function resolveAccess(report: AnalysedReport, key: AccessKey): AccessSummary | undefined {
  return report.accesses.filter((access) => agrees(access, key))[key.nth];
}

/** Of the accesses on the cursor's line: a shared one before a global one, then the one under the cursor, then the worst. */
export function accessAt(
  report: AnalysedReport,
  { line, column = 0 }: Cursor,
  shown?: AccessSummary,
): AccessSummary | undefined {
  const isUnder = (access: AccessSummary): boolean =>
    (line > access.line || column >= access.column) && (line < access.endLine || column <= access.endColumn);
  return greatest(
    report.accesses.filter((access) => access.line <= line && line <= access.endLine),
    (access) => urgency(access) + 5000 * Number(isUnder(access)) + 4000 * Number(access.id === shown?.id),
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
    urgency,
  );
}
