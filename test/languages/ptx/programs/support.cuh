// What the programs share. Each prints digests of many values, and with -DRAW the values too.
#pragma once
#include <cstdint>
#include <cstdio>

__host__ __device__ inline uint32_t scramble(uint32_t n) {
  n = (n ^ (n >> 15)) * 0x2c1b3c6du + 0x9e3779b9u;
  n = (n ^ (n >> 12)) * 0x297a2d39u;
  return n ^ (n >> 15);
}

// A whole number from -3 to 3, so that sums are exact in any order.
__host__ __device__ inline int small(uint32_t n) { return int(scramble(n) % 7) - 3; }

__device__ inline uint32_t window(void const* p) { return uint32_t(__cvta_generic_to_shared(p)); }

// A digest of one value from each lane of the warp.
__device__ inline uint32_t digest(uint64_t value) {
  uint32_t own = scramble(uint32_t(value) + threadIdx.x) ^ scramble(uint32_t(value >> 32) * 3 + 77 * threadIdx.x + 1);
  return __reduce_add_sync(~0u, own);
}

__device__ inline void show(char const* name, uint64_t value) {
#ifdef RAW
  printf("%s %d %llx\n", name, threadIdx.x, (unsigned long long)value);
#endif
  uint32_t all = digest(value);
  if (threadIdx.x == 0) printf("%s: %08x\n", name, all);
}

inline void showWords(char const* name, void const* device, int count) {
  uint32_t* words = new uint32_t[count];
  cudaMemcpy(words, device, 4 * count, cudaMemcpyDeviceToHost);
  uint32_t all = 0;
  for (int i = 0; i < count; i++) {
    all = all * 31 + words[i];
#ifdef RAW
    printf("%s %d %x\n", name, i, words[i]);
#endif
  }
  printf("%s: %08x, from %x to %x\n", name, all, words[0], words[count - 1]);
  delete[] words;
}
