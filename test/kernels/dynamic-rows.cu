// Dynamic shared memory with a flat index, and rows of 24 elements.
#include <cstdio>

__global__ void columns(const float* in, float* out) {
  extern __shared__ float tile[];
  int tid = threadIdx.x;
  for (int c = 0; c < 24; c += 2) tile[tid * 24 + c] = in[c * 32 + tid];
  __syncthreads();
  for (int c = 0; c < 24; c += 2) out[c * 16 + tid] = tile[(31 - tid) * 24 + c];
}

int main() {
  constexpr int inputs = 768, outputs = 384;
  static float in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  columns<<<1, 32, 32 * 24 * sizeof(float)>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
