import { expect, test } from 'vitest';
import { verdictLine } from '../../../src/analysis/coverage/verdict.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { example } from '../../support/execution.ts';

const warningsIn = (text: string): string[] =>
  inspectNow(text)
    .report()
    .diagnostics.flatMap(({ message }) => (message.startsWith('missing barrier') ? message : []));

// Line 2 is the first of a body. Its lines are joined by |.
const launched = (body: string): string[] =>
  warningsIn(`__global__ void k(int* a, int n) { int t = threadIdx.x; __shared__ int s[64]; __shared__ uint64_t bar;
${body.replaceAll(' | ', '\n')}
}
int main() { int* a; cudaMalloc(&a, 4096); k<<<1, 64>>>(a, 100); }`);

test('a read of what another warp has just written', () => {
  expect(launched('s[t] = t; | a[t] = s[63 - t];')).toEqual([
    'missing barrier: thread 0 reads s[63], and thread 63 writes it on line 2. They are in different warps, so this is a race',
  ]);
});

test("a write over what another warp read in the loop's last round", () => {
  expect(launched('for (int i = 0; i < n; ++i) { s[t] = i; __syncthreads(); | a[t] += s[63 - t]; }')).toEqual([
    expect.stringMatching(/^missing barrier: thread 63 writes s\[63\].*i = 1.*thread 0 reads it on line 3.*i = 0/),
  ]);
});

test('the verdict does not pass over it', () => {
  const text = `__global__ void k(int* a) { __shared__ int s[64]; s[threadIdx.x] = 1;
a[threadIdx.x] = s[63 - threadIdx.x]; }
void run(int* a) { k<<<1, 64>>>(a); }`;
  expect(verdictLine(inspectNow(text).report())).toMatch(/no conflict, but line 2 lacks a barrier$/);
});

test('a pipeline with no barrier', () => {
  expect(warningsIn(example('pipelined-gemm.cu', ['__syncthreads();', '']))).not.toEqual([]);
});

test.each([
  ['a barrier', 's[t] = t; __syncthreads(); a[t] = s[63 - t];'],
  ['one warp', 's[t] = t; a[t] = s[t ^ 1];'],
  ['an unknown condition', 'if (a[0]) s[t] = t; if (a[1]) a[t] = s[63 - t];'],
  ['a call that is not followed', 's[t] = t; their_barrier(); a[t] = s[63 - t];'],
  [
    'roles that meet at an mbarrier',
    'if (!t) __mbarrier_init(&bar, 32); s[t] = 0; __syncthreads(); if (t < 32) { __mbarrier_wait(&bar, 0); s[t] = t; } else { a[t] = s[t - 32]; __mbarrier_arrive(&bar); }',
  ],
])('%s proves no race', (_what, body) => expect(launched(body)).toEqual([]));
