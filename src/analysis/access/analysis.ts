import { type Outcome, callersOf } from '../../machine/outcome.ts';
import type { Diagnostic } from '../../machine/report.ts';
import { type Access, type AsyncAccess, type Gap, type Trace, accessesByLaunch } from '../../machine/trace.ts';
import { isAccepted } from './acceptance.ts';
import { accessText, coalescingFindings, conflictFindings } from './cost-findings.ts';
import type { Excerpts } from './excerpts.ts';
import { excessOverLaunch } from './excess.ts';
import { type Finding, diagnosticsOf } from './finding.ts';
import { guessesOf, provisoOf, restsOnMadeUpArgument } from './guesses.ts';
import { type Merged, mergedCosts } from './merging.ts';
import { caveatsOf, coverageOf, mergedNote, originNotes } from './notes.ts';
import { ownershipFindings } from './ownership.ts';
import type { AccessSummary } from './summary.ts';
import { mostAddresses } from './constant.ts';
import { bufferName } from './tile.ts';
import type { Unknowns } from './unknowns.ts';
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

function sharedCounts(
  trace: Trace,
  access: Access,
  verdict: Verdict,
  merged: Merged | undefined,
): Partial<AccessSummary> {
  const { wavefronts, ideal, total } = verdict;
  const judged = merged ?? verdict;
  // Each of the accesses that make up a vector bears its share.
  const share = merged ? access.instructions.length / merged.parts : 1;
  return {
    wavefronts,
    ideal,
    total,
    ...(merged && { merged: { wavefronts: merged.wavefronts, ideal: merged.ideal, bytes: merged.bytes } }),
    ...(judged.wavefronts > judged.ideal && {
      excess: Math.ceil(share * excessOverLaunch(trace, access, judged.total)),
    }),
    ...(access.instructions[0].rerun && access.lacksFrom === undefined && { isUnreached: true }),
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
    cause: gap.cause.kind,
    notes: gap.pointer || gap.kind ? [] : ['It is not known whether this is shared memory.'],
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
export function analyseAccesses(outcome: Outcome, unknowns: Unknowns, excerpts: Excerpts): AccessAnalysis {
  const { trace } = outcome;
  const judge = new Judge();
  const merges = new Map([...accessesByLaunch(trace).values()].flatMap((own) => [...mergedCosts(judge, own)]));
  const findings: Finding[] = [];
  const accesses = trace.accesses.map((access, id): AccessSummary => {
    const { op, bytes, pointer, span, path } = access;
    const { space, isConstant } = pointer.buffer;
    const verdict = judge.verdict(access, space, access.instructions);
    const merged = merges.get(access);
    const notes = caveatsOf(access, verdict);
    const row = {
      ...placeOf(access, id),
      op,
      space: isConstant ? ('constant' as const) : space,
      buffer: bufferName(pointer),
      bytes,
      covers: coverageOf(trace, span, path, access),
      notes,
    };
    if (!verdict || access.unknown) {
      const { kind, text } = unknowns.causeFor(access);
      if (space === 'shared')
        findings.push({
          severity: 'info',
          place: access,
          message: `the cost of this ${accessText(access)} is unknown: ${text}`,
        });
      return { ...row, unknown: text, cause: kind };
    }
    const { condition } = access;
    if (merged) notes.push(mergedNote(merged, access, verdict));
    if (condition)
      notes.push(
        `This is the count if every thread that may take part does. Which do is not known: ${condition.text}.`,
      );
    const bound = condition && { condition: condition.text, cause: condition.kind };
    if (isConstant) return { ...row, ...bound, addresses: mostAddresses(access.instructions) };
    if (space !== 'shared') {
      if (!condition) findings.push(...coalescingFindings(access, verdict, merged));
      return { ...row, ...bound, sectors: verdict.wavefronts, idealSectors: verdict.ideal };
    }
    const ofArguments = !!access.restsOnArguments;
    const proviso = access.needsOtherArguments
      ? 'if other arguments lead here'
      : path.launch && provisoOf(guessesOf(outcome, path.launch, ofArguments), path.launch, ofArguments);
    notes.push(...originNotes(access, verdict));
    const conflicts = conflictFindings(access, verdict, merged, proviso);
    const accepted =
      (conflicts.length > 0 && isAccepted(excerpts, access, (merged ?? verdict).wavefronts)) || undefined;
    const isConjecture = (conflicts.length > 0 && restsOnMadeUpArgument(access)) || undefined;
    if (!accepted)
      findings.push(
        ...conflicts.map((finding): Finding => (isConjecture ? { ...finding, severity: 'info' } : finding)),
      );
    return { ...row, ...bound, ...sharedCounts(trace, access, verdict, merged), proviso, accepted, isConjecture };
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
