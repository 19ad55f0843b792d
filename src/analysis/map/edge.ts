import { count } from '../../algebra/format.ts';
import type { Access } from '../../machine/trace.ts';
import { type AccessSummary, type AnalysedReport, costOf } from '../access/summary.ts';
import { siteOf } from '../journey/journey.ts';
import type { Arc } from './graph.ts';
import type { EdgeVerdict, MapEdge } from './map.ts';

const RANKS: Readonly<Record<EdgeVerdict['tone'], number>> = { conflict: 3, unknown: 2, wasteful: 1, clean: 0 };

type Ranked = EdgeVerdict & { readonly excess: number };

function verdictOf(access: AccessSummary, { gaps, isPending }: AnalysedReport): Ranked {
  const { id, sectors, idealSectors = 0, proviso, file, line } = access;
  const cost = costOf(access);
  const verdict = (tone: EdgeVerdict['tone'], text: string, excess = 0): Ranked => ({ tone, text, excess, access: id });
  if (cost && cost.wavefronts > cost.ideal)
    return verdict(
      'conflict',
      `${count(cost.wavefronts, 'wavefront')}, ideal ${cost.ideal}`,
      cost.wavefronts / cost.ideal,
    );
  const isSure = !isPending && proviso === undefined && !gaps.some((gap) => gap.file === file && gap.line === line);
  if (cost) return isSure ? verdict('clean', 'no conflict') : verdict('unknown', 'no conflict seen');
  if (sectors === undefined)
    return verdict('unknown', `${access.space === 'shared' ? 'conflicts' : 'coalescing'} unknown`, 1);
  return sectors > idealSectors
    ? verdict('wasteful', `${count(sectors, 'sector')}, ideal ${idealSectors}`, sectors / idealSectors)
    : verdict(
        proviso === undefined ? 'clean' : 'unknown',
        proviso === undefined ? 'coalesced' : 'coalesced, as guessed',
      );
}

export function edgeOf(
  { uses }: Arc,
  summaryOf: (access: Access) => AccessSummary,
  report: AnalysedReport,
): Omit<MapEdge, 'from' | 'to'> {
  const instructions = uses.flatMap(({ step, ends }) =>
    ends.flatMap(({ accesses, instruction }) => [
      ...(instruction === undefined ? [] : [instruction]),
      ...accesses.map((access) => {
        const { op, matrices } = access;
        const { merged, bytes } = summaryOf(access);
        return matrices
          ? `${op}.x${matrices}${step.isTransposed ? '.trans' : ''}`
          : `${op} ${merged?.bytes ?? bytes} B`;
      }),
    ]),
  );
  const accesses = uses.flatMap(({ ends }) => ends.flatMap((end) => end.accesses)).map(summaryOf);
  const verdicts = [...new Set(accesses.map(({ space }) => space))].map((space): EdgeVerdict => {
    const own = accesses.filter((access) => access.space === space).map((access) => verdictOf(access, report));
    const [{ tone, text, access }] = own.sort((a, b) => RANKS[b.tone] - RANKS[a.tone] || b.excess - a.excess);
    return { tone, text, access };
  });
  const span = uses.at(0)?.step.span;
  return {
    instructions: [...new Set(instructions)],
    verdicts,
    isInferred: uses.every(({ step }) => step.isComputed),
    sites: [...new Set(uses.map(({ step }) => siteOf(step)))],
    binding: uses.flatMap(({ ends }) => ends).find((end) => end.instruction && end.binding !== undefined)?.binding,
    source: span && { file: span.file, line: span.line },
  };
}
