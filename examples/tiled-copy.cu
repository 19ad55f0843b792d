// A tiled copy spreads a tile over threads: one layout places the threads,
// and another gives each of them a block of values.
#include <cute/tensor.hpp>
using namespace cute;

// One 128-bit instruction moves four floats.
using Vector = Copy_Atom<UniversalCopy<uint128_t>, float>;

// Neighbouring threads read neighbouring vectors, so the loads coalesce.
using Threads = Layout<Shape<_8, _4>, Stride<_4, _1>>;
using Values = Layout<Shape<_1, _4>>;

__global__ void stage_tile(float const* input) {
  __shared__ alignas(16) float buffer[16 * 16];
  auto rows = Layout<Shape<_16, _16>, Stride<_16, _1>>{};
  Tensor gX = make_tensor(make_gmem_ptr(input), rows);
  Tensor sX = make_tensor(make_smem_ptr(buffer), rows);

  auto tiled = make_tiled_copy(Vector{}, Threads{}, Values{});
  auto mine = tiled.get_slice(threadIdx.x);

  // The copy covers 8x16, so each thread goes twice: (vector, 2, 1).
  Tensor tXgX = mine.partition_S(gX);
  Tensor tXsX = mine.partition_D(sX);
  copy(tiled, tXgX, tXsX);
}

int main() {
  float* input;
  cudaMalloc(&input, 16 * 16 * sizeof(float));
  stage_tile<<<1, 32>>>(input);
  cudaFree(input);
}
