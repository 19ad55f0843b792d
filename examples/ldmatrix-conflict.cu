// C = A * B^T for one 32x32 tile, with K = 64.
//
// A row of 64 halves is 128 bytes, so every row starts in
// bank 0. That suits cp.async, which fills whole rows. But
// ldmatrix takes 16 bytes from each of eight rows, and they
// all fall in the same four banks.
#include <cute/tensor.hpp>
using namespace cute;

using TileShape = Shape<_32, _64>;
using SmemLayout = Layout<TileShape, Stride<_64, _1>>;

__global__ void multiply(half_t const* a, half_t const* b, float* c) {
  Tensor gA = make_tensor(make_gmem_ptr(a), TileShape{}, LayoutRight{});
  Tensor gB = make_tensor(make_gmem_ptr(b), TileShape{}, LayoutRight{});
  Tensor gC = make_tensor(make_gmem_ptr(c), Shape<_32, _32>{}, LayoutRight{});

  __shared__ __align__(128) half_t smem_a[cosize_v<SmemLayout>];
  __shared__ __align__(128) half_t smem_b[cosize_v<SmemLayout>];
  Tensor sA = make_tensor(make_smem_ptr(smem_a), SmemLayout{});
  Tensor sB = make_tensor(make_smem_ptr(smem_b), SmemLayout{});

  // Global to shared: eight threads fetch one row.
  auto fetch = make_tiled_copy(
      Copy_Atom<SM80_CP_ASYNC_CACHEALWAYS<uint128_t>, half_t>{},
      Layout<Shape<_16, _8>, Stride<_8, _1>>{},
      Layout<Shape<_1, _8>>{});
  auto my_fetch = fetch.get_slice(threadIdx.x);
  Tensor tGgA = my_fetch.partition_S(gA);
  Tensor tGsA = my_fetch.partition_D(sA);
  Tensor tGgB = my_fetch.partition_S(gB);
  Tensor tGsB = my_fetch.partition_D(sB);
  copy(fetch, tGgA, tGsA);
  copy(fetch, tGgB, tGsB);
  cp_async_fence();
  cp_async_wait<0>();
  __syncthreads();

  // Shared to registers, as the MMA wants them.
  auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{},
                            Layout<Shape<_2, _2>>{},
                            Tile<_32, _32, _16>{});
  auto my_mma = mma.get_slice(threadIdx.x);
  Tensor tMrA = my_mma.partition_fragment_A(sA);
  Tensor tMrB = my_mma.partition_fragment_B(sB);

  using Load = Copy_Atom<SM75_U32x4_LDSM_N, half_t>;
  auto load_a = make_tiled_copy_A(Load{}, mma);
  auto load_b = make_tiled_copy_B(Load{}, mma);
  auto my_a = load_a.get_slice(threadIdx.x);
  auto my_b = load_b.get_slice(threadIdx.x);
  Tensor tLsA = my_a.partition_S(sA);
  Tensor tLsB = my_b.partition_S(sB);
  Tensor tLrA = my_a.retile_D(tMrA);
  Tensor tLrB = my_b.retile_D(tMrB);
  copy(load_a, tLsA, tLrA);
  copy(load_b, tLsB, tLrB);

  Tensor tMgC = my_mma.partition_C(gC);
  Tensor tMrC = my_mma.make_fragment_C(tMgC);
  clear(tMrC);
  gemm(mma, tMrA, tMrB, tMrC);
  copy(tMrC, tMgC);
}

int main() {
  half_t *a, *b;
  float* c;
  cudaMalloc(&a, 32 * 64 * sizeof(half_t));
  cudaMalloc(&b, 32 * 64 * sizeof(half_t));
  cudaMalloc(&c, 32 * 32 * sizeof(float));
  multiply<<<1, 128>>>(a, b, c);
  cudaDeviceSynchronize();
}
