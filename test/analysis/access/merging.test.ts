import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';

it('merges the shared accesses that nvcc merges', () => {
  const text = readFileSync(new URL('merging.cu', import.meta.url), 'utf8');
  const { accesses, launches } = inspectNow(text, { file: 'merging.cu' }).report();
  const widest = launches.map(({ kernel }, launch) => {
    const own = accesses.filter((access) => access.launch === launch && access.space === 'shared');
    return `${kernel} ${Math.max(...own.map((access) => (access.merged ?? access).bytes))}`;
  });
  expect(widest).toEqual(
    [...text.matchAll(/^KERNEL\((\w+),.*\/\/ (\d+)$/gm)].map(([, name, bytes]) => `${name} ${bytes}`),
  );
  expect(widest).toHaveLength(42);
});

it.each([
  ['typedef volatile float* Shared;', 'Shared v = s;', undefined],
  ['using Shared = volatile float;', 'auto v = (Shared*)s;', undefined],
  ['', 'float volatile* v = s;', undefined],
  ['', 'float* volatile v = s;', 16],
  ['struct Tile { volatile float x[128]; };', 'auto& v = ((Tile*)s)->x;', undefined],
  ['template <class T> __device__ T* same(T* p) { return p; }', 'auto v = same((volatile float*)s);', undefined],
  ['#define SHARED volatile float', 'SHARED* v = s;', undefined],
  ['__device__ void other(volatile float* v) {\n  v[0] = 0;\n}', 'float* v = s;', 16],
  ['// A volatile v;', 'asm volatile("bar.sync 0;"); float* v = s;', 16],
])('after %j, %j is merged into %s bytes', (above, declaration, bytes) => {
  const text = `${above}
__global__ void k(float* out) {
  __shared__ float s[128];
  ${declaration}
  out[threadIdx.x] = v[4 * threadIdx.x] + v[4 * threadIdx.x + 1] + v[4 * threadIdx.x + 2];
}
int main() { float* out; cudaMalloc(&out, 128); k<<<1, 32>>>(out); }`;
  const loads = inspectNow(text)
    .report()
    .accesses.filter(({ space }) => space === 'shared');
  expect(loads.map(({ merged }) => merged?.bytes)).toEqual([bytes, bytes, bytes]);
});
