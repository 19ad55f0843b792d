#include <cooperative_groups.h>
#include <cuda.h>
#include <cuda/ptx>
#include "show.h"

namespace ptx = cuda::ptx;

__global__ void __cluster_dims__(2, 1, 1) k(const __grid_constant__ CUtensorMap map, int const* in, int* out) {
  __shared__ alignas(128) int tile[4][16], row[32], sent[32], copied[32];
  __shared__ uint64_t ready;
  auto cluster = cooperative_groups::this_cluster();
  unsigned t = threadIdx.x, rank = __clusterRelativeBlockRank();
  if (t == 0) ptx::mbarrier_init(&ready, 1), ptx::fence_mbarrier_init(ptx::sem_release, ptx::scope_cluster);
  int* own = (int*)__cvta_shared_to_generic(__cvta_generic_to_shared(row));
  __shared__ alignas(16) int source[32];
  source[t] = 100 * blockIdx.x + t;
  ptx::fence_proxy_async();
  cluster.sync();
  uint64_t* other = (uint64_t*)__cluster_map_shared_rank(&ready, rank ^ 1);
  ptx::st_async(cluster.map_shared_rank(sent + t, rank ^ 1), int(7 * t + rank), other);
  if (t == 0) {
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cluster, ptx::space_shared, &ready, 256 + 3 * 128);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_shared, cluster.map_shared_rank(copied, rank ^ 1), source, 128, other);
    int at[] = {16, 0};
    if (rank == 0) ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &map, at, &ready, uint16_t(3));
    else ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, row, in + 32, 128, &ready, uint16_t(3));
  }
  while (!ptx::mbarrier_try_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &ready, 0)) {}
  int* mine = out + 160 * blockIdx.x + t;
  mine[0] = tile[t / 8][t % 8], mine[32] = own[t], mine[64] = sent[t], mine[96] = copied[t];
  mine[128] = __cluster_query_shared_rank(other) + 10 * __clusterIdx().x + 100 * __clusterGridDimInClusters().x;
  cluster.sync();
  if (t != 0) return;
  int at[] = {0, 2};
  ptx::cp_reduce_async_bulk_tensor(ptx::space_global, ptx::space_shared, ptx::op_add, &map, at, tile);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group(ptx::n32_t<0>{});
}

int main() {
  int *matrix = onDevice(6 * 32, 1), *out = onDevice(4 * 160);
  CUtensorMap map;
  uint64_t size[] = {32, 6}, stride[] = {128};
  uint32_t box[] = {16, 4}, step[] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, matrix, size, stride, box, step, CU_TENSOR_MAP_INTERLEAVE_NONE,
                         CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  k<<<4, 32>>>(map, onDevice(64, 3), out);
  show("out", out, 20, 32);
  show("matrix", matrix, 6, 32);
}
