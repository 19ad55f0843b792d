#include <cuda.h>
#include <cuda/barrier>
#include "show.h"

namespace cde = cuda::device::experimental;
using barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void addToTile(const __grid_constant__ CUtensorMap map) {
  __shared__ alignas(128) int tile[4][16];
  __shared__ barrier ready;
  if (threadIdx.x == 0) init(&ready, blockDim.x), cde::fence_proxy_async_shared_cta();
  __syncthreads();
  barrier::arrival_token token;
  if (threadIdx.x == 0) {
    cde::cp_async_bulk_tensor_2d_global_to_shared(&tile, &map, 16, 2, ready);
    token = cuda::device::barrier_arrive_tx(ready, 1, sizeof tile);
  } else {
    token = ready.arrive();
  }
  ready.wait(std::move(token));
  tile[threadIdx.x / 16][threadIdx.x % 16] += 1000;
  cde::fence_proxy_async_shared_cta();
  __syncthreads();
  if (threadIdx.x != 0) return;
  cde::cp_async_bulk_tensor_2d_shared_to_global(&map, 0, 1, &tile);
  cde::cp_async_bulk_commit_group();
  cde::cp_async_bulk_wait_group_read<0>();
}

int main() {
  int* matrix = onDevice(6 * 32, 1);
  CUtensorMap map;
  uint64_t size[] = {32, 6}, stride[] = {128};
  uint32_t box[] = {16, 4}, step[] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, matrix, size, stride, box, step, CU_TENSOR_MAP_INTERLEAVE_NONE,
                         CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  addToTile<<<1, 64>>>(map);
  show("matrix", matrix, 6, 32);
}
