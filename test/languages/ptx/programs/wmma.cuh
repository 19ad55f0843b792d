#include <mma.h>
#include "support.cuh"
using namespace nvcuda;

// Shows each register of each lane, and so the layout.
template <class Fragment> __device__ uint64_t registersOf(Fragment const& f) {
  uint64_t all = 0;
  for (int i = 0; i < f.num_storage_elements; i++) {
    all = all * 1021 + (long long)double(f.x[i]);
#ifdef RAW
    printf("  x[%d] of %d: %g\n", i, threadIdx.x, double(f.x[i]));
#endif
  }
  return all;
}

constexpr int STRIDE = 32;

template <int M, int N, int K, class T, class Sum, class MajorA, class MajorB, class Memory = T>
__global__ void product(wmma::layout_t layout) {
  __shared__ __align__(32) Memory in[STRIDE * STRIDE];
  __shared__ __align__(32) Sum sums[STRIDE * STRIDE];
  wmma::fragment<wmma::matrix_a, M, N, K, T, MajorA> a;
  wmma::fragment<wmma::matrix_b, M, N, K, T, MajorB> b;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> c;
  for (int i = threadIdx.x; i < STRIDE * STRIDE; i += 32) {
    in[i] = Memory(float(small(i) + 3));
    sums[i] = Sum(float(i));
  }
  __syncthreads();
  wmma::load_matrix_sync(a, in, STRIDE);
  wmma::load_matrix_sync(b, in, STRIDE);
  wmma::load_matrix_sync(c, sums, STRIDE, layout);
  if (threadIdx.x == 0) printf("%dx%dx%d\n", M, N, K);
  show("  A", registersOf(a));
  show("  B", registersOf(b));
  show("  C", registersOf(c));
  wmma::mma_sync(c, a, b, c);
  __syncthreads();
  wmma::store_matrix_sync(sums, c, STRIDE, layout);
  __syncthreads();
  uint64_t all = 0;
  for (int i = threadIdx.x; i < STRIDE * STRIDE; i += 32) all = all * 1021 + int(float(sums[i]));
  show("  D", all);
}

template <int M, int N, int K, class T, class Sum, class Memory = T> void bothMajors() {
  product<M, N, K, T, Sum, wmma::row_major, wmma::col_major, Memory><<<1, 32>>>(wmma::mem_row_major);
  product<M, N, K, T, Sum, wmma::col_major, wmma::row_major, Memory><<<1, 32>>>(wmma::mem_col_major);
  cudaDeviceSynchronize();
}

template <class T, class Sum> void allShapes() {
  bothMajors<16, 16, 16, T, Sum>();
  bothMajors<32, 8, 16, T, Sum>();
  bothMajors<8, 32, 16, T, Sum>();
}
