// C = A * B^T on Ampere's tensor cores: half inputs, float sums.
// A is M x K, B is N x K and C is M x N, all stored row after row.
//
// Data moves in three steps, each with its own split among the threads:
//   global -> shared      cp.async, several K tiles ahead    tG...
//   shared -> registers   ldmatrix, one K step ahead         tL...
//   registers -> C        mma                                tM...
//
// Usage: pipelined-gemm [M N K]
#include <cstdio>
#include <cstdlib>

#include <cute/tensor.hpp>

using namespace cute;

// Everything that is fixed at compile time.
template <int TileM, int TileN, int Stages>
struct Plan {
  static constexpr int kStages = Stages;
  static constexpr int kTileK = 32;
  using BlockTile = Shape<Int<TileM>, Int<TileN>, Int<kTileK>>;

  // A row of 32 halves spans half of the banks, so unswizzled, every second
  // row of an ldmatrix would collide. The swizzle reorders each row's four
  // 16-byte pieces, and eight rows then cover all 32 banks.
  using SmemAtom = decltype(composition(
      Swizzle<2, 3, 3>{}, Layout<Shape<_8, _32>, Stride<_32, _1>>{}));
  using SmemA = decltype(tile_to_shape(
      SmemAtom{}, Shape<Int<TileM>, Int<kTileK>, Int<Stages>>{}));
  using SmemB = decltype(tile_to_shape(
      SmemAtom{}, Shape<Int<TileN>, Int<kTileK>, Int<Stages>>{}));

  // Four threads fetch one row, 16 bytes each.
  using Fetch = decltype(make_tiled_copy(
      Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>, half_t>{},
      Layout<Shape<_32, _4>, Stride<_4, _1>>{},
      Layout<Shape<_1, _8>>{}));

  // 2x2 warps. N is widened to 32 so that B also fills an x4 ldmatrix.
  using Mma = decltype(make_tiled_mma(
      SM80_16x8x16_F32F16F16F32_TN{},
      Layout<Shape<_2, _2>>{},
      Tile<_32, _32, _16>{}));
  using Load = Copy_Atom<SM75_U32x4_LDSM_N, half_t>;

  static constexpr int kThreads = size(Mma{});
  static constexpr int kSmemBytes =
      (cosize_v<SmemA> + cosize_v<SmemB>) * sizeof(half_t);
};

template <class P>
__global__ __launch_bounds__(P::kThreads)
void gemm_kernel(half_t const* a, half_t const* b, float* c,
                 int M, int N, int K) {
  Tensor mA = make_tensor(make_gmem_ptr(a), make_shape(M, K), LayoutRight{});
  Tensor mB = make_tensor(make_gmem_ptr(b), make_shape(N, K), LayoutRight{});
  Tensor mC = make_tensor(make_gmem_ptr(c), make_shape(M, N), LayoutRight{});

  // This block's tile of C, and the strips of A and B that it needs.
  typename P::BlockTile tile;
  Tensor gA = local_tile(mA, select<0, 2>(tile), make_coord(blockIdx.x, _));
  Tensor gB = local_tile(mB, select<1, 2>(tile), make_coord(blockIdx.y, _));
  Tensor gC = local_tile(mC, select<0, 1>(tile),
                         make_coord(blockIdx.x, blockIdx.y));

  // A ring of stages in shared memory: (rows, K, stage).
  extern __shared__ __align__(16) char smem[];
  half_t* smem_a = reinterpret_cast<half_t*>(smem);
  half_t* smem_b = smem_a + cosize_v<typename P::SmemA>;
  Tensor sA = make_tensor(make_smem_ptr(smem_a), typename P::SmemA{});
  Tensor sB = make_tensor(make_smem_ptr(smem_b), typename P::SmemB{});

  // Global to shared: (vector, rows, K, tile or stage).
  typename P::Fetch fetch;
  auto my_fetch = fetch.get_slice(threadIdx.x);
  Tensor tGgA = my_fetch.partition_S(gA);
  Tensor tGsA = my_fetch.partition_D(sA);
  Tensor tGgB = my_fetch.partition_S(gB);
  Tensor tGsB = my_fetch.partition_D(sB);

  // The MMA's registers: (one instruction's values, rows, K step).
  typename P::Mma mma;
  auto my_mma = mma.get_slice(threadIdx.x);
  Tensor tMrA = my_mma.partition_fragment_A(sA(_, _, 0));
  Tensor tMrB = my_mma.partition_fragment_B(sB(_, _, 0));
  Tensor tMgC = my_mma.partition_C(gC);
  Tensor tMrC = my_mma.make_fragment_C(tMgC);
  clear(tMrC);

  // Shared to registers. retile_D regroups the MMA's registers for ldmatrix.
  auto load_a = make_tiled_copy_A(typename P::Load{}, mma);
  auto load_b = make_tiled_copy_B(typename P::Load{}, mma);
  auto my_load_a = load_a.get_slice(threadIdx.x);
  auto my_load_b = load_b.get_slice(threadIdx.x);
  Tensor tLsA = my_load_a.partition_S(sA);
  Tensor tLrA = my_load_a.retile_D(tMrA);
  Tensor tLsB = my_load_b.partition_S(sB);
  Tensor tLrB = my_load_b.retile_D(tMrB);

  int const tiles = size<2>(gA);
  constexpr int steps = decltype(size<2>(tMrA))::value;

  // Starts the copy of one K tile. Past the last tile it commits an empty
  // group, so that the wait below always counts the same number of groups.
  auto start_fetch = [&](int k_tile) {
    if (k_tile < tiles) {
      int slot = k_tile % P::kStages;
      copy(fetch, tGgA(_, _, _, k_tile), tGsA(_, _, _, slot));
      copy(fetch, tGgB(_, _, _, k_tile), tGsB(_, _, _, slot));
    }
    cp_async_fence();
  };

  // Fill all stages but one.
  CUTE_UNROLL
  for (int ahead = 0; ahead < P::kStages - 1; ++ahead) {
    start_fetch(ahead);
  }

  for (int k = 0; k < tiles; ++k) {
    // After the wait, this thread's part of tile k has landed. After the
    // barrier everyone's has, and nobody still reads tile k - 1,
    // so its stage is free for the next fetch.
    cp_async_wait<P::kStages - 2>();
    __syncthreads();
    start_fetch(k + P::kStages - 1);

    int stage = k % P::kStages;
    Tensor tLsA_now = tLsA(_, _, _, stage);
    Tensor tLsB_now = tLsB(_, _, _, stage);
    copy(load_a, tLsA_now(_, _, 0), tLrA(_, _, 0));
    copy(load_b, tLsB_now(_, _, 0), tLrB(_, _, 0));

    CUTE_UNROLL
    for (int step = 0; step < steps; ++step) {
      // Load the next step's registers while the tensor cores work.
      if (step + 1 < steps) {
        copy(load_a, tLsA_now(_, _, step + 1), tLrA(_, _, step + 1));
        copy(load_b, tLsB_now(_, _, step + 1), tLrB(_, _, step + 1));
      }
      gemm(mma, tMrA(_, _, step), tMrB(_, _, step), tMrC);
    }
  }

  copy(tMrC, tMgC);
}

// Small whole numbers, so that every product and sum is exact.
__global__ void fill_kernel(half_t* data, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) data[i] = half_t(float(i % 7 - 3));
}

template <class P>
void run_gemm(half_t const* a, half_t const* b, float* c,
              int M, int N, int K) {
  typename P::BlockTile tile;
  dim3 grid(M / size<0>(tile), N / size<1>(tile));
  gemm_kernel<P><<<grid, P::kThreads, P::kSmemBytes>>>(a, b, c, M, N, K);
}

int main(int argc, char** argv) {
  int M = argc > 1 ? atoi(argv[1]) : 512;
  int N = argc > 2 ? atoi(argv[2]) : 512;
  int K = argc > 3 ? atoi(argv[3]) : 512;

  // The kernel checks no bounds, so the tiles must fit exactly.
  if (M <= 0 || N <= 0 || K <= 0 || M % 64 || N % 64 || K % 32) {
    printf("M and N must be multiples of 64, and K of 32.\n");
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
  run_gemm<Plan<64, 64, 3>>(a, b, c, M, N, K);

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
