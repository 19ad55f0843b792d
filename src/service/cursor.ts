import type { AccessSummary, AnalysedReport } from '../analysis/access/summary.ts';
import type { Binding } from '../machine/report.ts';
import { accessAt, conflictCalledAt } from './accesses.ts';
import { type Cursor, drawableAt } from './choice.ts';

// What a report has to show at a place in one of its files.

export type IsHere = (place: { readonly file?: string; readonly line: number }) => boolean;

export interface Shown {
  readonly binding?: Binding;
  readonly access?: AccessSummary;
}

/** The part of a report that is about one file. Its bindings and accesses keep their ids. */
export function partOf(report: AnalysedReport, isHere: IsHere): AnalysedReport {
  return {
    ...report,
    bindings: report.bindings.filter(isHere),
    accesses: report.accesses.filter(isHere),
    gaps: report.gaps.filter(isHere),
    diagnostics: report.diagnostics.filter(isHere),
    stopped: report.stopped && isHere(report.stopped) ? report.stopped : undefined,
  };
}

/** A value or an access, or neither. Of a line's launches and calls, the nearest to `before` is taken. */
export function shownAt(report: AnalysedReport, isHere: IsHere, cursor: Cursor, before: Shown = {}): Shown {
  const here = partOf(report, isHere);
  const binding = drawableAt(here, cursor, before.binding);
  const access = accessAt(here, cursor, before.access);
  const isOnDeclaration = binding?.line === cursor.line && binding.name === cursor.word;
  if (access?.space === 'shared' && !isOnDeclaration) return { access };
  if (binding) return { binding };
  return { access: access ?? conflictCalledAt(report, (caller) => caller.line === cursor.line && isHere(caller)) };
}
