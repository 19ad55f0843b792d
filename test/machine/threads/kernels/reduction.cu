// A sum in one launch: a tree in each block, whose last steps are one warp's. The last block adds up the blocks.
#include <cstdio>

__device__ int finished = 0;

__global__ void total(int const* in, int* out) {
  __shared__ int part[128];
  __shared__ bool is_last;
  int t = threadIdx.x;
  part[t] = in[128 * blockIdx.x + t];
  __syncthreads();
  if (t < 64) part[t] += part[t + 64];
  __syncthreads();
  for (int half = 32; half > 0 && t < 32; half /= 2) {
    if (t < half) part[t] += part[t + half];
    __syncwarp();
  }
  if (t == 0) {
    out[1 + blockIdx.x] = part[0];
    __threadfence();
    is_last = atomicAdd(&finished, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && t < gridDim.x) atomicAdd(out, ((volatile int*)out)[1 + t]);
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 4 * 2048);
  cudaMallocManaged(&out, 4 * 2048);
  for (int i = 0; i < 2048; ++i) in[i] = i * i % 23, out[i] = 0;
  total<<<4, 128>>>(in, out);
  cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 0; i < 5; ++i) sum += out[i] * (i % 5 + 1);
  printf("%d\n", sum);
}
