// C = A * B^T with specialised warps: half inputs, float sums.
// A is M x K, B is N x K and C is M x N, all stored row after row.
//
// One warp only fetches, and four only multiply. They never meet at
// __syncthreads. Each stage of a ring in shared memory has two mbarriers:
//   full     the producer's copies have landed, so the consumers may read
//   empty    the consumers have read it, so the producer may overwrite it
// Press Execute. Then drop an arrive to see a deadlock, or a wait to see a race.
//
// Usage: producer-consumer [M N K]
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include <cute/tensor.hpp>

using namespace cute;

constexpr int kStages = 2;
constexpr int kConsumers = 128;
constexpr int kProducers = 32;

using BlockTile = Shape<_64, _64, _32>;
using SmemAtom = decltype(composition(
    Swizzle<2, 3, 3>{}, Layout<Shape<_8, _32>, Stride<_32, _1>>{}));
using Ring = decltype(tile_to_shape(SmemAtom{}, Shape<_64, _32, Int<kStages>>{}));

__device__ void init(uint64_t* barrier, int arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;"
               :: "r"(cast_smem_ptr_to_uint(barrier)), "r"(arrivals) : "memory");
}

__device__ void arrive(uint64_t* barrier) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];"
               :: "r"(cast_smem_ptr_to_uint(barrier)) : "memory");
}

// Arrives later, when this thread's copies so far have landed.
__device__ void arrive_after_copies(uint64_t* barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];"
               :: "r"(cast_smem_ptr_to_uint(barrier)) : "memory");
}

// Waits until the barrier's phase of that number has ended.
__device__ void wait_for(uint64_t* barrier, int phase) {
  asm volatile("{ .reg .pred done;\n"
               "again: mbarrier.test_wait.parity.shared.b64 done, [%0], %1;\n"
               "@!done bra again; }"
               :: "r"(cast_smem_ptr_to_uint(barrier)), "r"(phase & 1) : "memory");
}

__global__ __launch_bounds__(kConsumers + kProducers)
void specialised_gemm(half_t const* a, half_t const* b, float* c,
                      int M, int N, int K) {
  Tensor mA = make_tensor(make_gmem_ptr(a), make_shape(M, K), LayoutRight{});
  Tensor mB = make_tensor(make_gmem_ptr(b), make_shape(N, K), LayoutRight{});
  Tensor mC = make_tensor(make_gmem_ptr(c), make_shape(M, N), LayoutRight{});

  auto place = make_coord(blockIdx.x, blockIdx.y, _);
  Tensor gA = local_tile(mA, BlockTile{}, place, Step<_1, X, _1>{});
  Tensor gB = local_tile(mB, BlockTile{}, place, Step<X, _1, _1>{});
  Tensor gC = local_tile(mC, BlockTile{}, place, Step<_1, _1, X>{});
  int const tiles = size<2>(gA);

  __shared__ __align__(16) half_t smem_a[cosize_v<Ring>];
  __shared__ __align__(16) half_t smem_b[cosize_v<Ring>];
  Tensor sA = make_tensor(make_smem_ptr(smem_a), Ring{});
  Tensor sB = make_tensor(make_smem_ptr(smem_b), Ring{});

  __shared__ uint64_t full[kStages];
  __shared__ uint64_t empty[kStages];
  if (threadIdx.x < kStages) {
    init(&full[threadIdx.x], kProducers);
    init(&empty[threadIdx.x], kConsumers);
  }
  __syncthreads();

  if (threadIdx.x >= kConsumers) {
    // The producer. Four threads fetch one row, 16 bytes each.
    auto fetch = make_tiled_copy(
        Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>, half_t>{},
        Layout<Shape<_8, _4>, Stride<_4, _1>>{}, Layout<Shape<_1, _8>>{});
    auto my_fetch = fetch.get_slice(threadIdx.x % kProducers);
    Tensor tGgA = my_fetch.partition_S(gA);
    Tensor tGsA = my_fetch.partition_D(sA);
    Tensor tGgB = my_fetch.partition_S(gB);
    Tensor tGsB = my_fetch.partition_D(sB);

    for (int k = 0; k < tiles; ++k) {
      int stage = k % kStages;
      // The first time round the ring, every stage is free.
      if (k >= kStages) wait_for(&empty[stage], k / kStages - 1);
      copy(fetch, tGgA(_, _, _, k), tGsA(_, _, _, stage));
      copy(fetch, tGgB(_, _, _, k), tGsB(_, _, _, stage));
      arrive_after_copies(&full[stage]);
    }
    // A thread must not exit with copies in flight.
    cp_async_wait<0>();
  } else {
    // The consumers: 2 x 2 warps.
    auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{},
                              Layout<Shape<_2, _2>>{}, Tile<_32, _32, _16>{});
    auto my_mma = mma.get_slice(threadIdx.x);
    Tensor tMrA = my_mma.partition_fragment_A(sA(_, _, 0));
    Tensor tMrB = my_mma.partition_fragment_B(sB(_, _, 0));
    Tensor tMgC = my_mma.partition_C(gC);
    Tensor tMrC = my_mma.make_fragment_C(tMgC);
    clear(tMrC);

    Copy_Atom<SM75_U32x4_LDSM_N, half_t> ldmatrix;
    auto load_a = make_tiled_copy_A(ldmatrix, mma);
    auto load_b = make_tiled_copy_B(ldmatrix, mma);
    Tensor tLsA = load_a.get_slice(threadIdx.x).partition_S(sA);
    Tensor tLrA = load_a.get_slice(threadIdx.x).retile_D(tMrA);
    Tensor tLsB = load_b.get_slice(threadIdx.x).partition_S(sB);
    Tensor tLrB = load_b.get_slice(threadIdx.x).retile_D(tMrB);

    for (int k = 0; k < tiles; ++k) {
      int stage = k % kStages;
      wait_for(&full[stage], k / kStages);
      copy(load_a, tLsA(_, _, _, stage), tLrA);
      copy(load_b, tLsB(_, _, _, stage), tLrB);
      arrive(&empty[stage]);
      gemm(mma, tMrA, tMrB, tMrC);
    }
    copy(tMrC, tMgC);
  }
}

// Small whole numbers, so that every product and sum is exact.
__global__ void fill_kernel(half_t* data, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) data[i] = half_t(float(i % 7 - 3));
}

int main(int argc, char** argv) {
  int M = argc > 1 ? atoi(argv[1]) : 128;
  int N = argc > 2 ? atoi(argv[2]) : 128;
  int K = argc > 3 ? atoi(argv[3]) : 192;

  // The kernel checks no bounds, so the tiles must fit exactly.
  if (M <= 0 || N <= 0 || K <= 0 || M % 64 || N % 64 || K % 32) {
    printf("M and N must be multiples of 64, and K of 32.\n");
    return 1;
  }

  half_t *a, *b;
  float* c;
  cudaMalloc(&a, sizeof(half_t) * M * K);
  cudaMalloc(&b, sizeof(half_t) * N * K);
  cudaMalloc(&c, sizeof(float) * M * N);
  fill_kernel<<<ceil_div(M * K, 256), 256>>>(a, M * K);
  fill_kernel<<<ceil_div(N * K, 256), 256>>>(b, N * K);
  specialised_gemm<<<dim3(M / 64, N / 64), kConsumers + kProducers>>>(a, b, c, M, N, K);

  cudaError_t status = cudaDeviceSynchronize();
  if (status != cudaSuccess) {
    printf("CUDA error: %s\n", cudaGetErrorString(status));
    return 1;
  }
  printf("C is %d x %d.\n", M, N);
  return 0;
}
