// The gallery's Hopper GEMM against sums on the host. K ends inside a tile, after more than one lap of the stages.
#define main unused_main
#include "../../../../examples/hopper-gemm.cu"
#undef main

constexpr int M = 256, N = 128, K = 200;
float result[M * N];

int main() {
  half_t *a, *b;
  float* c;
  cudaMalloc(&a, sizeof(half_t) * M * K);
  cudaMalloc(&b, sizeof(half_t) * N * K);
  cudaMalloc(&c, sizeof(result));
  fill_kernel<<<M * K / 256, 256>>>(a, M * K);
  fill_kernel<<<N * K / 256, 256>>>(b, N * K);
  run_gemm(a, b, c, M, N, K);
  cudaMemcpy(result, c, sizeof(result), cudaMemcpyDeviceToHost);

  // The rows of A and of B repeat after seven.
  int wanted[7][7] = {}, wrong = 0;
  for (int i = 0; i < 49 * K; ++i) {
    int m = i % 7, n = i / 7 % 7, k = i / 49;
    wanted[m][n] += ((m * K + k) % 7 - 3) * ((n * K + k) % 7 - 3);
  }
  for (int i = 0; i < M * N; ++i) wrong += result[i] != wanted[i / N % 7][i % N % 7];
  printf("%d wrong\n%s\n", wrong, cudaGetErrorString(cudaDeviceSynchronize()));
}
