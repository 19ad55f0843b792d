// Block-scaled tcgen05 MMAs: tcgen05.cp brings the scale factors into tensor memory.
#include <cstdio>

#include <cute/tensor.hpp>
#include <cute/arch/tmem_allocator_sm100.hpp>
#include <cutlass/arch/barrier.h>

using namespace cute;
using UMMA::Major;

constexpr int M = 128, N = 128;

__host__ __device__ int value(int row, int k) { return (row * 3 + k * 5 + row * k) % 7 - 3; }
__host__ __device__ int factor(int row, int block) { return 1 << (row / 3 + block) % 3; }

// One operand is both A and B. It has four factors in each row, in CUTLASS's blocks of 512 bytes.
template <class Op, class SF, int Vector>
__global__ void multiply(int* results) {
  auto mma = make_tiled_mma(Op{});
  using T = typename decltype(mma)::ValTypeA;
  constexpr int K = 4 * Vector, steps = K / tile_size<2>(mma);
  __shared__ alignas(1024) uint8_t operand[M * K * sizeof_bits_v<T> / 8];
  __shared__ alignas(128) uint8_t factors[512];
  __shared__ uint64_t done;
  __shared__ uint32_t address;
  TMEM::Allocator1Sm allocator;
  if (threadIdx.x < 32) allocator.allocate(256, &address);
  if (threadIdx.x == 0) initialize_barrier(done, 1);

  Tensor sA = make_tensor(make_smem_ptr<T>(operand), UMMA::tile_to_mma_shape(UMMA::Layout_K_SW32_Atom<T>{}, partition_shape_A(mma, Shape<_128, Int<K>>{})));
  using Rows = Shape<Shape<_32, _4>, _1>;
  Tensor sF = make_tensor(make_smem_ptr<SF>(factors),
                          Layout<Shape<Shape<Rows, Shape<Int<Vector>, Int<4 / steps>>>, _1, Int<steps>>,
                                 Stride<Stride<Stride<Stride<_16, _4>, _0>, Stride<_0, _1>>, _0, Int<4 / steps>>>{});
  for (int k = 0; k < K; ++k) sA(threadIdx.x + M * k) = T(float(value(threadIdx.x, k)));
  for (int i = 0; i < 4; ++i) sF(threadIdx.x + M * Vector * i) = SF(float(factor(threadIdx.x, i)));
  cutlass::arch::fence_view_async_shared();
  __syncthreads();

  Tensor sums = partition_fragment_C(mma, Shape<_128, _128>{});
  Tensor tFA = make_tensor<typename decltype(mma)::FrgTypeSFA>(shape(sF));
  Tensor tFB = make_tensor<typename decltype(mma)::FrgTypeSFB>(shape(sF));
  sums.data() = address;
  tFA.data() = address + 128;
  tFB.data() = address + 160;
  if (threadIdx.x < 32) {
    auto bring = [&](auto target) {
      using Copy = SM100_UTCCP_4x32dp128bit_1cta;
      Tensor to = make_tensor(target.data(), filter_zeros(target.layout()));
      auto tiled = make_utccp_copy(Copy{}, to);
      auto slice = tiled.get_slice(0);
      Tensor from = get_utccp_smem_desc_tensor<Copy>(slice.partition_S(make_tensor(sF.data(), filter_zeros(sF.layout()))));
      if (elect_one_sync()) copy(tiled, from, slice.partition_D(to));
    };
    bring(tFA);
    bring(tFB);
    Tensor fA = mma.make_fragment_A(sA);
    Tensor fB = mma.make_fragment_B(sA);
    for (int k = 0; k < steps; ++k) {
      auto accumulates = k == 0 ? UMMA::ScaleOut::Zero : UMMA::ScaleOut::One;
      gemm(mma.with(accumulates, tFA(_, _, k), tFB(_, _, k)), fA(_, _, k), fB(_, _, k), sums);
    }
    cutlass::arch::umma_arrive(&done);
  }
  wait_barrier(done, 0);

  auto load = make_tmem_copy(SM100_TMEM_LOAD_32dp32b128x{}, sums);
  auto slice = load.get_slice(threadIdx.x);
  Tensor values = make_tensor<float>(shape(slice.partition_D(make_identity_tensor(shape(sums)))));
  copy(load, slice.partition_S(sums), values);
  cutlass::arch::fence_view_async_tmem_load();
  for (int n = 0; n < N; n += 17) {
    int wanted = 0;
    for (int k = 0; k < K; ++k)
      wanted += value(threadIdx.x, k) * factor(threadIdx.x, k / Vector) * value(n, k) * factor(n, k / Vector);
    atomicAdd(results, int(values(n)) == wanted);
  }
  __syncthreads();
  if (threadIdx.x < 32) allocator.free(address, 256);
}

template <class Op, class SF, int Vector>
void test(char const* name) {
  int *device, right;
  cudaMalloc(&device, 4);
  cudaMemset(device, 0, 4);
  multiply<Op, SF, Vector><<<1, 128>>>(device);
  cudaMemcpy(&right, device, 4, cudaMemcpyDeviceToHost);
  printf("%s: %d of %d right\n", name, right, M * 8);
}

int main() {
  using E4 = float_e4m3_t;
  using E2 = float_e2m1_t;
  test<SM100_MMA_MXF8F6F4_SS<E4, E4, float, float_ue8m0_t, M, N, Major::K, Major::K>, float_ue8m0_t, 32>("MXFP8");
  test<SM100_MMA_MXF4_SS<E2, E2, float, float_ue4m3_t, M, N, 16, Major::K, Major::K>, float_ue4m3_t, 16>("NVFP4");
}
