// A 3-D block on 16-bit elements, in which only two lanes of three read.
#include <cstdio>

__global__ void planes(const unsigned short* in, unsigned short* out) {
  __shared__ unsigned short cube[2][16][64];
  int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  int tid = x + 16 * (y + 2 * z);
  for (int r = 0; r < 16; ++r) cube[z][r][2 * x + 32 * y] = in[r * 64 + tid];
  __syncthreads();
  unsigned short sum = 0;
  if (x % 3 != 0) {
    for (int c = 0; c < 64; c += 16) sum = 3 * sum + cube[1 - z][x][c + 2 * y];
  }
  out[tid] = sum;
}

int main() {
  constexpr int inputs = 1024, outputs = 64;
  static unsigned short in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  unsigned short *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  planes<<<1, dim3(16, 2, 2)>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
