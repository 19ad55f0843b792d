import { greatest, groups } from 'd3';
import type { AccessSummary, AnalysedReport } from '../analysis/access/summary.ts';
import type { Binding, Language, Report } from '../machine/report.ts';
import { GAP_WORDS, type Tone, toneOf, priority, verdictText } from './accesses.ts';
import { contextScore } from './choice.ts';

export interface Inlay {
  readonly line: number;
  readonly text: string;
  readonly tone: 'plain' | 'current' | Tone;
}

const longest = 140;

function shortened(text: string): string {
  return text.length > longest ? `${text.slice(0, longest - 1)}…` : text;
}

function bare(text: string): string {
  return text.replace(/[\s_]/g, '');
}

/** Whether the line already says it: `n = 4`, or a layout that is written as it prints. */
function isObvious({ text, drawable }: Binding, source: string): boolean {
  const written = /(?:^|=)([^=;#]*?)(?:;|#|\/\/|$)/g;
  return [...source.matchAll(written)].some(([, value]) =>
    drawable ? value.trim() === text : bare(value) === bare(text),
  );
}

/** One for each line on which declarations end. Of a declaration's bindings it shows the nearest to `current`. */
export function inlays(report: Report, lines: readonly string[], current?: Binding): Inlay[] {
  const declared = report.bindings.filter((binding) => binding.endLine >= 1 && binding.endLine <= lines.length);
  return groups(
    declared,
    (binding) => binding.endLine,
    (binding) => `${binding.column} ${binding.name}`,
  ).flatMap(([line, declarations]) => {
    const bindings = declarations
      .flatMap(([, same]) => greatest(same, (b) => (b.id === current?.id ? Infinity : contextScore(b, current))) ?? [])
      .filter((binding) => !isObvious(binding, lines[line - 1]));
    if (bindings.length === 0) return [];
    const text = bindings
      .map(({ name, kind, text, role }) => {
        const value = kind === 'unknown' ? `unknown: ${text}` : text;
        return bindings.length > 1 || role === 'parameter' ? `${name} = ${value}` : value;
      })
      .join(', ')
      .replace(/\s+/g, ' ');
    const isUnknown = bindings.every((binding) => binding.kind === 'unknown');
    const tone = bindings.some((binding) => binding.id === current?.id) ? 'current' : isUnknown ? 'unknown' : 'plain';
    return [{ line, text: shortened(text), tone }];
  });
}

export const SIGNS: Record<Tone, string> = { conflict: '✕ ', wasteful: '△ ', unknown: '? ', clean: '✓ ' };

/** For each line, its worst access to each memory space. */
export function accessInlays(accesses: readonly AccessSummary[]): Inlay[] {
  return groups(
    accesses.toSorted((a, b) => priority(b) - priority(a)),
    (access) => access.endLine,
    (access) => access.space,
  ).flatMap(([line, spaces]) =>
    spaces.map(([, same]) => {
      const access = same[0];
      const tone = toneOf(access);
      const name = same.some(({ buffer }) => buffer !== access.buffer) ? `${access.buffer}: ` : '';
      const reach = same.every(({ isUnreached }) => isUnreached) ? ' (not in this block)' : '';
      return { line, text: shortened(SIGNS[tone] + name + verdictText(access) + reach), tone };
    }),
  );
}

/** For each line with a gap that no access of the line already tells of. */
function gapInlays({ gaps, accesses }: AnalysedReport): Inlay[] {
  const told = new Set(accesses.filter(({ unknown, condition }) => unknown ?? condition).map(({ line }) => line));
  const untold = gaps.filter(({ kind, line }) => kind !== 'assumed' && !told.has(line));
  return groups(untold, ({ line }) => line).map(([line, [{ kind }]]) => ({
    line,
    text: SIGNS.unknown + GAP_WORDS[kind],
    tone: 'unknown',
  }));
}

/** What an editor writes beside the lines of one file. `report` holds only that file's rows. */
export function lineHints(
  report: AnalysedReport,
  lines: readonly string[],
  current?: Binding,
): { readonly costs: Inlay[]; readonly values: Inlay[] } {
  const costs = [...accessInlays(report.accesses), ...gapInlays(report)].filter(
    ({ line }) => line >= 1 && line <= lines.length,
  );
  // That a loaded value is unknown would read as doubt about the count beside it.
  const isBesideCost = ({ line, tone }: Inlay): boolean =>
    tone === 'unknown' && costs.some((cost) => cost.line === line);
  return { costs, values: inlays(report, lines, current).filter((inlay) => !isBesideCost(inlay)) };
}

/** How much of a line stands before its comment. A line with quotes in its code is taken whole. */
export function codeLength(line: string, language: Language): number {
  const comment = line.indexOf(language === 'cpp' ? '//' : '#');
  const code = line.slice(0, comment).trimEnd();
  return comment < 0 || /["']/.test(code) ? line.length : code.length;
}
