import { describe, expect, it } from 'vitest';
import { warpAddresses, warpCount } from '../../src/analysis/access/wavefronts.ts';
import { type Inspection, inspectNow } from '../../src/service/inspection.ts';
import { printedBy } from '../analysis/fix/support.ts';
import measured from './measured.json' with { type: 'json' };
import { OPTIONS, kernelNames, variantsOf } from './variants.ts';

const baselines: Record<string, number> = measured.baselines;

/** The copy in this baseline takes 4 wavefronts, and those are no overhead. */
const OWN_WAVEFRONTS: Record<string, number> = { '32-one-copy': 4 };

/** The counter has one more load than the rule gives, in all three variants. docs/fixes.md says what is known of it. */
const UNEXPLAINED: Record<string, number> = { 'cute-ldmatrix': 1 };

/** The warp-wide instructions on shared memory in which no lane takes part. */
function emptyInstructions({ outcome }: Inspection): number {
  return outcome.trace.accesses
    .filter(({ pointer }) => pointer.buffer.space === 'shared')
    .flatMap(({ instructions }) => instructions)
    .flatMap((instruction) =>
      Array.from({ length: warpCount(instruction) }, (_, warp) => warpAddresses(instruction, warp)),
    )
    .filter((bytes) => bytes.every(Number.isNaN)).length;
}

it('has a measurement for every kernel', () => {
  expect(Object.keys(measured.kernels).sort()).toEqual(kernelNames.toSorted());
});

describe.each(Object.entries(measured.kernels))('%s on an H100', (name, row) => {
  it('takes the wavefronts and prints the checksum that we work out, before and after each fix', () => {
    const variants = variantsOf(name);
    const overhead = baselines[row.baseline] - (OWN_WAVEFRONTS[row.baseline] ?? 0) + (UNEXPLAINED[name] ?? 0);
    for (const variant of ['original', 'fixed', 'padded'] as const) {
      const { counter, output, sass } = row[variant];
      const inspection = inspectNow(variants[variant], OPTIONS);
      const shared = inspection.report().accesses.filter(({ space }) => space === 'shared');
      const total = shared.reduce((sum, access) => sum + (access.total?.wavefronts ?? NaN), 0);
      const ideal = shared.reduce((sum, access) => sum + (access.total?.ideal ?? NaN), 0);
      // Where the compiler predicates an access instead of branching around it, a warp with no active lane issues it too.
      const tick = (baselines['32-switched-off'] - baselines['32']) / 2;
      const switchedOff = /@!?P\d/.test(sass) ? tick * emptyInstructions(inspection) : 0;

      expect(inspection.outcome.trace.shortcuts.size, variant).toBe(0);
      expect(total + switchedOff + overhead, variant).toBe(counter);
      expect(printedBy(variants[variant], OPTIONS), variant).toBe(`${output}\n`);
      expect(output, variant).toBe(row.original.output);
      if (variant === 'original') expect(total).toBeGreaterThan(ideal);
      if (variant === 'fixed') expect(total).toBe(ideal);
    }
  }, 60_000);
});
