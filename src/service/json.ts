import type { AnalysedReport } from '../analysis/access/summary.ts';
import { distinctGaps } from '../analysis/coverage/verdict.ts';

// The fields that `--json` prints and the library gives. Programs rely on them, so none may ever go; those that only the app needs stay out.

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
  'addresses',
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
const KERNEL = ['name', 'file', 'line', 'launches'] as const;
const GAP = ['kind', 'file', 'line', 'reason'] as const;
const INPUT = ['name', 'role', 'value', 'assumed', 'line'] as const;
const LAUNCH = ['kernel', 'instance', 'file', 'line', 'grid', 'blockDim', 'block'] as const;
const ENTRY = ['id', 'name', 'line', 'kind'] as const;

type Row<List extends keyof AnalysedReport> = Extract<AnalysedReport[List], readonly unknown[]>[number];
type Rows<List extends keyof AnalysedReport, Fields extends readonly (keyof Row<List>)[]> = readonly Pick<
  Row<List>,
  Fields[number]
>[];

export interface PublicReport extends Pick<
  AnalysedReport,
  'version' | 'language' | 'arch' | 'thread' | 'verdict' | 'entry' | 'stopped' | 'output' | 'collectives'
> {
  readonly kernels: Rows<'kernels', typeof KERNEL>;
  readonly gaps: Rows<'gaps', typeof GAP>;
  readonly bindings: Rows<'bindings', typeof BINDING>;
  readonly accesses: Rows<'accesses', typeof ACCESS>;
  readonly diagnostics: Rows<'diagnostics', typeof DIAGNOSTIC>;
  readonly inputs: Rows<'inputs', typeof INPUT>;
  readonly launches: Rows<'launches', typeof LAUNCH>;
  readonly entries: Rows<'entries', typeof ENTRY>;
}

function pick<T, Field extends keyof T>(rows: readonly T[], fields: readonly Field[]): Pick<T, Field>[] {
  return rows.map((row) => Object.fromEntries(fields.map((field) => [field, row[field]])) as Pick<T, Field>);
}

export function publicReport(report: AnalysedReport): PublicReport {
  return {
    version: report.version,
    language: report.language,
    arch: report.arch,
    thread: report.thread,
    verdict: report.verdict,
    kernels: pick(report.kernels, KERNEL),
    gaps: pick(distinctGaps(report.gaps), GAP),
    bindings: pick(report.bindings, BINDING),
    collectives: report.collectives,
    accesses: pick(report.accesses, ACCESS),
    diagnostics: pick(report.diagnostics, DIAGNOSTIC),
    inputs: pick(report.inputs, INPUT),
    launches: pick(report.launches, LAUNCH),
    entries: pick(report.entries, ENTRY),
    entry: report.entry,
    stopped: report.stopped,
    output: report.output,
  };
}

export function reportJson(report: AnalysedReport, more: object = {}): string {
  return `${JSON.stringify({ ...publicReport(report), ...more }, undefined, 2)}\n`;
}
