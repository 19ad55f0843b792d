#include <cstdio>
__global__ void mm(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ float As[16][16];
  __shared__ float Bs[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int r = blockIdx.y * 16 + ty, c = blockIdx.x * 16 + tx;
  float s = 0;
  for (int t = 0; t < K; t += 16) {
    As[ty][tx] = A[r * K + t + tx];
    Bs[ty][tx] = B[(t + ty) * N + c];
    __syncthreads();
    for (int k = 0; k < 16; ++k) s += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  C[r * N + c] = s;
}
int main() {
  const int n = 256;
  float *A, *B, *C;
  cudaMallocManaged(&A, n * n * 4);
  cudaMallocManaged(&B, n * n * 4);
  cudaMallocManaged(&C, n * n * 4);
  for (int i = 0; i < n * n; ++i) {
    A[i] = i % 7;
    B[i] = i % 5;
  }
  mm<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(A, B, C, n, n, n);
  cudaDeviceSynchronize();
  printf("%f\n", C[5]);
}
