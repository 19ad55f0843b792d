#include "hopper.cuh"

__device__ uint32_t inBlock(void const* p, uint32_t rank) {
  uint32_t address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(window(p)), "r"(rank));
  return address;
}

__device__ void syncCluster() { asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory"); }

__global__ void __cluster_dims__(2, 1, 1) k(__grid_constant__ CUtensorMap const map, uint32_t const* in, uint32_t* out) {
  __shared__ __align__(128) uint32_t tile[128], run[32], sent[32], copied[32], total;
  __shared__ uint64_t barrier, greeted;
  uint32_t t = threadIdx.x, rank, cluster, other;
  asm("mov.u32 %0, %%cluster_ctarank; mov.u32 %1, %%clusterid.x;" : "=r"(rank), "=r"(cluster));
  if (t == 0) {
    initBarrier(&barrier, 1);
    initBarrier(&greeted, 2);
    expectBytes(&barrier, sizeof tile + sizeof run + sizeof sent);
    total = 0;
  }
  syncCluster();
  if (t == 0) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;"
                 ::"r"(window(tile + 64 * rank)), "l"(&map), "r"(16 * cluster), "r"(4 * rank), "r"(window(&barrier)), "h"(uint16_t(3)) : "memory");
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 128, [%2];"
                 ::"r"(window(run)), "l"(in + 40 * blockIdx.x), "r"(window(&barrier)) : "memory");
  }
  asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], %1, [%2];"
               ::"r"(inBlock(sent + t, rank ^ 1)), "r"(100 * blockIdx.x + t), "r"(inBlock(&barrier, rank ^ 1)) : "memory");
  asm volatile("red.shared::cluster.add.u32 [%0], %1;" ::"r"(inBlock(&total, t % 2)), "r"(t + rank) : "memory");
  waitFor(&barrier, 0);
  syncCluster();
  if (t == 0) asm volatile("mbarrier.expect_tx.shared::cta.b64 [%0], 128;" ::"r"(window(&greeted)) : "memory");
  syncCluster();
  if (t == 0)
    asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 128, [%2];"
                 ::"r"(inBlock(copied, rank ^ 1)), "r"(window(run)), "r"(inBlock(&greeted, rank ^ 1)) : "memory");
  if (t < 2) asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(inBlock(&greeted, t)) : "memory");
  waitFor(&greeted, 0);
  // Clearing bit 24 of an address gives the even block of a pair.
  asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(other) : "r"(window(run + t) & 0xfeffffff) : "memory");
  uint32_t values[] = {tile[t], tile[96 + t], run[t], sent[t], copied[t], total, other, window(run) >> 24};
  for (int i = 0; i < 8; i++) out[256 * blockIdx.x + 32 * i + t] = values[i];
  syncCluster();
}

int main() {
  uint32_t *in = onDevice<uint32_t>(64 * 32, [](int i) { return i; }), *out;
  cudaMalloc(&out, 4096);
  k<<<4, 32>>>(mapOf(in, CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, 64, 32, 16, 4, CU_TENSOR_MAP_SWIZZLE_NONE), in, out);
  for (int block = 0; block < 4; block++) showWords("a block", out + 256 * block, 256);
}
