import { CuteError } from './error.ts';
import { format } from './format.ts';
import * as int from './int.ts';
import { Dynamic, type Int } from './int.ts';
import { type Tree, isTuple, leaves, mapLeaves, modesLike, someLeaf, wrap } from './tree.ts';

/** A stride along one axis of a coordinate. `path` leads to that axis from the outside in, and prints in reverse. */
export class Basis {
  readonly scale: Int;
  readonly path: readonly number[];

  constructor(scale: Int, path: readonly number[]) {
    this.scale = scale;
    this.path = path;
  }

  toString(): string {
    return (
      formatScale(this.scale) +
      this.path
        .map((i) => `@${i}`)
        .reverse()
        .join('')
    );
  }
}

/** TMA's coordinates count its own elements. If those are wider than the tensor's, a static step is a fraction. */
function formatScale(factor: Int): string {
  if (typeof factor !== 'number' || Number.isInteger(factor)) return format(factor);
  let denominator = 2;
  while (!Number.isInteger(factor * denominator) && denominator < 2 ** 10) denominator++;
  return `${format(factor * denominator)}/${format(denominator)}`;
}

export class Underscore {
  readonly kind = 'underscore';

  toString(): string {
    return '_';
  }
}

/** The slicing mark, also spelled `X`. In arithmetic it is a static zero. */
export const _: Underscore = new Underscore();

export type Leaf = Int | Basis | Underscore;

/** A shape, a stride or a coordinate. */
export type IntTuple = Tree<Leaf>;

export function isInt(x: unknown): x is Int {
  return typeof x === 'number' || x instanceof Dynamic;
}

export function asInt(x: IntTuple): Int {
  if (isInt(x)) return x;
  if (x === _) return 0;
  if (x instanceof Basis && x.path.length === 0) return x.scale;
  const what =
    x instanceof Basis
      ? 'a basis stride, which gives coordinates. Use a layout with integer strides'
      : 'a tuple. Pass one of its modes, or its size';
  throw new CuteError(`this needs a plain integer, and ${format(x)} is ${what}`);
}

export function firstDynamic(t: IntTuple): Dynamic | undefined {
  return leaves(t)
    .map((leaf) => (leaf instanceof Basis ? leaf.scale : leaf))
    .find((leaf) => leaf instanceof Dynamic);
}

export function isStatic(t: IntTuple): boolean {
  return !someLeaf(t, (leaf) => (leaf instanceof Basis ? leaf.scale : leaf) instanceof Dynamic);
}

export function hasUnderscore(t: IntTuple): boolean {
  return someLeaf(t, (leaf) => leaf === _);
}

export function product(t: IntTuple): Int {
  if (!isTuple(t)) return asInt(t);
  let result: Int = 1;
  for (const mode of t) result = int.multiply(result, product(mode));
  return result;
}

export function productEach(t: IntTuple): readonly Int[] {
  return wrap(t).map(product);
}

/** Multiplies out whatever lies under each leaf of `guide`. */
export function productLike(t: IntTuple, guide: IntTuple): IntTuple {
  if (!isTuple(guide)) return product(t);
  const modes = modesLike(t, guide, ['the tuple', 'the shape']);
  return guide.map((g, i) => productLike(modes[i], g));
}

/** `factor * stride`, for a plain or a basis stride. */
export function scale(factor: Int, stride: IntTuple): Leaf {
  if (!(stride instanceof Basis)) return int.multiply(factor, asInt(stride));
  const isCut = typeof factor !== 'number' && typeof stride.scale === 'number' && !Number.isInteger(stride.scale);
  const scaled = isCut
    ? int.combine(factor, stride.scale, (x, y) => Math.trunc(x * y))
    : int.multiply(factor, stride.scale);
  return new Basis(scaled, stride.path);
}

/** Spells a basis stride out: `_3@1` becomes `(_0,_3)`. */
export function asCoordinate(t: IntTuple): IntTuple {
  if (!(t instanceof Basis)) return t;
  return t.path.reduceRight<IntTuple>((inner, i) => [...Array<number>(i).fill(0), inner], t.scale);
}

/** Adds offsets, which for basis strides are coordinates. */
export function addOffsets(a: IntTuple, b: IntTuple): IntTuple {
  if (isInt(a) && isInt(b)) return int.add(a, b);
  const [x, y] = [asCoordinate(a), asCoordinate(b)];
  if (isTuple(x) && isTuple(y)) {
    return Array.from({ length: Math.max(x.length, y.length) }, (_, i) => addOffsets(x[i] ?? 0, y[i] ?? 0));
  }
  if (!isTuple(x) && !isTuple(y)) return int.add(asInt(x), asInt(y));
  if (a === 0 || b === 0) return a === 0 ? b : a;
  throw new CuteError(
    `cannot add ${format(a)} and ${format(b)}: only a static _0 can stand beside basis strides. Give every other stride an axis, as in _1@0`,
  );
}

export function sum(t: IntTuple): IntTuple {
  return isTuple(t) ? t.map(sum).reduce(addOffsets, 0) : t;
}

export function innerProduct(a: IntTuple, b: IntTuple): IntTuple {
  if (!isTuple(a)) return a instanceof Basis ? scale(asInt(b), a) : scale(asInt(a), b);
  const modes = modesLike(b, a, ['the tuple', 'the tuple']);
  return a.map((mode, i) => innerProduct(mode, modes[i])).reduce(addOffsets, 0);
}

export function basisLike(shape: IntTuple, path: readonly number[] = []): IntTuple {
  return isTuple(shape) ? shape.map((mode, i) => basisLike(mode, [...path, i])) : new Basis(1, path);
}

/** A static 1 or 0 where the types settle it, as in C++. */
export function tuplesEqual(a: IntTuple, b: IntTuple): Int {
  if (isTuple(a) || isTuple(b)) {
    if (!isTuple(a) || !isTuple(b) || a.length !== b.length) return 0;
    return a.map((mode, i) => tuplesEqual(mode, b[i])).reduce(int.and, 1);
  }
  if (a instanceof Basis || b instanceof Basis) {
    if (!(a instanceof Basis && b instanceof Basis) || a.path.join() !== b.path.join()) return 0;
    return int.equal(a.scale, b.scale);
  }
  return int.equal(asInt(a), asInt(b));
}

/** `shape`, with 1 wherever `stride` is a static zero. */
export function filterZeroModes(stride: IntTuple, shape: IntTuple): IntTuple {
  if (!isTuple(stride)) return stride === 0 ? mapLeaves<Leaf, Leaf>(shape, () => 1) : shape;
  const modes = modesLike(shape, stride, ['the stride', 'the shape']);
  return stride.map((d, i) => filterZeroModes(d, modes[i]));
}
