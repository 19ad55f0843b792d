#include "hopper.cuh"

// Warp 0 brings the data with cp.async, and warp 1 hands its sums on through a named barrier.
__global__ void k(uint32_t const* in, uint32_t* out) {
  __shared__ __align__(16) uint32_t s[128], sums[32];
  __shared__ uint64_t landed;
  uint32_t t = threadIdx.x % 32, warp = threadIdx.x / 32, ended = 0;
  uint64_t token;
  if (threadIdx.x == 0) initBarrier(&landed, 64);
  __syncthreads();
  if (warp == 0) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.mbarrier.arrive.noinc.shared.b64 [%3];"
                 ::"r"(window(s + 4 * t)), "l"(in + 8 * t), "r"(t % 5 * 4), "r"(window(&landed)) : "memory");
    asm volatile("cp.async.wait_all; bar.sync 3, 64;" ::: "memory");
    out[t] = sums[31 - t];
  } else {
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(window(&landed)) : "memory");
    while (!ended)
      asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" : "=r"(ended) : "r"(window(&landed)), "l"(token) : "memory");
    sums[t] = s[t] + s[32 + t] + s[64 + t] + s[96 + t];
    asm volatile("bar.arrive 3, 64;" ::: "memory");
  }
}

int main() {
  uint32_t* out;
  cudaMalloc(&out, 128);
  k<<<1, 64>>>(onDevice<uint32_t>(256, [](int i) { return i * i; }), out);
  showWords("sums", out, 32);
}
