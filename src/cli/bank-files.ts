import { basename, resolve } from 'node:path';
import { count } from '../algebra/format.ts';
import type { AnalysedReport } from '../analysis/access/summary.ts';
import type { Diagnostic } from '../machine/report.ts';
import { ProjectError } from '../project/error.ts';
import type { KernelFile } from '../project/kernel-files.ts';
import { reportJson } from '../service/json.ts';
import { lastLine } from './bank-listing.ts';
import { EXIT, UsageError } from './command.ts';
import { resultsOf, sarifOf, settingsResult, uncheckedResult } from './sarif.ts';
import { printDiagnostics } from './source.ts';

export const FORMATS = ['text', 'json', 'sarif'] as const;

export function verdictOn({ verdict, diagnostics }: AnalysedReport): number {
  if (verdict === 'conflicts' || diagnostics.some(({ severity }) => severity === 'error')) return EXIT.finding;
  return verdict === 'clean' ? EXIT.fine : EXIT.incomplete;
}

function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
}

interface Checked {
  readonly report: AnalysedReport;
  /** About its cutescope.json. */
  readonly warnings: readonly Diagnostic[];
}

export type Check = (file: string) => Promise<Checked>;

/** Only a fault of the call ends the check of the other files. */
async function checkedOrFault(path: string, check: Check): Promise<Checked | ProjectError> {
  try {
    return await check(path);
  } catch (error) {
    clearProgress();
    if (error instanceof UsageError) throw error;
    return error instanceof ProjectError ? error : new ProjectError(`internal error: ${String(error)}`);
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
  const told = new Set<string>();
  for (const [i, { path, fault }] of files.entries()) {
    if (process.stderr.isTTY) process.stderr.write(`${i + 1} of ${files.length}: ${basename(path)}`);
    const checked = fault === undefined ? await checkedOrFault(path, check) : new ProjectError(fault);
    clearProgress();
    if (checked instanceof ProjectError) {
      const { message, reason, place } = checked;
      statuses.push(place ? EXIT.wrongCall : fault ? EXIT.incomplete : EXIT.finding);
      if (place) results.push(settingsResult({ ...place, severity: 'error', message: reason }));
      (format === 'text' ? process.stdout : process.stderr).write(`${path}: Not checked: ${message}\n`);
      rows.push(JSON.stringify({ version: 1, verdict: 'incomplete', file: path, error: message }, undefined, 2));
      results.push(uncheckedResult(path, message, fault ? 'not-covered' : 'error'));
      continue;
    }
    const { report, warnings } = checked;
    statuses.push(verdictOn(report));
    printDiagnostics(warnings.filter(({ file, message }) => told.size < told.add(`${resolve(file)} ${message}`).size));
    results.push(...warnings.map(settingsResult));
    printDiagnostics(report.diagnostics.filter(({ severity }) => severity !== 'info'));
    if (format === 'text') process.stdout.write(`${path}: ${lastLine(report, path)}\n`);
    else if (format === 'json') rows.push(reportJson(report, { file: path }).trimEnd());
    else results.push(...resultsOf(report, path));
  }
  const having = (status: number): number => statuses.filter((own) => own === status).length;
  const printed = {
    text: () =>
      `${count(files.length, 'file')}: ${having(EXIT.fine)} clean, ${having(EXIT.finding)} with findings, ${having(EXIT.incomplete)} incomplete${having(EXIT.wrongCall) > 0 ? `, ${having(EXIT.wrongCall)} with a wrong cutescope.json` : ''}\n`,
    json: () => `[\n${rows.join(',\n')}\n]\n`,
    sarif: () => sarifOf(results),
  };
  process.stdout.write(printed[format]());
  return [EXIT.wrongCall, EXIT.finding, EXIT.incomplete].find((status) => statuses.includes(status)) ?? EXIT.fine;
}
