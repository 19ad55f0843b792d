// tcgen05 MMAs of one SM and of two, with each way to lay C out in tensor memory and to read it back.
#include <cstdio>

#include <cute/tensor.hpp>
#include <cute/arch/tmem_allocator_sm100.hpp>
#include <cutlass/arch/barrier.h>
#include <cutlass/cluster_launch.hpp>

using namespace cute;
using UMMA::Major;

__host__ __device__ int value_a(int m, int k) { return (m * 3 + k * 5 + m * k) % 7 - 3; }
__host__ __device__ int value_b(int n, int k) { return (n * 2 + k + n * k * k) % 5 - 2; }

template <class Op, int K, class AtomA, class AtomB, class Load>
__global__ void multiply(int* results) {
  auto mma = make_tiled_mma(Op{});
  using A = typename decltype(mma)::ValTypeA;
  using B = typename decltype(mma)::ValTypeB;
  constexpr int M = tile_size<0>(mma), N = tile_size<1>(mma), blocks = size(mma);
  int const rank = block_rank_in_cluster();
  auto block = mma.get_slice(rank);
  Tensor cA = block.partition_A(make_identity_tensor(Shape<Int<M>, Int<K>>{}));
  Tensor cB = block.partition_B(make_identity_tensor(Shape<Int<N>, Int<K>>{}));
  Tensor cC = block.partition_C(make_identity_tensor(Shape<Int<M>, Int<N>>{}));

  extern __shared__ __align__(1024) char smem[];
  __shared__ uint64_t done;
  __shared__ uint32_t address;
  conditional_t<blocks == 1, TMEM::Allocator1Sm, TMEM::Allocator2Sm> allocator;
  if (threadIdx.x < 32) allocator.allocate(128, &address);
  if (threadIdx.x == 0) initialize_barrier(done, 1);
  __syncthreads();

  Tensor sB = make_tensor(make_smem_ptr((B*)smem), UMMA::tile_to_mma_shape(AtomB{}, shape(cB)));
  for (int i = threadIdx.x; i < size(sB); i += 128) sB(i) = B(float(value_b(get<0>(cB(i)), get<1>(cB(i)))));
  auto fA = [&] {
    if constexpr (is_same_v<AtomA, void>) {
      Tensor tA = block.make_fragment_A(shape(cA));
      tA.data() = address + 64;
      auto store = make_tmem_copy(SM100_TMEM_STORE_32dp32b8x{}, tA);
      Tensor places = store.get_slice(threadIdx.x).partition_S(cA);
      Tensor values = make_tensor<A>(shape(places));
      for (int i = 0; i < size(values); ++i) values(i) = A(float(value_a(get<0>(places(i)), get<1>(places(i)))));
      copy(store, values, store.get_slice(threadIdx.x).partition_D(tA));
      cutlass::arch::fence_view_async_tmem_store();
      return tA;
    } else {
      Tensor sA = make_tensor(make_smem_ptr((A*)(smem + 8192)), UMMA::tile_to_mma_shape(AtomA{}, shape(cA)));
      for (int i = threadIdx.x; i < size(sA); i += 128) sA(i) = A(float(value_a(get<0>(cA(i)), get<1>(cA(i)))));
      return block.make_fragment_A(sA);
    }
  }();
  Tensor fB = block.make_fragment_B(sB);
  Tensor sums = block.make_fragment_C(cC);
  sums.data() = address;
  cutlass::arch::fence_view_async_shared();
  cluster_sync();

  if (rank == 0 && threadIdx.x < 32) {
    mma.accumulate_ = UMMA::ScaleOut::Zero;
    for (int k = 0; k < size<2>(fB); ++k) {
      gemm(mma, fA(_, _, k), fB(_, _, k), sums);
      mma.accumulate_ = UMMA::ScaleOut::One;
    }
    if constexpr (blocks == 1) cutlass::arch::umma_arrive(&done);
    else cutlass::arch::umma_arrive_multicast_2x1SM(&done, 0b11);
  }
  wait_barrier(done, 0);

  auto load = make_tmem_copy(Load{}, sums);
  Tensor places = load.get_slice(threadIdx.x).partition_D(cC);
  Tensor values = make_tensor<typename decltype(mma)::ValTypeC>(shape(places));
  copy(load, load.get_slice(threadIdx.x).partition_S(sums), values);
  cutlass::arch::fence_view_async_tmem_load();
  int right = 0;
  for (int i = 0; i < size(values); ++i) {
    int wanted = 0;
    for (int k = 0; k < K; ++k) wanted += value_a(get<0>(places(i)), k) * value_b(get<1>(places(i)), k);
    right += int(values(i)) == wanted;
  }
  atomicAdd(results, right);
  cluster_sync();
  if (threadIdx.x < 32) allocator.free(address, 128);
}

template <class Op, int K, class AtomA, class AtomB, class Load>
void test(char const* name) {
  int *device, right;
  cudaMalloc(&device, 4);
  cudaMemset(device, 0, 4);
  auto mma = make_tiled_mma(Op{});
  cutlass::ClusterLaunchParams params{dim3(size(mma)), dim3(128), dim3(size(mma)), 24576};
  cutlass::launch_kernel_on_cluster(params, (void const*)multiply<Op, K, AtomA, AtomB, Load>, device);
  cudaMemcpy(&right, device, 4, cudaMemcpyDeviceToHost);
  printf("%s: %d of %d right\n", name, right, int(tile_size<0>(mma) * tile_size<1>(mma)));
}

int main() {
  using namespace UMMA;
  using H = half_t;
  test<SM100_MMA_F16BF16_SS<H, H, float, 128, 16, Major::K, Major::K>, 32, Layout_K_SW64_Atom<H>, Layout_K_INTER_Atom<H>,
       SM100_TMEM_LOAD_32dp32b4x>("128 rows");
  test<SM100_MMA_F16BF16_SS<H, H, float, 64, 16, Major::MN, Major::MN>, 16, Layout_MN_SW128_Atom<H>, Layout_MN_SW32_Atom<H>,
       SM100_TMEM_LOAD_16dp256b1x>("64 rows, MN-major");
  test<SM100_MMA_F16BF16_SS<H, H, H, 128, 16, Major::K, Major::K>, 16, Layout_K_SW32_Atom<H>, Layout_K_SW32_Atom<H>,
       SM100_TMEM_LOAD_16dp128b1x_16b>("half sums");
  test<SM100_MMA_TF32_SS<tfloat32_t, tfloat32_t, float, 64, 8, Major::MN, Major::K>, 8, Layout_MN_SW128_32B_Atom<tfloat32_t>,
       Layout_K_SW32_Atom<tfloat32_t>, SM100_TMEM_LOAD_16dp64b1x>("tf32");
  test<SM100_MMA_S8_SS<int8_t, int8_t, int32_t, 64, 8, Major::K, Major::K>, 32, Layout_K_SW32_Atom<int8_t>,
       Layout_K_INTER_Atom<int8_t>, SM100_TMEM_LOAD_16dp32b2x>("int8");
  test<SM100_MMA_F16BF16_TS<H, H, float, 128, 16, Major::K, Major::K>, 32, void, Layout_K_SW64_Atom<H>,
       SM100_TMEM_LOAD_32dp32b1x>("A in tensor memory");
  test<SM100_MMA_F16BF16_2x1SM_SS<H, H, float, 256, 32, Major::K, Major::K>, 16, Layout_K_SW32_Atom<H>, Layout_K_SW32_Atom<H>,
       SM100_TMEM_LOAD_32dp32b8x>("two SMs, 256 rows");
  test<SM100_MMA_F16BF16_2x1SM_SS<H, H, float, 128, 32, Major::K, Major::K>, 16, Layout_K_SW32_Atom<H>, Layout_K_SW32_Atom<H>,
       SM100_TMEM_LOAD_32dp32b8x>("two SMs, 128 rows");
}
