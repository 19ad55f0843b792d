// C = A * B^T on Hopper's tensor cores: half inputs, float sums.
// A is M x K, B is N x K and C is M x N, all stored row after row.
//
// No thread ever holds a value of A or B:
//   global -> shared   TMA, a whole tile for each instruction   tT...
//   shared -> C        wgmma, which reads through descriptors   tM...
// One warp starts the copies, and two warpgroups multiply. They meet only
// at the two barriers of each stage.
//
// Compile for sm_90a. Usage: hopper-gemm [M N K]
#include <cstdio>
#include <cstdlib>

#include <cute/tensor.hpp>
#include <cutlass/arch/barrier.h>

using namespace cute;

constexpr int kStages = 3;
using TileA = Shape<_128, _64>;
using TileB = Shape<_128, _64>;
using TileC = Shape<_128, _128>;

// Rows of 128 bytes, in the swizzle that both TMA and wgmma know.
using SmemAtom = GMMA::Layout_K_SW128_Atom<half_t>;
using SmemA = decltype(tile_to_shape(SmemAtom{}, Shape<_128, _64, Int<kStages>>{}));
using SmemB = decltype(tile_to_shape(SmemAtom{}, Shape<_128, _64, Int<kStages>>{}));

// Each warpgroup takes 64 rows of C.
using Mma = decltype(make_tiled_mma(
    SM90_64x128x16_F32F16F16_SS<GMMA::Major::K, GMMA::Major::K>{},
    Layout<Shape<_2, _1, _1>>{}));
constexpr int kMultipliers = size(Mma{});
constexpr int kThreads = kMultipliers + 32;

struct Shared {
  // The swizzle acts on addresses, and repeats after 1024 bytes.
  alignas(1024) half_t a[cosize_v<SmemA>];
  alignas(1024) half_t b[cosize_v<SmemB>];
  // A stage is full once its bytes have arrived, and empty once all have read it.
  cutlass::arch::ClusterTransactionBarrier full[kStages];
  cutlass::arch::ClusterBarrier empty[kStages];
};

template <class TmaA, class TmaB>
__global__ __launch_bounds__(kThreads)
void gemm_kernel(__grid_constant__ TmaA const tma_a,
                 __grid_constant__ TmaB const tma_b,
                 float* c, int M, int N, int K) {
  // TMA takes coordinates, and not addresses.
  Tensor mA = tma_a.get_tma_tensor(make_shape(M, K));
  Tensor mB = tma_b.get_tma_tensor(make_shape(N, K));
  Tensor mC = make_tensor(make_gmem_ptr(c), make_shape(M, N), LayoutRight{});

  // This block's tile of C, and the strips of A and B that it needs.
  Tensor gA = local_tile(mA, TileA{}, make_coord(blockIdx.x, _));
  Tensor gB = local_tile(mB, TileB{}, make_coord(blockIdx.y, _));
  Tensor gC = local_tile(mC, TileC{}, make_coord(blockIdx.x, blockIdx.y));
  int const tiles = size<2>(gA);

  // A ring of stages in shared memory: (rows, K, stage).
  extern __shared__ __align__(1024) char smem[];
  Shared& shared = *reinterpret_cast<Shared*>(smem);
  Tensor sA = make_tensor(make_smem_ptr(shared.a), SmemA{});
  Tensor sB = make_tensor(make_smem_ptr(shared.b), SmemB{});

  // Global to shared: ((box, boxes), tile or stage).
  auto [tTgA, tTsA] = tma_partition(tma_a, group_modes<0, 2>(sA), group_modes<0, 2>(gA));
  auto [tTgB, tTsB] = tma_partition(tma_b, group_modes<0, 2>(sB), group_modes<0, 2>(gB));
  constexpr int bytes = (size(TileA{}) + size(TileB{})) * sizeof(half_t);

  if (threadIdx.x == 0) {
    for (int stage = 0; stage < kStages; ++stage) {
      shared.full[stage].init(1);
      shared.empty[stage].init(kMultipliers);
    }
    cutlass::arch::fence_barrier_init();
  }
  __syncthreads();

  if (threadIdx.x == kMultipliers) {
    for (int k = 0; k < tiles; ++k) {
      // A barrier's phase flips with each lap round the ring.
      int stage = k % kStages;
      int lap = k / kStages;
      if (lap > 0) shared.empty[stage].wait((lap - 1) % 2);

      shared.full[stage].arrive_and_expect_tx(bytes);
      auto& arrived = reinterpret_cast<uint64_t&>(shared.full[stage]);
      copy(tma_a.with(arrived), tTgA(_, k), tTsA(_, stage));
      copy(tma_b.with(arrived), tTgB(_, k), tTsB(_, stage));
    }
  } else if (threadIdx.x < kMultipliers) {
    // One descriptor for each instruction: (1, rows, K step, stage).
    Mma mma;
    auto my_mma = mma.get_slice(threadIdx.x);
    Tensor tMdA = my_mma.partition_fragment_A(sA);
    Tensor tMdB = my_mma.partition_fragment_B(sB);
    Tensor tMgC = my_mma.partition_C(gC);
    Tensor tMrC = my_mma.make_fragment_C(tMgC);
    clear(tMrC);

    for (int k = 0; k < tiles; ++k) {
      int stage = k % kStages;
      shared.full[stage].wait(k / kStages % 2);

      warpgroup_fence_operand(tMrC);
      warpgroup_arrive();
      gemm(mma, tMdA(_, _, _, stage), tMdB(_, _, _, stage), tMrC);
      warpgroup_commit_batch();

      // wgmma goes on reading the stage until it is waited for.
      warpgroup_wait<0>();
      warpgroup_fence_operand(tMrC);
      shared.empty[stage].arrive();
    }

    copy(tMrC, tMgC);
  }
}

// Small whole numbers, so that every product and sum is exact.
__global__ void fill_kernel(half_t* data, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) data[i] = half_t(float(i % 7 - 3));
}

void run_gemm(half_t const* a, half_t const* b, float* c, int M, int N, int K) {
  // An atom holds the tensor's address and extents, and the box that one instruction moves.
  Tensor mA = make_tensor(make_gmem_ptr(a), make_shape(M, K), LayoutRight{});
  Tensor mB = make_tensor(make_gmem_ptr(b), make_shape(N, K), LayoutRight{});
  auto tma_a = make_tma_atom(SM90_TMA_LOAD{}, mA, SmemA{}(_, _, 0), TileA{});
  auto tma_b = make_tma_atom(SM90_TMA_LOAD{}, mB, SmemB{}(_, _, 0), TileB{});

  auto kernel = gemm_kernel<decltype(tma_a), decltype(tma_b)>;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
  dim3 grid(M / size<0>(TileC{}), N / size<1>(TileC{}));
  kernel<<<grid, kThreads, sizeof(Shared)>>>(tma_a, tma_b, c, M, N, K);
}

int main(int argc, char** argv) {
  int M = argc > 1 ? atoi(argv[1]) : 256;
  int N = argc > 2 ? atoi(argv[2]) : 256;
  int K = argc > 3 ? atoi(argv[3]) : 320;

  // TMA gives zeros past the end of K, but its rows must be multiples of 16 bytes.
  if (M <= 0 || N <= 0 || K <= 0 || M % 128 || N % 128 || K % 8) {
    printf("M and N must be multiples of 128, and K of 8.\n");
    return 1;
  }

  half_t* a;
  half_t* b;
  float* c;
  cudaMalloc(&a, sizeof(half_t) * M * K);
  cudaMalloc(&b, sizeof(half_t) * N * K);
  cudaMalloc(&c, sizeof(float) * M * N);
  fill_kernel<<<ceil_div(M * K, 256), 256>>>(a, M * K);
  fill_kernel<<<ceil_div(N * K, 256), 256>>>(b, N * K);

  printf("C (%d x %d) = A (%d x %d) * B^T (%d x %d)\n", M, N, M, K, K, N);
  run_gemm(a, b, c, M, N, K);

  cudaError_t status = cudaDeviceSynchronize();
  if (status != cudaSuccess) {
    printf("CUDA error: %s\n", cudaGetErrorString(status));
    return 1;
  }

  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
  return 0;
}
