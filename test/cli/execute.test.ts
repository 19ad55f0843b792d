import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { captured } from '../support/command.ts';

const folder = mkdtempSync(join(tmpdir(), 'cutescope-'));
afterAll(() => rmSync(folder, { recursive: true }));
const [kernel, input, saved] = ['k.cu', 'in.csv', 'out.csv'].map((name) => join(folder, name));

const COPY = `__global__ void k(float const* in, float* out) {
  __shared__ float s[64];
  int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  out[63 - t] = s[63 - t];
}
int main() { float *in, *out; cudaMalloc(&in, 256); cudaMalloc(&out, 256); k<<<1, 64>>>(in, out); printf("done\\n"); }`;

function on(command: string, text: string, ...flags: string[]): ReturnType<typeof captured> {
  writeFileSync(kernel, text);
  return captured(command, kernel, ...flags);
}

test('run prints the output of a program with a race, and exits with 1', async () => {
  const { status, stdout, stderr } = await on('run', COPY.replace('__syncthreads();', ''));
  expect([status, stdout]).toEqual([1, 'done\n']);
  expect(stderr).toMatch(
    /k.cu:6:\d+: error: race on s\[63\].* thread 0 reads it on line 6, and thread 63 writes it on line 4/,
  );
});

test('a wrong cell comes with its writer', async () => {
  const { status, stdout } = await on(
    'execute',
    COPY.replace('= s[63 - t]', '= s[t == 5 ? 0 : 63 - t]'),
    '--input',
    'in=counting',
  );
  expect(status).toBe(1);
  expect(stdout).toContain(
    `1 of 64 cells is wrong\n  out(7,2) is 0, and should be 58\nout(7,2): written by thread 5 of block (0,0,0), at ${kernel}:6\n`,
  );
});

test('files go in and come out, and values are shown at a line', async () => {
  const csv = `${Array.from({ length: 8 }, (_, row) => Array.from({ length: 8 }, (_cell, i) => row - i / 2).join()).join('\n')}\n`;
  writeFileSync(input, csv);
  const { status, stdout } = await on(
    'execute',
    COPY,
    '--input',
    `in=${input}`,
    '--save',
    `out=${saved}`,
    ...'--show s --line 4 --json'.split(' '),
  );
  expect([status, readFileSync(saved, 'utf8')]).toEqual([0, csv]);
  expect(JSON.parse(stdout)).toMatchObject({
    comparison: { wrong: 0 },
    faults: [],
    shown: { values: [csv.trim().split(/[,\n]/).map(Number)] },
  });
});

test.each([
  [['--input', 'A=ones'], 1, 'the launch has no operand `A`. It has: in, out'],
  [['--input', 'in=twos'], 2, 'there is no file "twos"'],
  [['--max-steps', '3'], 1, 'too large to run'],
])('%j is refused', async (flags, status, message) => {
  expect(await on('execute', COPY, ...flags)).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
