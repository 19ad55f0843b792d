// One warp fills two buffers in turn, and two warps read them. Barriers 1 and 2 say full, and 3 and 4 empty.
#include <cstdio>

__device__ void arrive_at(int id) { asm volatile("bar.arrive %0, 96;" ::"r"(id) : "memory"); }
__device__ void wait_at(int id) { asm volatile("bar.sync %0, 96;" ::"r"(id) : "memory"); }

__global__ void relay(int const* in, int* out) {
  __shared__ int buffer[2][32];
  int t = threadIdx.x, sum = 0;
  for (int i = 0; i < 6; ++i) {
    if (t >= 64) {
      if (i >= 2) wait_at(3 + i % 2);
      buffer[i % 2][t - 64] = in[32 * i + t - 64];
      arrive_at(1 + i % 2);
    } else {
      wait_at(1 + i % 2);
      sum += buffer[i % 2][(t + i) % 32];
      if (i < 4) arrive_at(3 + i % 2);
    }
  }
  out[t] = sum;
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 4 * 2048);
  cudaMallocManaged(&out, 4 * 2048);
  for (int i = 0; i < 2048; ++i) in[i] = i * i % 23, out[i] = 0;
  relay<<<1, 96>>>(in, out);
  cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 0; i < 64; ++i) sum += out[i] * (i % 5 + 1);
  printf("%d\n", sum);
}
