import { groups, range } from 'd3';
import type { Parts } from '../analysis/pictures/picture.ts';
import { WARP } from '../tensor/hardware.ts';
import { elementAt, type Spot } from './element.ts';
import { shownHolder, threadCount } from './holders.ts';
import { offsetText } from './labels.ts';
import { nestedCoordinate } from './modes.ts';

/** Everything known of one cell. */
export interface Reading {
  readonly coordinate: string;
  /** The coordinate, nested as the layout's modes are. Absent for flat modes. */
  readonly nested?: string;
  readonly offset: string;
  readonly unswizzled?: number;
  readonly bank?: number;
  /** The box, descriptor or tile that the cell is in, and what the cell is to it. */
  readonly part?: string;
  readonly holder?: {
    readonly thread: number;
    readonly warp: number;
    readonly lane: number;
    readonly value: number;
    readonly register?: number;
    readonly suppliesAddress: boolean;
  };
  /** How many threads hold the cell; absent if the grid has no threads. */
  readonly threads?: number;
  /** If the cell is held more than once: every holder, such as `T0–T3, T8 as V2`. */
  readonly holders?: string;
}

/** Ascending numbers, with runs shortened: `T0–T3, T8`. */
export function numberList(numbers: readonly number[], prefix = ''): string {
  const parts: string[] = [];
  for (let first = 0, last = 0; first < numbers.length; first = ++last) {
    while (numbers[last + 1] === numbers[last] + 1) last++;
    if (last - first >= 2) parts.push(`${prefix}${numbers[first]}–${prefix}${numbers[last]}`);
    else parts.push(...numbers.slice(first, last + 1).map((number) => `${prefix}${number}`));
  }
  return parts.join(', ');
}

function partText({ index, names, texts, meaning }: Parts, cell: number): string | undefined {
  return index[cell] < 0 ? undefined : `${names[index[cell]]}${texts ? `, ${meaning} ${texts[cell]}` : ''}`;
}

/** Of several holders, describes `thread` if it is one, as `value` if it holds the cell more than once. */
export function read(spot: Spot, thread?: number, value?: number): Reading {
  const { grid, cell } = spot;
  const { holders, parts, rows, columns } = grid;
  const { row, column, offset } = elementAt(spot);
  const coordinate = `(${row},${column})`;
  const nested = `(${nestedCoordinate(rows.shape, row)},${nestedCoordinate(columns.shape, column)})`;
  const place = {
    coordinate,
    nested: nested === coordinate ? undefined : nested,
    offset: offsetText(grid, cell),
    unswizzled: offset === null ? undefined : grid.unswizzled?.[cell],
    bank: offset === null ? undefined : grid.banks?.[cell],
    part: parts && partText(parts, cell),
  };
  if (!holders) return place;
  const entries = range(holders.start[cell], holders.start[cell + 1]);
  const i =
    entries.find((entry) => holders.thread[entry] === thread && holders.value[entry] === value) ??
    shownHolder(holders, cell, thread);
  if (i === undefined) return { ...place, threads: 0 };
  const byValue = groups(entries, (entry) => holders.value[entry]).map(
    ([held, same]) =>
      `${numberList(
        same.map((entry) => holders.thread[entry]),
        'T',
      )} as V${held}`,
  );
  return {
    ...place,
    holder: {
      thread: holders.thread[i],
      warp: Math.floor(holders.thread[i] / WARP),
      lane: holders.thread[i] % WARP,
      value: holders.value[i],
      register: holders.register?.[i],
      suppliesAddress: holders.rowAddress?.[i] === 1,
    },
    threads: threadCount(holders, cell),
    holders: entries.length > 1 ? byValue.join('; ') : undefined,
  };
}
