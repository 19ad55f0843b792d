import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { adviceFrom, unswizzled } from '../../src/app/sandbox/advice.ts';
import { addressBits } from '../../src/app/sandbox/bits.ts';
import { defaultSetup, extents, laneCounts, limits, type Setup, vectorSizes } from '../../src/app/sandbox/setup.ts';
import { objection, sourceOf } from '../../src/app/sandbox/source.ts';

const square: Partial<Setup> = { type: 'float', rows: 32, columns: 32, bits: 0 };

test.each<[Partial<Setup>, string, number, number]>([
  [{ bits: 0 }, 'ldmatrix', 32, 4],
  [{ bits: 2 }, 'ldmatrix', 8, 4],
  [{ bits: 3 }, 'ldmatrix', 4, 4],
  [{ bits: 0, padding: 8 }, 'ldmatrix', 4, 4],
  [{ bits: 0, order: 'column', rows: 32 }, 'ldmatrix', 16, 4],
  [{ ...square, access: 'rows' }, 'ld', 1, 1],
  [{ ...square, access: 'rows', order: 'column' }, 'ld', 32, 1],
  [{ ...square, access: 'columns' }, 'ld', 32, 1],
  [{ ...square, access: 'columns', padding: 1 }, 'ld', 1, 1],
  [{ ...square, access: 'columns', bits: 5, base: 0, shift: 5 }, 'ld', 1, 1],
  [{ ...square, access: 'vectors', vector: 8 }, 'ld', 32, 2],
  [{ ...square, access: 'copy', lanes: 8 }, 'st', 4, 4],
  [{ ...square, access: 'copy', lanes: 2 }, 'st', 16, 4],
])('%j is a %s of %i wavefronts against %i', (change, op, wavefronts, ideal) => {
  expect(
    inspectNow(sourceOf({ ...defaultSetup, ...change }))
      .report()
      .accesses.at(-1),
  ).toMatchObject({ op, wavefronts, ideal });
});

test.each<[Partial<Setup>, string]>([
  [{ type: 'double' }, 'less than one double'],
  [{ type: 'float', order: 'column' }, '16-bit elements only'],
  [{ type: 'double', access: 'vectors', vector: 4 }, 'wider than a vector'],
  [{ rows: 8 }, 'covers 16 × 16'],
  [{ rows: 256, columns: 256 }, '131072 bytes'],
  [{ padding: 4 }, 'multiple of 8'],
  [{ padding: 8 }, 'powers of two'],
  [{ bits: 4 }, 'S at least 4'],
  [{ base: 2 }, 'M at least 3'],
])('%j is refused', (change, words) => {
  expect(objection({ ...defaultSetup, ...change })).toContain(words);
});

test('every setup with no objection runs, with no fault but a conflict', () => {
  const setups = fc.record<Setup>({
    type: fc.constantFrom('int8_t', 'half_t', 'float', 'double'),
    rows: fc.constantFrom(...extents.slice(0, 4)),
    columns: fc.constantFrom(...extents.slice(0, 4)),
    order: fc.constantFrom('row', 'column'),
    padding: fc.constantFrom(0, 0, 0, 1, 8, 16),
    access: fc.constantFrom('rows', 'columns', 'vectors', 'ldmatrix', 'copy'),
    vector: fc.constantFrom(...vectorSizes),
    lanes: fc.constantFrom(...laneCounts),
    bits: fc.nat(limits.bits),
    base: fc.nat(limits.base),
    shift: fc.nat(limits.shift),
  });
  const runs = fc.property(
    setups.filter((setup) => objection(setup) === undefined),
    (setup) => {
      const { diagnostics, accesses } = inspectNow(sourceOf(setup)).report();
      const faults = diagnostics.filter(
        ({ severity, message }) => severity !== 'info' && !message.includes('bank conflict'),
      );
      expect([faults, typeof accesses.at(-1)?.wavefronts]).toEqual([[], 'number']);
    },
  );
  fc.assert(runs, { seed: 1, numRuns: 100 });
});

test('the bits of Swizzle<3,3,3> on halves lie one higher in the byte address', () => {
  const setup = { ...defaultSetup, bits: 3 };
  const bits = addressBits(setup, inspectNow(sourceOf(setup)).banks({ access: 1 }), 0);
  const where = (test: (bit: (typeof bits)[number]) => boolean): string =>
    bits
      .filter(test)
      .map(({ index }) => index)
      .join();
  expect([
    where(({ swizzle }) => swizzle === 'read'),
    where(({ swizzle }) => swizzle === 'changed'),
    where(({ role }) => role === 'bank'),
    where(({ varies }) => varies),
  ]).toEqual(['9,8,7', '6,5,4', '6,5,4,3,2', '9,8,7,6,5,4']);
});

test.each<[Partial<Setup>, Partial<Setup>]>([
  [{}, { bits: 3, base: 3, shift: 3, padding: 0 }],
  [
    { type: 'float', rows: 32, columns: 32, access: 'columns', padding: 2 },
    { bits: 5, base: 0, shift: 5, padding: 0 },
  ],
  [
    { type: 'float', access: 'rows' },
    { bits: 0, padding: 0 },
  ],
])('finds the swizzle for %o', (fields, change) => {
  const setup = { ...defaultSetup, ...fields };
  expect(adviceFrom(inspectNow(sourceOf(unswizzled(setup))).fixes(), setup).change).toEqual(change);
});

test('the workbench can fix the page’s source', () => {
  const [best] = inspectNow(sourceOf(defaultSetup)).fixes()[0].candidates;
  expect([best.title, best.perfect, best.whyNoEdit]).toEqual(['Swizzle<3,3,3>', true, undefined]);
});
