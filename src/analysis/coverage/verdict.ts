import type { Diagnostic } from '../../machine/report.ts';
import { count } from '../../algebra/format.ts';
import type { Coverage, CoverageGap } from '../../machine/report.ts';
import { type AccessSummary, type AnalysedReport, isFinding } from '../access/summary.ts';

export function verdictOf(
  accesses: readonly AccessSummary[],
  gaps: readonly CoverageGap[],
  isPending: boolean,
): Coverage['verdict'] {
  return accesses.some(isFinding) ? 'conflicts' : gaps.length > 0 || isPending ? 'incomplete' : 'clean';
}

/** Those that have a count, or should have: TMA, wgmma and tcgen05 have none. */
export function sharedAccesses(accesses: readonly AccessSummary[]): AccessSummary[] {
  return accesses.filter(
    ({ space, wavefronts, unknown }) => space === 'shared' && (wavefronts ?? unknown) !== undefined,
  );
}

/** Launches of one kernel often have the same gap. */
export function distinctGaps(gaps: readonly CoverageGap[]): CoverageGap[] {
  return [...new Map(gaps.map((gap) => [JSON.stringify([gap.kind, gap.file, gap.line, gap.reason]), gap])).values()];
}

/** The gap to name first: a guess matters least. */
export function chiefGap(gaps: readonly CoverageGap[]): CoverageGap | undefined {
  return gaps.find(({ kind }) => kind !== 'assumed') ?? gaps.at(0);
}

export const missingBarrierIn = ({ diagnostics }: AnalysedReport): Diagnostic | undefined =>
  diagnostics.find(({ code, severity }) => code === 'missing-barrier' && severity === 'warning');

/** Such as `2 of 2 kernels, 14 of 14 shared accesses: no conflict`. */
export function verdictLine(report: AnalysedReport): string {
  const { verdict, kernels, launches, accesses, gaps } = report;
  const race = missingBarrierIn(report);
  const shared = sharedAccesses(accesses);
  if (launches.length === 0 && kernels.length === 0)
    return verdict === 'clean' ? 'No kernel, so there is nothing to count' : 'Nothing was analysed';
  const counted = shared.filter(({ unknown }) => unknown === undefined).length;
  const ran = kernels.filter((kernel) => kernel.launches.length > 0).length;
  const extent = [
    ...(kernels.length > 0 ? [`${ran} of ${count(kernels.length, 'kernel')}`] : []),
    shared.length === 0
      ? 'no shared access'
      : `${counted} of ${shared.length} shared ${shared.length === 1 ? 'access' : 'accesses'}`,
  ].join(', ');
  const accepted = shared.filter((access) => access.accepted).length;
  const besides = accepted > 0 ? ` besides ${accepted} accepted` : '';
  if (verdict === 'clean')
    return `${extent}: no conflict${besides}${race ? `, but line ${race.line} lacks a barrier` : ''}`;
  const open = count(distinctGaps(gaps).length, 'gap');
  if (verdict === 'incomplete') return `${extent}: incomplete, with ${open} and no conflict so far${besides}`;
  return `${extent}: ${count(shared.filter(isFinding).length, 'conflict')}${besides}${gaps.length > 0 ? `, and ${open}` : ''}`;
}

/** The conflicts, one for each line, operation and buffer of a launch, by their extra wavefronts over that launch. */
export function rankedConflicts(accesses: readonly AccessSummary[]): { access: AccessSummary; excess: number }[] {
  const rows = new Map<string, { access: AccessSummary; excess: number }>();
  for (const access of accesses.filter(isFinding)) {
    const key = JSON.stringify([access.launch, access.file, access.line, access.op, access.buffer]);
    const row = rows.get(key) ?? { access, excess: 0 };
    row.excess += access.excess ?? 0;
    rows.set(key, row);
  }
  return [...rows.values()].sort((a, b) => b.excess - a.excess);
}
