// A thread-value layout says who holds what. It maps (thread, value)
// to a place in a tile, counted down the columns.
#include <cute/tensor.hpp>
using namespace cute;

// 16 threads share an 8x8 tile, and each holds a 2x2 block of it.
using Threads = Shape<_4, _4>;
using Values = Shape<_2, _2>;
using TV = Layout<Shape<Threads, Values>,
                  Stride<Stride<_2, _16>, Stride<_1, _8>>>;

__global__ void clear_blocks() {
  __shared__ half_t buffer[64];
  Tensor tile = make_tensor(make_smem_ptr(buffer),
                            Layout<Shape<_8, _8>, Stride<_8, _1>>{});

  // Composing gives the tile the coordinates (thread, value).
  Tensor by_thread = composition(tile, TV{});

  // Fixing the thread leaves that thread's values.
  Tensor mine = by_thread(threadIdx.x, _);
  for (int v = 0; v < size(mine); ++v) mine(v) = half_t(0);
}

int main() { clear_blocks<<<1, 16>>>(); }
