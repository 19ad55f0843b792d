// wmma on a flat array, whose rows only the leading dimension gives.
#include <cstdio>
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda;

template <int K> __global__ void square(const half* in, float* out) {
  __shared__ __align__(32) half a[16 * K];
  int lane = threadIdx.x;
  for (int i = lane; i < 2 * K; i += 32) *(uint4*)&a[i / (K / 8) * K + i % (K / 8) * 8] = ((const uint4*)in)[i];
  __syncthreads();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> fb;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 0.0f);
  for (int k = 0; k < K; k += 16) {
    wmma::load_matrix_sync(fa, &a[k], K);
    wmma::load_matrix_sync(fb, &a[k], K);
    wmma::mma_sync(sums, fa, fb, sums);
  }
  wmma::store_matrix_sync(out, sums, 16, wmma::mem_row_major);
}

int main() {
  static half in[1024];
  static float out[1024];
  for (int i = 0; i < 1024; ++i) in[i] = half(float(i * 37 % 31));
  half* d_in;
  float* d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  cudaMemset(d_out, 0, sizeof(out));
  square<64><<<1, 32>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < 1024; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
