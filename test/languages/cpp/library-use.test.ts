import { expect, test } from 'vitest';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';
import { inspectNow } from '../../../src/service/inspection.ts';

// Ways in which programs lean on CUDA's and CuTe's headers.

const CUTE = '#include <cute/tensor.hpp>\nusing namespace cute;';

function printed(text, options = {}) {
  const { output, diagnostics } = drain(run(text, { file: 'k.cu', ...options }, 'execute')).trace;
  expect(diagnostics.map(({ message }) => message)).toEqual([]);
  return output;
}

test.each([
  ['sm_80', '0 0'],
  ['sm_90', '1 1'],
  ['sm_100', '1 0'],
])('CuTe’s macros follow the target %s', (arch, expected) => {
  const flag = (name) => `\n#ifdef CUTE_ARCH_${name}_ENABLED\n1\n#else\n0\n#endif\n`;
  expect(printed(`${CUTE} int main() { printf("%d %d", ${flag('TMA_SM90')}, ${flag('MMA_SM90A')}); }`, { arch })).toBe(
    expected,
  );
});

test('NDEBUG leaves out an assert and its operand', () => {
  const text = '#include <cassert>\nint main() { int n = 0; assert(++n == 5); printf("%d", n); }';
  expect(printed(text, { defines: ['NDEBUG'] })).toBe('0');
  expect(printed(`#define NDEBUG\n${text}`)).toBe('0');
});

test('CUB finds the program’s operator for a vector type', () => {
  const text = `#include <cub/cub.cuh>
    __device__ float2 operator+(float2 const& a, float2 const& b) { return {a.x + b.x, a.y * b.y}; }
    __global__ void k() {
      __shared__ cub::BlockReduce<float2, 64>::TempStorage scratch;
      float2 all = cub::BlockReduce<float2, 64>(scratch).Sum(make_float2(threadIdx.x, 1));
      if (threadIdx.x == 0) printf("%g %g %d", all.x, all.y, cub::Log2<33>::VALUE);
    }
    int main() { k<<<1, 64>>>(); }`;
  expect(printed(text)).toBe('2016 1 6');
});

test('CuTe’s copy of two tensors beats a template that takes anything', () => {
  const text = `${CUTE}
    namespace own { template <class A, class B> void copy(A const& a, B& b) { copy(a, b); b(0) += 1; } }
    int main() { auto a = make_tensor<int>(_2{}), b = make_tensor<int>(_2{}); fill(a, 4); own::copy(a, b); print(b(0)); }`;
  expect(printed(text)).toBe('5');
});

test('an overload of the program’s leaves the device’s function of that name', () => {
  const text = 'struct V {}; V __fdividef(V, V, V); __global__ void k() { printf("%g", __fdividef(6.f, 3.f)); }';
  expect(printed(`${text} int main() { k<<<1, 1>>>(); }`)).toBe('2');
});

test('an instruction’s template is deduced, and two layouts are transformed together', () => {
  const text = `${CUTE}
    template <template <GMMA::Major, GMMA::Major, GMMA::ScaleIn, GMMA::ScaleIn> class Op, GMMA::Major A, GMMA::Major B,
              GMMA::ScaleIn X, GMMA::ScaleIn Y>
    int majorOfB(MMA_Atom<Op<A, B, X, Y>> const&) { return int(B); }
    int main() {
      print(majorOfB(MMA_Atom<SM90_64x8x16_F32F16F16_SS<GMMA::Major::K, GMMA::Major::MN>>{}));
      print(transform_layout(Layout<Shape<_2, _4>>{}, Layout<Shape<_8, _3>>{}, [](auto a, auto b) { return b; }));
    }`;
  expect(printed(text)).toBe('1(_8,_3):(_1,_8)');
});

test('a bulk copy works on bare pointers', () => {
  const text = `${CUTE}
    __global__ void k(float* in, float* out) {
      __shared__ alignas(16) float s[32];
      __shared__ uint64_t full;
      if (threadIdx.x == 0) {
        initialize_barrier(full, 1);
        tma_store_fence();
        set_barrier_transaction_bytes(full, 128);
        SM90_BULK_COPY_G2S::copy(in, &full, s, 128);
      }
      __syncthreads();
      wait_barrier(full, 0);
      s[threadIdx.x] += 1;
      tma_store_fence();
      __syncthreads();
      if (threadIdx.x == 0) SM90_BULK_COPY_S2G::copy(s, out, 128), tma_store_arrive(), tma_store_wait<0>();
    }
    int main() {
      float *a, *b;
      cudaMallocManaged(&a, 128), cudaMallocManaged(&b, 128);
      for (int i = 0; i < 32; i++) a[i] = i;
      k<<<1, 32>>>(a, b);
      cudaDeviceSynchronize();
      printf("%g %g", b[0], b[31]);
    }`;
  expect(printed(text)).toBe('1 32');
});

test('a small member of a struct is solved for a remainder', () => {
  const text = `struct Params { int h_q; };
    __global__ void k() { __shared__ float s[32]; s[threadIdx.x] = 0; }
    void go(Params const& p) { if (p.h_q % 192 != 0) throw 1; k<<<p.h_q / 192, 32>>>(); }`;
  const { inputs, diagnostics } = inspectNow(text, { file: 'k.cu' }).report();
  expect([inputs.map(({ name, value }) => `${name} = ${value}`), diagnostics]).toEqual([['p.h_q = 192'], []]);
});

test('a kernel that is kept for one architecture runs, though a header has newer PTX', () => {
  const text = `__device__ void unused() { asm volatile("tcgen05.fence::before_thread_sync;"); }
    __global__ void k() {
    #if __CUDA_ARCH__ == 900
      touch();
    #endif
    }
    int main() { k<<<1, 32, 4096>>>(); }`;
  const touch = '__device__ void touch() { extern __shared__ float s[]; s[32 * threadIdx.x] = 0; }\n';
  expect(inspectNow(touch + text, { file: 'k.cu' }).report()).toMatchObject({ arch: 'sm_90', verdict: 'conflicts' });
});
