#include <cstdio>

__global__ void __cluster_dims__(2, 1, 1) paired() {}
__global__ void __launch_bounds__(64, 1, 2) bounded() {}
__global__ void plain() {}

cudaError_t inClusters(void (*kernel)(), unsigned blocks) {
  cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim.x = blocks, cluster.val.clusterDim.y = cluster.val.clusterDim.z = 1;
  cudaLaunchConfig_t config = {8, 32, 0, 0, &cluster, 1};
  return cudaLaunchKernelEx(&config, kernel);
}
cudaError_t together(int blocks, int threads) { return cudaLaunchCooperativeKernel((void*)plain, blocks, threads, nullptr); }

#define TRY(call) { int status = call; printf("%s: %d %d\n", #call, status, int(cudaGetLastError())); }

int main() {
  cudaDeviceProp gpu;
  cudaGetDeviceProperties(&gpu, 0);
  int multiprocessors = gpu.multiProcessorCount;
  TRY(inClusters(paired, 2))
  TRY(inClusters(paired, 4))
  TRY(inClusters(bounded, 2))
  TRY(inClusters(bounded, 4))
  TRY(together(2 * multiprocessors, 1024))
  TRY(together(2 * multiprocessors + 1, 1024))
  TRY(together(32 * multiprocessors + 1, 32))
}
