import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { output } from '../../support/python.ts';

// Each .out is what CPython 3.11 printed.
const folder = join(import.meta.dirname, 'programs');

test.each(readdirSync(folder).filter((name) => name.endsWith('.py')))('%s prints what Python does', (name) => {
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  expect(output(read(name))).toBe(read(name.replace(/py$/, 'out')));
});
