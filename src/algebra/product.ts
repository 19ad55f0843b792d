import { complement } from './complement.ts';
import { composition, staticBits } from './composition.ts';
import { concatenate, makeLayout, makeOrderedLayout } from './construction.ts';
import { type Grouping, regroup, throughTiler } from './divide.ts';
import { CuteError, within } from './error.ts';
import { count, format } from './format.ts';
import { add, describeDynamic, multiply } from './int.ts';
import { type IntTuple, filterZeroModes, isStatic, productEach } from './int-tuple.ts';
import {
  type AnyLayout,
  ComposedLayout,
  Layout,
  type PlainTiler,
  type Tiler,
  UNIT,
  compose,
  innerOf,
  plainPart,
  requirePlain,
  underSwizzle,
} from './layout.ts';
import { apply, cosize, rank, size } from './measure.ts';
import { append, mode, take, zip } from './modes.ts';
import { ceilDivShape } from './shape.ts';
import { bitFilter } from './slice.ts';
import { type Major, compactStride } from './stride.ts';
import { Swizzle, swizzleFromMasks } from './swizzle.ts';
import { because, isNewStep, isRecording, note, record, recordAs } from './tracer.ts';

function repeatOnce(block: Layout, tiler: Layout): Layout {
  const [each, slots] = [size(block), cosize(tiler)];
  const room = multiply(each, slots);
  if (isRecording())
    note("The room needed: the block's size, times the slots that the tiler spans", '*', [each, slots], room);
  because('Where a copy of the block can start');
  const free = complement(block, room);
  because('The tiler picks among those starts');
  return within(
    () => `the tiler ${format(tiler)} places copies of ${format(block)} in the slots of its complement ${format(free)}`,
    () => concatenate([block, composition(free, tiler)]),
  );
}

/** The swizzle of the tiler moves to the bits that its own land on. */
function repeatSwizzled(block: Layout, tiler: ComposedLayout): AnyLayout {
  const swizzle = tiler.outer;
  if (!(swizzle instanceof Swizzle) || tiler.offset !== 0) {
    throw new CuteError(
      `a composed tiler must be a swizzle with the offset _0, and ${format(tiler)} is not. Apply it to the product of the plain layouts instead`,
    );
  }
  const inner = requirePlain(innerOf(tiler), 'the layout under the swizzle');
  const result = repeatOnce(block, inner);
  const touched = composition(bitFilter(swizzle, 'touched'), inner);
  const driven = staticBits(apply(touched, add(size(touched), -1)));
  const moved = (mask: number): number => staticBits(apply(result, [0, apply(inner, driven & mask)]));
  return compose(swizzleFromMasks(moved(swizzle.readMask), moved(swizzle.writeMask)), 0, result);
}

function repeatInMode(block: Layout, tiler: ComposedLayout): Layout {
  return requirePlain(repeatSwizzled(block, tiler), 'each mode of the result');
}

interface Product {
  (block: Layout, tiler: PlainTiler): Layout;
  (block: AnyLayout, tiler: Tiler): AnyLayout;
}

function multiplier(grouping: Grouping): Product {
  const product = (block: AnyLayout, tiler: Tiler): AnyLayout => {
    if (isNewStep()) return record(`${grouping}_product`, [block, tiler], () => product(block, tiler));
    if (!(tiler instanceof ComposedLayout)) {
      return underSwizzle(block, (plain) =>
        regroup(throughTiler('logical_product', plain, tiler, repeatOnce, repeatInMode), tiler, grouping),
      );
    }
    if (block instanceof ComposedLayout) return compose(block.outer, block.offset, product(innerOf(block), tiler));
    const context = (): string => `carrying the swizzle of the tiler ${format(tiler)} over to the product`;
    const swizzled = within(context, () => repeatSwizzled(block, tiler));
    return underSwizzle(swizzled, (plain) => regroup(plain, tiler, grouping));
  };
  return product as Product;
}

/** (A, the complement of A composed with B): mode 0 is the block, and mode 1 lays copies of it out as B says. */
export const logicalProduct: Product = multiplier('logical');
/** ((M, N), (TileM, TileN, …)) */
export const zippedProduct: Product = multiplier('zipped');
/** ((M, N), TileM, TileN, …) */
export const tiledProduct: Product = multiplier('tiled');
/** (M, N, TileM, TileN, …) */
export const flatProduct: Product = multiplier('flat');

function interleave(block: Layout, tiler: Layout, first: 0 | 1): Layout {
  const modes = Math.max(rank(block), rank(tiler));
  const [a, b] = [append(block, UNIT, modes), append(tiler, UNIT, modes)];
  because('The block, and where its copies start');
  const pair = recordAs('logical_product', [a, b], () => repeatOnce(a, b));
  because(first === 0 ? 'Pair them mode by mode, the block first' : 'Pair them mode by mode, the copies first');
  return within(
    () => `the block ${format(block)} and its copies ${format(mode(pair, 1))} are paired mode by mode`,
    () => zip(concatenate([mode(pair, first), mode(pair, 1 - first)])),
  );
}

/** Copies of the block side by side, mode by mode: ((BlockM, TileM), (BlockN, TileN)). */
export function blockedProduct(block: Layout, tiler: Layout): Layout;
export function blockedProduct(block: AnyLayout, tiler: Layout): AnyLayout;
export function blockedProduct(block: AnyLayout, tiler: Layout): AnyLayout {
  return recordAs('blocked_product', [block, tiler], () => underSwizzle(block, (plain) => interleave(plain, tiler, 0)));
}

/** Copies of the block interleaved, mode by mode: ((TileM, BlockM), (TileN, BlockN)). */
export function rakedProduct(block: Layout, tiler: Layout): Layout;
export function rakedProduct(block: AnyLayout, tiler: Layout): AnyLayout;
export function rakedProduct(block: AnyLayout, tiler: Layout): AnyLayout {
  return recordAs('raked_product', [block, tiler], () => underSwizzle(block, (plain) => interleave(plain, tiler, 1)));
}

/** Repeats the block until it fills `shape`, along the modes in `order`. A static shape must be a multiple of the block. */
export function tileToShape(block: Layout, shape: IntTuple, order?: IntTuple | Major): Layout;
export function tileToShape(block: AnyLayout, shape: IntTuple, order?: IntTuple | Major): AnyLayout;
export function tileToShape(block: AnyLayout, shape: IntTuple, order: IntTuple | Major = 'left'): AnyLayout {
  if (rank(block) > rank(shape)) {
    throw new CuteError(
      `the block ${format(block.shape)} has ${count(rank(block), 'mode')}, but the target ${format(shape)} has only ${rank(shape)}. Give the target an extent for each`,
    );
  }
  const padded = append(block, UNIT, rank(shape));
  const [have, want] = [productEach(padded.shape), productEach(shape)];
  if (isStatic(want)) {
    have.forEach((extent, i) => {
      if (typeof extent !== 'number') {
        throw new CuteError(
          `a static target needs a static block, and its mode ${i} is ${describeDynamic(extent)}. Make that static, or the target run-time`,
        );
      }
      const target = Number(want[i]);
      if (extent !== 0 && target % extent !== 0) {
        throw new CuteError(
          `in mode ${i} the block's ${extent} does not divide the target's ${target}. Use a target of ${Math.ceil(target / extent) * extent}, or a smaller block`,
        );
      }
    });
  }
  const copies = ceilDivShape(want, have);
  note('How many copies each mode needs', 'ceil_div', [want, have], copies);
  return blockedProduct(padded, makeOrderedLayout(copies, order));
}

/** A compact layout for registers: mode 0 comes first, and the other modes follow in the order of their strides. */
export function makeFragmentLike(like: AnyLayout): Layout {
  const layout = plainPart(like);
  if (rank(layout) === 1 || !isStatic(layout.shape)) return makeLayout(layout.shape);
  const first = mode(layout, 0);
  const rest = take(layout, 1, rank(layout));
  const values = new Layout(first.shape, compactStride(filterZeroModes(first.stride, first.shape)));
  return tiledProduct(values, makeOrderedLayout(rest.shape, rest.stride));
}
