import { basename } from 'node:path';
import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import type { Finding } from '../service/findings.ts';
import type { Answer } from './check.ts';
import { editedLines, linesIn, visibleRange } from './positions.ts';
import type { Check, Workspace } from './workspace.ts';

const SEVERITIES: Readonly<Record<Finding['severity'], DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** A built-in header has no file to show a finding in, so the document's first line takes it. */
function findingsIn(id: string, { snapshot }: Answer, findings: readonly Finding[]): Finding[] {
  return findings.flatMap((finding) => {
    const { file, line, severity, code, message } = finding;
    const home = snapshot.ids.get(file);
    if (home !== undefined) return home === id ? finding : [];
    return snapshot.id === id
      ? { file, line: 1, severity, code, message: `in ${basename(file)}:${line}: ${message}` }
      : [];
  });
}

/** Findings of an older text, on the lines that they have moved to. */
function carriedOver(findings: readonly Finding[], before: string, text: string): Finding[] {
  const { first = Infinity, last = Infinity, shift = 0 } = editedLines(before, text) ?? {};
  return findings.flatMap((finding) => {
    const { line, endLine = line } = finding;
    const by = endLine < first ? 0 : line > last ? shift : undefined;
    return by === undefined
      ? []
      : { ...finding, line: line + by, endLine: endLine + by, message: `${finding.message} (before the last edit)` };
  });
}

/** Until a check is whole, what the last one found stays, marked as old, and a hint says that there is more to come. */
function findingsOf(id: string, text: string, { snapshot, answer, last }: Check): Finding[] {
  const fresh = answer ? findingsIn(id, answer, answer.findings) : [];
  if (answer && !answer.kept) return fresh;
  const old = last ? findingsIn(id, last, answer?.kept ?? last.findings) : [];
  const carried = carriedOver(old, last?.snapshot.texts.get(id) ?? text, text);
  const pending: Finding = {
    file: snapshot.file,
    line: 1,
    severity: 'hint',
    code: 'pending',
    message: 'Still checking, so there may be more',
  };
  return [
    ...fresh,
    ...carried.filter(({ line, code }) => !fresh.some((finding) => finding.line === line && finding.code === code)),
    ...(snapshot.id === id ? [pending] : []),
  ];
}

/** What all open documents have found in one file, each thing once. */
export function diagnosticsIn(id: string, { checks, buffers }: Workspace): Diagnostic[] {
  const text = buffers.textOf(id);
  if (text === undefined) return [];
  const lines = linesIn(text);
  const all = [...checks.values()]
    .flatMap((check) => findingsOf(id, text, check))
    .map(({ severity, message, code, ...place }): Diagnostic => ({
      range: visibleRange(place, lines),
      severity: SEVERITIES[severity],
      source: 'cutescope',
      code,
      message,
    }));
  return [...new Map(all.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
}
