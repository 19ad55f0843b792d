// It compiles for sm_100a and checks its own sums, but has not run on a GPU.
#include "programs/hopper.cuh"

__global__ void k(__grid_constant__ CUtensorMap const map, int* wrong) {
  __shared__ __align__(1024) half s[144 * 64];
  __shared__ uint64_t full, done;
  __shared__ uint32_t sums;
  int t = threadIdx.x;
  if (t < 32) asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" ::"r"(window(&sums)) : "memory");
  if (t == 0) {
    initBarrier(&full, 1);
    initBarrier(&done, 1);
  }
  __syncthreads();
  if (t == 0) {
    expectBytes(&full, sizeof s);
    loadTile(s, &map, 0, 0, &full);
    waitFor(&full, 0);
    uint32_t shape = 1 << 4 | 16 / 8 << 17 | 128 / 16 << 24;
    for (int k = 0; k < 64; k += 16)
      asm volatile("{ .reg .pred p; setp.ne.b32 p, %4, 0; tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, p; }"
                   ::"r"(sums), "l"(descriptor(s + k, 16, 1024, 1) | 1ull << 46), "l"(descriptor(s + 8192 + k, 16, 1024, 1) | 1ull << 46), "r"(shape), "r"(k));
    asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];" ::"r"(window(&done)) : "memory");
  }
  waitFor(&done, 0);
  float d[2];
  asm volatile("tcgen05.fence::after_thread_sync; tcgen05.ld.sync.aligned.32x32b.x2.b32 {%0,%1}, [%2]; tcgen05.wait::ld.sync.aligned;"
               : "=f"(d[0]), "=f"(d[1]) : "r"(sums + (t / 32 * 32 << 16) + 14));
  for (int k = 0; k < 64; k++)
    for (int i = 0; i < 2; i++) d[i] -= small(64 * t + k) * small(64 * (142 + i) + k);
  atomicAdd(wrong, (d[0] != 0) + (d[1] != 0));
  __syncthreads();
  if (t < 32) asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, 32;" ::"r"(sums));
}

int main() {
  half* in = onDevice<half>(144 * 64, [](int i) { return half(float(small(i))); });
  int *wrong = onDevice<int>(1, [](int) { return 0; }), count;
  k<<<1, 128>>>(mapOf(in, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 64, 144, 64, 144, CU_TENSOR_MAP_SWIZZLE_128B), wrong);
  cudaMemcpy(&count, wrong, 4, cudaMemcpyDeviceToHost);
  printf("%d wrong\n", count);
}
