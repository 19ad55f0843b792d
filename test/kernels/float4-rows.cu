// Vectors go in along the rows, and then each thread sums a row of its own.
#include <cstdio>

__global__ void row_sums(const float* in, float* out) {
  __shared__ __align__(16) float tile[64][32];
  int tid = threadIdx.x;
  for (int i = tid; i < 512; i += 64)
    *reinterpret_cast<float4*>(&tile[i / 8][i % 8 * 4]) = reinterpret_cast<const float4*>(in)[i];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 8; ++k) {
    float4 v = reinterpret_cast<float4*>(tile[tid])[k];
    sum += (k + 1) * (v.x + 2 * v.y + 3 * v.z + 4 * v.w);
  }
  out[tid] = sum;
}

int main() {
  constexpr int inputs = 2048, outputs = 64;
  static float in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  row_sums<<<1, 64>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
