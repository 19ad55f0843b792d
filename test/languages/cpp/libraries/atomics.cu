#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include "show.h"

__device__ half2 halves;
__device__ nv_bfloat16 single;
__device__ float4 quad;
__device__ unsigned long long wide;

__global__ void update(float* reals, int* wholes) {
  __shared__ int block;
  int t = threadIdx.x;
  if (t == 0) block = 0;
  __syncthreads();
  atomicAdd(&halves, __floats2half2_rn(1, t % 2));
  atomicAdd(&single, __float2bfloat16(1));
  atomicAdd(&quad, make_float4(1, 2, t, 0.5f));
  atomicAdd(&wide, 1ull << 55 | t);
  atomicAdd_block(&block, t);
  atomicMax_system(wholes, t * 7 % 13);
  atomicXor(wholes + 1, t * t);
  // A maximum of floats, as it is usually written.
  for (int old = __float_as_int(0), seen = -1; old != seen;)
    seen = old, old = atomicCAS((int*)reals, seen, __float_as_int(fmaxf(t / 4.f, __int_as_float(seen))));
  __syncthreads();
  if (t == 0) atomicAdd(wholes + 2, block);
}

__global__ void collect(float* reals, int* wholes) {
  reals[1] = halves.x, reals[2] = halves.y, reals[3] = single, reals[4] = quad.y + quad.w, reals[5] = quad.z;
  wholes[3] = wide >> 55, wholes[4] = wide & 0xffff;
}

int main() {
  float* reals = onDevice<float>(6);
  int* wholes = onDevice(5);
  update<<<2, 48>>>(reals, wholes);
  collect<<<1, 1>>>(reals, wholes);
  show("reals", reals, 1, 6), show("wholes", wholes, 1, 5);
}
