#include "support.cuh"

#define RUN(text) asm(text ";" : "=r"(d) : "r"(a), "r"(b), "r"(c), "r"(n)); show(text, d);

__global__ void k() {
  uint32_t t = threadIdx.x, a = scramble(t), b = t % 5 ? scramble(t + 40) : a, c = scramble(t + 80), n = t * 5 % 41, d;
  RUN("vadd.u32.u32.u32 %0, %1.b0, %2.b3") RUN("vadd.s32.s32.u32.sat %0, %1, %2") RUN("vsub.u32.s32.s32.sat %0, %1.h1, %2.b2")
  RUN("vabsdiff.s32.s32.s32.add %0, %1.h0, %2.h1, %3") RUN("vmin.s32.s32.s32.min %0, %1, %2, %3") RUN("vmax.u32.u32.u32.max %0, %1, %2, %3")
  RUN("vshl.u32.u32.u32.wrap.add %0, %1.b1, %4, %3") RUN("vshr.s32.s32.u32.clamp %0, %1, %4") RUN("vshl.u32.u32.u32.clamp %0, %1, %4")
  RUN("vset.s32.u32.lt %0, %1.b0, %2.b1") RUN("vset.u32.u32.ge.add %0, %1, %2, %3")
  RUN("vadd4.u32.u32.u32 %0, %1, %2, %3") RUN("vadd4.s32.s32.s32.sat %0, %1, %2, %3") RUN("vsub4.u32.s32.u32.sat %0, %1, %2, %3")
  RUN("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3") RUN("vavrg4.s32.s32.s32 %0, %1, %2, %3") RUN("vmin4.s32.s32.s32 %0.b20, %1.b0123, %2.b7711, %3")
  RUN("vmax2.s32.s32.s32 %0, %1, %2, %3") RUN("vsub2.s32.s32.s32.add %0.h1, %1.h01, %2.h33, %3") RUN("vavrg2.u32.u32.u32 %0, %1, %2, %3")
  RUN("vset4.s32.s32.gt %0, %1, %2, %3") RUN("vset2.u32.u32.eq.add %0, %1, %2, %3")
}

int main() { k<<<1, 32>>>(); return cudaDeviceSynchronize(); }
