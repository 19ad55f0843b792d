import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { execute } from '../../support/program.ts';

const folder = new URL('kernels/', import.meta.url);
const read = (name: string): string => readFileSync(new URL(name, folder), 'utf8');
const withExample = (text: string): string => text.replace(/#include "(.*)"/, (_, path: string) => read(path));

test.each(readdirSync(folder).filter((name) => name.endsWith('.cu')))('%s', (file) => {
  const { output, diagnostics } = execute(withExample(read(file)), { file });
  expect([output, diagnostics]).toEqual([read(file.replace(/cu$/, 'out')), []]);
});
