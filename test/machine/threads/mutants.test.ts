import { expect, test } from 'vitest';
import { PROGRAMS, mutantsOf, programText } from '../../support/mutants.ts';
import { execute } from '../../support/program.ts';

/** The removals that leave a program right, each with the reason. */
const HARMLESS: Readonly<Record<string, string>> = {
  'cp_async_wait<0>();': 'the consumers wait for those copies before the block ends',
  'cutlass::arch::fence_barrier_init();': 'there is no cluster, and __syncthreads follows',
  'warpgroup_fence_operand(tMrC);': 'it is no instruction',
};

test.each(PROGRAMS.map(([path, ...args]) => ({ path, args })))(
  '$path has no fault, and has one without any of its barriers, waits and fences',
  { timeout: 60_000 },
  ({ path, args }) => {
    const [whole, options] = [programText(path), { file: 'k.cu', args }];
    const mutants = mutantsOf(whole);
    expect([execute(whole, options).diagnostics, mutants.length > 1]).toEqual([[], true]);
    const misjudged = mutants.filter(
      ({ text, removed }) => execute(text, options).faults.length > 0 === removed in HARMLESS,
    );
    expect(misjudged.map(({ line }) => line)).toEqual([]);
  },
);
