import { expect, test } from 'vitest';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';

function faultsOf(kernel: string, host: string): string[] {
  const text = `__constant__ float table[32];
__global__ void k(float* d) { ${kernel} }
int main() { float h[256] = {}, *d, *both; cudaMalloc(&d, 1024); cudaMallocManaged(&both, 1024); ${host}; k<<<1, 32>>>(d); }`;
  return drain(run(text, { file: 'k.cu' }, 'execute')).trace.faults.map(({ kind, message }) => `${kind}: ${message}`);
}

test.each([
  [
    'nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> c; nvcuda::wmma::fill_fragment(c, 1.f); if (threadIdx.x < 16) nvcuda::wmma::store_matrix_sync(d, c, 16, nvcuda::wmma::mem_row_major);',
    '',
    'wmma needs all 32 lanes of a warp, and only some of them run it',
  ],
  ['float* p = table; p[threadIdx.x] = 1;', '', 'a kernel cannot write `table`, which is __constant__'],
  ['', 'h[256] = 1', 'this writes element 256 of h, which has 256'],
  [
    '',
    'cudaMemcpyAsync(h, d, 1024, cudaMemcpyHostToDevice)',
    'this copy is cudaMemcpyDeviceToHost by its pointers, and says cudaMemcpyHostToDevice',
  ],
])('a misuse is a fault: %#', (kernel, host, message) =>
  expect(faultsOf(kernel, host)).toEqual([`misuse: ${message}`]),
);

test('managed memory is on either side of a copy, and the default direction fits all', () => {
  const copies =
    'cudaMemcpy(d, both, 8, cudaMemcpyHostToDevice); cudaMemcpy(both, h, 8, cudaMemcpyHostToDevice); cudaMemcpy(h, d, 8, cudaMemcpyDefault)';
  expect(faultsOf('', copies)).toEqual([]);
});
