// A kernel with no main. Its template parameter, its arguments and its
// launch size are assumed: change them under Inputs.
#include <cute/tensor.hpp>
using namespace cute;

template <class T>
__global__ __launch_bounds__(128)
void transpose(T const* in, T* out, int M, int N) {
  using TileShape = Shape<_32, _32>;
  Tensor mIn = make_tensor(make_gmem_ptr(in), make_shape(M, N), LayoutRight{});
  Tensor mOut = make_tensor(make_gmem_ptr(out), make_shape(M, N), LayoutLeft{});

  auto corner = make_coord(blockIdx.x, blockIdx.y);
  Tensor gIn = local_tile(mIn, TileShape{}, corner);
  Tensor gOut = local_tile(mOut, TileShape{}, corner);

  // One word of padding puts a column's elements in 32 different banks.
  constexpr int pitch = 32 + (sizeof(T) < 4 ? 4 / sizeof(T) : 1);
  using Padded = Layout<TileShape, Stride<Int<pitch>, _1>>;
  __shared__ T buffer[cosize_v<Padded>];
  Tensor sT = make_tensor(make_smem_ptr(buffer), Padded{});

  // A warp reads along a row and writes down a column,
  // so it touches consecutive global addresses both times.
  auto along_rows = Layout<Shape<_4, _32>, Stride<_32, _1>>{};
  auto down_columns = Layout<Shape<_32, _4>>{};

  Tensor tRgIn = local_partition(gIn, along_rows, threadIdx.x);
  Tensor tRsT = local_partition(sT, along_rows, threadIdx.x);
  copy(tRgIn, tRsT);
  __syncthreads();

  Tensor tWsT = local_partition(sT, down_columns, threadIdx.x);
  Tensor tWgOut = local_partition(gOut, down_columns, threadIdx.x);
  copy(tWsT, tWgOut);
}
