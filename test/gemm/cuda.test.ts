import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { cudaKernel, cudaSource } from '../../src/gemm/cuda/source.ts';
import { presetPlan } from '../../src/gemm/presets.ts';
import { run } from '../../src/entries/run.ts';
import { drain } from '../../src/machine/signals.ts';

const CASES = [
  ['simt', { tile: [32, 32, 8] }],
  ['simt', { tile: [32, 32, 8], stages: 1, cc: 75, majors: ['mn', 'k'], c: { type: 'f32', major: 'm' } }],
  ['mma', { tile: [32, 32, 32], raster: 1 }],
  ['mma', { tile: [32, 32, 32], majors: ['mn', 'mn'], stages: 2 }],
  ['wgmma', { tile: [64, 32, 16], stages: 2 }],
  ['wgmma', { tile: [64, 32, 16], stages: 2, cluster: [2, 1, 1] }],
];

/** Prints how many elements of C are not what three loops give. */
function checkingMain({ problem: [M, N, K], a, b, c }): string {
  const at = (isRow: boolean, row: string, column: string, rows: string, columns: string) =>
    isRow ? `${row} * ${columns} + ${column}` : `${column} * ${rows} + ${row}`;
  return `
constexpr int M = ${M}, N = ${N}, K = ${K};
template <class T> __global__ void fill_with(T* data, int count) {
  for (int i = threadIdx.x; i < count; i += 256) data[i] = T(float(i % 7 - 3));
}
__global__ void check(TA const* a, TB const* b, TC const* c, int* wrong) {
  for (int i = threadIdx.x; i < M * N; i += 1024) {
    int m = i % M, n = i / M, place = ${at(c.major === 'n', 'm', 'n', 'M', 'N')};
    float sum = 0;
    for (int k = 0; k < K; ++k) sum += float(a[${at(a.major === 'k', 'm', 'k', 'M', 'K')}]) * float(b[${at(b.major === 'k', 'n', 'k', 'N', 'K')}]);
    atomicAdd(wrong, int(c[place] != 2 * sum - (place % 7 - 3)));
  }
}
int main() {
  TA* a; TB* b; TC* c; int* wrong;
  cudaMalloc(&a, M * K * sizeof(TA)); cudaMalloc(&b, N * K * sizeof(TB)); cudaMalloc(&c, M * N * sizeof(TC));
  cudaMallocManaged(&wrong, sizeof(int));
  *wrong = 0;
  fill_with<<<1, 256>>>(a, M * K); fill_with<<<1, 256>>>(b, N * K); fill_with<<<1, 256>>>(c, M * N);
  run_gemm(M, N, K, 2, a, b, -1, c);
  check<<<1, 1024>>>(a, b, c, wrong);
  cudaDeviceSynchronize();
  printf("%d wrong", *wrong);
}`;
}

describe('the generated kernel', () => {
  test.each([
    ['simt', {}],
    ['mma', {}],
    ['wgmma', {}],
    ['wgmma', { cluster: [2, 2, 1] }],
  ])('%s %j is inspected with no finding', (family, changes) => {
    const { diagnostics, launches, bindings } = inspectNow(cudaSource(presetPlan(family, changes))).report();
    // A tile whose rows are shorter than 128 bytes gets a remark on its cp.async, which no shared layout changes.
    const isShortRows = ({ severity, message }) => severity === 'info' && message.startsWith('short rows:');
    expect(diagnostics.filter((diagnostic) => !isShortRows(diagnostic))).toEqual([]);
    expect(launches.map(({ kernel }) => kernel)).toContain('gemm_kernel');
    expect(bindings.find(({ name }) => name === 'tMrC').kind).toBe('tensor');
  });

  test.each(CASES)('%s %j is right where no tile fits', (family, changes) => {
    const plan = presetPlan(family, { ...changes, problem: [45, 37, 75] });
    const { trace } = drain(run(cudaKernel(plan) + checkingMain(plan), {}, 'execute'));
    expect(trace.diagnostics.filter(({ severity }) => severity !== 'info')).toEqual([]);
    expect(trace.output).toBe('0 wrong');
  });

  const wgmma = presetPlan('wgmma');
  test.each([
    ['cluster', { ...wgmma, cluster: [1, 1, 2] }],
    ['a.smem', { ...wgmma, a: { ...wgmma.a, smem: '(8,64):(72,1)' } }],
    ['alpha', presetPlan('mma', { type: 's8', tile: [64, 64, 64], alpha: 0.5 })],
  ])('is refused for its %s', (field, plan) => {
    expect(() => cudaSource(plan)).toThrow(expect.objectContaining({ field }));
  });
});
