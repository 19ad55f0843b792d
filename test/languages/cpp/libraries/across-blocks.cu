#include <cooperative_groups.h>
#include <cuda/atomic>
#include "show.h"

__global__ void rotate(int* from, int* to) {
  auto grid = cooperative_groups::this_grid();
  int t = grid.thread_rank();
  from[t] = t;
  for (int round = 0; round < 3; ++round) {
    grid.sync();
    to[t] = from[(t + 40) % grid.size()] + round;
    grid.sync();
    from[t] = to[grid.size() - 1 - t];
  }
}

// The block that ends last adds up what all have left.
__device__ unsigned finished;
__global__ void lastBlock(int* partial, int* total) {
  __shared__ bool isLast;
  partial[blockIdx.x * 64 + threadIdx.x] = blockIdx.x + threadIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) isLast = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (isLast)
    for (int block = 0; block < gridDim.x; ++block) total[threadIdx.x] += ((volatile int*)partial)[block * 64 + 63 - threadIdx.x];
}

// The blocks take turns, as the slices of a split-K product do. `step` is 1 or -1.
__global__ void inTurn(int* turn, int* sums, int step) {
  int own = step > 0 ? blockIdx.x : gridDim.x - 1 - blockIdx.x;
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*turn);
  if (threadIdx.x == 0)
    while (flag.load(cuda::memory_order_acquire) != own);
  __syncthreads();
  sums[threadIdx.x] = sums[threadIdx.x] * 3 + blockIdx.x + threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) flag.store(own + 1, cuda::memory_order_release);
}

__global__ void volatileFlag(volatile int* flags, int* values) {
  if (blockIdx.x > 0) {
    while (flags[blockIdx.x - 1] == 0);
    __threadfence();
  }
  values[blockIdx.x + 1] = values[blockIdx.x] * 2 + 1;
  __threadfence();
  flags[blockIdx.x] = 1;
}

__global__ void locked(int* lock, int* count) {
  if (threadIdx.x % 32 != 0) return;
  while (atomicCAS(lock, 0, 1) != 0);
  __threadfence();
  *count += 1 + blockIdx.x;
  __threadfence();
  atomicExch(lock, 0);
}

int main() {
  int *a = onDevice(256), *b = onDevice(256);
  void* args[] = {&a, &b};
  cudaLaunchCooperativeKernel((void*)rotate, 4, 64, args);
  show("grid", a, 4, 64);
  lastBlock<<<4, 64>>>(a, b = onDevice(64));
  show("last", b, 1, 64);
  for (int step : {1, -1}) {
    inTurn<<<4, 64>>>(onDevice(1), b = onDevice(64), step);
    show("turns", b, 1, 64);
  }
  volatileFlag<<<4, 1>>>(onDevice(4), b = onDevice(5));
  show("flags", b, 1, 5);
  locked<<<4, 32>>>(onDevice(1), b = onDevice(1));
  show("lock", b, 1, 1);
}
