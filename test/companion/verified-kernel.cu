// A kernel with no main, and one of each kind of declaration that Verify prints.
#include <cute/tensor.hpp>
using namespace cute;

template <int Rows>
struct Traits {
  static constexpr int kColumns = 2 * Rows;
  using Smem = decltype(composition(Swizzle<2, 0, 3>{}, Layout<Shape<Int<Rows>, Int<kColumns>>>{}));
};

template <class Whole>
__device__ constexpr auto column_of(Whole const& whole, int j) {
  auto column = whole(_, j);
  return column;
}

template <class T>
__global__ void stage(T const* in, int n) {
  extern __shared__ float buffer[];
  Tensor sA = make_tensor(make_smem_ptr(buffer), Traits<8>::Smem{});
  Tensor gA = make_tensor(make_gmem_ptr(in + 3), make_shape(n, n));
  auto [rows, columns] = shape(gA);
  Tensor tAsA = local_partition(sA, Layout<Shape<_4, _8>>{}, threadIdx.x);
  for (int k = 1; k < 3; ++k) {
    Tensor tile = local_tile(gA, Shape<_8, _8>{}, make_coord(blockIdx.x, k));
  }
  column_of(gA, 1);
  column_of(gA, threadIdx.x);
  auto mma = make_tiled_mma(SM80_16x8x8_F32F16F16F32_TN{});
  Tensor place = local_tile(make_identity_tensor(shape(gA)), Shape<_8, _8>{}, make_coord(blockIdx.x, 1));
  __syncthreads();

  // Only a real compiler defines this macro.
#ifdef __VERSION__
  constexpr int kPitch = 9;
#else
  constexpr int kPitch = 8;
#endif
  auto padded = make_layout(Shape<_8, _8>{}, Stride<Int<kPitch>, _1>{});
  Tensor moved = make_tensor(gA.data() + kPitch, _8{});
}
