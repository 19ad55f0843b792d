#include <cuda/ptx>
#include "show.h"
namespace ptx = cuda::ptx;

#define PUT(x) out[row++ * 32 + t] = (x) % 100003;

__global__ void k(int* sums, int* out) {
  unsigned t = threadIdx.x, row = 0, a = t * 0x9e3779b9u + 7, b = a * 77 + 5;
  PUT(ptx::prmt(a, b, 0x5d40u)) PUT(ptx::bfind(a >> t)) PUT(ptx::shl(a, 2 * t)) PUT(ptx::shr(a, 2 * t)) PUT(ptx::bmsk_clamp(3u, t))
  PUT(ptx::shfl_sync_bfly(a, 3, 31, ~0u)) PUT(ptx::shfl_sync_down(a, 2, 15, ~0u))
  ptx::st(ptx::space_global, sums + t, int(5 * t));
  PUT(ptx::ld(ptx::space_global, sums + t))
  __shared__ alignas(16) int more[32];
  more[t] = t;
  ptx::fence_proxy_async();
  __syncthreads();
  if (t > 0) return;
  ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, sums, more, 128);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
}

int main() {
  int *sums = onDevice(32), *out = onDevice(8 * 32);
  k<<<1, 32>>>(sums, out);
  show("registers", out, 8, 32), show("sums", sums, 1, 32);
}
