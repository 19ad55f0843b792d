import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';
import { includeFromDisk } from '../../support/disk.ts';

function runEdited(path: string, arch: string, [from, to] = ['', '']): { output: string; findings: string } {
  const file = fileURLToPath(new URL(path, import.meta.url));
  const text = readFileSync(file, 'utf8').replace(from, to);
  const { output, diagnostics } = drain(run(text, { file, arch }, 'execute', includeFromDisk)).trace;
  return { output, findings: diagnostics.map(({ message }) => message).join('\n') };
}

test.each([
  ['tcgen05.cu', 'sm_100', '0 wrong\n'],
  ['tcgen05-library.cu', 'sm_100', '0 wrong\n'],
  // These two are what an H200 printed.
  ['../../../examples/ptx-mma.cu', 'sm_90', 'C[31][15] = -63\n'],
  ['../../../examples/ptx-hopper.cu', 'sm_90', 'C[63][15] = -60\n'],
])('%s has no fault', (path, arch, output) => {
  expect(runEdited(path, arch)).toEqual({ output, findings: '' });
});

test('traits that do not fit the wrapped instruction', () => {
  const { findings } = runEdited('programs/own-atoms.cu', 'sm_90', ['Stride<_16, _8>>>', 'Stride<_8, _16>>>']);
  expect(findings).toMatch(/OwnMma.*CLayout/);
});

test('a barrier that expects more bytes than the boxes have', () => {
  const edit: [string, string] = ['sizeof tile_a + sizeof tile_b', '2 * sizeof tile_a'];
  expect(runEdited('../../../examples/ptx-hopper.cu', 'sm_90', edit).findings).toMatch(/lacks [\d,]+ bytes/);
});

test('a stride offset that makes rows overlap', () => {
  const { findings } = runEdited('../../../examples/ptx-hopper.cu', 'sm_90', ['1024 >> 4', '512 >> 4']);
  expect(findings).toMatch(/stride offset is 512 bytes, and 8 rows take 1024 .* parts of A overlap/);
});
