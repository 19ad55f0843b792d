import { callersOf, type Outcome } from '../../machine/outcome.ts';
import type { Diagnostic } from '../../machine/report.ts';
import type { Access, AsyncAccess, Gap, Trace } from '../../machine/trace.ts';
import { accessText, costFindings } from './cost-findings.ts';
import type { Excerpts } from './excerpts.ts';
import { type Finding, diagnosticsOf } from './finding.ts';
import { type Merged, mergedCosts } from './merging.ts';
import { caveatsOf, costText, coverageOf, mergedNote } from './notes.ts';
import { ownershipFindings } from './ownership.ts';
import type { AccessSummary } from './summary.ts';
import { bufferName } from './tile.ts';
import { Unknowns } from './unknowns.ts';
import { Judge, type Verdict } from './verdict.ts';

export interface AccessAnalysis {
  readonly accesses: readonly AccessSummary[];
  readonly diagnostics: readonly Diagnostic[];
}

type Place = Pick<AccessSummary, 'id' | 'file' | 'line' | 'column' | 'endLine' | 'endColumn' | 'launch' | 'callers'>;

function placeOf({ span, path }: Access | AsyncAccess | Gap, id: number): Place {
  const { file, line, column, endLine, endColumn } = span;
  return { id, file, line, column, endLine, endColumn, launch: path.launch?.index ?? 0, callers: callersOf(path) };
}

function countsOf(access: Access, verdict: Verdict, merged: Merged | undefined): Partial<AccessSummary> {
  const { wavefronts, ideal, total } = verdict;
  if (access.pointer.buffer.space !== 'shared') return { sectors: wavefronts, idealSectors: ideal };
  return {
    wavefronts,
    ideal,
    total,
    ...(merged && { merged: { wavefronts: merged.wavefronts, ideal: merged.ideal, bytes: merged.bytes } }),
  };
}

function gapSummary(trace: Trace, gap: Gap, id: number): AccessSummary {
  return {
    ...placeOf(gap, id),
    op: gap.kind?.op ?? 'unknown',
    space: gap.pointer?.buffer.space ?? gap.kind?.space ?? 'shared',
    buffer: gap.pointer ? bufferName(gap.pointer) : '?',
    bytes: gap.kind?.bytes ?? 0,
    unknown: gap.cause.text,
    covers: coverageOf(trace, gap.span, gap.path),
    notes: [
      ...(gap.pointer || gap.kind ? [] : ['It is not known whether this is shared memory.']),
      ...(/TMA|\btma|_tma|GMMA|wgmma|tcgen05|cp\.async\.bulk/.test(gap.cause.text)
        ? ['TMA and wgmma were not measured.']
        : []),
    ],
  };
}

function asyncSummary(trace: Trace, access: AsyncAccess, id: number): AccessSummary {
  const { op, pointer, span, path } = access;
  return {
    ...placeOf(access, id),
    op,
    space: pointer.buffer.space,
    buffer: bufferName(pointer),
    bytes: 0,
    covers: coverageOf(trace, span, path),
    notes: ['TMA, wgmma and tcgen05 move whole tiles without an address from each lane, so they have no count.'],
  };
}

/** A verdict on every access of a run, and what is wrong with them. */
export function analyseAccesses(outcome: Outcome, excerpts: Excerpts): AccessAnalysis {
  const { trace } = outcome;
  const judge = new Judge();
  const merges = mergedCosts(judge, trace.accesses);
  const unknowns = new Unknowns(trace, excerpts);
  const findings: Finding[] = [];
  const accesses = trace.accesses.map((access, id): AccessSummary => {
    const { op, bytes, pointer, span, path } = access;
    const { space } = pointer.buffer;
    const verdict = judge.verdict(access, space, access.instructions);
    const merged = merges.get(access);
    const notes = [...caveatsOf(access, verdict), ...(merged ? [mergedNote(merged, access)] : [])];
    const covers = coverageOf(trace, span, path, access);
    const row = { ...placeOf(access, id), op, space, buffer: bufferName(pointer), bytes };
    if (verdict && !access.unknown && !access.condition) {
      findings.push(...costFindings(access, verdict, merged));
      return { ...row, ...countsOf(access, verdict, merged), covers, notes };
    }
    const unknown =
      access.condition && !access.unknown
        ? `which threads take part is not known: ${access.condition.text}`
        : unknowns.causeFor(access).text;
    if (verdict && access.lacksFrom === undefined)
      notes.push(`If every thread that may take part does, it takes ${costText(verdict, access)}.`);
    if (space === 'shared')
      findings.push({
        severity: 'info',
        place: access,
        message: `the cost of this ${accessText(access)} is unknown: ${unknown}`,
      });
    return { ...row, unknown, covers, notes };
  });
  const gaps = [...trace.gaps, ...unknowns.lostViews()];
  for (const gap of gaps) {
    accesses.push(gapSummary(trace, gap, accesses.length));
    if (gap.kind?.space === 'shared')
      findings.push({
        severity: 'info',
        place: gap,
        message: `the cost of this ${gap.kind.op} is unknown: ${gap.cause.text}`,
      });
  }
  for (const access of trace.asyncAccesses) accesses.push(asyncSummary(trace, access, accesses.length));
  return { accesses, diagnostics: diagnosticsOf([...findings, ...ownershipFindings(outcome, judge.patterns, gaps)]) };
}
