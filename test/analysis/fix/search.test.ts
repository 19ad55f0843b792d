import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { warpCost } from '../../../src/analysis/access/wavefronts.ts';
import type { Tile, TileAccess } from '../../../src/analysis/fix/patterns.ts';
import { byteMap, formula, offsetMap, swizzleType } from '../../../src/analysis/fix/remap.ts';
import { type Found, type SearchOptions, searchLayouts } from '../../../src/analysis/fix/search.ts';
import type { AccessOp } from '../../../src/machine/trace.ts';

/** `byte` gives the address of a lane in each of `count` instructions. */
function access(op: AccessOp, bytes: number, count: number, byte: (lane: number, i: number) => number): TileAccess {
  const warps = Array.from({ length: count }, (_, i) => ({
    bytes: Array.from({ length: 32 }, (_lane, lane) => byte(lane, i)),
  }));
  return { kind: { op, bytes, ...(op === 'ldmatrix' && { matrices: 4 }) }, warps };
}

function halves(rows: number, columns: number): Tile {
  const perRow = columns / 16;
  const count = (rows * columns) / 256;
  const fill = access('st', 16, count, (lane, i) => 16 * (32 * i + lane));
  const read = access(
    'ldmatrix',
    16,
    count,
    (lane, i) => 2 * columns * (16 * Math.floor(i / perRow) + (lane % 16)) + 32 * (i % perRow) + 16 * (lane >> 4),
  );
  return { elementBytes: 2, elements: rows * columns, accesses: [fill, read] };
}

function strided(elementBytes: number, elements: number, ...strides: number[]): Tile {
  return {
    elementBytes,
    elements,
    accesses: strides.map((stride) => access('ld', elementBytes, 1, (lane) => lane * stride * elementBytes)),
  };
}

const label = ({ remap, excess }: Found): string =>
  `${remap.kind === 'swizzle' ? swizzleType(remap.swizzle) : formula(remap, 'i')}${excess > 0 ? ' imperfect' : ''}`;

describe('searchLayouts', () => {
  it.each<[string, Tile, SearchOptions, string]>([
    ['half rows of 64', halves(128, 64), {}, 'Swizzle<3,3,3>'],
    ['half rows of 32', halves(128, 32), {}, 'Swizzle<2,3,3>'],
    ['half rows of 16', halves(128, 16), {}, 'Swizzle<1,3,3>'],
    ['half rows of 128', halves(64, 128), {}, 'Swizzle<3,3,4>'],
    ['a float transpose', strided(4, 1024, 1, 32), {}, 'Swizzle<5,0,5>'],
    ['a double transpose', strided(8, 1024, 1, 32), {}, 'Swizzle<4,0,5>'],
    ['a byte transpose', strided(1, 4096, 1, 128), {}, 'Swizzle<5,2,5>'],
    ['no conflict', strided(4, 1024, 1, 33), {}, 'Swizzle<0,0,0>'],
    ['an allocation that a swizzle would leave', strided(4, 993, 1, 32), {}, 'i + i / 32'],
    ['a wider vector elsewhere', strided(4, 1024, 32), { vectorBytes: 16 }, 'Swizzle<3,2,3> imperfect'],
    ['two column strides', strided(4, 4096, 32, 128), { rows: [] }, 'i ^ ((i >> 5) & 31) ^ ((i >> 10) & 3)'],
    [
      'the hardware modes',
      { ...halves(64, 128), elementBytes: 1, elements: 16384 },
      { hardwareOnly: true },
      'Swizzle<3,4,3> imperfect',
    ],
  ])('%s', (_name, tile, options, best) => expect(label(searchLayouts([tile], options)[0])).toBe(best));

  it('gives padding after an equal swizzle, with its cost', () => {
    const padding = searchLayouts([halves(128, 64)]).find(({ remap }) => remap.kind === 'padding');
    expect(padding).toEqual({ remap: { kind: 'padding', pitch: 64, pad: 8 }, excess: 0, extraBytes: 2048 });
  });

  it('counts elements narrower than a bank exactly', () => {
    const walk = fc.tuple(fc.integer({ min: 1, max: 130 }), fc.integer({ min: 1, max: 70 }));
    fc.assert(
      fc.property(fc.constantFrom(1, 2), walk, (elementBytes, [stride, step]) => {
        const made = access('ld', elementBytes, 12, (lane, i) => elementBytes * (lane * stride + i * step));
        for (const { remap, excess } of searchLayouts([{ elementBytes, elements: 8192, accesses: [made] }])) {
          const move = byteMap(offsetMap(remap), elementBytes);
          const costs = [...made.warps].map(({ bytes: warp }) => warpCost(made.kind, Array.from(warp, move)));
          expect(costs.reduce((sum, { wavefronts, ideal }) => sum + wavefronts - ideal, 0)).toBe(excess);
        }
      }),
      { seed: 2, numRuns: 40 },
    );
  });

  it('only gives maps that are one to one, keep vectors whole, and cost what it says', () => {
    const accesses = fc.array(fc.tuple(fc.constantFrom(4, 8, 16), fc.integer({ min: 1, max: 32 }), fc.nat(7)), {
      minLength: 1,
      maxLength: 3,
    });
    fc.assert(
      fc.property(accesses, fc.constantFrom(4096, 4100, 4160, 6144), (rows, elements) => {
        const made = rows.map(([bytes, stride, step]) =>
          access('st', bytes, 3, (lane, i) => bytes * (lane * stride + i * step)),
        );
        const vector = Math.max(...rows.map(([bytes]) => bytes / 4));
        for (const { remap, excess, extraBytes } of searchLayouts([{ elementBytes: 4, elements, accesses: made }])) {
          const map = offsetMap(remap);
          const offsets = Array.from({ length: elements }, (_, i) => map(i));
          expect(new Set(offsets).size).toBe(elements);
          expect(Math.max(...offsets)).toBeLessThan(elements + extraBytes / 4);
          expect(
            offsets.every((to, i) => to === offsets[i - (i % vector)] + (i % vector) && to % vector === i % vector),
          ).toBe(true);
          const costs = made.flatMap(({ kind, warps }) =>
            [...warps].map(({ bytes: warp }) =>
              warpCost(
                kind,
                Array.from(warp, (byte) => 4 * map(byte / 4)),
              ),
            ),
          );
          expect(costs.reduce((sum, { wavefronts, ideal }) => sum + wavefronts - ideal, 0)).toBe(excess);
        }
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});
