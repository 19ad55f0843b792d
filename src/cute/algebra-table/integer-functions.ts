import { checkSafeDiv, checkShapeDiv } from '../../algebra/checks/division.ts';
import { checkIdx2crd } from '../../algebra/checks/extent.ts';
import { ceilDiv, evenlyDivides } from '../../algebra/complement.ts';
import { crd2crd, crd2idx, idx2crd } from '../../algebra/coordinate.ts';
import {
  type IntTuple,
  type Leaf,
  asInt,
  basisLike,
  innerProduct,
  product,
  productEach,
  productLike,
  sum,
} from '../../algebra/int-tuple.ts';
import { type Int, divideExactly, gcd, lcm, max, min, not } from '../../algebra/int.ts';
import { apply } from '../../algebra/measure.ts';
import {
  colexLess,
  compatible,
  congruent,
  elemLess,
  elemScale,
  lexLess,
  roundUp,
  shapeDiv,
  weaklyCongruent,
} from '../../algebra/shape.ts';
import { type Major, compactStride, orderedStride } from '../../algebra/stride.ts';
import { leaves } from '../../algebra/tree.ts';
import { type AlgebraFunction, define } from './definition.ts';

/** Folds from the right over every leaf of every argument. */
function overLeaves(name: string, help: string, f: (a: Int, b: Int) => Int): AlgebraFunction {
  return define({
    signature: `${name}(values...)`,
    help,
    args: [1, Infinity],
    run: (c) => {
      const values = leaves<Leaf>(c.each((i) => c.ints(i))).map((leaf) => asInt(leaf));
      if (values.length === 0) c.refuse('there is no integer to start from');
      return values.reduceRight((rest, value) => f(value, rest));
    },
  });
}

function comparisons(prefix: string, how: string, before: (a: IntTuple, b: IntTuple) => Int): AlgebraFunction[] {
  const comparison = (suffix: string, help: string, f: typeof before): AlgebraFunction =>
    define({ signature: `${prefix}_${suffix}(a, b)`, help, args: 2, truth: true, run: (c) => f(c.ints(0), c.ints(1)) });
  return [
    comparison('less', `Whether a is below b, ${how}.`, before),
    comparison('leq', `The negation of ${prefix}_less(b, a).`, (a, b) => not(before(b, a))),
    comparison('gtr', `Whether a is above b, ${how}.`, (a, b) => before(b, a)),
    comparison('geq', `The negation of ${prefix}_less(a, b).`, (a, b) => not(before(a, b))),
  ];
}

function compactor(name: string, help: string, major: Major): AlgebraFunction {
  return define({
    signature: `${name}(shape, first = _1)`,
    help,
    args: [1, 2],
    run: (c) => compactStride(c.ints(0), major, c.count > 1 ? c.ints(1) : 1),
  });
}

export const integerFunctions: readonly AlgebraFunction[] = [
  overLeaves('min', 'The least of the integers, inside tuples too.', min),
  overLeaves('max', 'The greatest of the integers, inside tuples too.', max),
  overLeaves('gcd', 'The greatest common divisor of the integers, inside tuples too.', gcd),
  overLeaves('lcm', 'The least common multiple of the integers.', lcm),
  ...comparisons('elem', 'in every mode', elemLess),
  ...comparisons('lex', 'comparing the first mode first', lexLess),
  ...comparisons('colex', 'comparing the last mode first', colexLess),
  define({
    signature: 'product(tuple)',
    help: 'All the integers multiplied together.',
    args: 1,
    run: (c) => product(c.ints(0)),
  }),
  define({
    signature: 'product_each(tuple)',
    help: 'The size of each top-level mode.',
    args: 1,
    run: (c) => productEach(c.ints(0)),
  }),
  define({
    signature: 'product_like(tuple, guide)',
    help: 'Multiplies out the modes of the tuple until it is nested like the guide.',
    args: 2,
    run: (c) => productLike(c.ints(0), c.ints(1)),
  }),
  define({
    signature: 'sum(tuple)',
    help: 'All the integers added together.',
    args: 1,
    run: (c) => sum(c.ints(0)),
  }),
  define({
    signature: 'inner_product(a, b)',
    help: 'Multiplies two tuples of the same nesting leaf by leaf, and adds the products.',
    args: 2,
    run: (c) => innerProduct(c.ints(0), c.ints(1)),
  }),
  define({
    signature: 'ceil_div(a, b)',
    help: 'Divides and rounds up: how many tiles b it takes to cover a.',
    args: 2,
    run: (c) => ceilDiv(c.isLayout(1) ? c.shape(0) : c.ints(0), c.tiler(1)),
  }),
  define({
    signature: 'round_up(a, b)',
    help: 'The least multiple of b that is at least a, mode by mode.',
    args: 2,
    run: (c) => roundUp(c.ints(0), c.ints(1)),
  }),
  define({
    signature: 'shape_div(a, b)',
    help: 'Divides b out of the shape a, from its first mode on. At each step one number must divide the other.',
    args: 2,
    run: (c) => shapeDiv(c.ints(0), c.ints(1)),
    check: (c) => checkShapeDiv(c.ints(0), c.ints(1)),
  }),
  define({
    signature: 'safe_div(a, b)',
    help: 'A division that is meant to be exact. CuTe checks that only when both numbers are static.',
    args: 2,
    run: (c) => divideExactly(c.int(0), c.int(1)),
    check: (c) => checkSafeDiv(c.int(0), c.int(1)),
  }),
  define({
    signature: 'elem_scale(a, b)',
    help: 'Multiplies each leaf of a by the size of the matching mode of b.',
    args: 2,
    run: (c) => elemScale(c.ints(0), c.ints(1)),
  }),
  define({
    signature: 'congruent(a, b)',
    help: 'Whether the two are nested in the same way.',
    args: 2,
    truth: true,
    run: (c) => congruent(c.shape(0), c.shape(1)),
  }),
  define({
    signature: 'weakly_congruent(a, b)',
    help: 'Whether b is nested wherever a is.',
    args: 2,
    truth: true,
    run: (c) => weaklyCongruent(c.shape(0), c.shape(1)),
  }),
  define({
    signature: 'compatible(a, b)',
    help: 'Whether the two have the same size and every coordinate of a is also one of b.',
    args: 2,
    truth: true,
    run: (c) => compatible(c.shape(0), c.shape(1)),
  }),
  define({
    signature: 'evenly_divides(shape, tiler)',
    help: 'Whether whole tiles cover the shape with nothing left over.',
    args: 2,
    truth: true,
    run: (c) => evenlyDivides(c.shape(0), c.tiler(1)),
  }),
  define({
    signature: 'crd2idx(coord, shape, stride?)',
    help: 'The offset of a coordinate, or its index if there is no stride. A layout can stand for the shape and the stride.',
    args: [2, 3],
    run: (c) => {
      if (!c.isLayout(1)) return crd2idx(c.ints(0), c.ints(1), c.count > 2 ? c.ints(2) : undefined);
      return apply(c.expect(2).plain(1), c.ints(0));
    },
  }),
  define({
    signature: 'idx2crd(index, shape, stride?)',
    help: 'The coordinate of an index, nested like the shape. With a stride it inverts an offset, which is right only for a compact layout.',
    args: [2, 3],
    run: (c) => idx2crd(c.ints(0), c.ints(1), c.count > 2 ? c.ints(2) : undefined),
    check: (c) => (c.count < 3 ? [] : checkIdx2crd(c.ints(0), c.ints(1), c.ints(2))),
  }),
  define({
    signature: 'crd2crd(coord, from, to)',
    help: 'The coordinate in one shape that has the same index as a coordinate in another.',
    args: 3,
    run: (c) => crd2crd(c.ints(0), c.ints(1), c.ints(2)),
  }),
  compactor('compact_col_major', 'The strides that pack a shape with its first mode fastest.', 'left'),
  compactor('compact_row_major', 'The strides that pack a shape with its last mode fastest.', 'right'),
  define({
    signature: 'compact_order(shape, order)',
    help: 'The strides that pack a shape, with the mode of the lowest order fastest.',
    args: 2,
    run: (c) => orderedStride(c.ints(0), c.order(1)),
  }),
  define({
    signature: 'make_basis_like(shape)',
    help: 'One basis stride for each leaf of the shape, pointing along that leaf.',
    args: 1,
    run: (c) => basisLike(c.ints(0)),
  }),
];
