import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';

// Each NAME.out is what NAME.cu printed on an H100 or an H200, built by nvcc 13.0 with -arch=sm_90a -fmad=false.

const folder = new URL('libraries/', import.meta.url);
const read = (name: string): string => readFileSync(new URL(name, folder), 'utf8');
const include = (file: string) => (file === 'show.h' ? { file, text: read(file) } : undefined);

test.each(readdirSync(folder).filter((name) => name.endsWith('.cu')))('%s', (file) => {
  const { output, diagnostics } = drain(run(read(file), { file, arch: 'sm_90' }, 'execute', include)).trace;
  const expected = read(file.replace(/cu$/, 'out'));
  const refusals = expected.split('\n').filter((line) => /^(?!cudaFuncSet).*\): [1-9]\d* \d+$|<<<.*: [1-9]/.test(line));
  expect(diagnostics.map(({ message }) => message.replace(/( of `|, and does nothing).*/, ''))).toEqual(
    refusals.map((line) => (line.startsWith('cuda') ? 'this call fails' : 'a GPU refuses this launch')),
  );
  expect(output.split('\n')).toEqual(expected.split('\n'));
});
