// The package's public names. A name added here can never be taken back.

export { CuteError } from './error.ts';
export { format } from './format.ts';
export { Dynamic, type Int, dynamic } from './int.ts';
export { Basis, type IntTuple, _, productEach } from './int-tuple.ts';
export { type AnyLayout, ComposedLayout, Layout, PointerFlag, type Tiler } from './layout.ts';
export { type Dialect, parse, parseLayout } from './notation.ts';
export type { Major } from './stride.ts';
export { Swizzle } from './swizzle.ts';
export type { Term } from './term.ts';

export { coalesce, filter, filterZeros } from './coalesce.ts';
export { ceilDiv, complement } from './complement.ts';
export { composition } from './composition.ts';
export { makeIdentityLayout, makeLayout, makeLayoutLike, makeOrderedLayout } from './construction.ts';
export { crd2idx, idx2crd } from './coordinate.ts';
export { flatDivide, logicalDivide, tiledDivide, zippedDivide } from './divide.ts';
export { leftInverse, nullspace, rightInverse } from './inverse.ts';
export { cosize, depth, rank, size } from './measure.ts';
export { append, flatten, group, prepend, select, take } from './modes.ts';
export { isCompatible as compatible, isCongruent as congruent } from './predicates.ts';
export {
  blockedProduct,
  flatProduct,
  logicalProduct,
  makeFragmentLike,
  rakedProduct,
  tileToShape,
  tiledProduct,
  zippedProduct,
} from './product.ts';
export { downcast, upcast } from './recast.ts';
export { shapeDiv } from './shape.ts';
export { at, dice, slice } from './slice.ts';
export { maxCommonLayout, maxCommonVector } from './vector.ts';

export { checkComplement } from './checks/complement.ts';
export { checkComposition } from './checks/composition.ts';
export { checkLeftInverse, checkRightInverse } from './checks/inverse.ts';
export { checkDivide, checkProduct } from './checks/tiling.ts';
