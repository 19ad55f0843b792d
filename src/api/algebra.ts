// The package's public names. A name added here can never be taken back.

export { CuteError } from '../algebra/error.ts';
export { format } from '../algebra/format.ts';
export { Dynamic, type Int, dynamic } from '../algebra/int.ts';
export { Basis, type IntTuple, _, productEach } from '../algebra/int-tuple.ts';
export { type AnyLayout, ComposedLayout, Layout, PointerFlag, type Tiler } from '../algebra/layout.ts';
export { type Dialect, parse, parseLayout } from '../algebra/notation.ts';
export type { Major } from '../algebra/stride.ts';
export { Swizzle } from '../algebra/swizzle.ts';
export type { Term } from '../algebra/term.ts';

export { coalesce, filter, filterZeros } from '../algebra/coalesce.ts';
export { ceilDiv, complement } from '../algebra/complement.ts';
export { composition } from '../algebra/composition.ts';
export { makeIdentityLayout, makeLayout, makeLayoutLike, makeOrderedLayout } from '../algebra/construction.ts';
export { crd2idx, idx2crd } from '../algebra/coordinate.ts';
export { flatDivide, logicalDivide, tiledDivide, zippedDivide } from '../algebra/divide.ts';
export { leftInverse, nullspace, rightInverse } from '../algebra/inverse.ts';
export { cosize, depth, rank, size } from '../algebra/measure.ts';
export { append, flatten, group, prepend, select, take } from '../algebra/modes.ts';
export { isCompatible as compatible, isCongruent as congruent } from '../algebra/predicates.ts';
export {
  blockedProduct,
  flatProduct,
  logicalProduct,
  makeFragmentLike,
  rakedProduct,
  tileToShape,
  tiledProduct,
  zippedProduct,
} from '../algebra/product.ts';
export { downcast, upcast } from '../algebra/recast.ts';
export { shapeDiv } from '../algebra/shape.ts';
export { at, dice, slice } from '../algebra/slice.ts';
export { maxCommonLayout, maxCommonVector } from '../algebra/vector.ts';

export { checkComplement } from '../algebra/checks/complement.ts';
export { checkComposition } from '../algebra/checks/composition.ts';
export { checkLeftInverse, checkRightInverse } from '../algebra/checks/inverse.ts';
export { checkDivide, checkProduct } from '../algebra/checks/tiling.ts';
