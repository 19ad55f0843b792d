// A sum whose stride doubles in each round, while fewer and fewer threads take part.
#include <cstdio>

__global__ void reduce(const int* in, int* out) {
  __shared__ int sums[256];
  int tid = threadIdx.x;
  sums[tid] = in[tid];
  __syncthreads();
#pragma unroll 1
  for (int stride = 1; stride < 256; stride *= 2) {
    int i = 2 * stride * tid;
    if (i < 256) sums[i] += sums[i + stride];
    __syncthreads();
  }
  out[tid] = sums[tid];
}

int main() {
  constexpr int inputs = 256, outputs = 256;
  static int in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  int *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  reduce<<<1, 256>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
