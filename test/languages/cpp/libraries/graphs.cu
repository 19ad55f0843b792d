#include <cstdio>

__global__ void step(int* x, int factor, int term) { x[threadIdx.x] = x[threadIdx.x] * factor + term; }

void show(char const* label, int* x) {
  int host[2];
  cudaDeviceSynchronize();
  cudaMemcpy(host, x, 8, cudaMemcpyDeviceToHost);
  printf("%s %d %d\n", label, host[0], host[1]);
}

int main() {
  int *x, *y, term = 1;
  cudaMalloc(&x, 8), cudaMalloc(&y, 8);
  cudaMemset(x, 0, 8), cudaMemset(y, 0, 8);
  cudaStream_t first, second;
  cudaEvent_t forked, joined;
  cudaStreamCreate(&first), cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreate(&forked), cudaEventCreateWithFlags(&joined, cudaEventDisableTiming);

  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  step<<<1, 2, 0, first>>>(x, 2, term);
  cudaEventRecord(forked, first);
  cudaStreamWaitEvent(second, forked);
  cudaMemcpyAsync(y, x, 8, cudaMemcpyDeviceToDevice, second);
  step<<<1, 1, 0, second>>>(y, 10, 0);
  cudaEventRecord(joined, second);
  cudaStreamWaitEvent(first, joined);
  cudaStreamEndCapture(first, &graph);
  term = 50;
  show("captured", x);
  cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0);
  for (int i = 0; i < 3; ++i) cudaGraphLaunch(exec, first);
  show("x", x), show("y", y);

  cudaGraphNode_t nodes[2];
  cudaGraphCreate(&graph, 0);
  int factor = 3;
  void* args[] = {&x, &factor, &term};
  cudaKernelNodeParams params = {};
  params.func = (void*)step;
  params.gridDim = dim3(1), params.blockDim = dim3(1);
  params.kernelParams = args;
  cudaGraphAddKernelNode(&nodes[0], graph, nullptr, 0, &params);
  factor = 0;
  cudaGraphAddMemcpyNode1D(&nodes[1], graph, nodes, 1, y, x, 8, cudaMemcpyDeviceToDevice);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, second), cudaGraphLaunch(exec, second);
  show("built", y);
}
