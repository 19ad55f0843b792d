#include <cuda.h>
#include "show.h"

__global__ void add(int* values, int more) { values[threadIdx.x] += more; }
void count(void* calls) { ++*(int*)calls; }

int main() {
  int *a = onDevice(8), *b = onDevice(8), more = 3, calls = 0;
  cudaGraph_t graph;
  cudaGraphNode_t fill, kernel, copy, host;
  cudaGraphCreate(&graph, 0);
  cudaMemsetParams set = {};
  set.dst = a, set.value = 700, set.elementSize = 4, set.width = 8, set.height = 1;
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &set);
  void* args[] = {&a, &more};
  cudaKernelNodeParams launch = {};
  launch.func = (void*)add, launch.gridDim = 1, launch.blockDim = 3, launch.kernelParams = args;
  cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch);
  cudaMemcpy3DParms box = {};
  box.srcPtr = make_cudaPitchedPtr(a, 32, 8, 1), box.dstPtr = make_cudaPitchedPtr(b, 32, 8, 1);
  box.extent = make_cudaExtent(20, 1, 1), box.kind = cudaMemcpyDeviceToDevice;
  cudaGraphAddMemcpyNode(&copy, graph, &kernel, 1, &box);
  cudaHostNodeParams callback = {count, &calls};
  cudaGraphAddHostNode(&host, graph, &copy, 1, &callback);
  cudaGraphExec_t ready;
  cudaGraphInstantiate(&ready, graph);
  more = 50;
  cudaGraphLaunch(ready, 0), cudaGraphLaunch(ready, 0), cudaDeviceSynchronize();
  show("graph", b, 1, 8);
  printf("%d calls\n", calls);

  CUdeviceptr words;
  cuMemAlloc(&words, 32);
  cuMemsetD32(words, 0x10203, 8);
  cuMemcpyHtoD(words + 4, &more, 4);
  cudaMemcpyPeer(b, 0, (void*)words, 0, 12);
  cuMemcpyDtoH(&more, words + 8, 4);
  show("driver", b, 1, 8);
  printf("%x\n", more);
}
