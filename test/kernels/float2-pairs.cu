// Pairs of lanes load the same float2, so the hardware serves the whole warp in one phase.
#include <cstdio>

__global__ void pairs(const float* in, float* out) {
  __shared__ float2 tile[32][16];
  int tid = threadIdx.x;
  for (int r = 0; r < 32; r += 4) tile[r + tid / 16][tid % 16] = reinterpret_cast<const float2*>(in)[r * 16 + tid];
  __syncthreads();
  float sum = 0;
  for (int c = 0; c < 16; c += 2) {
    float2 v = tile[tid / 2][c];
    sum += (c + 1) * (v.x + (2 + tid % 2) * v.y);
  }
  out[tid] = sum;
}

int main() {
  constexpr int inputs = 1024, outputs = 64;
  static float in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  pairs<<<1, 64>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
