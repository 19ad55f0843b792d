import { randomLcg } from 'd3';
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

/** A file fits if it has the matrix's shape, or is one run of as many numbers. Batches come first in a file. */
export function checkFits({ file, shape, values }: Table, matrix: Matrix, name: string, isAssumed: boolean): void {
  const wanted = shapeInFile(matrix);
  const [given, own] = [shape, wanted].map((extents) => extents.filter((extent) => extent > 1));
  if (values.length === matrix.cells && (isAssumed || given.length <= 1 || given.join() === own.join())) return;
  throw new BadInput(`${file} is ${shape.join('×')}, and \`${name}\` is ${wanted.join('×')}`);
}

export function shapeInFile({ shape: [rows, columns, ...batches] }: Matrix): number[] {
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
