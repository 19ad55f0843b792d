import { expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';

const reportOn = (round: string) =>
  inspectNow(`
__global__ void walk(float* out, int rounds) {
  __shared__ float tile[4096];
  int offset = threadIdx.x, group = 0, stage = 3;
  for (int k = 0; k < rounds; ++k) {
    for (int half = 0; half < 2; ++half) {
      out[threadIdx.x] += tile[stage * 1024 + offset];
      offset ^= group == 0 ? 1 : 33;
      group = (group + 1) % 2;
    }
    offset ^= 32;
    if (++stage == 4) stage = 0;
    ${round}
  }
}
int main() { float* out; cudaMalloc(&out, 128); walk<<<1, 32>>>(out, 1000000); }`).report();

test('an offset that each round puts back holds in the rounds that were skipped', () => {
  const { verdict, gaps } = reportOn('');
  expect([verdict, gaps]).toEqual(['clean', []]);
});

test('an offset that one late round changes does not', () => {
  expect(reportOn('if (k == 500000) offset *= 32;').verdict).not.toBe('clean');
});
