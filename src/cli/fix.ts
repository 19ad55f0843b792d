import type { AccessSummary, AnalysedReport } from '../analysis/access/summary.ts';
import { fixSource } from '../analysis/fix/apply.ts';
import { inspectNow } from '../service/inspection.ts';
import { aligned } from './columns.ts';
import { checkThread } from './inspect.ts';
import { reportJson } from './json.ts';
import { type Source, printDiagnostics } from './source.ts';

export const FIX_FLAGS = {
  fix: { type: 'boolean' },
} as const;

export const FIX_USAGE = '[--fix]';

interface Flags {
  readonly json?: boolean;
  readonly fix?: boolean;
}

/** What `banks` says about a report, and its exit status. */
export interface Judge {
  readonly summary: (report: AnalysedReport) => string;
  readonly status: (report: AnalysedReport) => number;
}

const isConflict = ({ wavefronts = 0, ideal = 0 }: AccessSummary): boolean => wavefronts > ideal;

/** An edit keeps the accesses and their order, so the two lists match row by row. */
function changes(before: AnalysedReport, after: AnalysedReport): string[] {
  const rows = before.accesses.flatMap((old, i) => {
    const now = after.accesses.at(i);
    if (!now || !(isConflict(old) || isConflict(now))) return [];
    return [[old.line, old.op, old.buffer, old.wavefronts ?? '?', now.wavefronts ?? '?', now.ideal ?? '?'].map(String)];
  });
  return rows.length === 0 ? [] : aligned([['line', 'op', 'buffer', 'before', 'after', 'ideal'], ...rows]);
}

/** The exit status, or undefined if the flags ask for no fix. */
export function runFixFlags(source: Source, flags: Flags, judge: Judge): number | undefined {
  if (!flags.fix) return undefined;
  const { text, options, include, thread } = source;
  const before = inspectNow(text, options, include).report(thread);
  checkThread(before);
  const fixed = fixSource(text, options, include);
  const after = fixed.text === text ? before : inspectNow(fixed.text, options, include).report(thread);
  process.stdout.write(
    flags.json ? reportJson(after, { fixed: { text: fixed.text, notes: fixed.notes } }) : fixed.text,
  );
  printDiagnostics(after.diagnostics.filter(({ severity }) => severity !== 'info'));
  const outcome = `${fixed.text === text ? 'Nothing was changed.' : 'Now'} ${judge.summary(after)}`;
  process.stderr.write([...fixed.notes, ...changes(before, after), outcome].map((line) => `${line}\n`).join(''));
  return judge.status(after);
}
