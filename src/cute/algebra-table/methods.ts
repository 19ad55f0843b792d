import { adviseStatic } from '../../algebra/checks/advice.ts';
import { checkComposition } from '../../algebra/checks/composition.ts';
import { checkIdx2crd } from '../../algebra/checks/extent.ts';
import { checkDivide } from '../../algebra/checks/tiling.ts';
import { composition } from '../../algebra/composition.ts';
import { makeLayout } from '../../algebra/construction.ts';
import { crd2idx, idx2crd } from '../../algebra/coordinate.ts';
import { logicalDivide, tiledDivide } from '../../algebra/divide.ts';
import type { IntTuple } from '../../algebra/int-tuple.ts';
import type { Layout } from '../../algebra/layout.ts';
import { type Tiler } from '../../algebra/layout.ts';
import { flatCoord } from '../../algebra/slice.ts';
import type { Swizzle } from '../../algebra/swizzle.ts';
import { modeOf } from '../../algebra/tree.ts';
import type { Call } from './call.ts';
import { ANY, type AlgebraFunction, define } from './definition.ts';

/** One argument is the tiler itself, and several are its modes. */
function tilerOf(c: Call): Tiler {
  return c.count === 2 ? c.tiler(1) : c.each((i) => c.tiler(i), 1);
}

function operandOf(c: Call): Tiler | Swizzle {
  return c.count === 2 ? c.applied(1) : tilerOf(c);
}

function compactOf(c: Call): Layout {
  return makeLayout(c.count === 2 ? c.ints(1) : c.each((i) => c.ints(i), 1));
}

function coordinateOf(c: Call): IntTuple {
  return idx2crd(c.int(1), c.plain(0).shape, c.plain(0).stride);
}

function locator(name: string, help: string, run: (c: Call) => IntTuple): AlgebraFunction {
  return define({
    signature: `.${name}(offset)`,
    help: `${help} The layout must be compact.`,
    args: 1,
    run,
    check: (c) => checkIdx2crd(c.int(1), c.plain(0).shape, c.plain(0).stride),
  });
}

export const methods: readonly AlgebraFunction[] = [
  define({
    signature: '.shape<I...>()',
    help: 'The extents of the layout, or of one of its modes.',
    args: 0,
    indices: ANY,
    run: (c) => modeOf(c.layout(0).shape, ...c.indices),
  }),
  define({
    signature: '.stride<I...>()',
    help: 'The strides of a plain layout, or of one of its modes.',
    args: 0,
    indices: ANY,
    run: (c) => modeOf(c.plain(0).stride, ...c.indices),
  }),
  define({
    signature: '.layout()',
    help: 'The layout itself.',
    args: 0,
    run: (c) => c.layout(0),
  }),
  define({
    signature: '.compose(tiler...)',
    help: 'The composition with a layout, or mode by mode with several.',
    args: [1, Infinity],
    run: (c) => composition(c.layout(0), operandOf(c)),
    check: (c) => checkComposition(c.mapping(0), operandOf(c)),
    advise: (c) => adviseStatic(c.mapping(0), operandOf(c), composition, checkComposition),
  }),
  define({
    signature: '.with_shape(shape...)',
    help: 'The same elements in the same order, under another shape.',
    args: [1, Infinity],
    run: (c) => composition(c.layout(0), compactOf(c)),
    check: (c) => checkComposition(c.mapping(0), compactOf(c)),
    advise: (c) => adviseStatic(c.mapping(0), compactOf(c), composition, checkComposition),
  }),
  define({
    signature: '.tile(tiler...)',
    help: 'The tiled_divide of the layout.',
    args: [1, Infinity],
    run: (c) => tiledDivide(c.layout(0), tilerOf(c)),
    check: (c) => checkDivide(c.layout(0), tilerOf(c)),
    advise: (c) => adviseStatic(c.layout(0), tilerOf(c), logicalDivide, checkDivide),
  }),
  locator('get_hier_coord', 'The coordinate of an offset, nested like the shape.', coordinateOf),
  locator('get_flat_coord', 'The coordinate of an offset, with one integer for each mode.', (c) =>
    flatCoord(c.plain(0), c.int(1)),
  ),
  locator('get_1d_coord', 'The index of an offset.', (c) => crd2idx(coordinateOf(c), c.plain(0).shape)),
  define({
    signature: '.layout_a()',
    help: 'The outer part of a composed layout, which is applied last: usually a swizzle.',
    args: 0,
    run: (c) => c.composed(0).outer,
  }),
  define({
    signature: '.layout_b()',
    help: 'The inner part of a composed layout, which is applied first.',
    args: 0,
    run: (c) => c.composed(0).inner,
  }),
  define({
    signature: '.offset()',
    help: 'What a composed layout adds between its two parts.',
    args: 0,
    run: (c) => c.composed(0).offset,
  }),
];
