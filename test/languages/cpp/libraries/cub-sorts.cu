#include <cub/cub.cuh>
#include "show.h"

#define PUT(x) out[row++ * 64 + t] = (x), __syncthreads();

struct ByTens {
  __device__ bool operator()(int a, int b) const { return a / 10 < b / 10; }
};

__global__ void k(int const* in, int* out) {
  using Pairs = cub::BlockRadixSort<int, 64, 2, int>;
  using Floats = cub::BlockRadixSort<float, 64, 3>;
  using Merge = cub::BlockMergeSort<int, 64, 2, int>;
  using WarpMerge = cub::WarpMergeSort<int, 2, 16>;
  __shared__ Pairs::TempStorage pairs;
  __shared__ Floats::TempStorage floats;
  __shared__ Merge::TempStorage merge;
  __shared__ WarpMerge::TempStorage warps[4];
  int t = threadIdx.x, row = 0, keys[2] = {in[t] - 500, in[t + 64] / 8}, values[2] = {2 * t, 2 * t + 1};
  PUT(sizeof pairs) PUT(sizeof floats) PUT(sizeof merge) PUT(sizeof warps)
  Pairs(pairs).Sort(keys, values);
  PUT(keys[0]) PUT(values[1])
  Pairs(pairs).SortDescendingBlockedToStriped(keys, values, 1, 6);
  PUT(keys[1]) PUT(values[0])
  float reals[3] = {in[t] - 400.5f, -1.f * t, t % 5 * 1e3f};
  Floats(floats).SortDescending(reals);
  PUT(2 * reals[0]) PUT(2 * reals[2])
  WarpMerge(warps[t / 16]).StableSort(keys, ByTens());
  PUT(keys[0]) PUT(keys[1])
  Merge(merge).StableSort(keys, values, ByTens());
  PUT(keys[0]) PUT(values[1])
}

int main() {
  int* out = onDevice(14 * 64);
  k<<<1, 64>>>(onDevice(128, 389), out);
  show("sorts", out, 14, 64);
}
