import { CuteError } from '../../../algebra/error.ts';

/** An offset or a thread; with `value`, a thread and which of its values. */
export interface Entry {
  readonly number: number;
  readonly isOwner: boolean;
  readonly value?: number;
}

export interface Table {
  readonly rows: readonly (readonly Entry[])[];
  /** The line of the text that each row is on. */
  readonly lines: readonly number[];
  /** Set if the text is a ruled table, as `print_layout` draws it. */
  readonly ruled: boolean;
}

const MOST_ENTRIES = 1 << 20;

const RULE = /^\s*\+[-+]+\s*$/;
const TOKEN = /T\s*(\d+)(?:[\s:/]*V\s*(\d+))?(?![\w.])|_?([-+]?\d+(?:\.0*)?)(?![\w.])|[^\s,;|()[\]{}"]+/gi;

function entriesOf(text: string, line: number, start: number): Entry[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: word, 1: thread, 2: value, 3: offset, index }) => {
    const number = Number(thread ?? offset);
    if (Number.isSafeInteger(number))
      return {
        number: number + 0,
        isOwner: thread !== undefined,
        value: value === undefined ? undefined : Number(value),
      };
    const cause = Number.isNaN(number) ? 'is neither a whole number nor an owner such as T3 or T3V1' : 'is past 2^53';
    throw new CuteError(`line ${line}, column ${start + index + 1}: "${word.slice(0, 30)}" ${cause}`);
  });
}

const NO_ROW = /^(sep=.|[\s,;]*)$/;
const FIRST_CELL = /^[^,;\t]*[,;\t]/;
const isLabel = (cell: string): boolean => /^\s*"?(?!T\s*\d)[A-Za-z]/i.test(cell);
const isWord = (cell: string): boolean => cell.trim() === '' || isLabel(cell);

/** Blanks the header and the first column of a table that pandas or a spreadsheet has saved, if they are labels. */
function withoutLabels(lines: readonly string[]): readonly string[] {
  const start = Math.max(
    0,
    lines.findIndex((line) => !NO_ROW.test(line)),
  );
  const [first, ...rest] = lines.slice(start);
  const body = rest.filter((line) => !NO_ROW.test(line));
  if (body.length === 0 || !FIRST_CELL.test(first)) return lines;
  const cells = first.split(/[,;\t]/);
  const isBlank = (line: string): boolean => /^ *("")?[,;\t]/.test(line);
  // A blank or a word over a column of other things is the corner of a header.
  const hasCorner = isBlank(first)
    ? !body.some(isBlank)
    : isLabel(first) && !cells.every(isWord) && !body.some(isLabel);
  const hasHeader = hasCorner || cells.every(isWord);
  const hasLabels = hasCorner || body.every(isLabel);
  const cut = (line: string): string =>
    hasLabels ? line.replace(FIRST_CELL, (cell) => ' '.repeat(cell.length)) : line;
  return [...Array<string>(start).fill(''), hasHeader ? '' : cut(first), ...rest.map(cut)];
}

/** Entries are parted by spaces, commas, semicolons, bars or brackets. Of a ruled table only what is between bars counts. */
export function readTable(text: string): Table {
  const all = text
    .replace(/^\uFEFF/, '')
    .replace(/[\u2212\u2013]/g, '-')
    .split(/\r\n?|\n/);
  const ruled = all.some((line) => RULE.test(line));
  const [rows, lines]: [Entry[][], number[]] = [[], []];
  let total = 0;
  (ruled ? all : withoutLabels(all)).forEach((raw, i) => {
    const start = ruled ? raw.indexOf('|') : 0;
    if (start < 0 || /^\s*(```|~~~)|^[\s|:-]*$/.test(raw)) return;
    const row = entriesOf(raw.slice(start).replace(/(#|\/\/).*/, ''), i + 1, start);
    total += row.length;
    if (total > MOST_ENTRIES)
      throw new CuteError(`line ${i + 1}: the table has more than ${MOST_ENTRIES} entries, which is the limit`);
    if (row.length === 0) return;
    rows.push(row);
    lines.push(i + 1);
  });
  if (rows.length === 0) throw new CuteError('there are no numbers in the text');
  return { rows, lines, ruled };
}
