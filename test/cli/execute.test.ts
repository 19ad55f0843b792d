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

test('with no reference it says what the kernel computes, and how to hold it to that', async () => {
  const { status, stdout } = await on('execute', COPY);
  expect([status, ...stdout.trimEnd().split('\n').slice(-3)]).toEqual([
    0,
    'No faults.',
    'It computes out = in, all row-major, in all 64 cells.',
    'To hold it to that: --reference copy --order in=row-major --order out=row-major',
  ]);
  const turned = COPY.replace('s[63 - t];', 's[63 - t % 8 * 8 - t / 8];');
  expect((await on('execute', turned)).stdout).toContain('It computes out = inᵀ');
  expect((await on('execute', turned, '--reference', 'copy')).status).toBe(1);
});

test('a ReLU is no wrong copy', async () => {
  const { status, stdout } = await on('execute', COPY.replace('= in[t]', '= fmaxf(in[t], 0)'));
  expect([status, stdout]).toEqual([0, expect.stringContaining('No reference fits')]);
});

test.each([
  ['__syncthreads();', 'my_barrier();', /races were not looked for, since `my_barrier`/],
  ['s[t] = in[t];', 's[t] = 0; if (clock() > t) s[t] = 1;', /the access of `s` on line 4 was not checked/],
])('with %s as %s it exits with 3', async (from, to, reason) => {
  const { status, stdout } = await on('execute', COPY.replace(from, to), '--reference', 'none');
  expect([status, stdout]).toEqual([3, expect.stringMatching(reason)]);
  expect(stdout).toContain('No faults found, but not all was checked');
});

test("at a line it shows each thread's number", async () => {
  const text = COPY.replace('s[t] = in[t];', 'float acc = t;\nacc *= 2; s[t] = acc;');
  const { stdout } = await on('execute', text, '--show', 'acc', '--line', '6', '--json');
  expect(JSON.parse(stdout).shown.values[1].slice(0, 2)).toEqual([64, 66]);
});

const ROWS = Array.from({ length: 8 }, (_, row) => Array.from({ length: 8 }, (_, column) => 100 + 8 * row + column));
const HEADER = '0,1,2,3,4,5,6,7';

test.each([
  ['pandas', [`,${HEADER}`, ...ROWS.map((row, i) => `${i},${row}`)]],
  ['pandas with no index', [HEADER, ...ROWS]],
  ['pandas with no header', ROWS.map((row, i) => `${i},${row}`)],
  ['a spreadsheet with labels', ['name,a,b,c,d,e,f,g,h,,', ...ROWS.map((row, i) => `row ${i},${row},,`)]],
])('a table that %s saved is read', async (_what, lines) => {
  writeFileSync(input, lines.join('\n'));
  await on('execute', COPY, '--input', `in=${input}`, '--save', `out=${saved}`);
  expect(readFileSync(saved, 'utf8')).toBe(`${ROWS.join('\n')}\n`);
});

test('a printed time is no gap, and any other unknown that is printed is one', async () => {
  const printing = (value: string) => on('execute', COPY.replace(/\}\s*$/, `printf("%f", double(${value})); }`));
  expect([(await printing('clock()')).status, (await printing('mystery()')).status]).toEqual([0, 3]);
});
