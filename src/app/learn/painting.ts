// The grid that is painted is the text itself, so that nothing has two sources.

export const UNPAINTED = '.';
export const MOST_PAINTED = 32;

export type Cells = readonly (readonly string[])[];

/** Undefined unless the text is a small, bare table. */
export function cellsOf(text: string): Cells | undefined {
  const rows = text
    .trim()
    .split('\n', MOST_PAINTED + 1)
    .map((row) => row.trim().split(/\s+/));
  const isTable = rows.every(
    (row) => row.length === rows[0].length && row.every((cell) => /^(\.|-?\d+|T\d+(V\d+)?)$/.test(cell)),
  );
  return isTable && Math.max(rows.length, rows[0].length) <= MOST_PAINTED ? rows : undefined;
}

export function textOf(cells: Cells): string {
  const width = Math.max(...cells.flat().map((cell) => cell.length));
  return cells.map((row) => row.map((cell) => cell.padStart(width)).join(' ')).join('\n');
}

export function resized(cells: Cells, rows: number, columns: number): Cells {
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => cells[row]?.[column] ?? UNPAINTED),
  );
}

/** Gives a cell the lowest offset that is free, or the lowest free value of a thread. A painted cell is wiped. */
export function painted(cells: Cells, row: number, column: number, thread: number | undefined): Cells {
  const used = new Set(cells.flat());
  const label = (n: number): string => (thread === undefined ? String(n) : `T${thread}V${n}`);
  let next = 0;
  while (used.has(label(next))) next++;
  return cells.with(row, cells[row].with(column, cells[row][column] === UNPAINTED ? label(next) : UNPAINTED));
}
