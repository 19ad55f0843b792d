#include "hopper.cuh"

// Each four bits choose two of four elements, or one of two for tf32.
__device__ uint32_t metadata(bool isWide) {
  uint32_t word = 0;
  for (int i = 0; i < 8; i++) word |= (0x9c8d4e >> scramble(8 * threadIdx.x + i) % (isWide ? 2 : 6) * 4 & 15) << 4 * i;
  return word;
}

#define SPARSE(c, d, form, a, rest)                                                                                   \
  startSums();                                                                                                        \
  asm volatile("wgmma.mma_async.sp.sync.aligned." form " {%0,%1,%2,%3,%4,%5,%6,%7}, " a ", %9, %10, " rest ";" END_SUMS \
               : SUMS(c, d)                                                                                           \
               : "l"(descriptor(s, 128, 256, 0)), "l"(descriptor(s + 512, 128, 512, 0)), "r"(metadata(Kind == 2)),    \
                 "r"(s[t]), "r"(s[t + 128]), "r"(s[t + 256]), "r"(s[t + 384])                                         \
               : "memory");                                                                                           \
  for (int i = 0; i < 8; i++) out[8 * t + i] = int(d[i]);

template <int Kind> __global__ void k(int* out) {
  __shared__ alignas(128) uint32_t s[1024];
  int t = threadIdx.x, whole[8] = {};
  for (int i = t; i < 1024; i += 128) {
    half2 pair = __floats2half2_rn(small(i), small(i + 5000));
    s[i] = Kind < 2 ? *(uint32_t*)&pair : Kind == 2 ? __float_as_uint(small(i)) : scramble(i);
  }
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  float d[8] = {};
  if constexpr (Kind == 0) { SPARSE("f", d, "m64n16k32.f32.f16.f16", "%8", "0, 1, 1, 1, 0, 0") }
  if constexpr (Kind == 1) { SPARSE("f", d, "m64n16k32.f32.f16.f16", "{%11,%12,%13,%14}", "1, 1, -1, 1, 0") }
  if constexpr (Kind == 2) { SPARSE("f", d, "m64n16k16.f32.tf32.tf32", "%8", "1, 1, 1, 1") }
  if constexpr (Kind == 3) { SPARSE("r", whole, "m64n16k64.s32.s8.u8", "%8", "0, 1") }
}

int main() {
  int* out;
  cudaMalloc(&out, 4096);
  k<0><<<1, 128>>>(out), showWords("f16", out, 1024);
  k<1><<<1, 128>>>(out), showWords("f16 in registers", out, 1024);
  k<2><<<1, 128>>>(out), showWords("tf32", out, 1024);
  k<3><<<1, 128>>>(out), showWords("s8", out, 1024);
}
