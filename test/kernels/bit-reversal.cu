// A bit reversal and two strides on one array. No Swizzle serves them all, and a general XOR map does.
#include <cstdio>

__global__ void shuffle(const float* in, float* out) {
  __shared__ float data[1024];
  int tid = threadIdx.x;
  int reversed = 0;
  for (int bit = 0; bit < 10; ++bit) reversed |= (tid >> bit & 1) << (9 - bit);
  data[reversed] = in[tid];
  __syncthreads();
  int lane = tid % 32, warp = tid / 32;
  float a = data[tid];
  float b = data[lane % 8 * 4 + lane / 8 * 256 + warp % 4 + warp / 4 * 32];
  float c = data[lane % 4 + lane / 4 * 32 + warp % 8 * 4 + warp / 8 * 256];
  out[tid] = a + 2 * b + 3 * c;
}

int main() {
  constexpr int inputs = 1024, outputs = 1024;
  static float in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  shuffle<<<1, 1024>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
