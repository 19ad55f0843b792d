// Two pairs of SMs share B by multicast. One warp loads, one multiplies, and a warpgroup reads the sums of each of two tiles.
#include <cstdio>

#include <cute/tensor.hpp>
#include <cute/arch/tmem_allocator_sm100.hpp>
#include <cutlass/cluster_launch.hpp>
#include <cutlass/pipeline/pipeline.hpp>

using namespace cute;

constexpr int M = 256, N = 32, K = 48;
using Mma = decltype(make_tiled_mma(SM100_MMA_F16BF16_2x1SM_SS<half_t, half_t, float, 128, N, UMMA::Major::K, UMMA::Major::K>{}));
using Tiler = Shape<_128, Int<N>, _16>;
using Cluster = Shape<_4, _1, _1>;
using Pair = Shape<_2, _1, _1>;
using Atom32 = UMMA::Layout_K_SW32_Atom<half_t>;
using SmemA = decltype(UMMA::tile_to_mma_shape(Atom32{}, append(partition_shape_A(Mma{}, Shape<_128, _16>{}), _2{})));
using SmemB = decltype(UMMA::tile_to_mma_shape(Atom32{}, append(partition_shape_B(Mma{}, Shape<Int<N>, _16>{}), _2{})));
using Loads = cutlass::PipelineTmaUmmaAsync<2, Cluster, Pair>;
using Sums = cutlass::PipelineUmmaAsync<1, Pair>;

struct Shared {
  alignas(1024) half_t a[cosize_v<SmemA>];
  alignas(1024) half_t b[cosize_v<SmemB>];
  Loads::SharedStorage loads;
  Sums::SharedStorage sums;
  uint32_t address;
};

__host__ __device__ int value(int row, int k) { return (row * 3 + k * 5 + row * k) % 7 - 3; }

__global__ void fill_rows(half_t* data) {
  for (int k = 0; k < K; ++k) data[threadIdx.x * K + k] = half_t(float(value(threadIdx.x, k)));
}

template <class TmaA, class TmaB>
__global__ void multiply(__grid_constant__ TmaA const tma_a, __grid_constant__ TmaB const tma_b, int* right) {
  extern __shared__ __align__(1024) char smem[];
  Shared& shared = *reinterpret_cast<Shared*>(smem);
  int const warp = cutlass::canonical_warp_idx_sync();
  Mma mma;
  auto blocks = tiled_divide(make_layout(Cluster{}), make_tile(Mma::AtomThrID{}));
  auto place = blocks.get_flat_coord(int(block_rank_in_cluster()));
  bool const leads = get<0>(place) == 0;
  auto block = mma.get_slice(get<0>(place));

  Loads::Params params;
  params.role = warp == 4 ? Loads::ThreadCategory::Producer : Loads::ThreadCategory::Consumer;
  params.is_leader = leads && threadIdx.x == 128;
  params.transaction_bytes = (128 + N) * 16 * sizeof(half_t);
  Loads loads(shared.loads, params, Cluster{});
  Sums::Params sum_params;
  sum_params.role = warp == 5 ? Sums::ThreadCategory::Producer : Sums::ThreadCategory::Consumer;
  sum_params.producer_arv_count = 1;
  sum_params.consumer_arv_count = 256;
  Sums ready(shared.sums, sum_params, Cluster{});
  TMEM::Allocator2Sm allocator;
  if (warp == 5) allocator.allocate(32, &shared.address);
  cluster_sync();

  Tensor sA = make_tensor(make_smem_ptr(shared.a), SmemA{});
  Tensor sB = make_tensor(make_smem_ptr(shared.b), SmemB{});
  Tensor sums = partition_fragment_C(mma, take<0, 2>(Tiler{}));
  sums.data() = shared.address;
  if (threadIdx.x == 128) {
    Tensor gA = block.partition_A(local_tile(tma_a.get_tma_tensor(make_shape(M, K)), select<0, 2>(Tiler{}), make_coord(get<1>(place), _)));
    Tensor gB = block.partition_B(local_tile(tma_b.get_tma_tensor(make_shape(2 * N, K)), select<1, 2>(Tiler{}), make_coord(_, _)));
    auto [fromA, toA] = tma_partition(tma_a, group_modes<0, 3>(sA), group_modes<0, 3>(gA));
    auto [fromB, toB] = tma_partition(tma_b, get<1>(place), Layout<_2>{}, group_modes<0, 3>(sB), group_modes<0, 3>(gB));
    auto state = cutlass::make_producer_start_state<Loads>();
    for (int i = 0; i < 6; ++i, ++state) {
      loads.producer_acquire(state);
      auto& barrier = *loads.producer_get_barrier(state);
      copy(tma_a.with(barrier), fromA(_, i % 3), toA(_, state.index()));
      copy(tma_b.with(barrier, create_tma_multicast_mask<1>(blocks, place)), fromB(_, i / 3, i % 3), toB(_, state.index()));
    }
    loads.producer_tail(state);
  } else if (warp == 5 && leads) {
    Loads::PipelineState state;
    auto filled = cutlass::make_producer_start_state<Sums>();
    for (int tile = 0; tile < 2; ++tile, ++filled) {
      ready.producer_acquire(filled);
      for (int k = 0; k < 3; ++k, ++state) {
        loads.consumer_wait(state);
        mma.accumulate_ = k == 0 ? UMMA::ScaleOut::Zero : UMMA::ScaleOut::One;
        gemm(mma, mma.make_fragment_A(sA)(_, _, 0, state.index()), mma.make_fragment_B(sB)(_, _, 0, state.index()), sums);
        loads.consumer_release(state);
      }
      ready.producer_commit(filled);
    }
    ready.producer_tail(filled);
  } else if (warp < 4) {
    auto load = make_tmem_copy(SM100_TMEM_LOAD_32dp32b16x{}, sums);
    auto slice = load.get_slice(threadIdx.x);
    Tensor places = slice.partition_D(block.partition_C(make_identity_tensor(take<0, 2>(Tiler{}))));
    Tensor values = make_tensor<float>(shape(places));
    Sums::PipelineState state;
    for (int tile = 0; tile < 2; ++tile, ++state) {
      ready.consumer_wait(state);
      copy(load, slice.partition_S(sums), values);
      cutlass::arch::fence_view_async_tmem_load();
      ready.consumer_release(state);
      for (int i = 0; i < size(values); i += 5) {
        int wanted = 0;
        for (int k = 0; k < K; ++k)
          wanted += value(128 * get<1>(place) + get<0>(places(i)), k) * value(N * tile + get<1>(places(i)), k);
        atomicAdd(right, int(values(i)) == wanted);
      }
    }
  }
  cluster_sync();
  if (warp == 5) allocator.free(shared.address, 32);
}

int main() {
  half_t* rows;
  int *device, right;
  cudaMalloc(&rows, sizeof(half_t) * M * K);
  cudaMalloc(&device, 4);
  cudaMemset(device, 0, 4);
  fill_rows<<<1, M>>>(rows);
  auto blocks = tiled_divide(make_layout(Cluster{}), make_tile(Mma::AtomThrID{}));
  auto first = [&](int count) { return make_tensor(make_gmem_ptr(rows), make_shape(count, K), LayoutRight{}); };
  auto tma_a = make_tma_atom_A_sm100(SM100_TMA_2SM_LOAD{}, first(M), SmemA{}(_, _, _, 0), Tiler{}, Mma{}, blocks);
  auto tma_b = make_tma_atom_B_sm100(SM100_TMA_2SM_LOAD_MULTICAST{}, first(2 * N), SmemB{}(_, _, _, 0), Tiler{}, Mma{}, blocks);
  cutlass::ClusterLaunchParams params{dim3(4), dim3(192), dim3(4), sizeof(Shared)};
  cutlass::launch_kernel_on_cluster(params, (void const*)multiply<decltype(tma_a), decltype(tma_b)>, tma_a, tma_b, device);
  cudaMemcpy(&right, device, 4, cudaMemcpyDeviceToHost);
  printf("%d of %d right\n", right, 4 * 128 * 2 * 4);
}
