import { expect, it } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';

it.each([
  ['stride[0] = 32;', 'incomplete'],
  ['atomicAdd(stride, 31);', 'incomplete'],
  ['int* p = stride; *p = 32;', 'incomplete'],
  ['int seen = stride[0];', 'clean'],
])('after a block that is not shown runs %j, an address from the variable is %s', (statement, verdict) => {
  const text = `__device__ int stride[1] = {1};
__global__ void setup() { if (blockIdx.x == 1) { ${statement} } }
__global__ void k() { __shared__ float a[1024]; a[threadIdx.x * stride[0]] = 1; }
int main() { setup<<<2, 1>>>(); k<<<1, 32>>>(); }`;
  expect(inspectNow(text).report().verdict).toBe(verdict);
});
