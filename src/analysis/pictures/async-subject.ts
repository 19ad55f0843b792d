import { CuteError } from '../../algebra/error.ts';
import { valueOf } from '../../algebra/int.ts';
import { type IntTuple, product } from '../../algebra/int-tuple.ts';
import { wrap } from '../../algebra/tree.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { PictureRequest } from './picture.ts';

/** How many elements one of these pictures places. */
export const MOST_ELEMENTS = 1 << 20;

export function requireKnown(numbers: readonly number[], what: string): void {
  if (numbers.some(Number.isNaN)) throw new CuteError(`${what} is not known, so there is nothing exact to draw.`);
}

export function threadOf(mask: Mask, { thread = -1 }: PictureRequest): number {
  return mask.on[thread] ? thread : mask.first;
}

export function sizesOf(shape: IntTuple): number[] {
  return wrap(shape).map((mode) => valueOf(product(mode)));
}

/** A column-major index as a coordinate. */
export function coordinateOf(index: number, sizes: readonly number[]): number[] {
  return sizes.map((size, i) => Math.floor(index / sizes.slice(0, i).reduce((a, b) => a * b, 1)) % size);
}

/** The slice that a program writes for this column of the first mode, such as `(_,0,2)`. */
export function sliceName(column: number, shape: IntTuple): string {
  return `(${['_', ...coordinateOf(column, sizesOf(shape).slice(1))].join()})`;
}
