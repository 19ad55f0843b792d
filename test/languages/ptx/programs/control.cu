#include "support.cuh"

__global__ void k() {
  uint32_t t = threadIdx.x, r, q;
  uint64_t w;
  asm("{\n .reg .pred done, odd;\n .reg .u32 n;\n mov.u32 n, %1;\n mov.u32 %0, 0;\n"
      "AGAIN:\n setp.le.u32 done, n, 1;\n @done bra END;\n add.u32 %0, %0, 1;\n"
      " { .reg .u32 low; and.b32 low, n, 1; setp.ne.u32 odd, low, 0; }\n"
      " @odd mad.lo.u32 n, n, 3, 1; // Collatz\n @!odd shr.u32 n, n, 1;\n bra AGAIN;\nEND:\n}"
      : "=r"(r) : "r"(t));
  show("a loop that each lane leaves in its own round", r);
  asm("{ .reg .b32 x; mov.b32 x, 5; { .reg .b32 x; mov.b32 x, %1; add.u32 %0, x, 1; } add.u32 %0, %0, x; }" : "=r"(r) : "r"(t));
  show("an inner scope", r);
  asm("{ .reg .b16 h<4>; mov.b64 {h0, h1, h2, h3}, %1; mov.b64 %0, {h3, h0, h1, h2}; }" : "=l"(w) : "l"(uint64_t(scramble(t)) << 29));
  show("vectors", w);
  asm("{ .reg .pred p, q, s; setp.gt.u32 s, %2, 20; setp.lt.and.s32 p|q, %2, 9, !s; selp.u32 %0, 7, 1, p; selp.u32 %1, 2, 3, q; }"
      : "=r"(r), "=r"(q) : "r"(t));
  show("two predicates", 16 * r + q);
  asm("{ .reg .pred p, q; setp.lo.u32 p, %1, 0x10; setp.hs.u32 q, %1, 010; xor.pred p, p, q; not.pred p, p; selp.s32 %0, -1, 2*4+1, p; }" : "=r"(r) : "r"(t));
  show("logic on predicates", r);
  r = t;
  asm("{ mov.u32 %0, 100; add.u32 %0, %0, %1; }" : "=r"(r) : "r"(r));
  show("an input that is also the output", r);
  asm volatile(".reg .pred kept;");
  asm volatile("setp.gt.u32 kept, %0, 4;" ::"r"(t));
  asm volatile("selp.u32 %0, 3, 4, kept;" : "=r"(r));
  show("a register of an earlier statement", r);
  asm("{ .reg .u32 a; mov.u32 a, %%lanemask_lt; mov.u32 %0, %%lanemask_ge; sub.u32 %0, %0, a; }" : "=r"(r));
  show("lane masks", r);
  asm("{ .reg .u32 a, b; mov.u32 a, %ntid.x; mov.u32 b, %tid.x; mad.lo.u32 %0, a, WARP_SZ, b; }" : "=r"(r));
  show("special registers", r);
}

int main() { k<<<1, 32>>>(); return cudaDeviceSynchronize(); }
