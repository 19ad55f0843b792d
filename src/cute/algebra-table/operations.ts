import { MixedBits, downcastOffset, upcastOffset } from '../../algebra/bits.ts';
import { adviseCommonVector, adviseRightInverse, adviseStatic } from '../../algebra/checks/advice.ts';
import { checkComplement } from '../../algebra/checks/complement.ts';
import { checkComposition } from '../../algebra/checks/composition.ts';
import { checkUpcast } from '../../algebra/checks/division.ts';
import { checkLeftInverse, checkRightInverse } from '../../algebra/checks/inverse.ts';
import { checkDivide, checkProduct, checkTileToShape } from '../../algebra/checks/tiling.ts';
import { checkCommonVector } from '../../algebra/checks/vector.ts';
import { coalesce, filter, filterZeros } from '../../algebra/coalesce.ts';
import { complement } from '../../algebra/complement.ts';
import { composition } from '../../algebra/composition.ts';
import { makeLayout } from '../../algebra/construction.ts';
import { flatDivide, logicalDivide, tiledDivide, zippedDivide } from '../../algebra/divide.ts';
import { _, filterZeroModes, isInt } from '../../algebra/int-tuple.ts';
import { Dynamic, type Int, describeDynamic, negate } from '../../algebra/int.ts';
import { leftInverse, nullspace, rightInverse } from '../../algebra/inverse.ts';
import { type AnyLayout, ComposedLayout, type Mapping, type Tiler, compose } from '../../algebra/layout.ts';
import {
  blockedProduct,
  flatProduct,
  logicalProduct,
  rakedProduct,
  tileToShape,
  tiledProduct,
  zippedProduct,
} from '../../algebra/product.ts';
import { downcast, upcast } from '../../algebra/recast.ts';
import { coalesceShape } from '../../algebra/shape.ts';
import type { Term } from '../../algebra/term.ts';
import { maxAlignment, maxCommonLayout, maxCommonVector, offsetAlignment } from '../../algebra/vector.ts';
import type { Call } from './call.ts';
import { type AlgebraFunction, define } from './definition.ts';

function composeArguments(c: Call): Term {
  if (c.count === 3) return compose(c.mapping(0), c.offset(1), c.mapping(2));
  return composition(c.mapping(0), c.applied(1));
}

function inverter(f: (mapping: Mapping) => Mapping): (c: Call) => Term {
  return (c) => {
    const [x] = c.args;
    if (x === _) return _;
    return isInt(x) ? negate(x) : f(c.mapping(0));
  };
}

/** CuTe finds no overload for an offset that is a plain `int`. The offsets that slicing gives are `MixedBits`. */
function withKnownBits<T extends Mapping | Int>(c: Call, x: T): T {
  const offset = x instanceof ComposedLayout ? x.offset : x;
  if (offset instanceof Dynamic && !(offset instanceof MixedBits)) {
    c.refuse(`the offset must be static or come from a slice, and it is ${describeDynamic(offset)}`);
  }
  return x;
}

function recaster(
  f: (factor: number, mapping: Mapping) => Mapping,
  onOffset: (factor: number, offset: Int) => Int,
): (c: Call) => Term {
  return (c) => {
    const [factor] = c.indices;
    if (c.count === 2) return f(factor, makeLayout(c.ints(0), c.ints(1)));
    return isInt(c.args[0]) ? onOffset(factor, c.int(0)) : f(factor, withKnownBits(c, c.mapping(0)));
  };
}

function divider(name: string, help: string, f: (layout: AnyLayout, tiler: Tiler) => AnyLayout): AlgebraFunction {
  return define({
    signature: `${name}(layout, tiler)`,
    help,
    args: 2,
    run: (c) => f(c.layout(0), c.tiler(1)),
    check: (c) => checkDivide(c.layout(0), c.tiler(1)),
    advise: (c) => adviseStatic(c.layout(0), c.tiler(1), f, checkDivide),
  });
}

function multiplier(name: string, help: string, f: (block: AnyLayout, tiler: Tiler) => AnyLayout): AlgebraFunction {
  return define({
    signature: `${name}(block, tiler)`,
    help,
    args: 2,
    run: (c) => f(c.layout(0), c.tiler(1)),
    check: (c) => checkProduct(c.layout(0), c.tiler(1)),
    advise: (c) => adviseStatic(c.layout(0), c.tiler(1), f, checkProduct),
  });
}

export const operations: readonly AlgebraFunction[] = [
  define({
    signature: 'coalesce(layout, profile?)',
    help: 'The same function with as few modes as possible. A tuple as the profile keeps those modes apart.',
    args: [1, 2],
    run: (c) =>
      c.isLayout(0) ? coalesce(c.layout(0), c.count > 1 ? c.shape(1) : 1) : coalesceShape(c.expect(1).ints(0)),
  }),
  define({
    signature: 'filter(layout, profile?)',
    help: 'Drops the modes whose stride is a static zero, and coalesces the rest.',
    args: [1, 2],
    run: (c) => (c.count > 1 ? filter(c.layout(0), c.shape(1)) : filter(c.plain(0))),
  }),
  define({
    signature: 'filter_zeros(layout, profile?)',
    help: 'Gives extent 1 to each mode whose stride, or whose entry in the profile, is a static zero.',
    args: [1, 2],
    run: (c) => {
      // CuTe takes a composed layout for a single stride that is not zero.
      if (c.args[0] instanceof ComposedLayout && c.count === 1) return c.composed(0);
      if (c.isLayout(0)) return filterZeros(c.plain(0), c.count > 1 ? c.ints(1) : undefined);
      return filterZeroModes(c.ints(0), c.ints(c.count - 1));
    },
  }),
  define({
    signature: 'composition(a, b) or composition(a, offset, b)',
    help: 'The layout that applies b and then a. A tuple as b composes mode by mode.',
    args: [2, 3],
    run: (c) => composeArguments(c),
    check: (c) => (c.count > 2 ? [] : checkComposition(c.mapping(0), c.applied(1))),
    advise: (c) => (c.count > 2 ? [] : adviseStatic(c.mapping(0), c.applied(1), composition, checkComposition)),
  }),
  define({
    signature: 'complement(layout, target?)',
    help: 'The layout that steps over the gaps of another, and repeats it until the two cover the target.',
    args: [1, 2],
    run: (c) => complement(c.layout(0), c.count > 1 ? c.tiler(1) : undefined),
    check: (c) => checkComplement(c.layout(0), c.count > 1 ? c.tiler(1) : undefined),
  }),
  define({
    signature: 'right_inverse(layout)',
    help: 'Maps the offsets 0, 1, 2, … back to their indices, up to the first gap or run-time stride.',
    args: 1,
    run: inverter(rightInverse),
    check: (c) => (c.isLayout(0) ? checkRightInverse(c.layout(0)) : []),
    advise: (c) => (c.isLayout(0) ? adviseRightInverse(c.layout(0)) : []),
  }),
  define({
    signature: 'left_inverse(layout)',
    help: 'Maps every offset of a layout back to its index. The strides must be static.',
    args: 1,
    run: inverter(leftInverse),
    check: (c) => (c.isLayout(0) ? checkLeftInverse(c.layout(0)) : []),
  }),
  define({
    signature: 'nullspace(layout)',
    help: 'The indices that the layout maps to 0 through its static zero strides.',
    args: 1,
    run: (c) => nullspace(c.layout(0)),
  }),
  define({
    signature: 'max_common_vector(a, b)',
    help: 'How many elements are provably contiguous in both layouts: the widest copy between them.',
    args: 2,
    run: (c) => maxCommonVector(c.layout(0), c.layout(1)),
    check: (c) => checkCommonVector(c.layout(0), c.layout(1)),
    advise: (c) => adviseCommonVector(c.layout(0), c.layout(1)),
  }),
  define({
    signature: 'max_common_layout(a, b)',
    help: 'The indices of the elements that are provably contiguous in both layouts.',
    args: 2,
    run: (c) => maxCommonLayout(c.layout(0), c.layout(1)),
    advise: (c) => adviseCommonVector(c.layout(0), c.layout(1)),
  }),
  define({
    signature: 'max_alignment(layout)',
    help: 'The largest factor by which the static parts of a layout can be upcast.',
    args: 1,
    run: (c) =>
      isInt(c.args[0]) ? offsetAlignment(withKnownBits(c, c.int(0))) : maxAlignment(withKnownBits(c, c.mapping(0))),
  }),
  divider('logical_divide', 'Splits a layout, or each mode that the tiler reaches, into (tile, rest).', logicalDivide),
  divider('zipped_divide', 'Splits a layout into tiles, as ((TileM, TileN), (RestM, RestN, …)).', zippedDivide),
  divider('tiled_divide', 'Splits a layout into tiles, as ((TileM, TileN), RestM, RestN, …).', tiledDivide),
  divider('flat_divide', 'Splits a layout into tiles, as (TileM, TileN, RestM, RestN, …).', flatDivide),
  multiplier('logical_product', 'Lays out copies of a block as the tiler says, as (block, copies).', logicalProduct),
  multiplier('zipped_product', 'Lays out copies of a block, as ((M, N), (TileM, TileN, …)).', zippedProduct),
  multiplier('tiled_product', 'Lays out copies of a block, as ((M, N), TileM, TileN, …).', tiledProduct),
  multiplier('flat_product', 'Lays out copies of a block, as (M, N, TileM, TileN, …).', flatProduct),
  define({
    signature: 'blocked_product(block, tiler)',
    help: 'Sets whole copies of a block side by side, mode by mode.',
    args: 2,
    run: (c) => blockedProduct(c.layout(0), c.plain(1)),
    check: (c) => checkProduct(c.layout(0), c.tiler(1)),
    advise: (c) => adviseStatic(c.layout(0), c.tiler(1), logicalProduct, checkProduct),
  }),
  define({
    signature: 'raked_product(block, tiler)',
    help: 'Interleaves copies of a block element by element, mode by mode.',
    args: 2,
    run: (c) => rakedProduct(c.layout(0), c.plain(1)),
    check: (c) => checkProduct(c.layout(0), c.tiler(1)),
    advise: (c) => adviseStatic(c.layout(0), c.tiler(1), logicalProduct, checkProduct),
  }),
  define({
    signature: 'tile_to_shape(block, shape, order?)',
    help: 'Repeats a block until it fills a shape, along the modes in the given order.',
    args: [2, 3],
    run: (c) => tileToShape(c.layout(0), c.shape(1), c.order(2)),
    check: (c) => checkTileToShape(c.layout(0), c.shape(1), c.order(2)),
  }),
  define({
    signature: 'upcast<N>(layout)',
    help: 'The same memory, in elements N times as wide.',
    args: [1, 2],
    indices: 1,
    run: recaster(upcast, upcastOffset),
    check: (c) => (c.isLayout(0) ? checkUpcast(c.indices[0], c.layout(0)) : []),
  }),
  define({
    signature: 'downcast<N>(layout)',
    help: 'The same memory, in elements N times as narrow. One stride must be the static _1.',
    args: [1, 2],
    indices: 1,
    run: recaster(downcast, downcastOffset),
  }),
];
