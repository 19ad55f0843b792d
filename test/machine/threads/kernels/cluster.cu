// A histogram whose bins are spread over the shared memory of a cluster.
#include <cooperative_groups.h>
#include <cstdio>

__global__ void __cluster_dims__(2, 1, 1) histogram(int const* in, int* out) {
  __shared__ int bins[16];
  auto cluster = cooperative_groups::this_cluster();
  int t = threadIdx.x;
  if (t < 16) bins[t] = 0;
  cluster.sync();
  int value = in[64 * blockIdx.x + t];
  atomicAdd(cluster.map_shared_rank(bins, value % 2) + value / 2, 1);
  cluster.sync();
  if (t < 16) out[16 * blockIdx.x + t] = cluster.map_shared_rank(bins, 1 - cluster.block_rank())[t];
  cluster.sync();
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 4 * 2048);
  cudaMallocManaged(&out, 4 * 2048);
  for (int i = 0; i < 2048; ++i) in[i] = i * i % 23, out[i] = 0;
  histogram<<<2, 64>>>(in, out);
  cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 0; i < 32; ++i) sum += out[i] * (i % 5 + 1);
  printf("%d\n", sum);
}
