// CUTLASS's pipeline classes: two blocks share each tile by multicast, sum the tiles, and store the sum by TMA.
#include <cstdio>

#include <cute/tensor.hpp>
#include <cutlass/cluster_launch.hpp>
#include <cutlass/pipeline/pipeline.hpp>

using namespace cute;

constexpr int kStages = 2, kTiles = 5;
using Tile8x16 = Shape<_8, _16>;
using Stages = Layout<Shape<_8, _16, Int<kStages>>, Stride<_16, _1, _128>>;
using Cluster = Shape<_2, _1, _1>;
using Loads = cutlass::PipelineTmaAsync<kStages>;
using Handover = cutlass::PipelineAsync<1>;
using Turns = cutlass::OrderedSequenceBarrier<1, 2>;

struct Shared {
  alignas(128) int tiles[128 * kStages];
  alignas(128) int sum[128];
  Loads::SharedStorage loads;
  Handover::SharedStorage handover;
  Turns::SharedStorage turns;
};

template <class Load, class Store>
__global__ void sum_tiles(__grid_constant__ Load const load, __grid_constant__ Store const store) {
  extern __shared__ __align__(128) char smem[];
  Shared& shared = *reinterpret_cast<Shared*>(smem);
  int const group = cutlass::canonical_warp_group_idx(), thread = threadIdx.x % 128;
  int const rank = block_rank_in_cluster();

  Loads::Params params;
  params.role = group == 0 ? Loads::ThreadCategory::Producer : Loads::ThreadCategory::Consumer;
  params.is_leader = thread == 0;
  params.num_consumers = 256;
  params.transaction_bytes = 128 * sizeof(int);
  Loads loads(shared.loads, params, Cluster{});

  Handover::Params handover_params;
  handover_params.role = group == 0 ? Handover::ThreadCategory::Consumer : Handover::ThreadCategory::Producer;
  handover_params.producer_arv_count = 256;
  handover_params.consumer_arv_count = 1;
  Handover handover(shared.handover, handover_params);

  Turns::Params turn_params;
  turn_params.group_id = group - 1;
  turn_params.group_size = 128;
  Turns turns(shared.turns, turn_params);
  cluster_sync();

  Tensor tiles = make_tensor(make_smem_ptr(shared.tiles), Stages{});
  if (group == 0) {
    if (cutlass::canonical_warp_idx_sync() == 0 && elect_one_sync()) {
      prefetch_tma_descriptor(load.get_tma_descriptor());
      Tensor global = local_tile(load.get_tma_tensor(make_shape(8 * kTiles, 16)), Tile8x16{}, make_coord(_, 0));
      auto [from, to] = tma_partition(load, rank, Layout<_2>{}, group_modes<0, 2>(tiles), group_modes<0, 2>(global));
      prefetch(load, from(_, 0));
      auto state = cutlass::make_producer_start_state<Loads>();
      for (int k = 0; k < kTiles; ++k, ++state) {
        loads.producer_acquire(state);
        copy(load.with(*loads.producer_get_barrier(state), 0b11), from(_, k), to(_, state.index()));
      }
      loads.producer_tail(state);

      handover.consumer_wait(Handover::PipelineState{});
      cutlass::PipelineTmaStore<1> stores;
      cutlass::PipelineTmaStore<1>::PipelineState stored;
      Tensor out = local_tile(store.get_tma_tensor(make_shape(16, 16)), Tile8x16{}, make_coord(rank, 0));
      auto slice = store.get_slice(0);
      copy(store, slice.partition_S(make_tensor(make_smem_ptr(shared.sum), Stages{}(_, _, 0))), slice.partition_D(out));
      stores.producer_commit(stored);
      stores.producer_tail(stored);
    }
  } else {
    int sum = 0;
    cutlass::PipelineState<kStages> state;
    for (int k = 0; k < kTiles; ++k) {
      auto token = loads.consumer_try_wait(state);
      loads.consumer_wait(state, token);
      sum += shared.tiles[128 * state.index() + (group == 1 ? thread : 127 - thread)] * (k + rank + group);
      // One thread releases the stage for its whole warpgroup.
      cutlass::arch::NamedBarrier::sync(128, group);
      loads.consumer_release(state);
      ++state;
    }
    turns.wait();
    shared.sum[thread] = group == 1 ? sum : 2 * shared.sum[thread] + sum;
    turns.arrive();
    tma_store_fence();
    handover.producer_commit(Handover::PipelineState{});
  }
  cluster_sync();
}

int main() {
  int host[128 * kTiles], *in, *out;
  for (int i = 0; i < 128 * kTiles; ++i) host[i] = i * i % 31;
  cudaMalloc(&in, sizeof(host));
  cudaMalloc(&out, 256 * sizeof(int));
  cudaMemcpy(in, host, sizeof(host), cudaMemcpyHostToDevice);
  auto load = make_tma_atom(SM90_TMA_LOAD_MULTICAST{}, make_tensor(make_gmem_ptr(in), make_shape(8 * kTiles, 16), LayoutRight{}),
                            Stages{}(_, _, 0), Tile8x16{}, _2{});
  auto store = make_tma_copy(SM90_TMA_STORE{}, make_tensor(make_gmem_ptr(out), make_shape(16, 16), LayoutRight{}), Stages{}(_, _, 0));

  cudaLaunchAttribute cluster;
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim.x = 2;
  cluster.val.clusterDim.y = cluster.val.clusterDim.z = 1;
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(2);
  config.blockDim = dim3(384);
  config.dynamicSmemBytes = sizeof(Shared);
  config.attrs = &cluster;
  config.numAttrs = 1;
  cudaLaunchKernelEx(&config, sum_tiles<decltype(load), decltype(store)>, load, store);

  int sums[256], wrong = 0;
  cudaMemcpy(sums, out, sizeof(sums), cudaMemcpyDeviceToHost);
  for (int i = 0; i < 256; ++i) {
    int wanted = 0, thread = i % 128, rank = i / 128;
    for (int k = 0; k < kTiles; ++k) wanted += 2 * host[128 * k + thread] * (k + rank + 1) + host[128 * k + 127 - thread] * (k + rank + 2);
    wrong += sums[i] != wanted;
  }
  printf("%d wrong\n%s\n", wrong, cudaGetErrorString(cudaDeviceSynchronize()));
}
