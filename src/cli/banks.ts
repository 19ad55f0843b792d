import type { AnalysedReport } from '../analysis/access/summary.ts';
import { WarpRowError, countWarpRow } from '../analysis/access/warp-row.ts';
import { inspectNow } from '../service/inspection.ts';
import { bankListing, lastLine } from './bank-listing.ts';
import { type Command, EXIT, UsageError, parseCommandLine } from './command.ts';
import { FIX_FLAGS, FIX_USAGE, runFixFlags } from './fix.ts';
import { checkThread } from './inspect.ts';
import { reportJson } from './json.ts';
import { SOURCE_FLAGS, type Source, printDiagnostics, readSource } from './source.ts';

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

function verdictOn({ verdict, diagnostics }: AnalysedReport): number {
  if (verdict === 'conflicts' || diagnostics.some(({ severity }) => severity === 'error')) return EXIT.finding;
  return verdict === 'clean' ? EXIT.fine : EXIT.incomplete;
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
    'The cost of every shared and global access; exit 1 on a bank conflict, and 3 if the answer is incomplete. --fix prints the fixed source. --warps counts rows of addresses.',
  run(args) {
    const { values, words, rest } = parseCommandLine(args, FLAGS);
    if (values.warps && Object.keys(values).length > 1)
      throw new UsageError('--warps takes a FILE and no other option');
    const source = readSource(words, values, rest);
    if (values.warps) return countWarps(source);
    const status = runFixFlags(source, values, {
      summary: (report) => lastLine(report, source.options.file),
      status: verdictOn,
    });
    if (status !== undefined) return status;
    const { text, options, include, thread } = source;
    const report = inspectNow(text, options, include).report(thread);
    checkThread(report);
    process.stdout.write(values.json ? reportJson(report) : bankListing(report, options.file ?? ''));
    printDiagnostics(report.diagnostics.filter(({ severity }) => severity !== 'info' || !values.json));
    return verdictOn(report);
  },
};
