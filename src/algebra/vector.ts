import { MixedBits, trailingZeros } from './bits.ts';
import { coalesce } from './coalesce.ts';
import { composePlain, composition } from './composition.ts';
import { logicalDivide } from './divide.ts';
import { CuteError, within } from './error.ts';
import { format } from './format.ts';
import { type Int, divide, gcd } from './int.ts';
import { type IntTuple, asInt, isStatic } from './int-tuple.ts';
import { rightInverse } from './inverse.ts';
import { type AnyLayout, Layout, type Mapping, UNIT, innerOf, intOffset } from './layout.ts';
import { size } from './measure.ts';
import { mode } from './modes.ts';
import { compactStride } from './stride.ts';
import { Swizzle } from './swizzle.ts';
import { leaves } from './tree.ts';

interface Parts {
  readonly plain: Layout;
  readonly swizzle?: Swizzle;
}

function split(layout: AnyLayout): Parts {
  if (layout instanceof Layout) return { plain: layout };
  const inner = innerOf(layout);
  if (layout.outer instanceof Swizzle && inner instanceof Layout) return { plain: inner, swizzle: layout.outer };
  throw new CuteError(
    `only a plain or a swizzled layout can be searched for vectors, and ${format(layout)} is neither. Use its layout_b()`,
  );
}

/** The first mode of A after the inverse of B, if it is a static run of stride 1. */
function commonRun(a: Layout, b: Layout): Layout | undefined {
  const inverse = rightInverse(b);
  const context = (): string =>
    `the search reads the first layout through ${format(inverse)}, the inverse of ${format(b)}`;
  const first = mode(coalesce(within(context, () => composition(a, inverse))), 0);
  return isStatic(first.shape) && first.stride === 1 ? first : undefined;
}

/** CuTe puts a swizzled operand first. */
function ordered(a: AnyLayout, b: AnyLayout): readonly [Parts, Parts] {
  const [x, y] = [split(a), split(b)];
  return y.swizzle && !x.swizzle ? [y, x] : [x, y];
}

/** The most elements that the types prove contiguous in both layouts. */
export function maxCommonVector(a: AnyLayout, b: AnyLayout): number {
  const [x, y] = ordered(a, b);
  const length = Number(commonRun(x.plain, y.plain)?.shape ?? 1);
  if (!x.swizzle || x.swizzle.toString() === y.swizzle?.toString()) return length;
  return Math.min(length, 2 ** x.swizzle.base, 2 ** (y.swizzle?.base ?? Infinity));
}

/** The indices of those elements: A(R(i)) = B(R(i)) = i. */
export function maxCommonLayout(a: AnyLayout, b: AnyLayout): Layout {
  const [x, y] = ordered(a, b);
  if (y.swizzle) throw new CuteError('CuTe has no max_common_layout of two swizzled layouts. Use max_common_vector');
  const run = commonRun(x.plain, y.plain);
  const common = run ? composition(rightInverse(y.plain), run) : UNIT;
  return x.swizzle && 2 ** x.swizzle.base < Number(size(common)) ? composePlain(common, 2 ** x.swizzle.base) : common;
}

/** A number that is known to divide the offset. */
export function offsetAlignment(offset: Int): number {
  if (offset instanceof MixedBits) return 2 ** trailingZeros(offset.ones | offset.flags);
  return typeof offset === 'number' ? offset : 1;
}

/** The largest N for which the static parts of the layout allow `upcast<N>`. */
export function maxAlignment(layout: Mapping): number {
  if (layout instanceof Swizzle) return 2 ** layout.base;
  if (!(layout instanceof Layout)) {
    if (!(layout.outer instanceof Swizzle)) return 1;
    const parts = [maxAlignment(layout.outer), offsetAlignment(intOffset(layout)), maxAlignment(layout.inner)];
    return Number(parts.reduce<Int>(gcd, 0));
  }
  const flat = coalesce(layout);
  const known = new Layout(
    leaves(flat.shape).map((extent) => (isStatic(extent) ? extent : 1)),
    leaves(flat.stride).map((stride) => (isStatic(stride) ? stride : 0)),
  );
  const permuted = logicalDivide(known, rightInverse(known));
  return Math.abs(Number(leaves(mode(permuted, 1).stride).map(asInt).reduce(gcd, size(permuted, 0))));
}

/** The indices that `parts` workers take when they are spread over the modes of `shape`, from the left. */
export function domainDistribute(shape: IntTuple, parts: number): Layout {
  if (!isStatic(shape))
    throw new CuteError(
      `the shape ${format(shape)} has a run-time extent, and it is distributed at compile time. Make it static`,
    );
  const extents = leaves(shape).map(asInt);
  let rest = parts;
  const taken = extents.map((extent) => {
    const share = gcd(extent, rest);
    rest = Number(divide(rest, share));
    return share;
  });
  return coalesce(new Layout(taken, compactStride(extents)));
}
