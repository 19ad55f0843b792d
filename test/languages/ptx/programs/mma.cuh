#include "support.cuh"

// A register of small whole numbers: `codes` has the bit patterns of 0, 1, 2 and -1.
__device__ uint32_t operand(int seed, int bits, uint32_t const (&codes)[4]) {
  uint32_t word = 0, choices = scramble(32 * seed + threadIdx.x);
  for (int i = 0; i < 32 / bits; i++) word |= codes[choices >> 2 * i & 3] << bits * i;
  return word;
}

__device__ uint32_t f16(int seed) { return operand(seed, 16, {0, 0x3c00, 0x4000, 0xbc00}); }
__device__ uint32_t bf16(int seed) { return operand(seed, 16, {0, 0x3f80, 0x4000, 0xbf80}); }
__device__ uint32_t f32(int seed) { return operand(seed, 32, {0, 0x3f800000, 0x40000000, 0xbf800000}); }
__device__ uint32_t e4m3(int seed) { return operand(seed, 8, {0, 0x38, 0x40, 0xb8}); }
__device__ uint32_t e5m2(int seed) { return operand(seed, 8, {0, 0x3c, 0x40, 0xbc}); }
__device__ uint32_t any(int seed) { return scramble(32 * seed + threadIdx.x); }

// The instruction takes the registers that it needs of D (%0 to %3), A (%4 to %7), B (%8 to %11) and the metadata (%12).
#define MMA(opcode, operands, A, B, C, metadata) \
  { \
    uint32_t d[4] = {C(0), C(1), C(2), C(3)}; \
    asm volatile(opcode " " operands ";" : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) \
                 : "r"(A(4)), "r"(A(5)), "r"(A(6)), "r"(A(7)), "r"(B(8)), "r"(B(9)), "r"(B(10)), "r"(B(11)), "r"(metadata)); \
    show(opcode, (uint64_t(d[0] + 3 * d[1]) << 32) + 5 * d[2] + 7 * d[3]); \
  }
