import fc from 'fast-check';
import { expect, it } from 'vitest';
import { concatenate } from '../../src/algebra/construction.ts';
import * as cute from '../../src/api/algebra.ts';
import { mode } from '../../src/algebra/modes.ts';
import { sliceAndOffset } from '../../src/algebra/slice.ts';
import { mapDynamic } from '../../src/algebra/term.ts';
import { mapLeaves } from '../../src/algebra/tree.ts';
import {
  SEEDED,
  accepted,
  anyLayout,
  anyShape,
  anySwizzle,
  binaryLayout,
  binaryShape,
  count,
  indices,
  offset,
  offsets,
  sorted,
  stacked,
} from './arbitraries.ts';

function law<T extends [unknown, ...unknown[]]>(
  name: string,
  inputs: { [K in keyof T]: fc.Arbitrary<T[K]> },
  holds: (...values: T) => void,
): void {
  it(name, () =>
    fc.assert(
      fc.property(fc.tuple<T>(...inputs), (values) => holds(...values)),
      SEEDED,
    ),
  );
}

const compact = stacked(binaryShape);
const padded = stacked(anyShape, [1, 1, 2, 3]);
const small = compact.filter((layout) => count(layout) <= 16);
const matrix = stacked(fc.tuple(fc.constantFrom(1, 2, 4), fc.constantFrom(2, 4, 8)));
const distinct = (values: readonly number[]): number[] => sorted([...new Set(values)]);

law('idx2crd and crd2idx undo each other, and a layout takes either form', [anyLayout], (layout) => {
  const coords = indices(count(layout)).map((i) => cute.idx2crd(i, layout.shape));
  expect(coords.map((c) => cute.crd2idx(c, layout.shape))).toEqual(indices(count(layout)));
  expect(coords.map((c) => offset(layout, c))).toEqual(offsets(layout));
});

law('idx2crd with a stride inverts a compact layout', [stacked(anyShape)], (layout) => {
  const all = indices(count(layout));
  expect(all.map((i) => offset(layout, cute.idx2crd(i, layout.shape, layout.stride)))).toEqual(all);
});

law(
  'the identity layout gives each coordinate',
  [fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 6 })],
  (m, n) => {
    const identity = cute.makeIdentityLayout([m, n]);
    expect(indices(m * n).map((i) => cute.at(identity, i))).toEqual(
      indices(m * n).map((i) => [i % m, Math.floor(i / m)]),
    );
  },
);

law('cosize is the largest offset plus one', [padded], (layout) => {
  expect(cute.cosize(layout)).toBe(Math.max(...offsets(layout)) + 1);
});

law('coalesce, flatten, group and padding keep the function', [anyLayout], (layout) => {
  const same = [
    cute.coalesce(layout),
    cute.coalesce(layout, [1]),
    cute.flatten(layout),
    cute.group(layout, 0, 1),
    cute.append(layout),
    cute.prepend(layout),
  ];
  for (const other of same) expect(offsets(other)).toEqual(offsets(layout));
});

law('filter keeps the set of offsets, and the nullspace maps to 0', [anyLayout], (layout) => {
  expect(distinct(offsets(cute.filter(layout)))).toEqual(distinct(offsets(layout)));
  expect(distinct(offsets(cute.nullspace(layout)).map((i) => offset(layout, i)))).toEqual([0]);
});

law('a layout made like another is compact', [padded], (layout) => {
  for (const like of [cute.makeLayoutLike(layout), cute.makeFragmentLike(layout)]) {
    expect(sorted(offsets(like))).toEqual(indices(count(layout)));
  }
});

law('a composition of power-of-two layouts is a(b(c))', [binaryLayout, binaryLayout], (a, b) => {
  expect(offsets(cute.composition(a, b))).toEqual(offsets(b).map((i) => offset(a, i)));
});

const runTime = (layout: cute.Layout): cute.Layout =>
  new cute.Layout(
    mapLeaves(layout.shape, (n) => cute.dynamic(Number(n))),
    layout.stride,
  );

law(
  'any composition is a(b(c)) exactly when its check is quiet',
  [fc.oneof(anyLayout, anyLayout.map(runTime)), anyLayout],
  (a, b) => {
    const result = accepted(() => cute.composition(a, b));
    const plain = mapDynamic(result, (n) => n.value);
    const right =
      count(plain) === count(b) &&
      offsets(b).every(
        (i, c) =>
          offset(plain, cute.idx2crd(c, Array.isArray(b.shape) ? cute.productEach(b.shape) : b.shape)) === offset(a, i),
      );
    expect(cute.checkComposition(a, b).length === 0).toBe(right);
  },
);

law(
  'a layout and its complement reach every offset of the target once',
  [padded, fc.integer({ min: 1, max: 300 })],
  (layout, target) => {
    fc.pre(Number(cute.cosize(layout)) <= 1000);
    const rest = cute.complement(layout, target);
    const all = sorted(offsets(concatenate([layout, rest])));
    expect(all).toEqual(indices(Math.max(all.length, target)));
    expect(offsets(rest)).toEqual(sorted(offsets(rest)));
  },
);

law('a layout undoes its right inverse', [anyLayout], (layout) => {
  const inverse = cute.rightInverse(layout);
  expect(offsets(inverse).map((i) => offset(layout, i))).toEqual(indices(count(inverse)));
});

law('the left inverse undoes an injective layout', [padded], (layout) => {
  const inverse = cute.leftInverse(layout);
  expect(offsets(layout).map((i) => offset(inverse, i))).toEqual(indices(count(layout)));
});

law('the common layout is contiguous in both', [compact, compact], (a, b) => {
  const common = cute.maxCommonLayout(a, b);
  for (const layout of [a, b]) {
    expect(offsets(common).map((i) => offset(layout, i))).toEqual(indices(cute.maxCommonVector(a, b)));
  }
});

law('a divide has the tile as mode 0, and keeps every element', [binaryLayout, small], (layout, tile) => {
  fc.pre(count(tile) <= count(layout));
  for (const divide of [cute.logicalDivide, cute.zippedDivide, cute.tiledDivide, cute.flatDivide]) {
    const result = offsets(divide(layout, tile));
    expect(result.slice(0, count(tile))).toEqual(offsets(tile).map((i) => offset(layout, i)));
    expect(sorted(result)).toEqual(sorted(offsets(layout)));
  }
  expect(cute.checkDivide(layout, tile)).toEqual([]);
});

law(
  'a zipped divide by extents cuts a matrix into blocks',
  [matrix, fc.constantFrom(1, 2), fc.constantFrom(1, 2)],
  (layout, m, n) => {
    fc.pre(m <= Number(cute.size(layout, 0)));
    const result = cute.zippedDivide(layout, [m, n]);
    for (const i of indices(Number(cute.size(layout, 0)))) {
      for (const j of indices(Number(cute.size(layout, 1)))) {
        expect(
          offset(result, [
            [i % m, j % n],
            [Math.floor(i / m), Math.floor(j / n)],
          ]),
        ).toBe(offset(layout, [i, j]));
      }
    }
  },
);

law('a product puts a copy of a compact block in each slot of the tiler', [small, small], (block, tiler) => {
  const wanted = offsets(tiler).flatMap((slot) => offsets(block).map((i) => i + slot * count(block)));
  for (const product of [cute.logicalProduct, cute.zippedProduct, cute.tiledProduct, cute.flatProduct]) {
    expect(offsets(product(block, tiler))).toEqual(wanted);
  }
  expect(cute.checkProduct(block, tiler)).toEqual([]);
});

law('blocked and raked products regroup the logical product', [matrix, matrix], (block, tiler) => {
  const [logical, blocked, raked] = [cute.logicalProduct, cute.blockedProduct, cute.rakedProduct].map((f) =>
    f(block, tiler),
  );
  const pairs = (layout: cute.Layout): number[][] =>
    indices(count(layout)).map((i) => [i % Number(cute.size(layout, 0)), Math.floor(i / Number(cute.size(layout, 0)))]);
  const points = pairs(block).flatMap((e) => pairs(tiler).map((t) => [e, t]));
  const wanted = points.map((point) => offset(logical, point));
  expect(
    points.map(([e, t]) =>
      offset(blocked, [
        [e[0], t[0]],
        [e[1], t[1]],
      ]),
    ),
  ).toEqual(wanted);
  expect(
    points.map(([e, t]) =>
      offset(raked, [
        [t[0], e[0]],
        [t[1], e[1]],
      ]),
    ),
  ).toEqual(wanted);
});

law(
  'tileToShape fills the shape, and starts with the block',
  [matrix, fc.constantFrom(4, 12), fc.constantFrom(8, 24)],
  (block, m, n) => {
    const result = cute.tileToShape(block, [m, n]);
    expect(cute.productEach(result.shape)).toEqual([m, n]);
    expect(sorted(offsets(result))).toEqual(indices(m * n));
    expect(offsets(cute.composition(result, cute.productEach(block.shape)))).toEqual(offsets(block));
  },
);

law(
  'upcast and downcast cover the same memory',
  [compact.map((layout) => cute.coalesce(layout)), fc.constantFrom(2, 4, 8)],
  (layout, factor) => {
    const [wide, narrow] = [cute.upcast(factor, layout), accepted(() => cute.downcast(factor, layout))];
    expect(distinct(offsets(wide))).toEqual(distinct(offsets(layout).map((i) => Math.floor(i / factor))));
    expect(distinct(offsets(narrow).map((i) => Math.floor(i / factor)))).toEqual(distinct(offsets(layout)));
  },
);

law(
  'a slice plus its offset is the layout, under a swizzle too',
  [anySwizzle, stacked(fc.tuple(binaryShape, fc.constantFrom(2, 4, 8))), fc.boolean()],
  (swizzle, plain, isStatic) => {
    for (const layout of [plain, cute.composition(swizzle, plain)]) {
      for (const j of indices(count(mode(plain, 1)))) {
        const part = accepted(() => sliceAndOffset([cute._, isStatic ? j : cute.dynamic(j)], layout));
        const start = part.offset instanceof cute.Dynamic ? part.offset.value : Number(part.offset);
        const value = (i: number): number => Number(mapDynamic(cute.at(part.layout, i), (n) => n.value));
        const rows = indices(count(mode(plain, 0)));
        expect(rows.map((i) => start + value(i))).toEqual(rows.map((i) => offset(layout, [i, j])));
      }
    }
  },
);
