import { expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';

test('a pointer to an unknown place in the array leaves the cost of padding known', () => {
  const text = `__global__ void k(int* where) {
    __shared__ float s[1024];
    float* p = s + where[0];
    s[threadIdx.x * 32] = 1;
    elsewhere(s);
  }`;
  const [{ candidates }] = inspectNow(text, { lets: { blockDim: '32' } }).fixes();
  expect(candidates.find(({ kind }) => kind === 'padding').extraBytes).toBe(128);
});
