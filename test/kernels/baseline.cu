// The counter also ticks for instructions that move no data. These launches have those of the kernels beside this
// file, and no access to shared memory unless their name says so. Each prints its name.
#include <cstdio>

template <int Axes, int Barriers> __global__ void plain(float* out) {
  int tid = threadIdx.x + (Axes > 1 ? 32 * threadIdx.y : 0) + (Axes > 2 ? 64 * threadIdx.z : 0);
  for (int i = 0; i < Barriers; ++i) {
    out[tid + 1024 * i] = i;
    __syncthreads();
  }
  out[1023 - tid] += 1;
}

// Reads a thread index a second time after the barrier, as the machine code of cute-ldmatrix.cu does.
template <bool Multiplies> __global__ void reread(float* out) {
  float4 c = reinterpret_cast<float4*>(out)[threadIdx.x];
  __syncthreads();
  unsigned tid;
  asm volatile("mov.u32 %0, %%tid.y;" : "=r"(tid));
  if (Multiplies)
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"
                 : "+f"(c.x), "+f"(c.y), "+f"(c.z), "+f"(c.w)
                 : "r"(tid));
  reinterpret_cast<float4*>(out)[64 + tid + threadIdx.x] = c;
}

// One copy with no conflict, which takes 4 wavefronts.
__global__ void one_copy(const float* in) {
  __shared__ float4 row[32];
  unsigned address = __cvta_generic_to_shared(&row[threadIdx.x]);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(address), "l"(in + 4 * threadIdx.x) : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
}

// A load and a store whose predicate is false in every lane.
__global__ void switched_off(float* out, int never) {
  __shared__ float row[32];
  unsigned address = __cvta_generic_to_shared(&row[threadIdx.x]);
  float value = 0;
  asm volatile("{ .reg .pred p; setp.eq.s32 p, %2, %3; @p ld.shared.f32 %0, [%1]; }"
               : "+f"(value)
               : "r"(address), "r"(never), "r"(threadIdx.x)
               : "memory");
  __syncthreads();
  asm volatile("{ .reg .pred p; setp.eq.s32 p, %2, %3; @p st.shared.f32 [%1], %0; }" ::"f"(value), "r"(address),
               "r"(never), "r"(threadIdx.x)
               : "memory");
  out[threadIdx.x] = value;
}

#define MEASURE(name, ...) printf(name " "), __VA_ARGS__

int main() {
  float* data;
  cudaMalloc(&data, 65536);
  MEASURE("32", plain<1, 1><<<1, 32>>>(data));
  MEASURE("64", plain<1, 1><<<1, 64>>>(data));
  MEASURE("256", plain<1, 1><<<1, 256>>>(data));
  MEASURE("1024", plain<1, 1><<<1, 1024>>>(data));
  MEASURE("32x8", plain<2, 1><<<1, dim3(32, 8)>>>(data));
  MEASURE("16x2x2", plain<3, 1><<<1, dim3(16, 2, 2)>>>(data));
  MEASURE("256-nine-barriers", plain<1, 9><<<1, 256>>>(data));
  MEASURE("64-reread", reread<false><<<1, 64>>>(data));
  MEASURE("64-reread-mma", reread<true><<<1, 64>>>(data));
  MEASURE("32-one-copy", one_copy<<<1, 32>>>(data));
  MEASURE("32-switched-off", switched_off<<<1, 32>>>(data, -1));
  return cudaDeviceSynchronize();
}
