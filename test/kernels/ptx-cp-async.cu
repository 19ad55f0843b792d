// cp.async.ca in inline PTX, from a contiguous source down the columns of a tile.
#include <cstdio>

__global__ void columns(const float* in, float* out) {
  __shared__ float4 tile[32][8];
  int lane = threadIdx.x;
  for (int c = 0; c < 8; ++c) {
    unsigned address = __cvta_generic_to_shared(&tile[lane][c]);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(address), "l"(in + 4 * (c * 32 + lane)) : "memory");
  }
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  for (int r = 0; r < 32; r += 4) reinterpret_cast<float4*>(out)[r * 8 + lane] = tile[r + lane / 8][lane % 8];
}

int main() {
  constexpr int inputs = 1024, outputs = 1024;
  static float in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  columns<<<1, 32>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
