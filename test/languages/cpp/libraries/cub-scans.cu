#include <cub/cub.cuh>
#include "show.h"

struct Running {
  int total;
  __device__ int operator()(int more) { return (total += more) - more; }
};

template <int Threads, cub::BlockScanAlgorithm Algorithm> __global__ void byBlock(int* out) {
  using Scan = cub::BlockScan<int, Threads, Algorithm>;
  __shared__ typename Scan::TempStorage scratch;
  int t = threadIdx.x, x = t * 7 % 13 + 1, y, total, items[2] = {x, t};
  auto put = [&](int row, int value) { out[row * Threads + t] = value, __syncthreads(); };
  Scan(scratch).ExclusiveSum(x, y), put(0, y);
  Scan(scratch).InclusiveSum(x, y, total), put(1, y + 1000 * total);
  Scan(scratch).ExclusiveScan(x + t, y, 9, cuda::maximum<>{}), put(2, y);
  Scan(scratch).InclusiveSum(items, items), put(3, items[0] + 3 * items[1]);
  Running running{5};
  for (int round = 0; round < 2; ++round) Scan(scratch).ExclusiveSum(x, y, running), put(4, y);
  put(5, sizeof scratch);
}

__global__ void byWarp(int* out) {
  __shared__ cub::WarpScan<int, 16>::TempStorage scratch[4];
  cub::WarpScan<int, 16> scan(scratch[threadIdx.x / 16]);
  int t = threadIdx.x, x = t * 7 % 13 + 1, total;
  scan.InclusiveSum(x, out[t]);
  scan.ExclusiveSum(x, out[64 + t], total);
  scan.ExclusiveScan(x, out[128 + t], 3, cuda::maximum<>{});
  out[192 + t] = total + 1000 * scan.Broadcast(x, 3);
}

template <int Items, cub::BlockLoadAlgorithm From, cub::BlockStoreAlgorithm To> __global__ void moved(int const* in, int* out) {
  using Load = cub::BlockLoad<int, 64, Items, From>;
  using Store = cub::BlockStore<int, 64, Items, To>;
  using Exchange = cub::BlockExchange<int, 64, Items>;
  __shared__ union {
    typename Load::TempStorage load;
    typename Store::TempStorage store;
    typename Exchange::TempStorage exchange;
  } scratch;
  int items[Items];
  Load(scratch.load).Load(in, items, 64 * Items - 5, -1);
  __syncthreads();
  for (int i = 0; i < Items; ++i) items[i] += 1000 * i;
  Exchange(scratch.exchange).BlockedToStriped(items);
  __syncthreads();
  Store(scratch.store).Store(out, items);
  out[64 * Items + threadIdx.x] = sizeof scratch.exchange;
}

int main() {
  int *in = onDevice(512, 1), *out;
#define SCAN(threads, algorithm) byBlock<threads, cub::algorithm><<<1, threads>>>(out = onDevice(6 * threads)), show(#algorithm, out, 6, threads);
  SCAN(128, BLOCK_SCAN_RAKING) SCAN(32, BLOCK_SCAN_RAKING) SCAN(96, BLOCK_SCAN_WARP_SCANS)
  byWarp<<<1, 64>>>(out = onDevice(256)), show("warps", out, 4, 64);
#define MOVE(items, from, to) \
  moved<items, cub::BLOCK_LOAD_##from, cub::BLOCK_STORE_##to><<<1, 64>>>(in, out = onDevice(64 * items + 64)), show(#from, out, 1, 64 * items + 64);
  MOVE(4, DIRECT, STRIPED) MOVE(8, TRANSPOSE, WARP_TRANSPOSE) MOVE(3, WARP_TRANSPOSE, TRANSPOSE) MOVE(2, STRIPED, VECTORIZE)
}
