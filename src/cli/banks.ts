import { count } from '../algebra/format.ts';
import { HARDWARE } from '../analysis/access/notes.ts';
import type { AccessSummary, AnalysedReport } from '../analysis/access/summary.ts';
import { WarpRowError, countWarpRow } from '../analysis/access/warp-row.ts';
import { inspectNow } from '../service/inspection.ts';
import { aligned } from './columns.ts';
import { type Command, EXIT, UsageError, parseCommandLine } from './command.ts';
import { FIX_FLAGS, FIX_USAGE, runFixFlags } from './fix.ts';
import { checkThread } from './inspect.ts';
import { reportJson } from './json.ts';
import { SOURCE_FLAGS, type Source, printDiagnostics, readSource } from './source.ts';

const isConflict = ({ wavefronts = 0, ideal = 0 }: AccessSummary): boolean => wavefronts > ideal;

function table(
  accesses: readonly AccessSummary[],
  unit: string,
  kernel: string,
  file: string,
  notes: string[],
): string[] {
  if (accesses.length === 0) return [];
  const mark = (note: string): string => `[${notes.includes(note) ? notes.indexOf(note) + 1 : notes.push(note)}]`;
  const rows = accesses.map((access) => {
    const { line, op, buffer, bytes, unknown, callers, covers } = access;
    const [cost, ideal] = [access.wavefronts ?? access.sectors, access.ideal ?? access.idealSectors];
    const call = callers.at(callers.findIndex(({ name }) => name === kernel) + 1);
    const remarks = [
      isConflict(access) ? 'CONFLICT' : unknown === undefined ? '' : `unknown: ${unknown}`,
      call ? `(called from line ${call.line})` : '',
      ...[...access.notes, ...(covers.includes('the first') ? [`Covers ${covers}.`] : [])].map(mark),
    ];
    const none = unknown === undefined ? '-' : '?';
    const place = access.file === file ? line : `${access.file}:${line}`;
    return [place, op, buffer, bytes || none, cost ?? none, ideal ?? none, remarks.filter(Boolean).join(' ')].map(
      String,
    );
  });
  return ['', ...aligned([['line', 'op', 'buffer', 'bytes', unit, 'ideal', ''], ...rows]).map((row) => `  ${row}`)];
}

function summary({ accesses, launches, stopped }: AnalysedReport): string {
  if (stopped) return `No kernel was run. Line ${stopped.line}: ${stopped.reason}`;
  if (launches.length === 0) return 'No kernel was run, so there is nothing to count.';
  const shared = accesses.filter(({ space }) => space === 'shared');
  if (shared.length === 0) return 'No shared-memory access was found.';
  const unknown = shared.filter((access) => access.unknown !== undefined).length;
  const all = `${shared.length} shared-memory ${shared.length === 1 ? 'access' : 'accesses'}`;
  return `${all}: ${count(shared.filter(isConflict).length, 'conflict')}${unknown > 0 ? `, ${unknown} unknown` : ''}. ${HARDWARE}`;
}

function listing(report: AnalysedReport, file: string): string {
  const notes: string[] = [];
  const inputs = report.inputs.filter(({ assumed, value }) => assumed && value !== '');
  const sections = report.launches.map(({ kernel, block, blockDim }, launch) => {
    const own = (space: string): AccessSummary[] =>
      report.accesses
        .filter((access) => access.launch === launch && access.space === space)
        .sort((a, b) => a.line - b.line);
    return [
      `${kernel}: block (${block.join()}), with (${blockDim.join()}) threads`,
      ...table(own('shared'), 'wavefronts', kernel, file, notes),
      ...table(own('global'), 'sectors', kernel, file, notes),
    ];
  });
  return [
    inputs.map(({ name, value }) => `assumed: ${name} = ${value}`),
    ...sections,
    notes.map((note, i) => `[${i + 1}] ${note}`),
    [summary(report)],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

/** One line out for each row in, so that a bad row does not shift the others. */
function countWarps({ text, options }: Source): number {
  let status: number = EXIT.fine;
  const lines = text.split('\n').flatMap((row, i) => {
    try {
      return row.trim() === '' ? [] : [`${countWarpRow(row)}\n`];
    } catch (error) {
      if (!(error instanceof WarpRowError)) throw error;
      process.stderr.write(`${options.file}:${i + 1}: error: ${error.message}\n`);
      status = EXIT.finding;
      return [`error: ${error.message}\n`];
    }
  });
  process.stdout.write(lines.join(''));
  return status;
}

function verdictOn({ accesses, diagnostics }: AnalysedReport): number {
  return accesses.some(isConflict) || diagnostics.some(({ severity }) => severity === 'error')
    ? EXIT.finding
    : EXIT.fine;
}

const FLAGS = {
  ...SOURCE_FLAGS,
  json: { type: 'boolean' },
  ...FIX_FLAGS,
  warps: { type: 'boolean' },
} as const;

export const banksCommand: Command = {
  name: 'banks',
  usage: `banks FILE [--json] ${FIX_USAGE} [OPTIONS]  |  banks --warps FILE`,
  summary:
    'The cost of every shared and global access; exit 1 on a bank conflict. --fix prints the fixed source. --warps counts rows of addresses.',
  run(args) {
    const { values, words, rest } = parseCommandLine(args, FLAGS);
    if (values.warps && Object.keys(values).length > 1)
      throw new UsageError('--warps takes a FILE and no other option');
    const source = readSource(words, values, rest);
    if (values.warps) return countWarps(source);
    const status = runFixFlags(source, values, { summary, status: verdictOn });
    if (status !== undefined) return status;
    const { text, options, include, thread } = source;
    const report = inspectNow(text, options, include).report(thread);
    checkThread(report);
    process.stdout.write(values.json ? reportJson(report) : listing(report, options.file ?? ''));
    printDiagnostics(report.diagnostics.filter(({ severity }) => severity !== 'info' || !values.json));
    return verdictOn(report);
  },
};
