// C = A * B^T for any M, N and K, with plain multiply-adds.
// A is M x K, B is N x K and C is M x N, all stored row after row.
//
// At 130 x 70 x 33 no tile fits: the last ones hang over every edge. A tensor
// of coordinates, partitioned like the data, tells each thread which of its
// elements exist. Press Execute, and then drop a predicate or a barrier.
//
// Usage: predicated-gemm [M N K]
#include <cstdio>
#include <cstdlib>

#include <cute/tensor.hpp>

using namespace cute;

constexpr int kThreads = 128;
using BlockTile = Shape<_64, _32, _16>;

// Copies this thread's part of a tile. What lies outside the matrix becomes
// zero, which adds nothing to the sums.
template <class Source, class Where, class Target>
__device__ void fetch(Source const& from, Where const& where, Target& to,
                      int rows, int columns) {
  Tensor inside = make_tensor<bool>(shape(to));
  CUTE_UNROLL
  for (int i = 0; i < size(inside); ++i) {
    inside(i) = elem_less(where(i), make_coord(rows, columns));
  }
  clear(to);
  copy_if(inside, from, to);
}

__global__ __launch_bounds__(kThreads)
void predicated_gemm(float const* a, float const* b, float* c,
                     int M, int N, int K) {
  Tensor mA = make_tensor(make_gmem_ptr(a), make_shape(M, K), make_stride(K, _1{}));
  Tensor mB = make_tensor(make_gmem_ptr(b), make_shape(N, K), make_stride(K, _1{}));
  Tensor mC = make_tensor(make_gmem_ptr(c), make_shape(M, N), make_stride(N, _1{}));

  // This block's tiles, and the same tiles of coordinates.
  BlockTile tile;
  auto place = make_coord(blockIdx.x, blockIdx.y, _);
  Tensor gA = local_tile(mA, tile, place, Step<_1, X, _1>{});
  Tensor gB = local_tile(mB, tile, place, Step<X, _1, _1>{});
  Tensor gC = local_tile(mC, tile, place, Step<_1, _1, X>{});
  Tensor cA = local_tile(make_identity_tensor(shape(mA)), tile, place, Step<_1, X, _1>{});
  Tensor cB = local_tile(make_identity_tensor(shape(mB)), tile, place, Step<X, _1, _1>{});
  Tensor cC = local_tile(make_identity_tensor(shape(mC)), tile, place, Step<_1, _1, X>{});

  // The columns are padded so that the stores below hit 32 different banks.
  using SmemA = Layout<Shape<_64, _16>, Stride<_1, Int<66>>>;
  using SmemB = Layout<Shape<_32, _16>, Stride<_1, Int<34>>>;
  __shared__ float smem_a[cosize_v<SmemA>];
  __shared__ float smem_b[cosize_v<SmemB>];
  Tensor sA = make_tensor(make_smem_ptr(smem_a), SmemA{});
  Tensor sB = make_tensor(make_smem_ptr(smem_b), SmemB{});

  // For the copies, 16 neighbouring threads take one row.
  Layout<Shape<_8, _16>, Stride<_16, _1>> copiers;
  Tensor tGgA = local_partition(gA, copiers, threadIdx.x);
  Tensor tGcA = local_partition(cA, copiers, threadIdx.x);
  Tensor tGsA = local_partition(sA, copiers, threadIdx.x);
  Tensor tGgB = local_partition(gB, copiers, threadIdx.x);
  Tensor tGcB = local_partition(cB, copiers, threadIdx.x);
  Tensor tGsB = local_partition(sB, copiers, threadIdx.x);

  // For the product, each thread takes 8 x 2 cells of C.
  auto mma = make_tiled_mma(UniversalFMA<float>{},
                            Layout<Shape<_8, _16>, Stride<_16, _1>>{});
  auto my_mma = mma.get_slice(threadIdx.x);
  Tensor tMsA = my_mma.partition_A(sA);
  Tensor tMsB = my_mma.partition_B(sB);
  Tensor tMgC = my_mma.partition_C(gC);
  Tensor tMcC = my_mma.partition_C(cC);
  Tensor tMrC = my_mma.make_fragment_C(tMgC);
  clear(tMrC);

  for (int k = 0; k < size<2>(gA); ++k) {
    fetch(tGgA(_, _, k), tGcA(_, _, k), tGsA, M, K);
    fetch(tGgB(_, _, k), tGcB(_, _, k), tGsB, N, K);
    __syncthreads();  // The tiles are whole.
    gemm(mma, tMsA, tMsB, tMrC);
    __syncthreads();  // Nobody reads them any more.
  }

  CUTE_UNROLL
  for (int i = 0; i < size(tMrC); ++i) {
    if (elem_less(tMcC(i), make_coord(M, N))) tMgC(i) = tMrC(i);
  }
}

int main(int argc, char** argv) {
  int M = argc > 1 ? atoi(argv[1]) : 130;
  int N = argc > 2 ? atoi(argv[2]) : 70;
  int K = argc > 3 ? atoi(argv[3]) : 33;
  if (M <= 0 || N <= 0 || K <= 0) {
    printf("M, N and K must be positive.\n");
    return 1;
  }

  float *a, *b, *c;
  cudaMallocManaged(&a, sizeof(float) * M * K);
  cudaMallocManaged(&b, sizeof(float) * N * K);
  cudaMallocManaged(&c, sizeof(float) * M * N);

  // Small whole numbers, so that every product and sum is exact.
  for (int i = 0; i < M * K; ++i) a[i] = i % 7 - 3;
  for (int i = 0; i < N * K; ++i) b[i] = i % 5 - 2;

  BlockTile tile;
  dim3 grid(ceil_div(M, size<0>(tile)), ceil_div(N, size<1>(tile)));
  predicated_gemm<<<grid, kThreads>>>(a, b, c, M, N, K);

  cudaError_t status = cudaDeviceSynchronize();
  if (status != cudaSuccess) {
    printf("CUDA error: %s\n", cudaGetErrorString(status));
    return 1;
  }
  printf("C is %d x %d.\n", M, N);
  return 0;
}
