import { expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { accessInlays } from '../../src/service/inlays.ts';
import { accessAt, conflictCalledAt } from '../../src/service/accesses.ts';
import { accessKey, resolveAccess } from '../../src/app/state/keys.ts';
import { hunks } from '../../src/app/state/fixing.ts';

const text = `__device__ float column(float* p) { return p[threadIdx.x * 32]; }
__global__ void k(float* g, int* index) {
  __shared__ float s[1024];
  int t = threadIdx.x;
  s[t] = g[t * 8];
  g[t] = s[t]; s[2 * t] = 0;
  g[t] = column(s);
  s[index[t]] = 0;
}
int main() { float* g; int* index; cudaMalloc(&g, 1 << 26); cudaMalloc(&index, 1 << 26); k<<<1, 32>>>(g, index); }`;
const report = inspectNow(text).report();

test.each([
  [5, ['✓ 1 wavefront, ideal 1', '△ 32 sectors, ideal 4']],
  [6, ['✕ 2 wavefronts, ideal 1', '✓ 4 sectors, ideal 4']],
  [8, [expect.stringMatching(/^\? unknown: \w/), '✓ 4 sectors, ideal 4']],
])('line %i gets the worst verdict of each space', (line, texts) => {
  expect(accessInlays(report.accesses).flatMap((inlay) => (inlay.line === line ? inlay.text : []))).toEqual(texts);
});

test.each([
  [5, 11, 1],
  [6, 1, 2],
  [6, 11, 1],
  [6, 18, 2],
  [4, 1, undefined],
])('the cursor at %i:%i chooses a shared access of %s wavefronts', (line, column, wavefronts) => {
  expect(accessAt(report, { line, column })?.wavefronts).toBe(wavefronts);
});

test('an ideal count that rests on a guess is not green', () => {
  const { accesses } = inspectNow('template <int N> __global__ void k() { __shared__ float s[N]; s[0] = 1; }').report();
  expect(accessInlays(accesses)).toEqual([{ line: 1, tone: 'unknown', text: '? 1 wavefront, ideal 1, as guessed' }]);
});

test('a call leads to the conflict inside it', () => {
  expect(conflictCalledAt(report, ({ line }) => line === 7)).toMatchObject({ line: 1, wavefronts: 32 });
});

test('a key finds its access after lines are added', () => {
  const moved = inspectNow(`\n\n${text}`).report();
  expect(report.accesses.map((access) => resolveAccess(moved, accessKey(report, access))?.line)).toEqual(
    report.accesses.map(({ line }) => line + 2),
  );
});

test('edits are shown as the lines that they change', () => {
  const edit = (line: number, column: number, added: string) => ({
    span: { file: '', line, column, endLine: line, endColumn: column + 1 },
    text: added,
  });
  expect(hunks('a b\r\nc\r\nd', [edit(3, 1, 'x\ny'), edit(1, 3, 'B'), edit(1, 1, 'A')])).toEqual([
    { line: 1, before: ['a b'], after: ['A B'] },
    { line: 3, before: ['d'], after: ['x', 'y'] },
  ]);
});
