import { checkCompact, checkCosize } from '../../algebra/checks/extent.ts';
import {
  concatenate,
  makeIdentityLayout,
  makeLayout,
  makeLayoutLike,
  makeOrderedLayout,
} from '../../algebra/construction.ts';
import { format } from '../../algebra/format.ts';
import { type AnyLayout, ComposedLayout, Layout, type Mapping, PointerFlag, compose } from '../../algebra/layout.ts';
import { apply, coprofile, coshape, cosize, depth, rank, size } from '../../algebra/measure.ts';
import { mode } from '../../algebra/modes.ts';
import { makeFragmentLike } from '../../algebra/product.ts';
import { recastLayout } from '../../algebra/recast.ts';
import { type Slice, at, domainOffset, sliceAndOffset } from '../../algebra/slice.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import type { Term } from '../../algebra/term.ts';
import { modeOf } from '../../algebra/tree.ts';
import { domainDistribute } from '../../algebra/vector.ts';
import type { Call } from './call.ts';
import { ANY, type AlgebraFunction, define } from './definition.ts';

/** A measure of the whole, or of the mode that the template arguments lead to. */
function measure(name: string, help: string, run: (c: Call) => Term): AlgebraFunction {
  return define({ signature: `${name}<I...>(x)`, help, args: 1, indices: ANY, run });
}

function layoutFrom(c: Call): AnyLayout {
  const [first] = c.args;
  if (first instanceof Swizzle && c.count === 1) {
    return compose(first, 0, new Layout(first.bits + first.base + Math.abs(first.shift), 1));
  }
  if (c.isLayout(0)) return concatenate(c.each((i) => c.plain(i)));
  return makeLayout(c.ints(0), c.expect(Math.min(c.count, 2)).order(1));
}

function swizzled(c: Call): { swizzle: Swizzle; inner: Mapping } {
  const layout = c.layout(0);
  if (layout instanceof Layout) return { swizzle: new Swizzle(0, 4, 3), inner: layout };
  if (!(layout.outer instanceof Swizzle)) c.refuse(`${format(layout)} is composed with a layout, not with a swizzle`);
  return { swizzle: layout.outer, inner: layout.inner };
}

function pair({ layout, offset }: Slice): Term {
  return [layout, offset];
}

export const layoutFunctions: readonly AlgebraFunction[] = [
  define({
    signature: 'make_layout(shape, stride?) or make_layout(layouts...)',
    help: 'A layout from a shape and a stride; column-major if there is no stride. Given layouts, it makes them the modes of one.',
    args: [1, Infinity],
    run: (c) => layoutFrom(c),
  }),
  define({
    signature: 'make_ordered_layout(shape, order?)',
    help: 'A compact layout in which the mode of the lowest order is the fastest. CUTLASS 3 also takes a layout alone.',
    args: [1, 2],
    run: (c) => (c.args.length > 1 ? makeOrderedLayout(c.ints(0), c.order(1)) : makeLayoutLike(c.plain(0))),
    check: (_call, result) => (result instanceof Layout ? checkCompact(result) : []),
  }),
  define({
    signature: 'make_layout_like(layout)',
    help: 'A compact layout of the same shape, with its strides in the same order. Static zero strides stay.',
    args: 1,
    run: (c) => makeLayoutLike(c.plain(0)),
    check: (_call, result) => (result instanceof Layout ? checkCompact(result) : []),
  }),
  define({
    signature: 'make_fragment_like(layout)',
    help: 'A compact layout for registers: mode 0 is fastest, and the other modes keep the order of their strides.',
    args: 1,
    run: (c) => (c.isLayout(0) ? makeFragmentLike(c.layout(0)) : makeLayout(c.ints(0))),
    check: (_call, result) => (result instanceof Layout ? checkCompact(result) : []),
  }),
  define({
    signature: 'make_identity_layout(shape)',
    help: 'The layout that maps each coordinate to itself.',
    args: 1,
    run: (c) => makeIdentityLayout(c.ints(0)),
  }),
  define({
    signature: 'make_composed_layout(outer, offset, inner)',
    help: 'The layout that maps c to outer(offset + inner(c)).',
    args: 3,
    run: (c) => new ComposedLayout(c.mapping(0), c.offset(1), c.mapping(2)),
  }),
  measure('shape', 'The extents of a layout, or of one of its modes.', (c) => modeOf(c.shape(0), ...c.indices)),
  measure('stride', 'The strides of a plain layout, or of one of its modes.', (c) =>
    modeOf(c.plain(0).stride, ...c.indices),
  ),
  measure('layout', 'The layout itself, or one of its modes.', (c) => mode(c.layout(0), ...c.indices)),
  measure('size', 'The number of coordinates.', (c) => size(c.tiler(0), ...c.indices)),
  measure('rank', 'The number of top-level modes.', (c) => rank(c.tiler(0), ...c.indices)),
  measure('depth', 'How deeply the modes nest. An integer has depth 0.', (c) => depth(c.tiler(0), ...c.indices)),
  measure('coshape', 'One past the largest result, along each axis of the results.', (c) =>
    coshape(c.plain(0), ...c.indices),
  ),
  measure('coprofile', 'The nesting of the results, with a zero at each leaf.', (c) =>
    coprofile(mode(c.plain(0), ...c.indices)),
  ),
  define({
    signature: 'cosize<I...>(layout)',
    help: 'One past the largest offset: the length of the buffer that the layout needs.',
    args: 1,
    indices: ANY,
    run: (c) => cosize(c.layout(0), ...c.indices),
    check: (c) => checkCosize(mode(c.layout(0), ...c.indices)),
  }),
  define({
    signature: 'at(layout, coord...)',
    help: 'layout(coord): the offset of the coordinate, or a slice if it has a _.',
    args: [2, Infinity],
    run: (c) => {
      const coord = c.count === 2 ? c.ints(1) : c.each((i) => c.ints(i), 1);
      const target = c.mapping(0);
      return target instanceof Swizzle ? apply(target, coord) : at(target, coord);
    },
  }),
  define({
    signature: 'slice_and_offset(coord, layout)',
    help: 'The slice at a coordinate, and the offset at which it starts.',
    args: 2,
    run: (c) => pair(sliceAndOffset(c.ints(0), c.layout(1))),
  }),
  define({
    signature: 'domain_offset(coord, layout)',
    help: 'The layout with its origin moved to a coordinate, and the offset of that origin.',
    args: 2,
    run: (c) => pair(domainOffset(c.ints(0), c.layout(1))),
  }),
  define({
    signature: 'domain_distribute(shape, parts)',
    help: 'The indices that a number of workers take when they are spread over the modes of a static shape.',
    args: 2,
    run: (c) => domainDistribute(c.shape(0), c.staticInt(1)),
  }),
  define({
    signature: 'get_swizzle_portion(layout)',
    help: 'The swizzle of a layout. A plain layout has Sw<0,4,3>, which changes nothing.',
    args: 1,
    run: (c) => swizzled(c).swizzle,
  }),
  define({
    signature: 'get_nonswizzle_portion(layout)',
    help: 'The layout under the swizzle.',
    args: 1,
    run: (c) => swizzled(c).inner,
  }),
  define({
    signature: 'as_position_independent_swizzle_layout(layout)',
    help: 'Turns a swizzle of shared-memory byte addresses into the same swizzle of element offsets.',
    args: 1,
    run: (c) => {
      const { outer, offset, inner } = c.composed(0);
      if (!(offset instanceof PointerFlag))
        return c.refuse(`the offset must be an smem_ptr flag, and it is ${format(offset)}`);
      return compose(recastLayout(8, offset.bits, outer), 0, inner);
    },
  }),
];
