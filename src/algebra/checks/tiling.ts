import { describeCollision, findCollision } from './collision.ts';
import { findMismatch, throughModes } from './composition.ts';
import { flatModes, numberOf, place, sizeOf, warningsOf, valueAt } from '../evaluator.ts';
import { coalesce } from '../coalesce.ts';
import { complement } from '../complement.ts';
import { composition } from '../composition.ts';
import { concatenate, makeLayout, makeOrderedLayout } from '../construction.ts';
import { formatCoordinate } from '../coordinate.ts';
import { format } from '../format.ts';
import { type IntTuple, productEach } from '../int-tuple.ts';
import { type Int, multiply } from '../int.ts';
import type { Layout } from '../layout.ts';
import { type AnyLayout, type Tiler, UNIT, isLayout, plainPart } from '../layout.ts';
import { apply, cosize, rank, size } from '../measure.ts';
import { append } from '../modes.ts';
import { ceilDivShape } from '../shape.ts';
import type { Major } from '../stride.ts';

function asTile(tile: AnyLayout | Int): Layout {
  return isLayout(tile) ? plainPart(tile) : makeLayout(tile);
}

/** The least offset that the modes step over. NaN if there is none. */
function firstSkipped(layout: Layout): number {
  const modes = flatModes(layout).filter(({ extent, stride }) => extent > 1 && stride > 0);
  let reach = 1;
  for (const { extent, stride } of modes.sort((a, b) => a.stride - b.stride)) {
    if (stride > reach) return reach;
    reach += (extent - 1) * stride;
  }
  return NaN;
}

function checkOneDivide(layout: AnyLayout, tile: Layout): string[] {
  const rest = complement(tile, coalesce(plainPart(layout)).shape);
  const pair = concatenate([tile, rest]);
  const result = composition(layout, pair);
  const [have, want] = [sizeOf(result), sizeOf(layout)];
  const lost = `only ${Math.max(have, 0)} of the ${want} elements remain`;
  // The last tile of a ragged divide hangs over the end, where there is no element to compare with.
  const coord = findMismatch(layout, pair, want);
  if (coord !== undefined) {
    const element = apply(pair, coord);
    const wrong = `At ${place(coord)} the divided layout gives ${valueAt(result, coord)}, but element ${formatCoordinate(element)} of the input is at ${valueAt(layout, element)}`;
    return [have < want ? `${wrong}, and ${lost}.` : `${wrong}.`];
  }
  if (have < want) return [`In the divided layout ${format(result)}, ${lost}.`];
  const skipped = firstSkipped(pair);
  if (!(skipped < want)) return [];
  return [
    `No tile holds element ${skipped}: ${format(tile)} has no exact complement, and CuTe rounds it down to ${format(rest)}.`,
  ];
}

/** Warnings, if a divide of any grouping misplaces or loses elements. A coordinate in them is (tile, rest). */
export function checkDivide(layout: AnyLayout, tiler: Tiler): readonly string[] {
  return throughModes(layout, tiler, (part, tile) => checkOneDivide(part, asTile(tile)));
}

function checkOneProduct(block: Layout, tiler: Layout): string[] {
  const free = complement(block, multiply(size(block), cosize(tiler)));
  const copies = composition(free, tiler);
  const [have, want] = [sizeOf(copies), sizeOf(tiler)];
  const count = `has ${Math.max(have, 0)} copies of the block in place of ${want}`;
  const coord = findMismatch(free, tiler);
  if (coord !== undefined) {
    const slot = apply(tiler, coord);
    const wrong = `The product starts the copy at ${place(coord)} at offset ${valueAt(copies, coord)}, but the tiler puts it in free slot ${formatCoordinate(slot)}, which starts at ${valueAt(free, slot)}`;
    return [have === want ? `${wrong}.` : `${wrong}, and the result ${count}.`];
  }
  if (have !== want) return [`The product ${count}.`];
  if (findCollision(flatModes(block)) || findCollision(flatModes(tiler))) return [];
  const collision = describeCollision(concatenate([block, copies]));
  return collision ? [`The copies of the block overlap: as (element, copy), ${collision}.`] : [];
}

/** Warnings, if a product of any kind misplaces, loses or overlaps copies of the block. */
export function checkProduct(block: AnyLayout, tiler: Tiler): readonly string[] {
  return throughModes(block, tiler, (part, tile) => checkOneProduct(plainPart(part), asTile(tile)));
}

/** Warnings, if `tileToShape` does not give the shape that was asked for, or its blocks overlap. */
export function checkTileToShape(
  block: AnyLayout,
  shape: IntTuple,
  order: IntTuple | Major = 'left',
): readonly string[] {
  return warningsOf(() => {
    const padded = append(plainPart(block), UNIT, rank(shape));
    const [unit, wanted] = [productEach(padded.shape), productEach(shape)];
    const ragged = wanted.flatMap((extent, i) => {
      const [target, step] = [numberOf(extent), numberOf(unit[i])];
      if (!(target % step)) return [];
      return [
        `In mode ${i} the block's ${step} does not divide the target's ${target}, so the result has ${Math.ceil(target / step) * step} there, and index ${target} lies outside the target.`,
      ];
    });
    const tiler = makeOrderedLayout(ceilDivShape(wanted, unit), order);
    const tie = describeCollision(tiler);
    const stacked = tie
      ? [`Copies of the block lie on top of each other: numbering them, ${tie}, because modes tie in the order.`]
      : [];
    return [...ragged, ...stacked, ...checkOneProduct(padded, tiler)];
  });
}
