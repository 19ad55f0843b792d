import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import { countsUp } from '../../../languages/paste/labels.ts';
import { type Fit, fitLayout } from './fit.ts';
import { type Entry, type Table, readTable } from './table.ts';

/** `list`: offsets in index order. `table`: the offset of each (row, column). `owners`: the thread of each (row, column). */
export type Reading = 'list' | 'table' | 'owners';

export type Inference = Fit & {
  readonly reading: Reading;
  /** For owners: the rows and columns of the tile, which the layout indexes column by column. */
  readonly tile?: readonly [number, number];
};

/** Column by column. */
function cellsOf({ rows, lines }: Table): Entry[] {
  const odd = rows.findIndex((row) => row.length !== rows[0].length);
  if (odd >= 0) {
    throw new CuteError(
      `line ${lines[odd]} has ${count(rows[odd].length, 'number')}, but line ${lines[0]} has ${rows[0].length}. The rows of a table must be equally long`,
    );
  }
  return rows[0].flatMap((_, column) => rows.map((row) => row[column]));
}

/** Where no value is given, a thread's values are numbered column by column. */
function fitOwners(cells: readonly Entry[], height: number): Fit {
  const place = (cell: number): string => `(${cell % height},${Math.floor(cell / height)})`;
  const held = new Map<number, number[]>();
  for (const [cell, { number: thread, value }] of cells.entries()) {
    const own = held.get(thread) ?? [];
    held.set(thread, own);
    if (value !== undefined && value >= cells.length)
      return { reason: `${place(cell)} is value ${value}, in a tile of only ${cells.length}` };
    if (value !== undefined && value in own)
      return { reason: `${place(own[value])} and ${place(cell)} are both T${thread} V${value}` };
    own[value ?? own.length] = cell;
  }
  const threads = Array.from({ length: held.size }, (_, thread) => held.get(thread) ?? []);
  const idle = threads.findIndex((own) => own.length === 0);
  if (idle >= 0)
    return { reason: `T${idle} holds nothing, and a thread-value layout numbers its threads from 0 without gaps` };
  const uneven = threads.findIndex((own) => own.length !== threads[0].length);
  if (uneven >= 0)
    return {
      reason: `T0 holds ${count(threads[0].length, 'value')} and T${uneven} holds ${threads[uneven].length}. In a layout all threads hold equally many`,
    };
  const values = Array.from(threads[0]).flatMap((_, value) => threads.map((own) => own[value] ?? NaN));
  const name = (pair: number): string => `T${pair % threads.length} V${Math.floor(pair / threads.length)}`;
  if (values.includes(NaN)) return { reason: `no cell is ${name(values.findIndex(Number.isNaN))}` };
  if (values[0] !== 0) return { reason: `a layout puts T0 V0 at (0,0), and here it is at ${place(values[0])}` };
  return fitLayout({ values, rows: threads.length }, (pair) => `${name(pair)}, in ${place(values[pair])}`);
}

function inferFrom(table: Table, wanted: Reading | undefined, rowsAre: Reading): Inference {
  const { rows, ruled } = table;
  const hasOwners = rows.some((row) => row.some(({ isOwner }) => isOwner));
  const isRectangle = rows.length > 1 && rows[0].length > 1 && rows.every((row) => row.length === rows[0].length);
  const reading = hasOwners ? 'owners' : (wanted ?? (ruled ? 'table' : isRectangle ? rowsAre : 'list'));
  if (reading === 'owners')
    return { ...fitOwners(cellsOf(table), rows.length), reading, tile: [rows.length, rows[0].length] };
  const values = (reading === 'list' ? rows.flat() : cellsOf(table)).map(({ number }) => number);
  const height = reading === 'table' ? rows.length : undefined;
  const name = (index: number): string =>
    `${height ? `(${index % height},${Math.floor(index / height)})` : `index ${index}`}, which is ${values[index]}`;
  return { ...fitLayout({ values, rows: height }, name), reading };
}

const areLabels = (entries: readonly Entry[]): boolean =>
  entries.length > 1 && countsUp(entries.map(({ number, isOwner }) => (isOwner ? NaN : number)));

/** The table without a first row, a first column or both, where they count up as the labels do that pandas saves. */
function unlabelled(table: Table): Table[] {
  const { rows, lines, ruled } = table;
  const hasHeader = rows.length > 1 && areLabels(rows[0]);
  const bodies = hasHeader ? [{ rows: rows.slice(1), lines: lines.slice(1), ruled }] : [];
  const indexed = [table, ...bodies].filter(
    (each) => each.rows.every((row) => row.length > 1) && areLabels(each.rows.map(([label]) => label)),
  );
  return ruled ? [] : [...bodies, ...indexed.map((each) => ({ ...each, rows: each.rows.map((row) => row.slice(1)) }))];
}

/** pandas prints a header that has no corner, over rows that start with their index. */
function withoutShortHeader(table: Table): Table {
  const [header, ...body] = table.rows;
  const isShort = body.length > 1 && body.every((row) => row.length === header.length + 1);
  if (table.ruled || !isShort || !areLabels(header) || !areLabels(body.map(([label]) => label))) return table;
  return { ...table, rows: body.map((row) => row.slice(1)), lines: table.lines.slice(1) };
}

/** `rowsAre` is how plain numbers on several lines are read. Refuses a text that is no table. */
export function inferLayout(text: string, wanted?: Reading, rowsAre: Reading = 'list'): Inference {
  const table = withoutShortHeader(readTable(text));
  const whole = inferFrom(table, wanted, rowsAre);
  if (!('reason' in whole)) return whole;
  const others = unlabelled(table).map((cut) => inferFrom(cut, wanted, rowsAre));
  return others.find((other) => !('reason' in other)) ?? whole;
}
