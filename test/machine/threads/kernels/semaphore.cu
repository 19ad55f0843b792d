// The epilogue of a split K: the blocks take turns, by a semaphore, to add their part to the output.
#include <cstdio>

__device__ int turn = 0;

__global__ void add_in_turn(int const* in, int* out) {
  int t = threadIdx.x;
  if (t == 0) {
    while (atomicAdd(&turn, 0) != blockIdx.x) {}
    __threadfence();
  }
  __syncthreads();
  out[t] += in[64 * blockIdx.x + t];
  __threadfence();
  __syncthreads();
  if (t == 0) atomicExch(&turn, blockIdx.x + 1);
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 4 * 2048);
  cudaMallocManaged(&out, 4 * 2048);
  for (int i = 0; i < 2048; ++i) in[i] = i * i % 23, out[i] = 0;
  add_in_turn<<<4, 64>>>(in, out);
  cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 0; i < 64; ++i) sum += out[i] * (i % 5 + 1);
  printf("%d\n", sum);
}
