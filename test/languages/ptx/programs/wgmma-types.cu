#include "hopper.cuh"
#include "mma.cuh"

#define WGMMA(types, sums, rest, fill, start) \
  { \
    for (int i = 0; i < 5; i++) s[5 * threadIdx.x + i] = fill(4 * i); \
    asm volatile("fence.proxy.async;" ::: "memory"); \
    __syncthreads(); \
    uint32_t d[4] = {start(30), start(34), start(38), start(42)}; \
    startSums(); \
    asm volatile("wgmma.mma_async.sync.aligned." types " " sums ", %4, %5, 1" rest ";" END_SUMS \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) : "l"(descriptor(s, 16, 256, 3)), "l"(descriptor(s + 512, 128, 256, 0)) : "memory"); \
    *out++ = d[0] + 3 * d[1] + 5 * d[2] + 7 * d[3]; \
    __syncthreads(); \
  }

__global__ void k(uint32_t* out) {
  __shared__ __align__(1024) uint32_t s[640];
  out += 6 * threadIdx.x;
  WGMMA("m64n8k16.f32.bf16.bf16", "{%0,%1,%2,%3}", ", 1, 1, 0, 0", bf16, f32)
  WGMMA("m64n8k16.f16.f16.f16", "{%0,%1}", ", 1, 1, 0, 0", f16, f16)
  WGMMA("m64n8k8.f32.tf32.tf32", "{%0,%1,%2,%3}", ", 1, 1", f32, f32)
  WGMMA("m64n8k32.f32.e4m3.e4m3", "{%0,%1,%2,%3}", ", 1, 1", e4m3, f32)
  WGMMA("m64n8k32.f16.e5m2.e5m2", "{%0,%1}", ", 1, 1", e5m2, f16)
  WGMMA("m64n8k32.s32.u8.s8.satfinite", "{%0,%1,%2,%3}", "", any, any)
}

int main() {
  uint32_t* out;
  cudaMalloc(&out, 4 * 768);
  k<<<1, 128>>>(out);
  showWords("six types", out, 768);
}
