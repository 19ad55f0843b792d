#include <cstdio>

__constant__ int table[4] = {1, 2, 3, 4};
__device__ int counter;

__global__ void add(int* rows, size_t pitch) {
  ((int*)((char*)rows + threadIdx.y * pitch))[threadIdx.x] += table[threadIdx.x];
  atomicAdd(&counter, 2);
}

void show(char const* label, int const* values, int count) {
  printf("%s", label);
  for (int i = 0; i < count; ++i) printf(" %d", values[i]);
  printf("\n");
}

int main() {
  int host[3][5], back[12] = {}, *rows, count = 5, given[2] = {100, 200};
  for (int i = 0; i < 15; ++i) host[i / 5][i % 5] = i;
  size_t pitch;
  cudaMallocPitch(&rows, &pitch, 16, 3);
  cudaMemcpy2D(rows, pitch, host, 20, 16, 3, cudaMemcpyHostToDevice);
  cudaMemset2D(rows + 1, pitch, 0, 4, 2);
  cudaMemcpyToSymbol(table, given, 8, 8);
  cudaMemcpyToSymbol(counter, &count, 4);
  add<<<1, dim3(4, 3)>>>(rows, pitch);
  cudaMemcpy2DAsync(back, 16, rows, pitch, 16, 3, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&count, counter, 4);
  printf("pitch %zu, count %d\n", pitch, count);
  show("rows", back, 12);

  void* symbol;
  cudaGetSymbolAddress(&symbol, table);
  cudaMemcpy(back, symbol, 16, cudaMemcpyDeviceToHost);
  show("table", back, 4);

  cudaPitchedPtr box;
  cudaMalloc3D(&box, make_cudaExtent(8, 2, 3));
  cudaMemcpy3DParms copy = {0};
  copy.srcPtr = make_cudaPitchedPtr(host, 8, 2, 2);
  copy.dstPtr = box;
  copy.extent = make_cudaExtent(8, 2, 3);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  copy.srcPtr = box;
  copy.srcPos = make_cudaPos(4, 0, 1);
  copy.dstPtr = make_cudaPitchedPtr(back, 4, 1, 2);
  copy.extent = make_cudaExtent(4, 2, 2);
  copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&copy);
  show("box", back, 4);

  int *pinned, *mapped;
  cudaHostAlloc(&pinned, 16, cudaHostAllocMapped | cudaHostAllocPortable);
  cudaHostGetDevicePointer(&mapped, pinned, 0);
  for (int i = 0; i < 4; ++i) pinned[i] = i;
  add<<<1, 4>>>(mapped, 0);
  cudaDeviceSynchronize();
  show("mapped", pinned, 4);
  printf("%s\n", cudaGetErrorString(cudaGetLastError()));
}
