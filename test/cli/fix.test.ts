import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { afterAll, beforeEach, expect, it } from 'vitest';
import { captured } from '../support/command.ts';

const folder = mkdtempSync(join(tmpdir(), 'cutescope-'));
const [main, header] = [join(folder, 'main.cu'), join(folder, 'kernels', 'tile.cuh')];
afterAll(() => rmSync(folder, { recursive: true }));

const HEADER = `\ufeffconstexpr int W = 32;\r
__global__ void k(float* out) {\r
  __shared__ float tile[32][W];\r
  tile[threadIdx.x][0] = 1;\r
  out[threadIdx.x] = tile[threadIdx.x][0];\r
}\r
`;
const PADDED = HEADER.replace('[W]', '[W + 1]');
const MAIN = '#include "kernels/tile.cuh"\nint main() { float* out; cudaMalloc(&out, 128); k<<<1, 32>>>(out); }\n';

beforeEach(() => {
  mkdirSync(join(folder, 'kernels'), { recursive: true });
  writeFileSync(main, MAIN);
  writeFileSync(header, HEADER);
});

it('prints only the main file, and says how to reach a header', async () => {
  const { status, stdout, stderr } = await captured('banks', main, '--fix');
  expect([status, stdout]).toEqual([1, MAIN]);
  expect(stderr).toMatch(/needs a change in .*tile.cuh, which --diff prints/);
});

it('prints a patch, and writes nothing', async () => {
  const { status, stdout } = await captured('banks', main, '--fix', '--diff');
  expect([status, applyPatch(HEADER, stdout), readFileSync(header, 'utf8')]).toEqual([0, PADDED, HEADER]);
  expect(stdout).toMatch(/^--- a\/.*tile.cuh\n\+\+\+ b\//);
});

it('writes the header, with its mark and its line ends', async () => {
  expect(await captured('banks', main, '--fix', '--write')).toMatchObject({ status: 0, stdout: '' });
  expect([readFileSync(header, 'utf8'), readFileSync(main, 'utf8')]).toEqual([PADDED, MAIN]);
});

it('does not write a file whose encoding it would change', async () => {
  const bytes = Buffer.from(HEADER, 'utf16le');
  writeFileSync(header, bytes);
  const { status, stderr } = await captured('banks', main, '--fix', '--write');
  expect([status, readFileSync(header)]).toEqual([2, bytes]);
  expect(stderr).toMatch(/not saved as UTF-8/);
});

it('edits a helper in a header, unless a source in another folder calls it too', async () => {
  const [helper, other] = [join(folder, 'kernels', 'put.cuh'), join(folder, 'tests', 'other.cu')];
  writeFileSync(helper, '__device__ inline void put(float m[][32]) { m[threadIdx.x][0] = 1; }\n');
  writeFileSync(header, `#include "put.cuh"\n__global__ void k(float* out) { __shared__ float a[32][32]; put(a); }\n`);
  expect((await captured('banks', main, '--fix', '--diff')).stdout).toContain('put(float m[][33])');
  mkdirSync(join(folder, 'tests'));
  writeFileSync(other, '#include "../kernels/put.cuh"\n__global__ void o() { __shared__ float b[8][32]; put(b); }\n');
  const { stdout, stderr } = await captured('banks', main, '--fix', '--diff');
  expect([stdout, stderr]).toEqual(['', expect.stringMatching(/other.cu may call it too/)]);
});

it('sweeps a constant of a header', async () => {
  const { status, stdout } = await captured('banks', main, '--sweep', 'W=32,33');
  expect(status).toBe(1);
  expect(stdout).toMatch(/^32 +k +32 +1 +2 +4096 +32 +conflicts\n33 +k +1 +1 +0 +4224 +32 +clean$/m);
});

it.each([[['--diff']], [['--sweep', 'V=1']], [['--sweep', 'W']], [['--sweep', 'W=1', '--fix']]])(
  'refuses %j',
  async (flags) => {
    expect(await captured('banks', main, ...flags)).toMatchObject({ status: 2, stdout: '' });
  },
);
