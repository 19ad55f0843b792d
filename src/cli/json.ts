import type { AnalysedReport } from '../analysis/access/summary.ts';
import { distinctGaps } from '../analysis/coverage/verdict.ts';

// The fields that `--json` prints. Programs rely on them, so none may ever go; those that only the app needs stay out.

const BINDING = [
  'name',
  'file',
  'line',
  'column',
  'launch',
  'callers',
  'scope',
  'kind',
  'text',
  'layout',
  'space',
  'base',
  'offset',
] as const;
const ACCESS = [
  'file',
  'line',
  'column',
  'endLine',
  'endColumn',
  'launch',
  'callers',
  'op',
  'space',
  'buffer',
  'bytes',
  'wavefronts',
  'total',
  'ideal',
  'sectors',
  'idealSectors',
  'merged',
  'excess',
  'unknown',
  'condition',
  'proviso',
  'accepted',
  'covers',
  'notes',
] as const;
const DIAGNOSTIC = ['severity', 'file', 'line', 'column', 'endLine', 'endColumn', 'message'] as const;

function pick<T>(rows: readonly T[], fields: readonly (keyof T)[]): object[] {
  return rows.map((row) => Object.fromEntries(fields.map((field) => [field, row[field]])));
}

export function reportJson(report: AnalysedReport, more: object = {}): string {
  const printed = {
    version: report.version,
    language: report.language,
    arch: report.arch,
    thread: report.thread,
    verdict: report.verdict,
    kernels: pick(report.kernels, ['name', 'file', 'line', 'launches']),
    gaps: pick(distinctGaps(report.gaps), ['kind', 'file', 'line', 'reason']),
    bindings: pick(report.bindings, BINDING),
    accesses: pick(report.accesses, ACCESS),
    diagnostics: pick(report.diagnostics, DIAGNOSTIC),
    inputs: pick(report.inputs, ['name', 'role', 'value', 'assumed', 'line']),
    launches: pick(report.launches, ['kernel', 'instance', 'file', 'line', 'grid', 'blockDim', 'block']),
    entries: pick(report.entries, ['id', 'name', 'line', 'kind']),
    entry: report.entry,
    stopped: report.stopped,
    output: report.output,
    ...more,
  };
  return `${JSON.stringify(printed, undefined, 2)}\n`;
}
