#include "support.cuh"

#define ATOM(op, i) asm volatile("red.global." op " [%0], %1;" ::"l"(out + 128 + i), "r"(scramble(t + i)) : "memory");

__global__ void k(uint32_t* out) {
  __shared__ __align__(16) uint32_t s[256];
  uint32_t t = threadIdx.x, a, b, c, d, base = window(s);
  uint64_t w;
  for (int i = t; i < 256; i += 32) s[i] = scramble(i);
  __syncthreads();
  asm volatile("ld.shared.s8 %0, [%1+3];" : "=r"(a) : "r"(base + 4 * t)); show("ld.s8", a);
  asm volatile("ld.shared.v2.u16 {%0,%1}, [%2+2*8];" : "=r"(a), "=r"(b) : "r"(base + 4 * t)); show("ld.v2.u16", a - b);
  asm volatile("ld.volatile.u64 %0, [%1+%2];" : "=l"(w) : "l"(s + 2 * t + 8), "n"(-16)); show("a generic address", w);
  asm volatile("ldmatrix.sync.aligned.x4.trans.m8n8.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(base + 16 * (t ^ 5)));
  __syncthreads();
  asm volatile("stmatrix.sync.aligned.m8n8.x2.shared::cta.b16 [%0], {%1,%2};" ::"r"(base + 32 * t), "r"(a), "r"(d) : "memory");
  __syncthreads();
  show("stmatrix", s[8 * (t / 2) + t % 4]);
  asm volatile("st.global.cs.v4.b32 [%0], {%1,%2,%3,%4};" ::"l"(out + 4 * t), "r"(a), "r"(b), "r"(c), "r"(d) : "memory");
  ATOM("add.u32", 0) ATOM("min.s32", 1) ATOM("max.u32", 2) ATOM("xor.b32", 3) ATOM("or.b32", 4)
  asm volatile("red.relaxed.gpu.global.inc.u32 [%0], 9;" ::"l"(out + 133) : "memory");
  asm volatile("red.global.add.u64 [%0], %1;" ::"l"(out + 134), "l"(w) : "memory");
  asm volatile("red.global.add.noftz.f16x2 [%0], %1;" ::"l"(out + 136), "r"(0x3c004000) : "memory");
  asm volatile("red.global.add.v2.f32 [%0], {%1,%2};" ::"l"(out + 138), "f"(float(t)), "f"(0.5f) : "memory");
  __syncthreads();
  asm volatile("atom.shared.cas.b32 %0, [%1], %2, 7;" : "=r"(a) : "r"(base + 4 * (200 + t)), "r"(t % 2 ? scramble(200 + t) : 0) : "memory");
  show("cas", uint64_t(a) << 32 | s[200 + t]);
  __syncthreads();
  asm volatile("{ .reg .pred skip; setp.gt.u32 skip, %2, 20; cp.async.ca.shared.global [%0], [%1], 8, skip; cp.async.wait_all; }"
               ::"r"(base + 8 * t), "l"(out + 4 * t), "r"(t) : "memory");
  show("cp.async with a predicate", s[2 * t + 1]);
}

int main() {
  uint32_t* out;
  cudaMalloc(&out, 4 * 140);
  cudaMemset(out, 0, 4 * 140);
  k<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  showWords("global", out, 140);
}
