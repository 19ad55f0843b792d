import { expect, test } from 'vitest';
import { execute } from '../../support/program.ts';

// Only half of the tile is written, and every thread reads its own element.
function resultOf(use: string) {
  const { diagnostics, output } = execute(
    `__global__ void k(float* out) {
  __shared__ float s[64];
  int t = threadIdx.x;
  if (t < 32) s[t] = t + 1;
  __syncthreads();
  float x = s[t];
  ${use};
}
int main() { float* out; cudaMallocManaged(&out, 256); k<<<1, 64>>>(out); cudaDeviceSynchronize(); printf("%g", out[2]); }`,
    { file: 'k.cu' },
  );
  return { output, errors: diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message) };
}

test('a read of what nothing wrote is no fault if its value is dropped', () => {
  expect(resultOf('x *= 2; if (t < 32) out[t] = x')).toEqual({ output: '6', errors: [] });
});

test.each(['out[t] = x', 'out[t] = 0 * x', 'out[t] = fmaxf(x, 1)', 'out[t] = fminf(x, 1)'])(
  'it is one in `%s`',
  (use) => {
    expect(resultOf(use).errors).toEqual([expect.stringMatching(/^uninitialised read: thread 32 .* s\[32\]/)]);
  },
);
