import { coalesce } from '../algebra/coalesce.ts';
import { composition } from '../algebra/composition.ts';
import { concatenate, makeIdentityLayout, makeLayout } from '../algebra/construction.ts';
import { CuteError } from '../algebra/error.ts';
import { format } from '../algebra/format.ts';
import { multiply, valueOf } from '../algebra/int.ts';
import { Basis, type Leaf, asInt, basisLike, tuplesEqual } from '../algebra/int-tuple.ts';
import { rightInverse } from '../algebra/inverse.ts';
import { Layout, UNIT } from '../algebra/layout.ts';
import { size } from '../algebra/measure.ts';
import { flatten, group, modesOf } from '../algebra/modes.ts';
import { recastLayout } from '../algebra/recast.ts';
import { leaves, wrap } from '../algebra/tree.ts';

/** The longest side of a box, in elements. */
export const MOST_BOX = 256;
const MOST_DIMENSIONS = 5;

/** A mode that has one element or a stride of zero, at compile time, is no dimension of a tensor map. */
export function isIdle(extent: Leaf, stride: Leaf): boolean {
  return extent === 1 || stride === 0;
}

/** Merges neighbouring modes that the types prove contiguous, while the result fits a box's side. */
function mergedIntoSides(layout: Layout): Layout {
  const sides: Layout[] = [];
  for (const next of modesOf(flatten(layout)).filter(({ shape }) => shape !== 1)) {
    const { shape, stride } = sides.at(-1) ?? UNIT;
    const extent = multiply(asInt(shape), asInt(next.shape));
    const follows = sides.length > 0 && tuplesEqual(multiply(asInt(shape), asInt(stride)), next.stride) === 1;
    if (follows && typeof extent === 'number' && extent <= MOST_BOX)
      sides[sides.length - 1] = new Layout(extent, stride);
    else sides.push(next);
  }
  return sides.length > 1 ? concatenate(sides) : (sides[0] ?? UNIT);
}

/** The global coordinates of shared memory in address order, as far as each mode starts a global mode of its own. */
function longestRun(smem: Layout, tile: Layout): Layout {
  if (size(smem) !== size(tile)) {
    throw new CuteError(
      `the shared layout ${format(smem.shape)} has ${valueOf(size(smem))} elements and the tile ${format(tile.shape)} has ${valueOf(size(tile))}. Both must be static and equal: pass one stage of the layout, as in sA(_,_,0)`,
    );
  }
  const modes = modesOf(coalesce(composition(tile, rightInverse(smem))));
  const end = modes.findIndex(({ stride }) => (stride instanceof Basis ? stride.scale : stride) !== 1);
  if (end !== 0) return concatenate(end < 0 ? modes : modes.slice(0, end));
  throw new CuteError(
    `consecutive elements of ${format(smem)} are not neighbours in the tile ${format(tile)}. Give the shared layout a stride of _1 along the global tensor's contiguous mode`,
  );
}

/**
 * The box that one instruction moves. Mode i is dimension i of the tensor map: its size is the box's side, in elements of
 * `toBits`, and its strides name the modes of `global` that the dimension runs over. `tile` maps an index into the
 * block's tile to a coordinate of `global`.
 */
export function boxLayout(global: Layout, fromBits: number, toBits: number, smem: Layout, tile: Layout): Layout {
  const run = longestRun(smem, tile);
  const inMemory = recastLayout(fromBits, toBits, composition(global, run));
  const inModes = makeLayout(inMemory.shape, composition(makeIdentityLayout(global.shape), run).stride);
  const box = composition(inModes, makeLayout(wrap(mergedIntoSides(inMemory).shape)));

  const recast = recastLayout(fromBits, toBits, global);
  const [extents, strides, used] = [recast.shape, recast.stride, box.stride].map((t) => leaves(t));
  const others = leaves(basisLike(global.shape))
    .filter((axis, i) => !isIdle(extents[i], strides[i]) && !used.some((d) => tuplesEqual(d, axis) === 1))
    .map((axis) => new Layout(1, axis));
  const dimensions = [...modesOf(box), ...others];
  return group(concatenate(dimensions), Math.min(dimensions.length, MOST_DIMENSIONS - 1), -1);
}
