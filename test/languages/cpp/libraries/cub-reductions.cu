#include <cub/cub.cuh>
#include "show.h"

template <int Threads, cub::BlockReduceAlgorithm Algorithm> __global__ void byBlock(float* out) {
  using Reduce = cub::BlockReduce<float, Threads, Algorithm>;
  using Pair = cub::KeyValuePair<int, int>;
  __shared__ typename Reduce::TempStorage scratch;
  int t = threadIdx.x;
  float x = t * 7 % 13 / 10.f, items[3] = {x, 1, float(t)};
  float sum = Reduce(scratch).Sum(x);
  __syncthreads();
  float some = Reduce(scratch).Sum(x, Threads - 11);
  __syncthreads();
  float most = Reduce(scratch).Reduce(items, cuda::maximum<>{});
  Pair best = cub::BlockReduce<Pair, Threads>().Reduce(Pair{t, t * 7 % 13}, cub::ArgMax());
  if (t == 0) out[0] = sum, out[1] = some, out[2] = most, out[3] = best.key, out[4] = sizeof scratch;
}

template <int Lanes> __global__ void byWarp(float* out) {
  __shared__ typename cub::WarpReduce<float, Lanes>::TempStorage scratch[64 / Lanes];
  cub::WarpReduce<float, Lanes> reduce(scratch[threadIdx.x / Lanes]);
  float x = threadIdx.x * 7 % 13 / 10.f, sum = reduce.Sum(x), some = reduce.Reduce(x, cuda::std::plus<>{}, 5);
  if (threadIdx.x % Lanes == 0) out[threadIdx.x / Lanes * 2] = sum, out[threadIdx.x / Lanes * 2 + 1] = some;
}

int main() {
  float* out;
#define TRY(threads, ...) __VA_ARGS__<<<1, threads>>>(out = onDevice<float>(16)), show(#__VA_ARGS__, out, 1, 16);
  TRY(128, byBlock<128, cub::BLOCK_REDUCE_WARP_REDUCTIONS>)
  TRY(96, byBlock<96, cub::BLOCK_REDUCE_WARP_REDUCTIONS>)
  TRY(32, byBlock<32, cub::BLOCK_REDUCE_RAKING>)
  TRY(256, byBlock<256, cub::BLOCK_REDUCE_RAKING>)
  TRY(64, byWarp<32>) TRY(64, byWarp<8>)
}
