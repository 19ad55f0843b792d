import { sizeOf } from '../../../algebra/evaluator.ts';
import { makeLayout } from '../../../algebra/construction.ts';
import { idx2crd } from '../../../algebra/coordinate.ts';
import { zippedDivide } from '../../../algebra/divide.ts';
import { CuteError } from '../../../algebra/error.ts';
import { type IntTuple, _ } from '../../../algebra/int-tuple.ts';
import { rightInverse } from '../../../algebra/inverse.ts';
import { type AnyLayout, type Layout, type Tiler, plainPart } from '../../../algebra/layout.ts';
import { cosize, rank } from '../../../algebra/measure.ts';
import { mode } from '../../../algebra/modes.ts';
import { bare, outputOf } from '../../../algebra/plain-numbers.ts';
import { zippedProduct } from '../../../algebra/product.ts';
import { isTuple, wrap } from '../../../algebra/tree.ts';
import { type Block, type Animation, type AnimationCell, pageAround, pageNote, indicesFrom } from './animation.ts';

// Animations in which a frame is one piece: a tile of a divide, or a copy in a product or a complement.

const MOST_ROWS = 16;
const MOST_COLUMNS = 16;
const LINE = 32;
const MOST_SEARCHED = 1 << 16;

const numberAt = (layout: AnyLayout, coord: IntTuple): number => Number(outputOf(layout, coord));

function toned(text: number | string, piece: number | undefined, lit: number): AnimationCell {
  return { text: String(text), tone: piece, state: piece === lit ? 'lit' : undefined };
}

/** The part of a layout's table that holds the index `anchor`. One mode alone is a row. */
function tableOf(label: string, layout: AnyLayout, anchor: number, cell: (index: number) => AnimationCell): Block {
  const size = sizeOf(layout);
  const height = rank(layout) === 1 ? 1 : sizeOf(mode(layout, 0));
  const rows = pageAround(anchor % height, height, MOST_ROWS);
  const columns = pageAround(Math.floor(anchor / height), size / height, height === 1 ? LINE : MOST_COLUMNS);
  return {
    label: rows.length * columns.length < size ? `${label}, in part` : label,
    rows: rows.map((row) => columns.map((column) => cell(row + column * height))),
    rowLabels: height > 1 ? rows.map(String) : undefined,
    columnLabels: columns.map(String),
  };
}

/** For (element, piece) → place: the first piece that reaches each place. */
function pieceFinder(pairs: Layout): (place: number) => number | undefined {
  const [each, size, inverse] = [sizeOf(mode(pairs, 0)), sizeOf(pairs), rightInverse(pairs)];
  if (sizeOf(inverse) === size)
    return (place) => (place < size ? Math.floor(numberAt(inverse, place) / each) : undefined);
  if (size > MOST_SEARCHED) throw new CuteError(`its ${size} elements are too many to sort into pieces`);
  const pieces = new Map(
    indicesFrom(0, size)
      .reverse()
      .map((index) => [numberAt(pairs, index), Math.floor(index / each)]),
  );
  return (place) => pieces.get(place);
}

/** A `_` leaves its mode whole, which is what one tile as large as the mode does. */
function filled(tiler: Tiler, shape: IntTuple): Tiler {
  if (isTuple(tiler)) return tiler.map((entry, i) => filled(entry, wrap(shape)[i]));
  return tiler === _ ? sizeOf(shape) : tiler;
}

export function divideAnimation(layout: AnyLayout, given: Tiler): Animation {
  const tiler = filled(given, layout.shape);
  const indices = zippedDivide(makeLayout(layout.shape), tiler);
  const [each, tiles, size] = [sizeOf(mode(indices, 0)), sizeOf(mode(indices, 1)), sizeOf(layout)];
  const [tileOf, divided] = [pieceFinder(indices), zippedDivide(layout, tiler)];
  return {
    title: 'Tiles and rests',
    frames: tiles,
    start: 0,
    frame(tile) {
      const [rows, columns] = [pageAround(tile, tiles, MOST_ROWS / 2), pageAround(0, each, MOST_COLUMNS)];
      const isOutside = (place: number, of: number): boolean => numberAt(indices, [place, of]) >= size;
      const cell = (place: number, of: number): AnimationCell => {
        const offset = outputOf(divided, [place, of]);
        return isOutside(place, of) ? { text: String(offset), state: 'empty' } : toned(offset, of, tile);
      };
      const anchor = Math.min(size - 1, numberAt(indices, [0, tile]));
      const whole = tableOf(bare(layout), layout, anchor, (index) =>
        toned(outputOf(layout, index), tileOf(index), tile),
      );
      const sorted = {
        label: `a row for each tile${columns.length < each ? `, its first ${columns.length}` : ''}`,
        rows: rows.map((of) => columns.map((place) => cell(place, of))),
        rowLabels: rows.map(String),
        columnLabels: columns.map(String),
      };
      const rest = bare(idx2crd(tile, mode(indices, 1).shape));
      const past = isOutside(each - 1, tile) ? ' It reaches past the end of the layout.' : '';
      return {
        blocks: [whole, sorted],
        links: [],
        caption: `The tile at rest ${rest} starts at offset ${outputOf(divided, [0, tile])}, and is laid out as ${bare(plainPart(mode(divided, 0)))}.${past}`,
      };
    },
  };
}

export function productAnimation(block: AnyLayout, tiler: Tiler, result: AnyLayout): Animation {
  const pairs = plainPart(zippedProduct(plainPart(block), tiler));
  const [copyOf, plain, starts] = [pieceFinder(pairs), plainPart(result), mode(pairs, 1)];
  const indexOf = rightInverse(plain);
  return {
    title: 'Copies',
    frames: sizeOf(starts),
    start: 0,
    frame(copy) {
      const start = numberAt(starts, copy);
      const anchor = start >= 0 && start < sizeOf(indexOf) ? numberAt(indexOf, start) : 0;
      const cell = (index: number): AnimationCell =>
        toned(outputOf(result, index), copyOf(numberAt(plain, index)), copy);
      return {
        blocks: [
          tableOf('the block', block, 0, (index) => ({ text: String(outputOf(block, index)), tone: 0 })),
          tableOf(bare(result), result, anchor, cell),
        ],
        links: [],
        caption: `Copy ${bare(idx2crd(copy, starts.shape))} is the block's offsets plus ${start}${plain === result ? '' : ', before the swizzle'}.`,
      };
    },
  };
}

/** Frame by frame, copies of the layout fill the gaps that it leaves. */
export function complementAnimation(layout: AnyLayout, complement: Layout): Animation {
  const plain = plainPart(layout);
  const pairs = makeLayout([plain.shape, complement.shape], [plain.stride, complement.stride]);
  const [copyOf, copies, end] = [pieceFinder(pairs), sizeOf(complement), Number(cosize(pairs))];
  return {
    title: 'Filling the gaps',
    frames: copies,
    start: 0,
    frame(copy) {
      const [start, page] = [numberAt(complement, copy), pageAround(copy, copies, MOST_COLUMNS)];
      const offsets = pageAround(Math.max(0, start), end, LINE * 8);
      const cell = (offset: number): AnimationCell => {
        const owner = copyOf(offset);
        return owner === undefined || owner > copy
          ? { text: String(offset), state: 'empty' }
          : toned(offset, owner, copy);
      };
      const rows = indicesFrom(0, Math.ceil(offsets.length / LINE)).map((row) =>
        offsets.slice(row * LINE, (row + 1) * LINE),
      );
      return {
        blocks: [
          {
            label: `the complement ${bare(complement)}${pageNote(page, copies)}`,
            rows: [page.map((each) => toned(numberAt(complement, each), each, copy))],
          },
          { label: `offsets${pageNote(offsets, end)}`, rows: rows.map((row) => row.map(cell)) },
        ],
        links:
          start >= offsets[0] && start < offsets[0] + LINE
            ? [{ block: 0, from: copy - page[0], to: start - offsets[0], lit: true }]
            : [],
        caption:
          copy === 0
            ? `${bare(plain)} itself reaches these offsets${copies > 1 ? ', and leaves the rest' : ''}.`
            : `The complement gives ${start} at index ${copy}: a copy of ${bare(plain)}, moved by ${start}, fills these.`,
      };
    },
  };
}
