#include <cute/tensor.hpp>
#include "hopper.cuh"

namespace cute {
struct OwnMma {
  using DRegisters = float[4];
  using ARegisters = uint32_t[2];
  using BRegisters = uint32_t[1];
  using CRegisters = float[4];
  // It takes the two rows of A in the other order, and so gives those of C in the other order too.
  __device__ static void fma(float& d0, float& d1, float& d2, float& d3, uint32_t const& a0, uint32_t const& a1, uint32_t const& b0,
                             float const& c0, float const& c1, float const& c2, float const& c3) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%2,%3,%0,%1}, {%5,%4}, {%6}, {%9,%10,%7,%8};"
        : "=f"(d0), "=f"(d1), "=f"(d2), "=f"(d3) : "r"(a0), "r"(a1), "r"(b0), "f"(c0), "f"(c1), "f"(c2), "f"(c3));
  }
};
template <> struct MMA_Traits<OwnMma> : MMA_Traits<SM80_16x8x8_F32F16F16F32_TN> {
  using CLayout = Layout<Shape<Shape<_4, _8>, Shape<_2, _2>>, Stride<Stride<_32, _1>, Stride<_16, _8>>>;
};

struct OwnLoad {
  using SRegisters = uint128_t[1];
  using DRegisters = uint32_t[2];
  __device__ static void copy(uint128_t const& row, uint32_t& d0, uint32_t& d1) {
    asm volatile("ldmatrix.sync.aligned.x2.m8n8.shared.b16 {%0, %1}, [%2];" : "=r"(d0), "=r"(d1) : "r"(cast_smem_ptr_to_uint(&row)));
  }
};
template <> struct Copy_Traits<OwnLoad> {
  using ThrID = Layout<_32>;
  using SrcLayout = Layout<Shape<Shape<_16, _2>, _128>, Stride<Stride<_128, _0>, _1>>;
  using DstLayout = Layout<Shape<_32, Shape<_32, _2>>, Stride<_32, Stride<_1, _1024>>>;
  using RefLayout = DstLayout;
};
}  // namespace cute
using namespace cute;

__global__ void own() {
  __shared__ __align__(16) half_t s[32 * 16];
  for (int i = threadIdx.x; i < 512; i += 32) s[i] = half_t(float(small(i)));
  __syncthreads();
  Tensor sA = make_tensor(make_smem_ptr(s), Shape<_16, _16>{}, LayoutRight{});
  Tensor sB = make_tensor(make_smem_ptr(s + 256), Shape<_16, _16>{}, LayoutRight{});
  auto mma = make_tiled_mma(OwnMma{});
  auto mine = mma.get_slice(threadIdx.x);
  Tensor a = mine.partition_fragment_A(sA);
  Tensor b = mine.partition_fragment_B(sB);
  Tensor c = partition_fragment_C(mma, Shape<_16, _16>{});
  auto load = make_tiled_copy_A(Copy_Atom<OwnLoad, half_t>{}, mma);
  copy(load, load.get_slice(threadIdx.x).partition_S(sA), load.get_slice(threadIdx.x).retile_D(a));
  copy(mine.partition_B(sB), b);
  clear(c);
  gemm(mma, a, b, c);
  uint64_t all = 0;
  for (int i = 0; i < size(c); i++) all = all * 1021 + int(c(i));
  show("own atoms", all);
}

__global__ void bare(__grid_constant__ CUtensorMap const map, uint32_t* out) {
  __shared__ __align__(1024) half s[80 * 64];
  __shared__ uint64_t barrier;
  int t = threadIdx.x;
  if (t == 0) {
    initBarrier(&barrier, 1);
    expectBytes(&barrier, sizeof s);
    SM90_TMA_LOAD_2D::copy(&map, &barrier, uint64_t(TMA::CacheHintSm90::EVICT_NORMAL), s, 0, 0);
  }
  __syncthreads();
  waitFor(&barrier, 0);
  uint32_t a[4], b[2];
  float d[4] = {1, 2, 3, 4}, e[4] = {5, 6, 7, 8};
  SM75_U32x4_LDSM_N::copy(*reinterpret_cast<uint128_t*>(s + 8 * t), a[0], a[1], a[2], a[3]);
  SM75_U16x4_LDSM_T::copy(*reinterpret_cast<uint128_t*>(s + 16 * t), b[0], b[1]);
  SM80_16x8x16_F32F16F16F32_TN::fma(d[0], d[1], d[2], d[3], a[0], a[1], a[2], a[3], b[0], b[1], d[0], d[1], d[2], d[3]);
  for (float& x : e) warpgroup_fence_operand(x);
  warpgroup_arrive();
  SM90_64x8x16_F32F16F16_SS<GMMA::Major::K, GMMA::Major::K>::fma(descriptor(s, 16, 1024, 1), descriptor(s + 4096, 16, 1024, 1), e[0], e[1], e[2], e[3]);
  warpgroup_commit_batch();
  warpgroup_wait<0>();
  for (float& x : e) warpgroup_fence_operand(x);
  for (int i = 0; i < 4; i++) out[4 * t + i] = int(1000 * d[i] + e[i]);
}

int main() {
  own<<<1, 32>>>();
  cudaDeviceSynchronize();
  uint32_t* out;
  cudaMalloc(&out, 2048);
  half* in = onDevice<half>(80 * 64, [](int i) { return half(float(small(i))); });
  bare<<<1, 128>>>(mapOf(in, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, 64, 80, 64, 80, CU_TENSOR_MAP_SWIZZLE_128B), out);
  showWords("bare registers", out, 512);
}
