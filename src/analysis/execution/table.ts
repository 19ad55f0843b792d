import { dsvFormat } from 'd3';
import { type UnzipFileInfo, unzipSync } from 'fflate';
import { decodeText } from '../../languages/paste/encoding.ts';
import { countsUp } from '../../languages/paste/labels.ts';
import { plainCharacters } from '../../languages/paste/typography.ts';
import { frameworkType } from '../../numerics/data-type.ts';
import { BOOL, type ScalarType } from '../../numerics/scalar-type.ts';
import { BadInput } from './input.ts';
import type { Table } from './result.ts';

const MOST_TABLE_BYTES = 128 * 2 ** 20;

const MAGIC = '\x93NUMPY';
const latin1 = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
const KINDS: Readonly<Record<string, string>> = { f: 'float', i: 'int', u: 'uint' };

function reader(view: DataView, type: ScalarType, little: boolean): (at: number) => number {
  if (type.bits === 8) return (at) => type.decode(view.getUint8(at));
  if (type.bits === 16) return (at) => type.decode(view.getUint16(at, little));
  if (type.bits === 32) return (at) => type.decode(view.getUint32(at, little));
  if (type.category === 'float') return (at) => view.getFloat64(at, little);
  return (at) => Number(type.signed ? view.getBigInt64(at, little) : view.getBigUint64(at, little));
}

function parseNpy(file: string, bytes: Uint8Array): Table {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = bytes[6] === 1 ? 10 : 12;
  const end = bytes.length < 12 ? Infinity : start + (start === 10 ? view.getUint16(8, true) : view.getUint32(8, true));
  const header = end <= bytes.length ? latin1(bytes.subarray(start, Math.min(end, 4096))) : '';
  const extents = /'shape':\s*\(([\d\s,]*)\)/.exec(header)?.[1];
  if (extents === undefined) throw new BadInput(`${file} has no readable .npy header`);
  const [, endian, kind, width] = /'descr':\s*'([<>|=])([a-zA-Z])(\d+)'/.exec(header) ?? [];
  const type = kind === 'b' ? BOOL : frameworkType('numpy', `${KINDS[kind]}${8 * Number(width)}`);
  if (!type || type.bits > 64) throw new BadInput(`${file} must hold plain integers or floats of up to 64 bits`);
  const shape = (extents.match(/\d+/g) ?? []).map(Number);
  const count = shape.reduce((a, b) => a * b, 1);
  if (bytes.length - end < (count * type.bits) / 8)
    throw new BadInput(`${file} is cut short: it has ${bytes.length - end} bytes for ${count} values`);
  const read = reader(view, type, endian !== '>');
  const isFortran = /'fortran_order':\s*True/.test(header);
  const stored = (index: number): number =>
    shape.reduceRight(
      ([rest, at], extent) => [Math.floor(rest / extent), at * extent + (rest % extent)],
      [index, 0],
    )[1];
  const values = new Float64Array(count).map((_, i) => read(end + ((isFortran ? stored(i) : i) * type.bits) / 8));
  return { file, shape, values };
}

const SPECIAL: Readonly<Record<string, number>> = { nan: NaN, inf: Infinity, '+inf': Infinity, '-inf': -Infinity };

/** A comment, a Markdown fence, or a row of empty cells. A spreadsheet's `#N/A` and `#DIV/0!` are cells. */
const NO_ROW = /^\s*(#(?![A-Z][A-Z/\d]+[!?]?\s*([,;]|$))|```|[\s,;]*$)/;

/** A row has one separator, so `1,5;2,5` is not read as four numbers. */
function cellsOf(line: string): string[] {
  const row = plainCharacters(line, true).replace(/^ +|[\s,;]+$/g, '');
  const separator = row.includes(';') ? ';' : row.includes(',') && !/[^,\s]\t/.test(row) ? ',' : undefined;
  const cells = separator === undefined ? row.split(/\s+/) : dsvFormat(separator).parseRows(row)[0];
  return cells.map((cell) => cell.trim().replace(/^"(.*)"$/, '$1'));
}

const isBad = (cell: string): boolean =>
  cell === '' || (Number.isNaN(Number(cell)) && !Object.hasOwn(SPECIAL, cell.toLowerCase()));
const isWord = (cell: string): boolean => isBad(cell) && !/^[-+(#]?\d|^#/.test(cell);

/** A header over a column of labels has an empty corner, or none, as pandas prints it. */
function isOverLabels(header: readonly string[], next: readonly string[]): boolean {
  if (header[0] === '') return next[0] !== '';
  const labels = header.map(Number);
  return next.length === header.length + 1 && labels.length > 1 && countsUp(labels) && countsUp([Number(next[0])]);
}

function parseCsv(file: string, text: string): Table {
  const values: number[] = [];
  let [rows, columns] = [0, 0];
  let hasLabels: boolean | undefined;
  const lines = [...text.split(/\r\n?|\n/).entries()].filter(([, line]) => !NO_ROW.test(line));
  for (const [place, [i, line]] of lines.entries()) {
    const all = cellsOf(line);
    // Titles and headers come before the first row.
    if (rows === 0 && hasLabels === undefined && isOverLabels(all, cellsOf(lines.at(place + 1)?.[1] ?? ''))) {
      hasLabels = true;
      continue;
    }
    if (rows === 0 && all.every(isWord)) continue;
    hasLabels ??= all.length > 1 && isWord(all[0]);
    const cells = all.slice(Number(hasLabels));
    const bad = cells.findIndex(isBad);
    if (bad >= 0) {
      const wayOut = /\d,\d/.test(cells[bad]) ? '. Write a decimal point, and no mark between thousands' : '';
      throw new BadInput(
        `${file}, line ${i + 1}, column ${bad + 1 + Number(hasLabels)}: "${cells[bad].slice(0, 20)}" is not a number${wayOut}`,
      );
    }
    if (rows++ > 0 && cells.length !== columns)
      throw new BadInput(`${file}, line ${i + 1}: it has ${cells.length} values, and the lines before have ${columns}`);
    columns = cells.length;
    for (const cell of cells) values.push(SPECIAL[cell.toLowerCase()] ?? Number(cell));
  }
  if (rows === 0) throw new BadInput(`${file} holds no numbers`);
  return { file, shape: [rows, columns], values: Float64Array.from(values) };
}

function textIn(file: string, bytes: Uint8Array): string {
  try {
    return decodeText(bytes);
  } catch (error) {
    throw new BadInput(`${file} cannot be read: ${(error as Error).message}`);
  }
}

/** For a caller that knows a file's size before it reads it. */
export function checkTableSize(file: string, bytes: number): void {
  if (bytes > MOST_TABLE_BYTES) throw new BadInput(`${file} is past the limit of ${MOST_TABLE_BYTES / 2 ** 20} MB`);
}

const arrayName = (entry: string): string => entry.replace(/\.npy$/, '');

function unzipped(file: string, bytes: Uint8Array, isWanted: (array: string) => boolean): [string, Uint8Array][] {
  let total = 0;
  const filter = ({ name, originalSize }: UnzipFileInfo): boolean =>
    isWanted(arrayName(name)) && (checkTableSize(file, (total += originalSize)), true);
  try {
    return Object.entries(unzipSync(bytes, { filter }));
  } catch (error) {
    throw error instanceof BadInput ? error : new BadInput(`${file} cannot be read: ${(error as Error).message}`);
  }
}

/** The array of that name, or else the only one. */
function parseNpz(file: string, bytes: Uint8Array, wanted: string): Table {
  const names: string[] = [];
  unzipped(file, bytes, (name) => !names.push(name));
  const [found] = unzipped(file, bytes, (name) => names.length === 1 || name === wanted);
  if (found) return parseNpy(file, found[1]);
  throw new BadInput(`${file} has no array called ${wanted}. It has: ${names.join(', ') || 'none'}`);
}

/** A `.npy` or `.npz` file, or else rows of numbers with commas, semicolons or spaces between them. */
export function parseTable(file: string, bytes: Uint8Array, array = 'arr_0'): Table {
  checkTableSize(file, bytes.length);
  if (/\.npz$/i.test(file)) return parseNpz(file, bytes, array);
  if (latin1(bytes.subarray(0, MAGIC.length)) === MAGIC) return parseNpy(file, bytes);
  if (/\.npy$/i.test(file)) throw new BadInput(`${file} is not a .npy file`);
  return parseCsv(file, textIn(file, bytes));
}

/** Every array of a file. Those of a `.npz` file are called `data.npz:A`. */
export function parseTables(file: string, bytes: Uint8Array): Table[] {
  if (!/\.npz$/i.test(file)) return [parseTable(file, bytes)];
  const arrays = unzipped(file, bytes, () => true);
  if (arrays.length === 0) throw new BadInput(`${file} holds no array`);
  return arrays.map(([entry, array]) => parseNpy(`${file}:${arrayName(entry)}`, array));
}

/** As float64, which holds every element type exactly. */
export function npyOf({ shape, values }: Table): Uint8Array {
  const fields = `{'descr': '<f8', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`;
  // The data starts at a multiple of 64 bytes.
  const header = `${fields.padEnd(Math.ceil((fields.length + 11) / 64) * 64 - 11)}\n`;
  const start = `${MAGIC}\x01\x00${String.fromCharCode(header.length & 255, header.length >> 8)}${header}`;
  const bytes = new Uint8Array(start.length + values.byteLength);
  bytes.set(Array.from(start, (character) => character.charCodeAt(0)));
  new Float64Array(bytes.buffer, start.length).set(values);
  return bytes;
}

export function csvOf({ shape, values }: Table): string {
  const columns = values.length / shape[0];
  return Array.from(
    { length: shape[0] },
    (_, row) => `${values.subarray(row * columns, (row + 1) * columns).join(',')}\n`,
  ).join('');
}
