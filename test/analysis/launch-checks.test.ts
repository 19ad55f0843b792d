import { expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { cudaSource } from '../../src/gemm/cuda/source.ts';
import { presetPlan } from '../../src/gemm/presets.ts';

const program = (declaration: string, bytes: number): string =>
  `__global__ void k() { ${declaration}; s[threadIdx.x] = 0; }\nint main() {\n  k<<<1, 32, ${bytes}>>>();\n}`;

// prettier-ignore
test.each([
  [program('extern __shared__ float s[]', 101376), 'sm_86', undefined],
  [program('extern __shared__ float s[]', 101377), 'sm_86', /101377 bytes of shared memory, and sm_86 allows 101376/],
  [program('__shared__ float s[1024]', 101376), 'sm_86', /105472 bytes/],
  [program('__shared__ float s[12288]', 0), 'sm_80', undefined],
  [program('__shared__ float s[12289]', 0), 'sm_80', /declares 49156 bytes.*may declare 49152/],
  [cudaSource(presetPlan('mma', { stages: 8 })), 'sm_89', /Each of its 8 stages takes 16384, so 6 would fit/],
  [cudaSource(presetPlan('simt', { tile: [32, 32, 8], stages: 3, cc: 75 })), 'sm_75', /3 stages.*only 2/],
  [cudaSource(presetPlan('wgmma', { tile: [64, 32, 64], cluster: [2, 1, 1] })), 'sm_80', /clusters of \(2,1,1\) need sm_90/],
])('launch %#', (text, arch, problem) => {
  const { diagnostics, launches } = inspectNow(text, { arch }).report();
  const launch = launches.find(({ kernel }) => kernel === 'k' || kernel === 'gemm_kernel');
  const found = diagnostics.filter(({ line, severity }) => line === launch.line && severity === 'warning');
  expect(found.map(({ message }) => message)).toEqual(problem ? [expect.stringMatching(problem)] : []);
});
