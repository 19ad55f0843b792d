import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';

// Each NAME.out is what NAME.cpp printed when it was built with g++ 12 (-std=c++17) against CUTLASS 4.7.0.

const folder = new URL('programs/', import.meta.url);
const read = (name: string): string => readFileSync(new URL(name, folder), 'utf8');
const withoutAddresses = (text: string): string[] => text.replace(/\(0x[0-9a-f]+\)/g, '(address)').split('\n');

test.each(readdirSync(folder).filter((name) => name.endsWith('.cpp')))('%s', (file) => {
  const { output, diagnostics } = drain(run(read(file), { file }, 'execute')).trace;
  expect(diagnostics).toEqual([]);
  expect(withoutAddresses(output)).toEqual(withoutAddresses(read(file.replace(/cpp$/, 'out'))));
});
