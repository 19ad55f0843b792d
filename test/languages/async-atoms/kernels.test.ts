import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { execute } from '../../support/program.ts';

// Each NAME.out of an sm_90a program is what it printed on an H100, built with nvcc 13.0 against CUTLASS 4.7.0. The
// tcgen05 programs compile for sm_100a and check their own sums, but have not run on a GPU.

const folder = new URL('kernels/', import.meta.url);
const read = (name: string): string => readFileSync(new URL(name, folder), 'utf8');
const withExample = (text: string): string => text.replace(/#include "(.*)"/, (_, path: string) => read(path));

test.each(readdirSync(folder).filter((name) => name.endsWith('.cu')))('%s', (file) => {
  const { output, diagnostics } = execute(withExample(read(file)), { file });
  expect([output, diagnostics]).toEqual([read(file.replace(/cu$/, 'out')), []]);
});
