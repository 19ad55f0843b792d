import { randomLcg } from 'd3';
import { countsUp } from '../../languages/paste/labels.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { writeNumber } from '../../tensor/fragment.ts';
import type { Matrix } from './matrix.ts';
import type { Pattern, Table } from './result.ts';

/** A setting or a file that does not fit the program. */
export class BadInput extends Error {}

/** How many whole numbers from 0 on the type holds without a gap. */
export function wholeNumbersIn({ round }: ScalarType): number {
  let power = 1;
  while (power < 2 ** 52 && round(2 * power - 1) === 2 * power - 1) power *= 2;
  return power;
}

/** The table itself, and then without a first row or column that may be labels. Only the size can tell those from data. */
function readingsOf(table: Table): Table[] {
  const { shape, values } = table;
  const [rows, columns] = shape;
  const cut = (top: number, left: number): Table[] => {
    const header = top === 0 || countsUp([...values.subarray(left, columns)]);
    const index = left === 0 || countsUp(Array.from({ length: rows - top }, (_, i) => values[(i + top) * columns]));
    const kept = (): Float64Array => values.filter((_, i) => i >= top * columns && i % columns >= left);
    return header && index ? [{ ...table, shape: [rows - top, columns - left], values: kept() }] : [];
  };
  return shape.length === 2 ? [table, ...cut(1, 0), ...cut(0, 1), ...cut(1, 1)] : [table];
}

/** A file fits if it has the matrix's shape, or is one run of as many numbers. Any shape of that size fits one that is assumed. */
export function fitting(table: Table, shape: readonly number[], isAssumed: boolean): Table | undefined {
  const cells = shape.reduce((a, b) => a * b);
  const fits = ({ shape: found, values }: Table): boolean => {
    const [given, own] = [found, shapeInFile(shape)].map((extents) => extents.filter((extent) => extent > 1));
    return values.length === cells && (isAssumed || given.length <= 1 || given.join() === own.join());
  };
  return fits(table) ? table : readingsOf(table).find(fits);
}

export function fitted(table: Table, { shape }: Matrix, name: string, isAssumed: boolean): Table {
  const found = fitting(table, shape, isAssumed);
  if (found) return found;
  throw new BadInput(`${table.file} is ${table.shape.join('×')}, and \`${name}\` is ${shapeInFile(shape).join('×')}`);
}

/** Batches come first in a file. */
export function shapeInFile([rows, columns, ...batches]: readonly number[]): number[] {
  return [...batches, rows, columns];
}

function generator(matrix: Matrix, input: Pattern | Table, seed: number): (index: number) => number {
  const { type } = matrix;
  if (typeof input !== 'string') return (index) => input.values[index];
  const [random, whole] = [randomLcg(seed), wholeNumbersIn(type)];
  const span = Math.min(4, whole);
  const patterns: Record<Pattern, (index: number) => number> = {
    counting: (index) => index % whole,
    random: () => {
      const unit = type.signed ? 2 * random() - 1 : random();
      return type.category === 'float' ? unit : Math.floor(span * unit);
    },
    identity: (index) => {
      const [row, column] = matrix.coordinates(index);
      return Number(row === column);
    },
    ones: () => 1,
    zeros: () => 0,
  };
  return patterns[input];
}

export function* fillMatrix(matrix: Matrix, input: Pattern | Table, seed: number): Generator<'tick', void> {
  const { type, pointer } = matrix;
  const valueAt = generator(matrix, input, seed);
  for (let index = 0; index < matrix.cells; index++) {
    writeNumber(pointer.buffer, type, 0, matrix.bitOf(index), type.round(valueAt(index)));
    if ((index & 0xffff) === 0xffff) yield 'tick';
  }
}
