// A 2-D block writes the rows of a tile and reads its columns.
#include <cstdio>

constexpr int N = 32;

__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[N][N];
  for (int j = 0; j < N; j += 8) tile[threadIdx.y + j][threadIdx.x] = in[(threadIdx.y + j) * N + threadIdx.x];
  __syncthreads();
  for (int j = 0; j < N; j += 8) out[(threadIdx.y + j) * N + threadIdx.x] = tile[threadIdx.x][threadIdx.y + j];
}

int main() {
  constexpr int inputs = 1024, outputs = 1024;
  static float in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  transpose<<<1, dim3(32, 8)>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
