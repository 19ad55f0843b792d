// Steps of a stencil in one cooperative launch, back and forth between two arrays.
#include <cooperative_groups.h>
#include <cstdio>

__global__ void smooth(int* in, int* out) {
  auto grid = cooperative_groups::this_grid();
  int i = grid.thread_rank(), n = grid.size();
  for (int step = 0; step < 2; ++step) {
    out[i] = (in[(i + 1) % n] + in[(i + n - 1) % n]) % 100;
    grid.sync();
    in[i] = out[(i + 1) % n] + out[(i + n - 1) % n];
    grid.sync();
  }
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 4 * 2048);
  cudaMallocManaged(&out, 4 * 2048);
  for (int i = 0; i < 2048; ++i) in[i] = i * i % 23, out[i] = 0;
  void* args[] = {&in, &out};
  cudaLaunchCooperativeKernel((void*)smooth, 3, 64, args, 0, 0);
  cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 0; i < 192; ++i) sum += out[i] * (i % 5 + 1);
  printf("%d\n", sum);
}
