import { greatest, group, sum } from 'd3';
import { count } from '../../algebra/format.ts';
import { type AnalysedReport, isFinding } from '../../analysis/access/summary.ts';
import { distinctGaps, sharedAccesses, verdictOf } from '../../analysis/coverage/verdict.ts';
import type { Coverage, LaunchSummary } from '../../machine/report.ts';

// The verdict on each launch, and which launch tells most.

export interface LaunchVerdict {
  readonly index: number;
  readonly launch: LaunchSummary;
  readonly verdict: Coverage['verdict'];
  readonly text: string;
  readonly accesses: number;
  /** Its wavefronts above the ideal. */
  readonly excess: number;
}

export function launchVerdicts({ launches, accesses, gaps, isPending, isPartial }: AnalysedReport): LaunchVerdict[] {
  const byLaunch = group(sharedAccesses(accesses), ({ launch }) => launch);
  return launches.map((launch, index) => {
    const own = byLaunch.get(index) ?? [];
    const open = distinctGaps(gaps.filter((gap) => gap.launch === index));
    const conflicts = own.filter(isFinding);
    const verdict = verdictOf(own, open, isPending);
    const none = isPartial ? 'checking…' : 'no shared access';
    const all = own.length === 0 ? none : `${own.length} shared ${own.length === 1 ? 'access' : 'accesses'}`;
    const found =
      conflicts.length > 0
        ? count(conflicts.length, 'conflict')
        : verdict === 'clean' && own.length > 0 && 'no conflict';
    const text = [found && own.length > 0 ? `${found} in ${all}` : all, open.length > 0 && count(open.length, 'gap')];
    return {
      index,
      launch,
      verdict,
      text: text.filter(Boolean).join(', '),
      accesses: own.length,
      excess: sum(conflicts, ({ excess }) => excess),
    };
  });
}

/** The launch whose conflicts cost most, and with none, the one with the most shared accesses. */
export function tellingLaunch(report: AnalysedReport): number | undefined {
  // TMA and wgmma have no count, and so show only among all the accesses.
  const all = ({ index }: LaunchVerdict): number => report.accesses.filter(({ launch }) => launch === index).length;
  return greatest(launchVerdicts(report), (a, b) => a.excess - b.excess || a.accesses - b.accesses || all(a) - all(b))
    ?.index;
}
