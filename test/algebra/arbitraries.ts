import fc from 'fast-check';
import { CuteError } from '../../src/algebra/error.ts';
import { type AnyLayout, type IntTuple, Layout, Swizzle, at, makeLayout, size } from '../../src/api/algebra.ts';
import { leaves, unflattenTree } from '../../src/algebra/tree.ts';

export const SEEDED = { seed: 20240229, numRuns: 200 };

export const count = (x: AnyLayout | IntTuple): number => Number(size(x));
export const offset = (layout: AnyLayout, coord: IntTuple): number => Number(at(layout, coord));
export const indices = (n: number): number[] => Array.from({ length: n }, (_, i) => i);
export const offsets = (layout: AnyLayout): number[] => indices(count(layout)).map((i) => offset(layout, i));
export const sorted = (values: readonly number[]): number[] => values.toSorted((a, b) => a - b);

/** Discards the run if the operation refuses. */
export function accepted<T>(operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    if (error instanceof CuteError) fc.pre(false);
    throw error;
  }
}

function shapes(extents: readonly number[], most: number): fc.Arbitrary<IntTuple> {
  const extent = fc.constantFrom(...extents);
  const mode = fc.oneof({ arbitrary: extent, weight: 3 }, fc.array(extent, { minLength: 1, maxLength: 2 }));
  return fc
    .oneof(extent, { arbitrary: fc.array(mode, { minLength: 1, maxLength: 3 }), weight: 5 })
    .filter((shape) => count(shape) <= most);
}

export const anyShape = shapes([1, 2, 3, 4, 6, 8], 192);
export const binaryShape = shapes([1, 2, 4, 8], 128);

/** Injective layouts: the modes are stacked in any order, and each stride is padded by one of `gaps`. */
export function stacked(from: fc.Arbitrary<IntTuple>, gaps: readonly number[] = [1]): fc.Arbitrary<Layout> {
  return from.chain((shape) => {
    const extents = leaves(shape).map(Number);
    const length = { minLength: extents.length, maxLength: extents.length };
    return fc
      .tuple(fc.shuffledSubarray(indices(extents.length), length), fc.array(fc.constantFrom(...gaps), length))
      .map(([order, padding]) => {
        const strides: number[] = [];
        let span = 1;
        for (const i of order) {
          strides[i] = span * padding[i];
          span = strides[i] * extents[i];
        }
        return new Layout(shape, unflattenTree(strides, shape));
      });
  });
}

export function strided(from: fc.Arbitrary<IntTuple>, choices: readonly number[]): fc.Arbitrary<Layout> {
  return from.chain((shape) => {
    const n = leaves(shape).length;
    return fc
      .array(fc.constantFrom(...choices), { minLength: n, maxLength: n })
      .map((strides) => makeLayout(shape, unflattenTree(strides, shape)));
  });
}

export const anyLayout = fc.oneof(stacked(anyShape, [1, 1, 2, 3]), strided(anyShape, [0, 1, 2, 3, 4, 8, 12, -1, -4]));
export const binaryLayout = stacked(binaryShape, [1, 1, 2]);

export const anySwizzle = fc
  .tuple(fc.integer({ min: 1, max: 2 }), fc.nat(2), fc.nat(1), fc.constantFrom(1, -1))
  .map(([bits, base, gap, sign]) => new Swizzle(bits, base, sign * (bits + gap)));
