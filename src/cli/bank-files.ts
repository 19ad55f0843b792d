import { basename } from 'node:path';
import { count } from '../algebra/format.ts';
import type { AnalysedReport } from '../analysis/access/summary.ts';
import { ProjectError } from '../project/error.ts';
import type { KernelFile } from '../project/kernel-files.ts';
import { reportJson } from '../service/json.ts';
import { lastLine } from './bank-listing.ts';
import { EXIT, UsageError } from './command.ts';
import { resultsOf, sarifOf, uncheckedResult } from './sarif.ts';
import { printDiagnostics } from './source.ts';

export const FORMATS = ['text', 'json', 'sarif'] as const;

export function verdictOn({ verdict, diagnostics }: AnalysedReport): number {
  if (verdict === 'conflicts' || diagnostics.some(({ severity }) => severity === 'error')) return EXIT.finding;
  return verdict === 'clean' ? EXIT.fine : EXIT.incomplete;
}

function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
}

type Check = (file: string) => Promise<AnalysedReport>;

/** A text says why there is no report. Only a fault of the call or of cutescope.json ends the check of the other files. */
async function reportOrFault(path: string, check: Check): Promise<AnalysedReport | string> {
  try {
    return await check(path);
  } catch (error) {
    clearProgress();
    if (error instanceof UsageError || (error instanceof ProjectError && error.place)) throw error;
    return error instanceof ProjectError ? error.message : `internal error: ${String(error)}`;
  }
}

/** Prints a line for each file as it is done, or all of them at the end as JSON or SARIF. */
export async function checkFiles(
  found: readonly KernelFile[],
  check: Check,
  format: (typeof FORMATS)[number],
): Promise<number> {
  for (const { path, foreign } of found) if (foreign) process.stderr.write(`${path} is left out: ${foreign}\n`);
  const files = found.filter(({ foreign }) => !foreign);
  const statuses: number[] = [];
  const rows: string[] = [];
  const results: object[] = [];
  for (const [i, { path, fault }] of files.entries()) {
    if (process.stderr.isTTY) process.stderr.write(`${i + 1} of ${files.length}: ${basename(path)}`);
    const report = fault ?? (await reportOrFault(path, check));
    clearProgress();
    if (typeof report === 'string') {
      statuses.push(fault ? EXIT.incomplete : EXIT.finding);
      (format === 'text' ? process.stdout : process.stderr).write(`${path}: Not checked: ${report}\n`);
      rows.push(JSON.stringify({ version: 1, verdict: 'incomplete', file: path, error: report }, undefined, 2));
      results.push(uncheckedResult(path, report, fault ? 'not-covered' : 'error'));
      continue;
    }
    statuses.push(verdictOn(report));
    printDiagnostics(report.diagnostics.filter(({ severity }) => severity !== 'info'));
    if (format === 'text') process.stdout.write(`${path}: ${lastLine(report, path)}\n`);
    else if (format === 'json') rows.push(reportJson(report, { file: path }).trimEnd());
    else results.push(...resultsOf(report, path));
  }
  const having = (status: number): number => statuses.filter((own) => own === status).length;
  const printed = {
    text: () =>
      `${count(files.length, 'file')}: ${having(EXIT.fine)} clean, ${having(EXIT.finding)} with findings, ${having(EXIT.incomplete)} incomplete\n`,
    json: () => `[\n${rows.join(',\n')}\n]\n`,
    sarif: () => sarifOf(results),
  };
  process.stdout.write(printed[format]());
  return [EXIT.finding, EXIT.incomplete].find((status) => statuses.includes(status)) ?? EXIT.fine;
}
