import fc from 'fast-check';
import { test } from 'vitest';
import { TARGETS, damaged, survive } from './support/fuzz.ts';

// `npm run fuzz` does the same for as long as it is told.
test.each(TARGETS)('damaged $name never throws', { timeout: 60_000 }, (target) => {
  fc.assert(
    fc.property(damaged(target), (text) => survive(target, text)),
    { seed: 1, numRuns: target.refusal ? 200 : 20, endOnFailure: true },
  );
});
