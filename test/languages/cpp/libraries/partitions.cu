#include <cuda/atomic>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include "show.h"
namespace cg = cooperative_groups;

#define PUT(x) out[row++ * 128 + t] = (x);

__global__ void k(int* out) {
  __shared__ cg::block_tile_memory<128> memory;
  __shared__ int total;
  auto block = cg::this_thread_block(memory);
  auto warp = cg::tiled_partition<32>(block);
  auto wide = cg::tiled_partition<64>(block);
  int t = threadIdx.x, row = 0, alike;
  PUT(wide.shfl(t * 3, 40)) PUT(wide.any(t == 3)) PUT(wide.all(t > 3))
  PUT(cg::inclusive_scan(wide, t)) PUT(cg::exclusive_scan(wide, t % 7))
  PUT(cg::tiled_partition<8>(warp).match_all(t / 12, alike)) PUT(alike)
  PUT(cg::invoke_one_broadcast(warp, [&] { return t / 32 + 7; }))

  if (t == 0) total = 0;
  block.sync();
  cuda::atomic_ref<int, cuda::thread_scope_block> sum{total};
  cg::reduce_update_async(warp, sum, t, cg::plus<int>());
  block.sync();
  PUT(total)
  block.sync();
  PUT(t < 32 ? cg::exclusive_scan_update(warp, sum, t % 3) : 0)
  PUT(t < 32 ? cg::inclusive_scan_update(warp, sum, t % 3) : 0)

  auto some = cg::binary_partition(warp, t % 3 == 1);
  auto four = cg::tiled_partition(some, 4);
  PUT(four.thread_rank()) PUT(four.size()) PUT(four.meta_group_rank()) PUT(four.meta_group_size()) PUT(four.shfl(t, 0))
}

int main() {
  int* out = onDevice(16 * 128);
  k<<<1, 128>>>(out);
  show("partitions", out, 16, 128);
}
