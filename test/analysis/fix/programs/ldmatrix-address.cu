// ldmatrix on shared addresses that are worked out by hand, in bytes.
#include <cstdio>
#include <cuda_fp16.h>

__global__ void fragments(const half* in, float* out) {
  __shared__ __align__(16) half tile[16 * 64];
  int lane = threadIdx.x;
  unsigned base = __cvta_generic_to_shared(tile);
  for (int i = lane; i < 128; i += 32) ((uint4*)tile)[i] = ((const uint4*)in)[i];
  __syncthreads();
  for (int k = 0; k < 64; k += 16) {
    unsigned address = base + (lane % 16 * 64 + k + lane / 16 * 8) * sizeof(half);
    unsigned a, b, c, d;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                 : "r"(address));
    out[k * 2 + lane] = (a + 3 * b + 5 * c + 7 * d) % 65521;
  }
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
  fragments<<<1, 32>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < 1024; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
