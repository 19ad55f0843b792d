import { least } from 'd3';
import type { AnalysedReport } from '../analysis/access/summary.ts';
import { distinctGaps, verdictLine, verdictOf } from '../analysis/coverage/verdict.ts';
import type { Outcome } from '../machine/outcome.ts';
import type { Coverage, CoverageGap, Diagnostic, Kernel } from '../machine/report.ts';
import type { Span } from '../machine/span.ts';
import { GAP_WORDS } from './accesses.ts';

// What a run has to say in an editor that a compiler's language server works in too.

/** With no columns, it is about its whole line. */
export interface Finding extends Pick<Span, 'file' | 'line'>, Partial<Omit<Span, 'file' | 'line'>> {
  readonly severity: Diagnostic['severity'] | 'hint';
  readonly message: string;
  /** For a hover: what the compiler's server has most likely said already. */
  readonly detail?: string;
  readonly code?: Diagnostic['code'] | 'not-covered' | 'pending';
}

const lineKey = ({ file, line }: Pick<Span, 'file' | 'line'>): string => `${file}:${line}`;
const startKey = (span: Span): string => `${lineKey(span)}:${span.column}`;

export function gapText({ kind, reason }: CoverageGap): string {
  const wayOut = kind === 'assumed' ? ' (cutescope.json can hold inputs)' : '';
  return `Not covered (${GAP_WORDS[kind]}): ${reason}${wayOut}`;
}

/** The lines of the accesses, and of the calls that lead to them. */
export function linesOf(accesses: AnalysedReport['accesses']): (place: Pick<Span, 'file' | 'line'>) => boolean {
  const lines = new Set(accesses.flatMap((access) => [access, ...access.callers].map(lineKey)));
  return (place) => lines.has(lineKey(place));
}

/**
 * Every gap is a finding, so that silence means clean. Syntax errors are the compiler's to report: a file that has some gets
 * one finding for them all, and keeps only its conflicts, since its other messages may follow from those errors.
 */
export function findingsOf({ trace, parserProblems = [] }: Outcome, report: AnalysedReport): Finding[] {
  const problems = new Set(parserProblems.map(({ span }) => startKey(span)));
  const errors = report.diagnostics.filter(({ severity }) => severity === 'error');
  const unread = new Map(
    errors
      .filter((error) => problems.has(startKey(error)))
      .map((error) => [error.file, error] as const)
      .reverse(),
  );
  const isRead = ({ file }: Pick<Span, 'file'>): boolean => !unread.has(file);
  const errorLines = new Set(errors.map(lineKey));
  const gaps = distinctGaps(report.gaps).filter(
    (gap) => isRead(gap) && !(gap.kind === 'unknown' && errorLines.has(lineKey(gap))),
  );
  const explained = new Set(gaps.filter(({ kind }) => kind !== 'assumed').map(lineKey));
  const isAside = (diagnostic: Diagnostic): boolean =>
    trace.asides.has(diagnostic) || (diagnostic.severity === 'info' && explained.has(lineKey(diagnostic)));
  const said = report.diagnostics.filter((one) => one.code === 'bank-conflict' || (isRead(one) && !isAside(one)));
  const open = ({ file, line }: Pick<Span, 'file' | 'line'>, message: string): Finding => ({
    file,
    line,
    message,
    severity: 'info',
    code: 'not-covered',
  });
  return [
    ...said,
    ...gaps.map((gap) => open(gap, gapText(gap))),
    ...[...unread.values()].map((error) => ({
      ...open(error, 'Not covered: this line could not be read, so the check is incomplete'),
      detail: error.message,
    })),
  ];
}

/** A run that starts from a device function launches it too, but that is no kernel of the program's. */
export function runsKernels({ launches, kernels, entries, entry }: AnalysedReport): boolean {
  const start = entries.find(({ id }) => id === entry)?.kind;
  return launches.length + kernels.length > 0 && start !== 'function' && start !== 'type';
}

/** For a file of layouts or helpers. Where its inputs are guessed, its callers may well be right and we wrong, so only the guesses are told. */
export function findingsWithoutKernel(outcome: Outcome, report: AnalysedReport, main: string): Finding[] {
  const guesses = report.inputs.filter(({ assumed }) => assumed);
  if (guesses.length === 0)
    return findingsOf(outcome, { ...report, gaps: [] }).filter(({ severity, code }) => severity !== 'info' || code);
  return guesses
    .filter(({ value }) => value !== '')
    .map(({ name, value, line, file = main }) => ({
      file,
      line,
      severity: 'hint',
      message: `The values shown take \`${name}\` to be ${value}`,
    }));
}

/** Such as `2 of 2 shared accesses: 1 conflict`. A gap of the whole text counts against each of its kernels. */
export function kernelVerdict(report: AnalysedReport, kernel: Kernel): { verdict: Coverage['verdict']; text: string } {
  if (kernel.launches.length === 0) return { verdict: 'incomplete', text: GAP_WORDS.kernel };
  const accesses = report.accesses.filter(({ launch }) => kernel.launches.includes(launch));
  const isOfOther = (gap: CoverageGap): boolean =>
    gap.kind === 'kernel' &&
    lineKey(gap) !== lineKey(kernel) &&
    report.kernels.some((other) => lineKey(other) === lineKey(gap));
  const gaps = report.gaps.filter((gap) =>
    gap.launch === undefined ? !isOfOther(gap) : kernel.launches.includes(gap.launch),
  );
  const verdict = verdictOf(accesses, gaps, report.isPending);
  return { verdict, text: verdictLine({ ...report, kernels: [], diagnostics: [], accesses, gaps, verdict }) };
}

/** The launch whose code stands nearest to a line. */
export function launchNear({ accesses, bindings }: AnalysedReport, file: string, line: number): number | undefined {
  const rows = [...accesses, ...bindings].filter((row) => row.file === file && row.launch !== null);
  return least(rows, (row) => Math.abs(row.line - line))?.launch ?? undefined;
}
