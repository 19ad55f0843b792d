// CUTLASS 2.x on Volta: one warp walks down a tile of B in shared memory.
// Pick `iter`, and step through its moves to see what each lane loads.
#include <cutlass/aligned_buffer.h>
#include <cutlass/array.h>
#include <cutlass/numeric_types.h>
#include <cutlass/gemm/warp/mma_tensor_op_tile_iterator_sm70.h>

using cutlass::half_t;
using cutlass::layout::PitchLinearShape;

// Coordinates are (contiguous, strided), which for B is (n, k).
using SmemLayout = cutlass::layout::VoltaTensorOpMultiplicandBCongruous<16>;
using Iterator = cutlass::gemm::warp::MmaVoltaTensorOpMultiplicandTileIterator<
    PitchLinearShape<64, 16>, cutlass::gemm::Operand::kB, half_t, SmemLayout,
    PitchLinearShape<16, 4>, 1, 32>;

__global__ void walk(float* out) {
  __shared__ cutlass::AlignedBuffer<half_t, 64 * 16> smem;
  cutlass::TensorRef<half_t, SmemLayout> tile(smem.data(), SmemLayout::packed({64, 16}));

  // The permutation lets these stores and the loads below avoid bank conflicts.
  using Vector = cutlass::AlignedArray<half_t, 8>;
  Vector zeros;
  zeros.clear();
  for (int k = threadIdx.x / 8; k < 16; k += 4) {
    int n = threadIdx.x % 8 * 8;
    reinterpret_cast<Vector&>(tile.at({n, k})) = zeros;
  }
  __syncthreads();

  Iterator iter(tile, threadIdx.x);
  Iterator::Fragment frag;
  float sum = 0;
  for (int k = 0; k < 3; ++k) {
    iter.load(frag);
    for (int i = 0; i < frag.size(); ++i) sum += float(frag.at(i));
    ++iter;
  }
  __syncthreads();  // Without it the compiler reuses the loop's values below.

  // Two steps back. Try --iter in its place: it moves forward, with a warning.
  iter.add_tile_offset({0, -2});
  iter.load(frag);
  for (int i = 0; i < frag.size(); ++i) sum += float(frag.at(i));
  out[threadIdx.x] = sum;
}

int main() {
  float* out;
  cudaMalloc(&out, 32 * sizeof(float));
  walk<<<1, 32>>>(out);
}
