import { CuteError } from '../../algebra/error.ts';
import { valueOf } from '../../algebra/int.ts';
import { type IntTuple, asInt, product } from '../../algebra/int-tuple.ts';
import { isTuple, wrap } from '../../algebra/tree.ts';
import type { Axis, Extents, Picture, PictureRequest } from './picture.ts';

/** A grid of at most this many cells is sent whole. */
const MOST_CELLS = 1 << 17;

/** The cells of a shape that one picture shows: a part of its first two modes, at one index of each of the others. */
export interface Window {
  readonly rows: Axis;
  readonly columns: Axis;
  readonly pages: Picture['pages'];
  readonly cells: number;
  /** The column-major index, in the whole shape, of a cell. */
  indexOf(cell: number): number;
}

function extentsOf(mode: IntTuple): Extents {
  return isTuple(mode) ? mode.map(extentsOf) : valueOf(asInt(mode));
}

const clamp = (n: number | undefined, size: number): number =>
  n !== undefined && n >= 0 && n < size ? Math.floor(n) : 0;

/** A shape of one mode is a single row. */
export function windowOf(
  shape: IntTuple,
  request: Pick<PictureRequest, 'page' | 'origin'>,
  names: readonly string[] = [],
  most = MOST_CELLS,
): Window {
  const given = wrap(shape);
  const modes = given.length === 1 ? [1, given[0]] : given;
  const sizes = modes.map((mode) => valueOf(product(mode)));
  if (!sizes.every((size) => size > 0) || modes.length === 0) {
    throw new CuteError(
      sizes.some(Number.isNaN) ? 'An extent is not known, so there is nothing exact to draw.' : 'It has no elements.',
    );
  }
  const label = (i: number): string => (given.length === 1 ? ['', names[0] ?? 'index'][i] : (names[i] ?? `mode ${i}`));
  const [height, width] = sizes;
  const side = Math.sqrt(most / 2);
  const rowCount = height * width <= most ? height : Math.min(height, Math.max(side, Math.floor(side ** 2 / width)));
  const counts = [rowCount, height * width <= most ? width : Math.min(width, Math.floor(side ** 2 / rowCount))];
  const [rows, columns] = counts.map((count, i) => ({
    label: label(i),
    shape: extentsOf(modes[i]),
    size: sizes[i],
    start: Math.min(clamp(request.origin?.[i], sizes[i]), sizes[i] - count),
    count,
  }));
  const pages = sizes.slice(2).map((size, i) => ({ label: label(i + 2), size, index: clamp(request.page?.[i], size) }));
  const pageStart = height * width * pages.reduceRight((rest, { size, index }) => index + size * rest, 0);
  return {
    rows,
    columns,
    pages,
    cells: rows.count * columns.count,
    indexOf: (cell) =>
      pageStart + rows.start + Math.floor(cell / columns.count) + height * (columns.start + (cell % columns.count)),
  };
}
