import { type AccessSummary, type AnalysedReport, costOf, isConflict } from '../analysis/access/summary.ts';
import { fixProgram } from '../analysis/fix/apply.ts';
import { whyForeign } from '../project/foreign.ts';
import { writeChanges } from '../project/writing.ts';
import { inspectNow } from '../service/inspection.ts';
import { aligned } from './columns.ts';
import { UsageError } from './command.ts';
import { checkThread } from './inspect.ts';
import { reportJson } from '../service/json.ts';
import { patchOf } from './patch.ts';
import { type Source, printDiagnostics } from './source.ts';
import { sweep } from './sweep.ts';

export const FIX_FLAGS = {
  fix: { type: 'boolean' },
  diff: { type: 'boolean' },
  write: { type: 'boolean' },
  sweep: { type: 'string', multiple: true },
} as const;

export const FIX_USAGE = '[--fix [--diff] [--write]] [--sweep NAME=A,B,…]';

interface Flags {
  readonly json?: boolean;
  readonly fix?: boolean;
  readonly diff?: boolean;
  readonly write?: boolean;
  readonly sweep?: readonly string[];
}

/** What `banks` says about a report, and its exit status. */
export interface Judge {
  readonly summary: (report: AnalysedReport) => string;
  readonly status: (report: AnalysedReport) => number;
}

/** An edit moves lines, but keeps the order of a launch's accesses to each buffer. */
function byPlace({ accesses }: AnalysedReport): Map<string, AccessSummary> {
  const [found, counts] = [new Map<string, AccessSummary>(), new Map<string, number>()];
  for (const access of accesses.toSorted((a, b) => a.line - b.line || a.column - b.column)) {
    const key = [access.launch, access.file, access.buffer, access.op, access.bytes].join();
    counts.set(key, (counts.get(key) ?? 0) + 1);
    found.set(`${key} ${counts.get(key)}`, access);
  }
  return found;
}

function changes(before: AnalysedReport, after: AnalysedReport, file: string | undefined): string[] {
  const partners = byPlace(after);
  const rows = [...byPlace(before)].flatMap(([place, old]) => {
    const now = partners.get(place);
    if (!now || !(isConflict(old) || isConflict(now))) return [];
    const counts = [costOf(old)?.wavefronts, costOf(now)?.wavefronts, costOf(now)?.ideal].map((count) => count ?? '?');
    return [old.file === file ? old.line : `${old.file}:${old.line}`, old.op, old.buffer, ...counts].join('\n');
  });
  const cells = [...new Set(rows)].map((row) => row.split('\n'));
  return rows.length === 0 ? [] : aligned([['line', 'op', 'buffer', 'before', 'after', 'ideal'], ...cells]);
}

function fix(source: Source, { json, diff, write }: Flags, judge: Judge): number {
  const { options, thread } = source;
  const main = options.file ?? '';
  if ((diff || write) && main === '<stdin>') throw new UsageError('--diff and --write take a file, not standard input');
  const whyLocked = (files: readonly string[]): string | undefined =>
    files
      .filter((file) => file !== main)
      .map(
        (file) =>
          whyForeign(main, file) ??
          (diff || write ? undefined : `it needs a change in ${file}, which --diff prints and --write makes`),
      )
      .find(Boolean);
  const fixed = fixProgram(source, (program) => inspectNow(program.text, program.options, program.include), whyLocked);
  const {
    program: { text },
    files,
    notes,
  } = fixed;
  const [before, after] = [fixed.before.report(thread), fixed.after.report(thread)];
  checkThread(before);
  const patch = diff ? patchOf(files) : undefined;
  if (write) writeChanges(files);
  process.stdout.write(json ? reportJson(after, { fixed: { text, notes, patch } }) : (patch ?? (write ? '' : text)));
  printDiagnostics(after.diagnostics.filter(({ severity }) => severity !== 'info'));
  const written = write ? [...files.keys()].map((file) => `Wrote ${file}.`) : [];
  const outcome = `${files.size === 0 ? 'Nothing was changed.' : 'Now'} ${judge.summary(after)}`;
  process.stderr.write(
    [...notes, ...changes(before, after, main), ...written, outcome].map((line) => `${line}\n`).join(''),
  );
  return judge.status(after);
}

/** The exit status, or undefined if the flags ask for neither a fix nor a sweep. */
export function runFixFlags(source: Source, flags: Flags, judge: Judge): number | undefined {
  if (!flags.fix && (flags.diff || flags.write)) throw new UsageError('--diff and --write go with --fix');
  if (flags.sweep && flags.fix) throw new UsageError('--sweep and --fix do not go together');
  if (flags.sweep) return sweep(source, flags.sweep, flags.json === true);
  return flags.fix ? fix(source, flags, judge) : undefined;
}
