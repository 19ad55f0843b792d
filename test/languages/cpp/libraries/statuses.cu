#include <cstdio>

#define TRY(call) { int status = call; printf("%s: %d %d\n", #call, status, int(cudaGetLastError())); }

int main() {
  for (int status : {0, 1, 2, 9, 12, 100, 101, 600, 700, 701, 710, 720, 801, 912, 999})
    printf("%s: %s\n", cudaGetErrorName(cudaError_t(status)), cudaGetErrorString(cudaError_t(status)));
  char *device, host[16] = {};
  TRY(cudaMalloc(&device, 1ull << 45))
  TRY(cudaMalloc(&device, 64))
  TRY(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice))
  TRY(cudaMemset2D(device, 4, 0, 8, 2))
}
