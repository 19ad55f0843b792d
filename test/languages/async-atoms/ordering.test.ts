import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { example } from '../../support/execution.ts';
import { execute } from '../../support/program.ts';

function faultsWithout(file: string, statement: RegExp): string {
  const text = readFileSync(new URL(`kernels/${file}`, import.meta.url), 'utf8');
  expect(text).toMatch(statement);
  const { faults } = execute(text.replace(statement, ';'), { file });
  return faults.map(({ message }) => message).join('\n');
}

test('an accumulator that is read before the wait for its wgmma', () => {
  const text = example('hopper-gemm.cu', ['warpgroup_wait<0>();', '']);
  const { faults } = execute(text, { file: 'k.cu', args: ['128', '128', '64'] });
  expect(faults.map(({ message }) => message)).toEqual([expect.stringMatching(/^accumulator read too early/)]);
});

test('a TMA store of what ordinary stores wrote, with no proxy fence', () => {
  expect(faultsWithout('tma.cu', /tma_store_fence\(\);/)).toMatch(/^missing proxy fence: the TMA store/);
});

test('a load from tensor memory with no wait for the MMA', () => {
  expect(faultsWithout('tcgen05.cu', /wait_barrier\(done, 0\);/)).toMatch(
    /race on column \d+ of tensor memory.*tcgen05.mma/,
  );
});

test('a TMA store that nothing waits for', () => {
  expect(faultsWithout('tma.cu', /tma_store_wait<0>\(\);/g)).toMatch(/^a block ends while this TMA store/);
});
