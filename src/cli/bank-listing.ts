import { dirname, relative } from 'node:path';
import { HARDWARE } from '../analysis/access/notes.ts';
import { type AccessSummary, type AnalysedReport, costOf, isConflict } from '../analysis/access/summary.ts';
import { chiefGap, distinctGaps, rankedConflicts, verdictLine } from '../analysis/coverage/verdict.ts';
import { isHarmless } from '../machine/guess.ts';
import { aligned } from './columns.ts';

const LONGEST_ARGUMENTS = 80;
const MOST_RANKED = 5;
const MOST_GAPS = 12;

/** The items under each key, in the order in which the keys first come. */
function grouped<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

function remarkOn(access: AccessSummary): string {
  const { unknown, condition, proviso } = access;
  if (!isConflict(access)) return unknown === undefined ? '' : `unknown: ${unknown}`;
  if (access.accepted) return 'accepted';
  if (access.isConjecture) return `a conflict only ${proviso}`;
  return `CONFLICT${condition === undefined ? '' : ' at most'}${proviso ? `, ${proviso}` : ''}`;
}

/** A file as it is reached from the folder of the one that was run, if that is shorter. */
function nearPath(path: string, from: string): string {
  const near = relative(dirname(from), path);
  return near.length < path.length ? near : path;
}

class Listing {
  private readonly notes: string[] = [];

  constructor(
    private readonly report: AnalysedReport,
    private readonly file: string,
  ) {}

  text(): string {
    const { report, notes } = this;
    const inputs = report.inputs.filter((input) => input.assumed && !isHarmless(input));
    const sections = grouped(
      report.launches.map((_, launch) => this.section(launch)),
      (lines) => lines,
    ).map(([[heading, ...rest], ...others]) => [
      others.length > 0 ? `${heading}, in ${others.length + 1} launches` : heading,
      ...rest,
    ]);
    const isCounted = report.accesses.some(({ wavefronts }) => wavefronts !== undefined);
    return [
      inputs.length > 0 ? [`assumed: ${inputs.map(({ name, value }) => `${name} = ${value}`).join(', ')}`] : [],
      ...sections,
      [...notes.map((note, i) => `[${i + 1}] ${note}`), ...(isCounted ? [HARDWARE] : [])],
      this.ranking(),
      this.gaps(),
      [lastLine(report, this.file)],
    ]
      .filter((lines) => lines.length > 0)
      .map((lines) => `${lines.join('\n')}\n`)
      .join('\n');
  }

  private place({ file, line }: { file: string; line: number }): string {
    return file === this.file ? String(line) : `${nearPath(file, this.file)}:${line}`;
  }

  /** A long instance goes by its first arguments, and by a number if that leaves it like another. */
  private nameOf(launch: number): string {
    const names = this.report.launches.map(({ kernel, instance = kernel }) => instance);
    const cut = (name: string): string => name.slice(0, name.indexOf('<') + LONGEST_ARGUMENTS);
    const [whole, start] = [names[launch], cut(names[launch])];
    if (!whole.includes('<') || start === whole) return whole;
    const alike = [...new Set(names.filter((name) => cut(name) === start))];
    return `${start}…>${alike.length > 1 ? ` (${alike.indexOf(whole) + 1})` : ''}`;
  }

  private section(launch: number): string[] {
    const { kernel, block, blockDim } = this.report.launches[launch];
    const own = (space: string): AccessSummary[] =>
      this.report.accesses
        .filter((access) => access.launch === launch && access.space === space)
        .sort((a, b) => a.line - b.line);
    return [
      `${this.nameOf(launch)}: block (${block.join()}), with (${blockDim.join()}) threads`,
      ...this.table(own('shared'), 'wavefronts', kernel),
      ...this.table(own('global'), 'sectors', kernel),
      ...this.table(own('constant'), 'addresses', kernel),
    ];
  }

  private table(accesses: readonly AccessSummary[], unit: string, kernel: string): string[] {
    if (accesses.length === 0) return [];
    const { notes } = this;
    const mark = (note: string): string => `[${notes.includes(note) ? notes.indexOf(note) + 1 : notes.push(note)}]`;
    const cellsOf = (access: AccessSummary): string[] => {
      const { op, buffer, unknown, merged, sectors, idealSectors, addresses } = access;
      const { wavefronts = sectors ?? addresses, ideal = idealSectors ?? (addresses && 1) } = costOf(access) ?? {};
      const none = unknown === undefined ? '-' : '?';
      const bytes = (merged ?? access).bytes || none;
      return [this.place(access), op, buffer, bytes, wavefronts ?? none, ideal ?? none, remarkOn(access)].map(String);
    };
    const rows = grouped(accesses, (access) => [cellsOf(access), access.notes]).map((equal) => {
      const cells = cellsOf(equal[0]);
      const calls = new Set(
        equal.flatMap(({ callers }) => callers.at(callers.findIndex(({ name }) => name === kernel) + 1)?.line ?? []),
      );
      const remarks = [
        cells.pop(),
        calls.size > 0 && `(called from ${calls.size > 1 ? 'lines' : 'line'} ${[...calls].join(', ')})`,
        ...equal[0].notes.map(mark),
      ];
      return [...cells, remarks.filter(Boolean).join(' ')];
    });
    return ['', ...aligned([['line', 'op', 'buffer', 'bytes', unit, 'ideal', ''], ...rows]).map((row) => `  ${row}`)];
  }

  private ranking(): string[] {
    const ranked = rankedConflicts(this.report.accesses);
    if (ranked.length < 2) return [];
    const rows = ranked.slice(0, MOST_RANKED).map(({ access, excess }) => {
      return [this.place(access), access.op, access.buffer, String(excess), this.nameOf(access.launch)];
    });
    return [
      'The costliest conflicts, by their extra wavefronts over the launch:',
      ...aligned([['line', 'op', 'buffer', 'extra', 'kernel'], ...rows]).map((row) => `  ${row}`),
    ];
  }

  private gaps(): string[] {
    const gaps = distinctGaps(this.report.gaps);
    if (gaps.length < 2) return [];
    const rows = grouped(gaps, ({ kind, reason }) => [kind, reason]).map((equal) => [
      equal[0].kind,
      [...new Set(equal.map((gap) => this.place(gap)))].slice(0, 4).join(', ') + (equal.length > 4 ? ', …' : ''),
      equal[0].reason,
    ]);
    return [
      'Not covered:',
      ...aligned([['kind', 'line', ''], ...rows.slice(0, MOST_GAPS)]).map((row) => `  ${row}`),
      ...(rows.length > MOST_GAPS ? [`  and ${rows.length - MOST_GAPS} more, which --json lists`] : []),
    ];
  }
}

/** The verdict, and the first thing that it lacks. */
export function lastLine(report: AnalysedReport, file?: string): string {
  const gap = chiefGap(report.gaps);
  const place =
    gap && (file === undefined || gap.file === file ? `Line ${gap.line}` : `${nearPath(gap.file, file)}:${gap.line}`);
  return `${verdictLine(report)}${gap ? `. ${place}: ${gap.reason}` : ''}`;
}

/** What `banks` prints for people. `file` is the one that was run. */
export function bankListing(report: AnalysedReport, file: string): string {
  return new Listing(report, file).text();
}
