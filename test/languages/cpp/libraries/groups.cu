#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include "show.h"

namespace cg = cooperative_groups;

__device__ int sum(cg::thread_group group, int* scratch, int value) {
  int rank = group.thread_rank();
  for (int half = group.size() / 2; half > 0; half /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < half) value += scratch[rank + half];
    group.sync();
  }
  return rank == 0 ? value : 0;
}

__global__ void tiles(int* out) {
  __shared__ int scratch[128];
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  auto tile = cg::tiled_partition<4>(warp);
  auto pair = cg::tiled_partition<64>(block);
  int t = block.thread_rank(), x = t * 7 % 13;
  auto put = [&](int row, int value) { out[row * block.size() + t] = value; };
  put(0, block.thread_index().y * 1000 + warp.meta_group_rank() * 100 + tile.meta_group_rank() * 10 + tile.thread_rank());
  put(1, tile.shfl(x, 2) + 16 * tile.shfl_down(x, 1) + 256 * tile.shfl_up(x, 2) + 4096 * warp.shfl_xor(x, 5));
  put(2, tile.ballot(x > 5) + 16 * tile.any(x == 0) + 32 * tile.all(x > 1) + 64 * tile.match_any(x / 4));
  put(3, cg::reduce(warp, x, cg::plus<int>()));
  put(4, cg::reduce(tile, x, cg::greater<int>()));
  put(5, cg::reduce(warp, 0.1f * x, cg::plus<float>()) * 1000);
  put(6, cg::reduce(pair, x, [](int a, int b) { return a + b; }) + 1000 * pair.meta_group_size());
  put(7, cg::inclusive_scan(warp, x));
  put(8, cg::exclusive_scan(tile, x, cg::plus<int>()));
  put(9, sum(block, scratch, x));
  cg::sync(block);
  put(10, sum(cg::tiled_partition(block, 16), scratch + t / 16 * 16, x));
  auto alike = cg::labeled_partition(warp, x % 3);
  put(11, alike.thread_rank() + 32 * alike.size() + 1024 * cg::reduce(alike, x, cg::plus<int>()));
  if (x % 2) {
    cg::coalesced_group active = cg::coalesced_threads();
    put(12, active.thread_rank() + 32 * active.size() + 1024 * active.shfl(t, 1));
  }
}

__global__ void __cluster_dims__(2, 1, 1) neighbours(int* out) {
  __shared__ int own[32];
  cg::cluster_group cluster = cg::this_cluster();
  own[threadIdx.x] = cg::this_grid().thread_rank();
  cluster.sync();
  out[own[threadIdx.x]] = cluster.map_shared_rank(own, cluster.block_rank() ^ 1)[31 - threadIdx.x] + 1000 * cluster.thread_rank();
  cluster.sync();
}

int main() {
  int* out = onDevice(13 * 128);
  tiles<<<1, dim3(16, 8)>>>(out);
  show("tiles", out, 13, 128);
  neighbours<<<4, 32>>>(out);
  show("clusters", out, 4, 32);
}
