import { listOf } from '../analysis/access/finding.ts';
import type { AnalysedReport } from '../analysis/access/summary.ts';
import { WarpRowError, countWarpRow } from '../analysis/access/warp-row.ts';
import { sweeps } from '../analysis/demand.ts';
import { loadFrontEnd } from '../entries/run.ts';
import type { Diagnostic } from '../machine/report.ts';
import { isFolder } from '../project/folders.ts';
import { kernelFiles } from '../project/kernel-files.ts';
import { readText } from '../project/text.ts';
import { inspectNow } from '../service/inspection.ts';
import { reportJson } from '../service/json.ts';
import { type Check, FORMATS, checkFiles, verdictOn } from './bank-files.ts';
import { bankListing, lastLine } from './bank-listing.ts';
import { type Command, EXIT, UsageError, oneOf, parseCommandLine } from './command.ts';
import { FIX_FLAGS, FIX_USAGE, runFixFlags } from './fix.ts';
import { checkThread } from './inspect.ts';
import { SOURCE_FLAGS, type Source, printDiagnostics, readSource, sourceOf } from './source.ts';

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

function reportOn({ text, options, include, thread }: Source): AnalysedReport {
  const inspection = inspectNow(text, options, include);
  const report = inspection.report(thread);
  checkThread(report);
  // What kept a kernel from running may well be on the host.
  if (report.gaps.some(({ kind }) => kind === 'kernel')) return report;
  return { ...report, diagnostics: report.diagnostics.filter((one) => !inspection.outcome.trace.asides.has(one)) };
}

/** A remark that fits many lines is made once. */
function withoutRepeats(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.flatMap((one) => {
    const alike = diagnostics.filter(({ file, message }) => file === one.file && message === one.message);
    if (one.severity !== 'info' || alike.length === 1) return [one];
    const lines = [...new Set(alike.map(({ line }) => line))].slice(1);
    const also = lines.length > 0 ? ` (also on ${lines.length > 1 ? 'lines' : 'line'} ${listOf(lines)})` : '';
    return one === alike[0] ? [{ ...one, message: one.message + also }] : [];
  });
}

const FLAGS = {
  ...SOURCE_FLAGS,
  json: { type: 'boolean' },
  format: { type: 'string' },
  ...FIX_FLAGS,
  warps: { type: 'boolean' },
} as const;

export const banksCommand: Command = {
  name: 'banks',
  usage: `banks FILE… [--json] [--format text|json|sarif] ${FIX_USAGE} [OPTIONS]  |  banks --warps FILE`,
  summary:
    'The cost of every shared and global access; exit 1 on a bank conflict, and 3 if the answer is incomplete. A FILE may be a folder. --fix prints the fixed source, or with --diff a patch, which --write applies. --sweep compares values of a constant. --warps counts rows of addresses.',
  async run(args) {
    const { values, words, rest } = parseCommandLine(args, FLAGS);
    if (values.warps && Object.keys(values).length > 1)
      throw new UsageError('--warps takes a FILE and no other option');
    const format = oneOf(values.format, '--format', FORMATS) ?? (values.json ? 'json' : 'text');
    if (values.json && format !== 'json') throw new UsageError(`--json and --format ${format} contradict each other`);
    const [single] = Object.keys(values).filter((flag) => flag === 'warps' || flag in FIX_FLAGS);
    if (words.length > 1 || words.some(isFolder) || (format === 'sarif' && words.length > 0)) {
      if (single) throw new UsageError(`--${single} takes one FILE, and does not write SARIF`);
      const check: Check = async (file) => {
        const source = sourceOf(file, readText(file), values, rest);
        await loadFrontEnd(source);
        return { report: reportOn(source), warnings: source.warnings() };
      };
      return checkFiles(kernelFiles(words), check, format);
    }
    const json = format === 'json';
    const source = readSource(words, values, rest);
    if (values.warps) return countWarps(source);
    await loadFrontEnd(source);
    if (single) await sweeps.load();
    const status = runFixFlags(
      source,
      { ...values, json },
      {
        summary: (report) => lastLine(report, source.options.file),
        status: verdictOn,
      },
    );
    if (status !== undefined) return status;
    const report = reportOn(source);
    process.stdout.write(json ? reportJson(report) : bankListing(report, source.options.file ?? ''));
    printDiagnostics(withoutRepeats(report.diagnostics).filter(({ severity }) => severity !== 'info' || !json));
    return verdictOn(report);
  },
};
