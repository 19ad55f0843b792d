import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ComposedLayout, coalesce } from '../../../src/api/algebra.ts';
import { compareFunctions } from '../../../src/analysis/explain/comparison/functions.ts';
import { compareValues } from '../../../src/analysis/explain/comparison/verdicts.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { SEEDED, anyLayout, anySwizzle, offsets } from '../../algebra/arbitraries.ts';

const layouts = fc.oneof(
  anyLayout,
  fc.tuple(anySwizzle, anyLayout).map(([swizzle, layout]) => new ComposedLayout(swizzle, 0, layout)),
);

test('the first difference is the one that trying every index finds', () => {
  fc.assert(
    fc.property(layouts, layouts, (a, b) => {
      const [left, right] = [offsets(a), offsets(b)];
      const first = left.slice(0, right.length).findIndex((offset, i) => offset !== right[i]);
      const { same, difference } = compareFunctions(a, b);
      expect([same, difference?.index ?? -1]).toEqual([first < 0 && left.length === right.length, first]);
      expect(compareFunctions(a, coalesce(a)).same).toBe(true);
    }),
    { ...SEEDED, numRuns: 500 },
  );
});

function verdicts(text: string) {
  const inspection = inspectNow(text);
  const [a, b] = inspection
    .report()
    .bindings.slice(-2)
    .map((summary) => ({ name: summary.name, summary, picture: inspection.picture({ binding: summary.id }) }));
  return compareValues(a, b)
    .map(({ subject, text }) => `${subject}: ${text}`)
    .join('\n');
}

const mma = 'mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{})';

test.each([
  ['A = (2,4):(1,2)\nB = 8:1', 'The same function of the index, under modes of other sizes.'],
  ['A = (4,4):(1,4)\nB = (4,4):(1,5)', 'They first differ at index 4: A(0,1) = 4, but B(0,1) = 5.'],
  ['A = (1048576,1048576):(1,1048576)\nB = (1048576,2,524288):(1,1048576,2097153)', 'first differ at index 2097152'],
  ['A = (4,4):(1@0,1@1)\nB = (4,(2,2)):(1@0,(1@1,2@1))', 'The same function.'],
  ['A = (32,(2,2)):(4,(1,2))\nB = (32,(2,2)):(4,(2,1))', "Data stays in each thread's registers"],
  [
    'A = (32,2):(2,1)\nB = (32,2):(1,32)',
    'shuffles can move it (62 of 64 values change thread). Element 1 is T0 V1 in A, and T1 V0 in B.',
  ],
  ['A = (64,2):(2,1)\nB = (64,2):(1,64)', 'Data must go through shared memory'],
  ['A = (32,2):(1,0)\nB = (32,2):(1,32)', 'A lacks elements that B holds (32 of 64 values)'],
  [`${mma}\nload = make_tiled_copy_B(Copy_Atom<SM75_U32x2_LDSM_N, half_t>{}, mma)`, /^From mma's B .*no data moves\.$/],
])('%j', (text, verdict) => {
  expect(verdicts(text)).toMatch(verdict);
});
