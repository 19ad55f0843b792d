#include "support.cuh"

// Zeros, infinities, a NaN, subnormals, ties and the edges of the narrow formats, and then values of many sizes.
__device__ float sample(int i) {
  uint32_t edges[] = {0,          0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0x00000123, 0x80400000, 0x3fc00000,
                      0x40200000, 0xbf000000, 0x477ff000, 0x43e80000, 0x4f000000, 0x3f801000, 0x33000001, 0x7f7fffff};
  uint32_t bits = i < 16 ? edges[i] : (scramble(i) & 0x807fffff) | (118 + scramble(i + 1) % 18) << 23;
  float x;
  asm("mov.b32 %0, %1;" : "=f"(x) : "r"(bits));
  return x;
}

// The payload of a NaN is left out.
__device__ uint32_t bitsOf(float x) {
  uint32_t bits;
  asm("mov.b32 %0, %1;" : "=r"(bits) : "f"(x));
  return x == x ? bits : 0x7fffffff;
}

__device__ uint64_t bitsOfDouble(double x) {
  uint64_t bits;
  asm("mov.b64 %0, %1;" : "=l"(bits) : "d"(x));
  return x == x ? bits : 1;
}
