// Each thread walks its row through a pointer, so only padding can be written.
#include <cstdio>

__device__ double every_fourth(const double* row) {
  double sum = 0;
  for (int c = 0; c < 16; c += 4) sum += (c + 1) * row[c];
  return sum;
}

__global__ void row_sums(const double* in, double* out) {
  __shared__ double tile[64][16];
  int tid = threadIdx.x;
  for (int r = 0; r < 64; r += 4) tile[r + tid / 16][tid % 16] = in[r * 16 + tid];
  __syncthreads();
  out[tid] = every_fourth(tile[tid]);
}

int main() {
  constexpr int inputs = 1024, outputs = 64;
  static double in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  double *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  row_sums<<<1, 64>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
