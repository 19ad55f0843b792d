// The square of a 32 x 32 matrix, in tiles of 16 x 16.
#include <cstdio>

__global__ void square(int const* in, int* out) {
  __shared__ int left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y, sum = 0;
  int row = 16 * blockIdx.y + y, column = 16 * blockIdx.x + x;
  for (int start = 0; start < 32; start += 16) {
    left[y][x] = in[32 * row + start + x];
    right[y][x] = in[32 * (start + y) + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[32 * row + column] = sum;
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 4 * 2048);
  cudaMallocManaged(&out, 4 * 2048);
  for (int i = 0; i < 2048; ++i) in[i] = i * i % 23, out[i] = 0;
  square<<<dim3(2, 2), dim3(16, 16)>>>(in, out);
  cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 0; i < 1024; ++i) sum += out[i] * (i % 5 + 1);
  printf("%d\n", sum);
}
