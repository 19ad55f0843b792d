#include <cstdio>

template <int N> __global__ void dynamic() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void plain() {}
__device__ int sink;
template <int Words> __global__ void mixed() {
  __shared__ volatile int fixed[Words];
  extern __shared__ __align__(1024) int rest[];
  fixed[0] = rest[0] = 1;
  sink = fixed[0] + rest[0];
}
__global__ void __cluster_dims__(16, 1, 1) wide() {}
__global__ void __cluster_dims__(2, 1, 1) paired() {}

#define TRY(...) \
  __VA_ARGS__; \
  printf("%s: %d", #__VA_ARGS__, cudaPeekAtLastError()); \
  printf(" %s", cudaGetErrorName(cudaPeekAtLastError())); \
  printf(" %s\n", cudaGetErrorString(cudaGetLastError()));

int main() {
  TRY(dynamic<0><<<1, 32, 49152>>>())
  TRY(dynamic<0><<<1, 32, 49153>>>())
  TRY(cudaFuncSetAttribute(dynamic<0>, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000))
  TRY(dynamic<0><<<1, 32, 60000>>>())
  TRY(dynamic<0><<<1, 32, 60001>>>())
  TRY(dynamic<1><<<1, 32, 60000>>>())
  TRY(cudaFuncSetAttribute(dynamic<1>, cudaFuncAttributeMaxDynamicSharedMemorySize, 228 * 1024))
  TRY(cudaFuncSetAttribute(dynamic<1>, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024))
  TRY(dynamic<1><<<1, 32, 2048>>>())
  TRY(mixed<4096><<<1, 1, 32768>>>())
  TRY(mixed<4096><<<1, 1, 32769>>>())
  TRY(mixed<2><<<1, 1, 48128>>>())
  TRY(mixed<2><<<1, 1, 48129>>>())
  TRY(bounded<<<1, dim3(16, 8)>>>())
  TRY(bounded<<<1, dim3(16, 9)>>>())
  TRY(plain<<<1, 1025>>>())
  TRY(plain<<<0, 32>>>())
  TRY(plain<<<1, dim3(1, 1, 65)>>>())
  TRY(plain<<<dim3(1, 1, 65536), 1>>>())
  TRY(paired<<<3, 1>>>())
  TRY(wide<<<16, 1>>>())
  TRY(cudaFuncSetAttribute(wide, cudaFuncAttributeNonPortableClusterSizeAllowed, 1))
  TRY(wide<<<16, 1>>>())
}
