import { CuteError } from './error.ts';
import { format } from './format.ts';
import { type IntTuple, type Leaf, asInt } from './int-tuple.ts';
import type { Int } from './int.ts';
import { RecastSwizzle, Swizzle } from './swizzle.ts';
import { type Tree, isTuple, mapLeaves } from './tree.ts';

/** A function from the coordinates of `shape` to offsets: their inner product with `stride`. */
export class Layout {
  readonly shape: IntTuple;
  readonly stride: IntTuple;

  constructor(shape: IntTuple, stride: IntTuple) {
    this.shape = shape;
    this.stride = stride;
  }

  toString(): string {
    return `${format(this.shape)}:${format(this.stride)}`;
  }
}

/** Stands for the offset of a layout whose swizzle acts on the byte address of `bits`-bit elements in shared memory. */
export class PointerFlag {
  readonly bits: number;

  constructor(bits: number) {
    this.bits = bits;
  }

  toString(): string {
    return `smem_ptr[${this.bits}b](unset)`;
  }
}

/** `outer(offset + inner(c))`. Usually `outer` is a swizzle. */
export class ComposedLayout {
  readonly outer: Mapping;
  readonly offset: IntTuple | PointerFlag;
  /** A swizzle only in the inverse of a swizzled layout that has an offset. */
  readonly inner: Mapping;

  constructor(outer: Mapping, offset: IntTuple | PointerFlag, inner: Mapping) {
    this.outer = outer;
    this.offset = offset;
    this.inner = inner;
  }

  get shape(): IntTuple {
    return innerOf(this).shape;
  }

  toString(): string {
    return `${format(this.outer)} o ${format(this.offset)} o ${format(this.inner)}`;
  }
}

export type AnyLayout = Layout | ComposedLayout;
export type Mapping = AnyLayout | Swizzle;

/** A layout, an extent, a `_`, or a tuple of these that applies mode by mode. */
export type Tiler = Tree<Leaf | AnyLayout>;

/** A tiler that holds no composed layout, and so keeps a plain layout plain. */
export type PlainTiler = Tree<Leaf | Layout>;

export function isLayout(x: unknown): x is AnyLayout {
  return x instanceof Layout || x instanceof ComposedLayout;
}

/** The layout `_1:_0`. */
export const UNIT = new Layout(1, 0);

/** A swizzle of no bits, with no offset, drops out. */
export function compose(outer: Mapping, offset: IntTuple | PointerFlag, inner: Mapping): AnyLayout {
  const idle = outer instanceof Swizzle && outer.bits === 0 && !(outer instanceof RecastSwizzle);
  if (idle && offset === 0 && inner instanceof Layout) return inner;
  return new ComposedLayout(outer, offset, inner);
}

export function innerOf(layout: ComposedLayout): AnyLayout {
  if (layout.inner instanceof Swizzle) {
    throw new CuteError(
      `${layout.toString()} ends in a swizzle, so it has no shape; it can only be applied to an integer`,
    );
  }
  return layout.inner;
}

export function offsetIn(layout: ComposedLayout): IntTuple {
  return layout.offset instanceof PointerFlag ? 0 : layout.offset;
}

/** Applies an operation on the domain of a layout. It passes under any swizzle. */
export function underSwizzle<L extends AnyLayout>(
  layout: L,
  f: (plain: Layout) => Layout,
): L extends Layout ? Layout : AnyLayout;
export function underSwizzle(layout: AnyLayout, f: (plain: Layout) => Layout): AnyLayout {
  if (layout instanceof Layout) return f(layout);
  return compose(layout.outer, layout.offset, underSwizzle(innerOf(layout), f));
}

/** The layout under any swizzle. */
export function plainPart(layout: AnyLayout): Layout {
  return layout instanceof Layout ? layout : plainPart(innerOf(layout));
}

export function requirePlain(layout: AnyLayout, role: string): Layout {
  if (layout instanceof Layout) return layout;
  throw new CuteError(
    `${role} must be a plain layout, and ${layout.toString()} is a composed one. Use get_nonswizzle_portion to drop its swizzle`,
  );
}

export function shapeOf(x: Tiler): IntTuple {
  if (isLayout(x)) return x.shape;
  return isTuple(x) ? mapLeaves<Leaf | AnyLayout, Leaf>(x, shapeOf) : x;
}

export function intOffset(layout: ComposedLayout): Int {
  return asInt(offsetIn(layout));
}
