// A transpose through shared memory, so that global memory
// is read and written along its rows.
//
// A row of the tile is 32 floats, one in each bank. So all of
// a column is in one bank, and the warp that reads it is
// served one lane at a time.
#include <cuda_runtime.h>

constexpr int kSide = 32;
constexpr int kRows = 8;

__global__ void transpose(float const* in, float* out, int n) {
  __shared__ float tile[kSide][kSide];
  int x = threadIdx.x;
  int top = blockIdx.y * kSide;
  int left = blockIdx.x * kSide;

  for (int y = threadIdx.y; y < kSide; y += kRows) {
    float value = in[(top + y) * n + left + x];
    tile[y][x] = value;
  }
  __syncthreads();

  for (int y = threadIdx.y; y < kSide; y += kRows) {
    float value = tile[x][y];
    out[(left + y) * n + top + x] = value;
  }
}

int main() {
  int n = 1024;
  float *in, *out;
  cudaMalloc(&in, n * n * sizeof(float));
  cudaMalloc(&out, n * n * sizeof(float));
  dim3 grid(n / kSide, n / kSide);
  transpose<<<grid, dim3(kSide, kRows)>>>(in, out, n);
  cudaDeviceSynchronize();
}
