import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { output } from '../../../support/python.ts';

// Each program compares its matrix with torch's. None has run on a GPU.

const folder = new URL('kernels/', import.meta.url);
const read = (name: string): string => readFileSync(new URL(name, folder), 'utf8');

test.each(readdirSync(folder))('%s gives the right matrix, with no race', { timeout: 60_000 }, async (file) => {
  expect(output(read(file))).toBe('True\n');
});

test.each([
  ['wgmma-gemm.py', 'warpgroup.wait_group(0)', 'pass', /race on/],
  ['tcgen05-gemm.py', ', tma_bar_ptr=empty.barrier', '', /reports to an mbarrier\. Pass it as tma_bar_ptr=/],
  ['tcgen05-gemm.py', 'ACCUMULATE, k > 0', 'ACCUMULATE, False', /^False/],
])('%s with `%s` changed', { timeout: 60_000 }, async (file, from, to, wanted) => {
  expect(output(read(file).replace(from, to))).toMatch(wanted);
});
