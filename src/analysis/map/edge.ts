import { count } from '../../algebra/format.ts';
import type { Access } from '../../machine/trace.ts';
import { type AccessSummary, type AnalysedReport, costOf, isConflict } from '../access/summary.ts';
import { siteOf } from '../journey/journey.ts';
import type { Arc } from './graph.ts';
import { AS_GUESSED, type EdgeVerdict, type MapEdge } from './map.ts';

const RANKS: Readonly<Record<EdgeVerdict['tone'], number>> = {
  conflict: 4,
  unknown: 3,
  wasteful: 2,
  guessed: 1,
  clean: 0,
};

type Ranked = EdgeVerdict & { readonly excess: number };

/** What a map knows of its launch's accesses. */
export interface Judging {
  readonly report: AnalysedReport;
  summaryOf(access: Access): AccessSummary;
  isGuessed(access: AccessSummary): boolean;
}

/** The count as it stands. One above its ideal has the factor by which it is. */
function countOf(access: AccessSummary): { readonly text: string; readonly excess?: number } | undefined {
  const { sectors, idealSectors = 0, addresses, condition } = access;
  const cost = costOf(access);
  const above = (text: string, own: number, ideal: number): ReturnType<typeof countOf> => ({
    text: `${condition === undefined ? '' : 'up to '}${text}, ideal ${ideal}`,
    excess: own / ideal,
  });
  if (cost)
    return isConflict(access)
      ? above(count(cost.wavefronts, 'wavefront'), cost.wavefronts, cost.ideal)
      : { text: 'no conflict' };
  if (addresses) return addresses > 1 ? above(`${addresses} addresses`, addresses, 1) : { text: 'broadcast' };
  if (sectors === undefined) return undefined;
  return sectors > idealSectors ? above(count(sectors, 'sector'), sectors, idealSectors) : { text: 'coalesced' };
}

function verdictOf(access: AccessSummary, { report: { gaps, isPending }, isGuessed }: Judging): Ranked {
  const { id, file, line, space, accepted, isConjecture } = access;
  const verdict = (tone: EdgeVerdict['tone'], text: string, excess = 0): Ranked => ({ tone, text, excess, access: id });
  const counted = countOf(access);
  if (!counted) return verdict('unknown', `${space === 'shared' ? 'conflicts' : 'coalescing'} unknown`, 1);
  const { excess } = counted;
  const text = [counted.text, isGuessed(access) && AS_GUESSED, accepted && 'accepted'].filter(Boolean).join(', ');
  if (excess) return verdict(space !== 'shared' ? 'wasteful' : isConjecture ? 'unknown' : 'conflict', text, excess);
  if (isGuessed(access)) return verdict('guessed', text);
  const isOpen = space === 'shared' && (isPending || gaps.some((gap) => gap.file === file && gap.line === line));
  return isOpen ? verdict('unknown', 'no conflict seen') : verdict('clean', text);
}

export function edgeOf({ uses }: Arc, judging: Judging): Omit<MapEdge, 'from' | 'to'> {
  const { summaryOf } = judging;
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
    const own = accesses.filter((access) => access.space === space).map((access) => verdictOf(access, judging));
    const [{ tone, text, access }] = own.sort((a, b) => RANKS[b.tone] - RANKS[a.tone] || b.excess - a.excess);
    return { tone, text, access };
  });
  const span = uses.at(0)?.step.span;
  return {
    instructions: [...new Set(instructions)],
    verdicts,
    isInferred: uses.every(({ step }) => step.isComputed),
    sites: [...new Set(uses.flatMap(({ step }) => [step, ...(step.repeats ?? [])].map(siteOf)))],
    binding: uses.flatMap(({ ends }) => ends).find((end) => end.instruction && end.binding !== undefined)?.binding,
    source: span && { file: span.file, line: span.line },
  };
}
