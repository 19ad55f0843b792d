import type { ExecutionReport, Values, Writer } from '../analysis/execution/result.ts';
import {
  faultsText,
  findingText,
  mismatchText,
  operandRole,
  orderOrigin,
  verdictText,
  writerSentence,
} from '../analysis/execution/wording.ts';
import { CELL, type Grid } from '../analysis/pictures/picture.ts';
import type { Timeline } from '../analysis/timeline/timeline.ts';
import { blockName } from '../machine/fault.ts';
import { lineIn } from '../machine/span.ts';
import { contentText } from '../views/heat.ts';
import { faultLabel } from '../views/timeline-figure.ts';

// What `cutescope execute` prints.

function aligned(rows: readonly (readonly string[])[], pad: 'padStart' | 'padEnd', gap: string): string[] {
  const widths = rows[0]?.map((_, i) => rows.reduce((most, row) => Math.max(most, row[i].length), 0)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, i) => cell[pad](widths[i]))
      .join(gap)
      .trimEnd(),
  );
}

const lines = (texts: readonly string[]): string => texts.map((text) => `${text}\n`).join('');

function comparisonLines({ comparison, found }: ExecutionReport): string[] {
  if (!comparison) return [];
  if (!found) {
    const mismatches = comparison.first.map((mismatch) => `  ${mismatchText(comparison.output, mismatch)}`);
    return [`${comparison.formula}: ${verdictText(comparison)}`, ...mismatches];
  }
  const orders = Object.entries(found.orders).map(([name, order]) => ` --order ${name}=${order}`);
  return [
    `It ${findingText(found, comparison)}.`,
    `To hold it to that: --reference ${found.reference}${orders.join('')}`,
  ];
}

export function reportText(report: ExecutionReport): string {
  const { output, launches, launch, operands, notes } = report;
  const ran = launches[launch ?? -1];
  const rows = operands.map((operand) => [
    `  ${operand.name}`,
    `${operand.shape.join('×')} ${operand.type}`,
    `${operand.order ?? 'strided'}, ${orderOrigin(operand)}`,
    operandRole(operand) +
      (operand.source === undefined
        ? ''
        : `, ${operand.source === 'program' ? "the program's values" : operand.source}`),
  ]);
  return (
    output.replace(/\n?$/, output === '' ? '' : '\n\n') +
    lines([
      ...(ran
        ? [
            `${ran.kernel}, line ${ran.line}: (${ran.grid?.join(',') ?? '?'}) blocks of (${ran.blockDim.join(',')}) threads`,
          ]
        : []),
      ...aligned(rows, 'padEnd', '  '),
      ...notes,
      faultsText(report),
      ...comparisonLines(report),
    ])
  );
}

export function writerText(name: string, cell: readonly number[], writer: Writer | undefined): string {
  const place =
    writer &&
    [writer.span, ...writer.callers.toReversed()].map(({ file, line }) => `${file}:${line}`).join(', called from ');
  return `${name}(${cell.join(',')}): ${writerSentence(writer)}${place ? `, at ${place}` : ''}\n`;
}

function cellsOf<T>({ rows, columns }: Grid, f: (cell: number) => T): T[][] {
  return Array.from({ length: rows.count }, (_, r) =>
    Array.from({ length: columns.count }, (_cell, c) => f(r * columns.count + c)),
  );
}

export function valuesText({ name, picture: { grids, pages, notes }, stop }: Values): string {
  const [grid] = grids;
  const contents = grid?.contents;
  const heading = [
    `\n${name} ${stop ? `after line ${stop.span.line}, visit ${stop.visit} of 0 to ${stop.visits.length - 1}` : 'after the launch'}`,
    stop?.visits[stop.visit],
    ...pages.map(({ label, index }) => `${label} = ${index}`),
    grid &&
      grid.offsets.length < grid.rows.size * grid.columns.size &&
      `the first ${grid.rows.count}×${grid.columns.count}`,
  ];
  const cells =
    contents &&
    cellsOf(
      grid,
      (cell) => (contentText(contents, cell, 6) || '.') + (contents.states[cell] === CELL.wrong ? '!' : ''),
    );
  return lines([heading.filter(Boolean).join('; '), ...aligned(cells || [], 'padStart', ' '), ...notes]);
}

/** Each row's steps, with their columns and lines. */
export function timelineText({ title, rows, steps, faults, notes }: Timeline): string {
  const listed = rows.flatMap(({ name, role, block }, row) => {
    const own = [...steps.entries()].filter(([, step]) => step.row === row);
    const cells = own.map(([i, { first, last, verb, name: of, span, callers, place }]) => [
      `  ${first}${last > first ? `-${last}` : ''}`,
      `${verb} ${of}`,
      lineIn(place, callers.at(0) ?? span),
      faults.flatMap((fault) => (fault.steps.includes(i) ? `! ${faultLabel(fault)}` : [])).join(' '),
    ]);
    return [`${name} of ${blockName(block)}${role ? `, ${role}` : ''}`, ...aligned(cells, 'padEnd', '  ')];
  });
  return lines([`\nTimeline of ${title}`, ...listed, ...notes]);
}

/** What is unknown, or held by no thread, is null. */
export function valuesJson({ name, picture: { grids }, stop }: Values): object {
  const [grid] = grids;
  const contents = grid?.contents;
  const values =
    contents && cellsOf(grid, (cell) => (contents.states[cell] === CELL.absent ? null : contents.values[cell]));
  return { name, line: stop?.span.line, visit: stop?.visit, visits: stop?.visits, values };
}
