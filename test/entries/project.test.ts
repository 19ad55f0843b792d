import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readSource } from '../../src/cli/source.ts';
import { inspectNow } from '../../src/service/inspection.ts';

const top = mkdtempSync(join(tmpdir(), 'cutescope-'));
afterAll(() => rmSync(top, { recursive: true }));

function project(name, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(top, name, path)), { recursive: true });
    writeFileSync(join(top, name, path), text);
  }
  return join(top, name);
}

function instances(path, flags = {}) {
  const { text, options, include } = readSource([path], flags, []);
  return inspectNow(text, options, include).outcome.trace.launches.map(({ instance }) => instance);
}

const KERNEL = 'template <int N> __global__ void k() {}\n';
const RUNNER = '#include "kernels/k.cuh"\nvoid run() { k<7><<<1, 32>>>(); }';

test('a call is found in the project, and not outside it', () => {
  const root = project('inside', { 'cutescope.json': '{}', 'kernels/k.cuh': KERNEL, 'host/runner.cu': RUNNER });
  expect(instances(join(root, 'kernels/k.cuh'))).toEqual(['k<7>']);
  const outer = project('outside', { 'kernels/cutescope.json': '{}', 'kernels/k.cuh': KERNEL, 'runner.cu': RUNNER });
  expect(instances(join(outer, 'kernels/k.cuh'))).toEqual(['k<512>']);
});

test('compile_commands.json gives include folders and macros, and the command line has the last word', () => {
  const root = project('built', {
    'cutescope.json': '{}',
    'a b/sizes.h': 'constexpr int base = 100;',
    'src/main.cu': `#include "sizes.h"\n${KERNEL}int main() { k<base + TILE><<<1, 32>>>(); }`,
  });
  const command = { directory: join(root, 'build'), file: '../src/main.cu', command: 'nvcc -I "../a b" -DTILE=8 -c x' };
  project('built', { 'build/compile_commands.json': JSON.stringify([command]) });
  expect(instances(join(root, 'src/main.cu'))).toEqual(['k<108>']);
  expect(instances(join(root, 'src/main.cu'), { define: ['TILE=9'] })).toEqual(['k<109>']);
});

test('a broken compile_commands.json is named', () => {
  const root = project('broken', { 'compile_commands.json': '[1]', 'main.cu': KERNEL });
  expect(() => instances(join(root, 'main.cu'))).toThrow(/compile_commands\.json: it is not a list/);
});
