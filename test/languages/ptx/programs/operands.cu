#include "support.cuh"

#define RUN(name, text) asm volatile(text : "=r"(d) : "r"(a), "r"(b), "r"(t), "l"(words + 4 * t)); show(name, d);

__global__ void k(uint32_t* words) {
  uint32_t t = threadIdx.x, a = scramble(t), b = scramble(t + 40), d;
  for (int i = 0; i < 4; i++) words[4 * t + i] = a + i * b;
  RUN("fns", "fns.b32 %0, %1, %3, 3;") RUN("fns down", "fns.b32 %0, %1, %3, -2;")
  RUN("lop3.or", "{ .reg .pred p, q; setp.lt.u32 q, %3, 7; lop3.or.b32 %0|p, %1, %2, 3, 0x80, q; @p add.u32 %0, %0, 8; }")
  RUN("lop3.and", "{ .reg .pred p, q; setp.lt.u32 q, %3, 20; lop3.and.b32 _|p, %1, %2, 3, 0x80, q; selp.u32 %0, 5, 9, p; }")
  RUN("constants", "add.s32 %0, %3, (3 > 2 && 1 != 0 ? 8 : 1) + (7 %% 4) + (2 <= 1 || 4 == 4);")
  RUN("pair", "{ .reg .v2 .b32 v; mov.b32 v.x, %1; mov.b32 v.y, %2; sub.u32 %0, v.x, v.y; }")
  RUN("quad", "{ .reg .v4 .u32 v; ld.global.v4.u32 v, [%4]; xor.b32 %0, v.z, v.a; }")
  RUN("explicit cluster", "{ .reg .pred p; mov.pred p, %%is_explicit_cluster; selp.u32 %0, 1, 0, p; }")
}

__global__ void leave(uint32_t* words) {
  uint32_t t = threadIdx.x;
  words[t] = 1;
  if (t >= 50) asm volatile("exit;");
  words[t] = 2;
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %0, 5; @p exit; st.global.u32 [%1], 3; }" ::"r"(t), "l"(words + t) : "memory");
  __syncthreads();
  words[t] += 10;
}

int main() {
  uint32_t* words;
  cudaMalloc(&words, 512);
  k<<<1, 32>>>(words);
  cudaDeviceSynchronize();
  leave<<<1, 64>>>(words);
  showWords("exit", words, 64);
}
