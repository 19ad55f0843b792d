import { max, range, sum } from 'd3';
import type { Timeline, TimelineStep } from '../analysis/timeline/timeline.ts';
import { type Box, textWidth } from './marks.ts';

// A timeline is broken into bands that follow each other down the page, as the lines of a score do.

export const stepFont = 10.5;
export const gutter = 96;
export const stepHeight = 28;
const flightHeight = 14;
const gap = 4;
const rowGap = 14;
const bandGap = 16;
const leastColumn = 22;

/** The part of a step that lies in one band. */
export interface Piece extends Box {
  readonly step: number;
  /** Whether the step starts, and ends, in this band. */
  readonly starts: boolean;
  readonly ends: boolean;
}

export interface Band extends Box {
  /** Its columns are `first` to `last`. */
  readonly first: number;
  readonly last: number;
  /** For each column, its left edge and its width. */
  readonly columns: ReadonlyMap<number, { readonly x: number; readonly width: number }>;
  /** For each row, where its steps start, and where its flights end. */
  readonly rows: readonly { readonly y: number; readonly bottom: number }[];
  readonly pieces: readonly Piece[];
}

export const flightLabel = ({ verb, name }: TimelineStep): string => `${verb} ${name}`;

function columnWidths({ steps, columns, faults }: Timeline): number[] {
  const widths = Array<number>(columns).fill(leastColumn);
  const stuck = faults.flatMap((fault) => (fault.kind === 'deadlock' ? fault.steps.map((i) => steps[i]) : []));
  for (const step of steps.toSorted((a, b) => a.last - a.first - (b.last - b.first))) {
    const texts = step.kind === 'flight' ? [flightLabel(step)] : [step.verb, step.name];
    const wanted = Math.ceil(max(texts, (text) => textWidth(text, stepFont)) ?? 0) + 12 + gap;
    // A deadlock is marked in the last column, which may be all that a band has of the wait.
    const first = stuck.includes(step) ? step.last : step.first;
    widths[first] += Math.max(0, wanted - sum(widths.slice(first, step.last + 1)));
  }
  return widths;
}

/** The first column of each band. The two sides of the first race stay together if they can. */
function breaks({ faults, steps }: Timeline, widths: readonly number[], room: number): number[] {
  const sides = faults.find(({ kind }) => kind !== 'deadlock')?.steps.map((step) => steps[step].first) ?? [];
  const [from, to] = [Math.min(...sides), Math.max(...sides)];
  const starts: number[] = [];
  let used = Infinity;
  widths.forEach((width, column) => {
    const together = column === from ? sum(widths.slice(from, to + 1)) : width;
    if (used + (together <= room ? together : width) > room) [used, starts[starts.length]] = [0, column];
    used += width;
  });
  return starts;
}

/** Each flight takes the highest lane under its row that is free. */
function lanesOf({ steps, rows }: Timeline): number[] {
  const busyUntil = rows.map((): number[] => []);
  return steps.map(({ kind, row, first, last }) => {
    if (kind !== 'flight') return -1;
    const free = busyUntil[row].findIndex((until) => until < first);
    const lane = free < 0 ? busyUntil[row].length : free;
    busyUntil[row][lane] = last;
    return lane;
  });
}

export function layOutTimeline(timeline: Timeline, { x, y, width }: Omit<Box, 'height'>): Band[] {
  const [widths, lanes] = [columnWidths(timeline), lanesOf(timeline)];
  const starts = breaks(timeline, widths, width - gutter);
  let top = y;
  return starts.map((first, i): Band => {
    const last = (starts[i + 1] ?? timeline.columns) - 1;
    const columns = new Map(
      range(first, last + 1).map((column) => [
        column,
        { x: x + gutter + sum(widths.slice(first, column)), width: widths[column] - gap },
      ]),
    );
    const inBand = [...timeline.steps.entries()].filter(([, step]) => step.first <= last && step.last >= first);
    const bandTop = top;
    const rows = timeline.rows.map((_, row) => {
      const deepest = max(inBand, ([index, step]) => (step.row === row ? lanes[index] : -1)) ?? -1;
      const own = { y: top + rowGap / 2, bottom: top + rowGap / 2 + stepHeight + (deepest + 1) * (flightHeight + 2) };
      top = own.bottom + rowGap / 2;
      return own;
    });
    const pieces = inBand.map(([index, step]): Piece => {
      const [from, to] = [Math.max(first, step.first), Math.min(last, step.last)];
      const left = x + gutter + sum(widths.slice(first, from));
      const [lane, row] = [lanes[index], rows[step.row]];
      const down =
        lane < 0
          ? { y: row.y, height: stepHeight }
          : { y: row.y + stepHeight + 2 + lane * (flightHeight + 2), height: flightHeight };
      return {
        step: index,
        x: left,
        width: sum(widths.slice(from, to + 1)) - gap,
        ...down,
        starts: from === step.first,
        ends: to === step.last,
      };
    });
    const height = top - bandTop;
    top += bandGap;
    return { x, y: bandTop, width, height, first, last, columns, rows, pieces };
  });
}

export const bottomOf = (bands: readonly Band[]): number => max(bands, ({ y, height }) => y + height) ?? 0;
