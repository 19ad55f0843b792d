import { readFileSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';
import { includeFromDisk } from '../../support/disk.ts';

// Each NAME.out is what NAME.cu printed on an H100 or an H200, built with nvcc 13.0 for sm_90a.

const folder = fileURLToPath(new URL('programs/', import.meta.url));

/** What every diagnostic of a program says, where it has any. */
const FINDINGS: Record<string, RegExp> = {
  'refused-maps.cu': /cuTensorMapEncodeTiled gives CUDA_ERROR_INVALID_VALUE: /,
  'wrong-descriptor.cu': /reads A with the 64-byte swizzle, and the tensor map .* with the 128-byte swizzle/,
};

test.each(readdirSync(folder).filter((name) => name.endsWith('.cu')))('%s', (name) => {
  const file = folder + name;
  const { output, diagnostics } = drain(
    run(readFileSync(file, 'utf8'), { file, arch: 'sm_90' }, 'execute', includeFromDisk),
  ).trace;
  expect(output).toBe(readFileSync(file.replace(/cu$/, 'out'), 'utf8'));
  expect(diagnostics.filter(({ message }) => !FINDINGS[name]?.test(message))).toEqual([]);
  expect(diagnostics.length > 0).toBe(name in FINDINGS);
});
