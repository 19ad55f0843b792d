#include <cub/cub.cuh>
#include <cub/block/block_shuffle.cuh>
#include "show.h"

#define PUT(x) out[row++ * 64 + t] = (x), __syncthreads();

struct Differ {
  __device__ bool operator()(int a, int b) const { return a / 300 != b / 300; }
};
struct Minus {
  __device__ int operator()(int a, int b) const { return a - 2 * b; }
};

__global__ void byBlock(int const* in, int* out) {
  using Flags = cub::BlockDiscontinuity<int, 64>;
  using Difference = cub::BlockAdjacentDifference<int, 64>;
  using Shuffle = cub::BlockShuffle<int, 64>;
  using Histogram = cub::BlockHistogram<int, 64, 2, 70, cub::BLOCK_HISTO_ATOMIC>;
  using Sliced = cub::BlockLoad<int, 64, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED>;
  __shared__ Flags::TempStorage flags;
  __shared__ Difference::TempStorage difference;
  __shared__ Shuffle::TempStorage shuffle;
  __shared__ Histogram::TempStorage histogram;
  __shared__ Sliced::TempStorage sliced;
  __shared__ unsigned bins[70];
  int t = threadIdx.x, row = 0, x[2], y[2], z[2];
  PUT(sizeof flags) PUT(sizeof difference) PUT(sizeof shuffle) PUT(sizeof sliced)
  Sliced(sliced).Load(in, x), PUT(x[0] + 3 * x[1])
  Flags(flags).FlagHeads(y, x, Differ()), PUT(y[0] + 2 * y[1])
  Flags(flags).FlagHeads(y, x, Differ(), 7), PUT(y[0] + 2 * y[1])
  Flags(flags).FlagTails(y, x, Differ()), PUT(y[0] + 2 * y[1])
  Flags(flags).FlagHeadsAndTails(y, z, x, Differ()), PUT(y[0] + 2 * z[1])
  Difference(difference).SubtractLeft(x, y, Minus()), PUT(y[0] + 3 * y[1])
  Difference(difference).SubtractRight(x, y, Minus(), 9), PUT(y[0] + 3 * y[1])
  Shuffle(shuffle).Offset(x[0], y[0], 3), PUT(y[0])
  Shuffle(shuffle).Rotate(x[0], y[0], 5), PUT(y[0])
  Shuffle(shuffle).Up(x, y), PUT(y[0] + 3 * y[1])
  Shuffle(shuffle).Down(x, y), PUT(y[0] + 3 * y[1])
  x[0] %= 70, x[1] %= 9;
  Histogram(histogram).Histogram(x, bins), __syncthreads(), PUT(bins[t])
}

__global__ void byWarp(int const* in, int* out) {
  using Load = cub::WarpLoad<int, 4, cub::WARP_LOAD_TRANSPOSE, 16>;
  using Store = cub::WarpStore<int, 4, cub::WARP_STORE_STRIPED, 16>;
  using Exchange = cub::WarpExchange<int, 4, 16>;
  using Reduce = cub::WarpReduce<int>;
  __shared__ Load::TempStorage load[4];
  __shared__ Store::TempStorage store[4];
  __shared__ Exchange::TempStorage exchange[4];
  __shared__ Reduce::TempStorage reduce[2];
  int t = threadIdx.x, row = 4, x[4];
  PUT(sizeof load) PUT(sizeof exchange)
  Load(load[t / 16]).Load(in + t / 16 * 64, x, 61, -1), PUT(x[1])
  Exchange(exchange[t / 16]).BlockedToStriped(x, x), PUT(x[1])
  Store(store[t / 16]).Store(out + t / 16 * 64, x);
  int sum = Reduce(reduce[t / 32]).HeadSegmentedSum(x[0], t % 6 == 0);
  PUT(t % 6 == 0 ? sum : 0)
  sum = Reduce(reduce[t / 32]).TailSegmentedSum(x[0], t % 6 == 5);
  PUT(t % 6 == 0 ? sum : 0)
  PUT(cub::ShuffleIndex<32>(t, 3, ~0u)) PUT(cub::ShuffleUp<32>(t, 2, 0, ~0u)) PUT(cub::ShuffleDown<16>(t, 2, 15, ~0u))
}

int main() {
  int *in = onDevice(256, 89), *out = onDevice(16 * 64);
  byBlock<<<1, 64>>>(in, out), show("block", out, 16, 64);
  byWarp<<<1, 64>>>(in, out), show("warp", out, 13, 64);
}
