import { maps } from '../analysis/demand.ts';
import { offCards } from '../analysis/configuration/collective.ts';
import type { Report } from '../machine/report.ts';
import { inspectNow } from '../service/inspection.ts';
import { cellText } from './cell.ts';
import { collectiveLines } from './collective-text.ts';
import { type Command, UsageError, parseCommandLine } from './command.ts';
import { reportJson } from '../service/json.ts';
import { SOURCE_FLAGS, loadSource, printDiagnostics } from './source.ts';

function listing(report: Report): string {
  const { launches, inputs, thread, collectives = [] } = report;
  const bindings = offCards(report);
  const lines = inputs.map(({ name, value, assumed }) =>
    value === '' ? `missing: ${name}` : `${assumed ? 'assumed' : 'given'}: ${name} = ${value}`,
  );
  const width = Math.min(24, Math.max(0, ...bindings.map(({ name }) => name.length)));
  let heading: string | undefined;
  for (const { name, line, kind, text, scope, launch } of bindings) {
    const run = launch === null ? undefined : launches[launch];
    const where = run
      ? ` (block ${run.block.join(',')}, thread ${thread} of ${run.blockDim.reduce((a, b) => a * b)})`
      : '';
    if (heading !== scope + where) lines.push(...(lines.length > 0 ? [''] : []), `${scope || 'top level'}${where}`);
    heading = scope + where;
    lines.push(`${String(line).padStart(5)}  ${name.padEnd(width)}  ${kind === 'unknown' ? 'unknown: ' : ''}${text}`);
  }
  for (const collective of collectives) lines.push('', ...collectiveLines(report, collective));
  return lines.map((line) => `${line}\n`).join('');
}

export function checkThread({ launches, thread }: Report): void {
  const most = Math.max(0, ...launches.map(({ blockDim }) => blockDim.reduce((a, b) => a * b)));
  if (launches.length > 0 && thread >= most)
    throw new UsageError(`--thread ${thread} is outside the block, whose threads are 0 to ${most - 1}`);
}

export const inspectCommand: Command = {
  name: 'inspect',
  usage: 'inspect FILE [--json | --at NAME(I,J)] [OPTIONS]',
  summary: 'Every named value, as one thread has it. --at tells who holds one cell of a picture.',
  async run(args) {
    const { values, words, rest } = parseCommandLine(args, {
      ...SOURCE_FLAGS,
      json: { type: 'boolean' },
      at: { type: 'string' },
    });
    const { text, options, include, thread } = await loadSource(words, values, rest);
    if (values.json && values.at !== undefined) throw new UsageError('give --json or --at, not both');
    if (values.at !== undefined) await maps.load();
    const inspection = inspectNow(text, options, include);
    const report = inspection.report(thread);
    checkThread(report);
    if (values.at !== undefined) process.stdout.write(cellText(inspection, report, values.at));
    else process.stdout.write(values.json ? reportJson(report) : listing(report));
    return printDiagnostics(
      report.diagnostics.filter(({ severity }) => severity !== 'info' || (!values.json && values.at === undefined)),
    );
  },
};
