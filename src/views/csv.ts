import { csvFormatRows, range } from 'd3';
import { CELL, type Grid, type Picture } from '../analysis/pictures/picture.ts';
import type { Exportable, Table } from './exportable.ts';
import { cellCount } from './holders.ts';

function gridRows(grid: Grid): (string | number)[][] {
  const { label, rows, columns, offsets, texts, banks, holders, contents } = grid;
  return range(cellCount(grid)).flatMap((cell) => {
    const place = [rows.start + Math.floor(cell / columns.count), columns.start + (cell % columns.count)];
    const offset = texts?.[cell] ?? (Number.isNaN(offsets[cell]) ? '' : offsets[cell]);
    const holds = contents && contents.states[cell] <= CELL.wrong ? contents.values[cell] : '';
    const own = [label, ...place, offset, banks?.[cell] ?? '', holds];
    const held = holders ? range(holders.start[cell], holders.start[cell + 1]) : [];
    if (!holders || held.length === 0) return [[...own, '', '', '']];
    return held.map((i) => [...own, holders.thread[i], holders.value[i], holders.register?.[i] ?? '']);
  });
}

/** A row for each cell, or for each of its holders. Columns that stay empty are left out. */
function pictureTable({ grids }: Picture): Table {
  const heading = ['grid', 'row', 'column', 'offset', 'bank', 'holds', 'thread', 'value', 'register'];
  const rows = grids.flatMap(gridRows);
  const used = heading.map((_, column) => rows.some((row) => row[column] !== ''));
  return [heading, ...rows].map((row) => row.filter((_, column) => used[column]));
}

/** A spreadsheet runs a text that starts like a formula, unless an apostrophe comes first. */
function inert(cell: string | number): string {
  return typeof cell === 'string' && /^\s*[=+\-@]/.test(cell) ? `'${cell}` : String(cell);
}

export function toCsv(subject: Exportable): string {
  const table = 'picture' in subject ? pictureTable(subject.picture) : subject.table();
  return `${csvFormatRows(table.map((row) => row.map(inert)))}\n`;
}
