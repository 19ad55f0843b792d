import { existsSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type AnalysedReport, costOf, isConflict } from '../analysis/access/summary.ts';
import { distinctGaps } from '../analysis/coverage/verdict.ts';
import { VERSION } from '../companion/machine/version.ts';
import type { Diagnostic } from '../machine/report.ts';
import type { Span } from '../machine/span.ts';
import { isCutlassFile } from '../project/cutlass.ts';

const RULES = {
  'bank-conflict': 'A shared-memory access takes more wavefronts than its ideal.',
  'missing-barrier': 'One warp reads shared memory that another writes, with no barrier between.',
  'not-covered': 'The verdict does not cover this.',
  error: 'The program has an error, or could not be read.',
  settings: 'A cutescope.json is wrong.',
};

type Place = Pick<Span, 'file' | 'line'> & Partial<Span>;

/** Code scanning wants paths from the root of the repository, which is where CI runs. */
function uriOf(file: string): string {
  const path = relative('', file);
  return path.startsWith('..') || isAbsolute(path)
    ? pathToFileURL(file).href
    : path.split(sep).map(encodeURIComponent).join('/');
}

function result(
  ruleId: keyof typeof RULES,
  level: string,
  text: string,
  { file, line, column, endLine, endColumn }: Place,
): object {
  const region = { startLine: Math.max(1, line), startColumn: column, endLine, endColumn };
  return {
    ruleId,
    level,
    message: { text },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } }],
  };
}

export function uncheckedResult(file: string, reason: string, rule: 'error' | 'not-covered'): object {
  return result(rule, rule === 'error' ? 'error' : 'warning', `Not checked: ${reason}`, { file, line: 1 });
}

export function settingsResult({
  severity,
  message,
  ...place
}: Place & Pick<Diagnostic, 'severity' | 'message'>): object {
  return result('settings', severity, message, place);
}

export function resultsOf({ accesses, gaps, diagnostics }: AnalysedReport, main: string): object[] {
  // Code scanning shows only what lies in the repository, so the user's call stands for a place in a library.
  const isOwn = ({ file }: Place): boolean => file === main || (existsSync(file) && !isCutlassFile(file));
  const shown = (place: Place, callers: readonly Place[] = []): Place =>
    [...callers, place].findLast(isOwn) ?? { file: main, line: 1 };
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  return [
    ...accesses
      .filter((access) => isConflict(access) && !access.isConjecture)
      .map((access) => {
        const { op, buffer, condition, proviso, accepted } = access;
        const { wavefronts, ideal } = costOf(access) ?? {};
        const cost = `${condition === undefined ? '' : 'up to '}${wavefronts} wavefronts against an ideal of ${ideal}`;
        const text = `Bank conflict: this ${op} on ${buffer} takes ${cost}${proviso ? `, ${proviso}` : ''}.`;
        return {
          ...result('bank-conflict', accepted ? 'note' : 'error', text, shown(access, access.callers)),
          ...(accepted && { suppressions: [{ kind: 'inSource' }] }),
        };
      }),
    ...diagnostics
      .filter(({ code, severity }) => code === 'missing-barrier' && severity === 'warning')
      .map((race) => result('missing-barrier', 'warning', race.message, shown(race))),
    ...errors.map((error) => result('error', 'error', error.message, shown(error))),
    ...distinctGaps(gaps).map((gap) =>
      result('not-covered', 'warning', `Not covered (${gap.kind}): ${gap.reason}`, shown(gap)),
    ),
  ];
}

/** SARIF 2.1.0, with each finding once. */
export function sarifOf(all: readonly object[]): string {
  const results = [...new Map(all.map((found) => [JSON.stringify(found), found])).values()];
  const rules = Object.entries(RULES).map(([id, text]) => ({ id, shortDescription: { text } }));
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'cutescope', version: VERSION, rules } }, columnKind: 'utf16CodeUnits', results }],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}
