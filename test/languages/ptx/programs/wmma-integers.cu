#include "wmma.cuh"
namespace narrow = wmma::experimental::precision;

template <int K, class T> __global__ void packed(int* out) {
  __shared__ __align__(32) uint32_t in[128];
  for (int i = threadIdx.x; i < 128; i += 32) in[i] = scramble(i);
  __syncthreads();
  wmma::fragment<wmma::matrix_a, 8, 8, K, T, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 8, 8, K, T, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 8, 8, K, int> c;
  wmma::fill_fragment(c, 5);
  wmma::load_matrix_sync(a, in, 2 * K);
  wmma::load_matrix_sync(b, in + 64, K);
  show("A", registersOf(a));
  if constexpr (K == 128) wmma::bmma_sync(c, a, b, c, wmma::experimental::bmmaBitOpAND);
  else wmma::mma_sync(c, a, b, c);
  wmma::store_matrix_sync(out, c, 8, wmma::mem_col_major);
}

int main() {
  allShapes<signed char, int>();
  bothMajors<16, 16, 16, unsigned char, int>();
  int* out;
  cudaMalloc(&out, 256);
  packed<32, narrow::s4><<<1, 32>>>(out);
  cudaDeviceSynchronize();
  showWords("s4", out, 64);
  packed<128, narrow::b1><<<1, 32>>>(out);
  cudaDeviceSynchronize();
  showWords("b1", out, 64);
}
