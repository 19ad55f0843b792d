// It compiles for sm_100a and checks its own sums, but has not run on a GPU.
#include <cuda/ptx>
#include "programs/hopper.cuh"

namespace ptx = cuda::ptx;

__global__ void k(__grid_constant__ CUtensorMap const map, int* wrong) {
  __shared__ __align__(1024) half s[144 * 64];
  __shared__ uint64_t full, done, zeros[2];
  __shared__ uint32_t sums;
  int t = threadIdx.x;
  if (t < 32) ptx::tcgen05_alloc(ptx::cta_group_1, &sums, 32);
  if (t == 0) initBarrier(&full, 1), initBarrier(&done, 1);
  if (t == 0) asm volatile("st.bulk.weak.shared::cta [%0], 16, 0;" ::"r"(window(zeros)) : "memory");
  __syncthreads();
  if (t == 0) {
    expectBytes(&full, sizeof s);
    loadTile(s, &map, 0, 0, &full);
    waitFor(&full, 0);
    for (int k = 0; k < 64; k += 16)
      ptx::tcgen05_mma(ptx::kind_f16, ptx::cta_group_1, sums, descriptor(s + k, 16, 1024, 1) | 1ull << 46,
                       descriptor(s + 8192 + k, 16, 1024, 1) | 1ull << 46, 1 << 4 | 16 / 8 << 17 | 128 / 16 << 24, k > 0);
    ptx::tcgen05_commit(ptx::cta_group_1, &done);
  }
  waitFor(&done, 0);
  ptx::tcgen05_fence_after_thread_sync();
  uint32_t bits[2];
  // The address leaves the warp's lanes out.
  ptx::tcgen05_ld_32x32b(bits, sums + 14);
  ptx::tcgen05_wait_ld();
  float d[] = {__uint_as_float(bits[0]), __uint_as_float(bits[1])};
  for (int k = 0; k < 64; k++)
    for (int i = 0; i < 2; i++) d[i] -= small(64 * t + k) * small(64 * (142 + i) + k);
  asm("add.rn.f32.bf16 %0, %1, %0;" : "+f"(d[0]) : "h"(short(0x4040)));
  atomicAdd(wrong, (d[0] != 3) + (d[1] != 0) + int(zeros[1]));
  __syncthreads();
  if (t < 32) ptx::tcgen05_dealloc(ptx::cta_group_1, sums, 32);
}

int main() {
  half* in = onDevice<half>(144 * 64, [](int i) { return half(float(small(i))); });
  int *wrong = onDevice<int>(1, [](int) { return 0; }), count;
  k<<<1, 128>>>(mapOf(in, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 64, 144, 64, 144, CU_TENSOR_MAP_SWIZZLE_128B), wrong);
  cudaMemcpy(&count, wrong, 4, cudaMemcpyDeviceToHost);
  printf("%d wrong\n", count);
}
