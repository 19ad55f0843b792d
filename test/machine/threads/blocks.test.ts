import { expect, test } from 'vitest';
import { execute } from '../../support/program.ts';

// Line 2 is the kernel's body, and line 6 the rest of main.
function faultsOf(body: string, rest = 'k<<<4, 32>>>(a);'): string[] {
  const text = `__global__ void k(int* a) { int t = threadIdx.x, b = blockIdx.x;
${body}
}
int main() { int *a, host[4];
cudaMalloc(&a, 1024); cudaMemset(a, 0, 1024);
${rest}
}`;
  return execute(text, { file: 'k.cu' }).diagnostics.map(({ severity, message }) => `${severity}: ${message}`);
}

test.each([
  [
    'a sum with no atomic',
    'if (t == 0) a[0] += 1;',
    /thread 0 reads it on line 2, and thread 0 of block \(0,0,0\) writes/,
  ],
  [
    'a fence as a barrier',
    'a[b] = 1; __threadfence(); a[32 + 32 * b + t] = a[(b + 1) % 4];',
    /race on a\[1\] in block \(1,0,0\)/,
  ],
  [
    'a total read before all have added',
    'atomicAdd(a, 1); __threadfence(); __syncthreads(); a[32 + 32 * b + t] = a[0];',
    /by atomic/,
  ],
  [
    'a lock with no fences',
    'if (t) return; while (atomicCAS(a, 0, 1)); a[1] += 1; atomicExch(a, 0);',
    /race on a\[1\]/,
  ],
  [
    'a write after reads by earlier blocks',
    'a[32 + 32 * b + t] = a[0]; __syncthreads(); if (b == 3 && !t) a[0] = 7;',
    /race on a\[0\]/,
  ],
  ['a sum that one block clears', 'if (!b && !t) a[0] = 0; __syncthreads(); atomicAdd(a, 1);', /race on a\[0\]/],
  [
    'a total that the block of the last index reads',
    'atomicAdd(a, 1); __syncthreads(); if (b == 3) a[32 + t] = a[0];',
    /by atomic/,
  ],
  [
    'a fence for one block',
    `if (!t) { a[8 + b] = 1; __threadfence_block(); if (atomicAdd(a, 1) == 3) a[1] = a[8] + a[9]; }`,
    /race on a\[8\]/,
  ],
  [
    'a wait for the wrong flag',
    'if (t) return; if (b < 2) { a[8 + b] = 5; __threadfence(); atomicExch(a + b, 1); } else { while (!atomicAdd(a, 0)); __threadfence(); a[b] = a[9]; }',
    /race on a\[9\]/,
  ],
  [
    'a wait for the flag of a later block than the writer',
    'if (t) return; if (b < 2) { a[8 + b] = 5; __threadfence(); atomicExch(a + b, 1); } else { while (!atomicAdd(a + 1, 0)); __threadfence(); a[b] = a[8]; }',
    /race on a\[8\]/,
  ],
])('%s is a race between blocks', (_what, body, message) => {
  const [first] = faultsOf(body);
  expect(first).toMatch(message);
  expect(first).toMatch(/^error: race.*nothing orders the two blocks/);
});

test.each([
  [
    'the last block to count',
    'if (!t) { a[8 + b] = 1; __threadfence(); if (atomicAdd(a, 1) == 3) { a[1] = a[8] + a[11]; a[0] = 0; } }',
  ],
  [
    'blocks that take turns by a volatile flag',
    'volatile int* turn = a; if (!t) { while (*turn != b); __threadfence(); } __syncthreads(); a[32 + t] += b; __threadfence(); __syncthreads(); if (!t) *turn = b + 1;',
  ],
  [
    'a flag that is passed along',
    'if (t) return; if (b) while (!atomicAdd(a + b - 1, 0)); else a[8] = 5; __threadfence(); if (b == 3) a[9] = a[8]; atomicExch(a + b, 1);',
  ],
])('%s is no race', (_what, body) => expect(faultsOf(body)).toEqual([]));

test('a wait for a flag needs a fence after it', () => {
  const body =
    'if (t) return; if (!b) { a[8] = 5; __threadfence(); atomicExch(a, 1); } else { while (!atomicAdd(a, 0)); a[b] = a[8]; }';
  expect(faultsOf(body)).toEqual([expect.stringMatching(/^warning: missing fence: block \(1,0,0\) waits for a flag/)]);
});

test('a second write that comes after many others is a race', () => {
  const rest = 'cudaMalloc(&a, 4 * 256 * 80); k<<<80, 256>>>(a);';
  expect(faultsOf('int i = 256 * b + t; a[i == 20000 ? 3 : i] = i;', rest)).toEqual([
    expect.stringMatching(/race on a\[3\]/),
  ]);
});

test("the grid's barrier orders nothing that follows it", () => {
  const body =
    'for (int i = 0; i < 2; ++i) { a[128 + 32 * b + t] = a[(32 * b + 32) % 128 + t]; __grid_barrier(); a[32 * b + t] = i + 1; }';
  const rest = 'void* args[] = {&a}; cudaLaunchCooperativeKernel((void*)k, 4, 32, args, 0, 0);';
  expect(faultsOf(body, rest).at(0)).toMatch(/^error: race.*nothing orders the two blocks/);
  expect(faultsOf(body.replace('i + 1;', 'i + 1; __grid_barrier();'), rest)).toEqual([]);
  expect(faultsOf('__grid_barrier();')).toEqual([expect.stringMatching(/^error: .*no cooperative launch/)]);
});

test('a launch that starts again finds a large buffer as it was', () => {
  const body =
    'if (t) return; a[8 + b] += 1; if (b) atomicExch(a, 1); else { while (!atomicAdd(a, 0)); if (a[8] != 1) a[-1] = 0; }';
  expect(faultsOf(body, 'cudaMalloc(&a, 2 << 20); cudaMemset(a, 0, 2 << 20); k<<<2, 32>>>(a);')).toEqual([]);
});

test('a later launch is ordered after an earlier one', () => {
  expect(
    faultsOf(
      'a[32 * b + t + 128 * (gridDim.x & 1)] = a[127 - t + 128 * (~gridDim.x & 1)];',
      'k<<<4, 32>>>(a); k<<<3, 32>>>(a);',
    ),
  ).toEqual([]);
});

test.each([
  [
    'k<<<1, 1>>>(a); host[0] = a[3];',
    'error: device memory: the host reads `a`, which is from cudaMalloc. Use cudaMemcpy',
  ],
  [
    'k<<<1, 1>>>(a); cudaFree(a); cudaMemcpy(host, a, 16, cudaMemcpyDeviceToHost);',
    'error: freed memory: the host reads `a`, which line 6 has freed',
  ],
  [
    'k<<<1, 1>>>(a); memcpy(host, a, 16);',
    'error: device memory: the host reads `a`, which is from cudaMalloc. Use cudaMemcpy',
  ],
  ['k<<<1, 1>>>(a); cudaMemset(a, 0, 2048);', 'error: out of bounds: this writes 2048 bytes of `a`, which has 1024'],
  ['k<<<1, 1>>>(a); cudaFree(a); cudaFree(a);', 'error: freed memory: this frees `a`, which line 6 has freed'],
  ['k<<<1, 1>>>(a); free(a);', 'error: device memory: this frees `a`, which is from cudaMalloc. Use cudaFree'],
  [
    'k<<<1, 1>>>(a); cudaFreeAsync(a, 0); k<<<1, 1>>>(a);',
    'error: freed memory: thread 0 of block (0,0,0) writes `a`, which line 6 has freed',
  ],
  ['int one; k<<<1, 1>>>(&one);', expect.stringMatching(/^warning: host memory: `a` points to the host's own/)],
  ['k<<<1, 1>>>(host);', expect.stringMatching(/^warning: host memory: `a` points to the host's own/)],
  ['cudaFree(a); k<<<1, 1>>>(a);', 'error: freed memory: thread 0 of block (0,0,0) writes `a`, which line 6 has freed'],
  [
    'int* h = (int*)malloc(4); k<<<1, 1>>>(h);',
    expect.stringMatching(/^warning: host memory: thread 0 of block \(0,0,0\) writes `h`/),
  ],
])('%s', (rest, message) => {
  expect(faultsOf('a[0] = 1;', rest)).toEqual([message]);
});
