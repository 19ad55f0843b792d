#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>
#include "show.h"

namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;
using barrier = cuda::barrier<cuda::thread_scope_block>;
constexpr int TILES = 5;

__global__ void perThread(int const* in, int* out) {
  __shared__ int4 tiles[2][64];
  auto pipe = cuda::make_pipeline();
  for (int next = 0, tile = 0; tile < TILES; ++tile) {
    for (; next < TILES && next < tile + 2; ++next) {
      pipe.producer_acquire();
      cuda::memcpy_async(&tiles[next % 2][threadIdx.x], (int4 const*)in + next * 64 + threadIdx.x, sizeof(int4), pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    __syncthreads();
    out[threadIdx.x] += tiles[tile % 2][63 - threadIdx.x].z * (tile + 1);
    __syncthreads();
    pipe.consumer_release();
  }
}

template <bool HasRoles> __global__ void perBlock(int const* in, int* out) {
  __shared__ int tiles[2][128];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cg::this_thread_block();
  bool produces = !HasRoles || threadIdx.x < 32, consumes = !HasRoles || !produces;
  auto role = produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
  auto pipe = HasRoles ? cuda::make_pipeline(block, &state, role) : cuda::make_pipeline(block, &state);
  auto warp = cg::tiled_partition<32>(block);
  for (int next = 0, tile = 0; tile < TILES; ++tile) {
    for (; produces && next < TILES && next < tile + 2; ++next) {
      pipe.producer_acquire();
      if (HasRoles)
        cuda::memcpy_async(warp, tiles[next % 2], in + next * 128, 512, pipe);
      else
        cuda::memcpy_async(block, tiles[next % 2], in + next * 128, 512, pipe);
      pipe.producer_commit();
    }
    if (!consumes) continue;
    pipe.consumer_wait();
    out[threadIdx.x % 32 + 32 * (threadIdx.x < 32)] += tiles[tile % 2][127 - threadIdx.x] * (tile + 1);
    pipe.consumer_release();
  }
}

template <int Alignment> __global__ void onBarrier(int const* in, int* out) {
  __shared__ alignas(16) int tile[256];
  __shared__ barrier ready;
  auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&ready, block.size()), ptx::fence_proxy_async();
  block.sync();
  for (int i = 0; i < TILES; ++i) {
    cuda::memcpy_async(block, tile, in + i * 256, cuda::aligned_size_t<Alignment>(sizeof tile), ready);
    ready.arrive_and_wait();
    out[threadIdx.x] += tile[255 - 3 * threadIdx.x];
    ready.wait(ready.arrive());
  }
}

__global__ void byGroup(int const* in, int* out) {
  __shared__ int tiles[2][100];
  auto block = cg::this_thread_block();
  cg::memcpy_async(block, tiles[0], in, 400);
  cg::memcpy_async(block, tiles[1], 100, in + 300, 80);
  cg::wait_prior<1>(block);
  out[threadIdx.x] = tiles[0][99 - threadIdx.x];
  cg::wait(block);
  out[threadIdx.x] += tiles[1][79 - threadIdx.x] + __syncthreads_count(threadIdx.x % 3) + __syncthreads_and(threadIdx.x);
}

__global__ void inBulk(int const* in, int* out) {
  __shared__ alignas(16) int tile[64];
  __shared__ uint64_t ready;
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&ready, 1);
    ptx::fence_proxy_async(ptx::space_shared);
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &ready, 256);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, in + 64, 256, &ready);
  }
  __syncthreads();
  while (!ptx::mbarrier_try_wait_parity(&ready, 0));
  tile[threadIdx.x] += ptx::get_sreg_laneid();
  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  if (threadIdx.x != 0) return;
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, out, tile, 256);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}

int main() {
  int *in = onDevice(256 * TILES, 7), *out;
#define TRY(kernel) kernel<<<1, 64>>>(in, out = onDevice(64)), show(#kernel, out, 1, 64);
  TRY(perThread) TRY(perBlock<false>) TRY(perBlock<true>) TRY(onBarrier<4>) TRY(onBarrier<16>) TRY(byGroup) TRY(inBulk)
}
