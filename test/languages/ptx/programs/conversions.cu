#include "floats.cuh"

#define TO_HALF(op) asm(op " %0, %1;" : "=h"(h) : "f"(a)); show(op, h);
#define TO_WORD(op) asm(op " %0, %1;" : "=r"(r) : "f"(a)); show(op, r);
#define TO_FLOAT(op, x) asm(op " %0, %1;" : "=f"(d) : x); show(op, bitsOf(d));
#define INTEGERS(op) asm(op " %0, %1;" : "=r"(r) : "r"(n)); show(op, r);
#define FP8(op) asm(op " %0, %1, %2;" : "=h"(h) : "f"(a), "f"(b)); show(op, h);

__global__ void k() {
  int t = threadIdx.x;
  float a = sample(t), b = sample(t + 20), d;
  uint32_t n = scramble(t) >> t % 4 * 8 ^ -(t % 3 == 0), r;
  uint64_t big = uint64_t(scramble(t + 5)) << 32 | (t % 2 ? 1 : scramble(t + 9)), w;
  uint16_t h;
  TO_HALF("cvt.rn.f16.f32") TO_HALF("cvt.rz.f16.f32") TO_HALF("cvt.rm.f16.f32") TO_HALF("cvt.rp.f16.f32")
  TO_HALF("cvt.rn.relu.f16.f32") TO_HALF("cvt.rn.satfinite.f16.f32") TO_HALF("cvt.rn.bf16.f32") TO_HALF("cvt.rz.bf16.f32")
  TO_FLOAT("cvt.f32.bf16", "h"(h)) TO_FLOAT("cvt.f32.f16", "h"(h))
  TO_WORD("cvt.rni.s32.f32") TO_WORD("cvt.rzi.u32.f32") TO_WORD("cvt.rmi.s32.f32") TO_WORD("cvt.rpi.ftz.s32.f32")
  TO_WORD("cvt.rni.sat.s8.f32") TO_WORD("cvt.rni.u8.f32")
  TO_FLOAT("cvt.rni.f32.f32", "f"(a)) TO_FLOAT("cvt.rmi.f32.f32", "f"(a)) TO_FLOAT("cvt.sat.f32.f32", "f"(a))
  TO_FLOAT("cvt.rn.f32.s32", "r"(n)) TO_FLOAT("cvt.rz.f32.u32", "r"(n)) TO_FLOAT("cvt.rm.f32.s64", "l"(big))
  TO_FLOAT("cvt.rn.f32.f64", "d"(a / 3.0)) TO_FLOAT("cvt.rp.f32.f64", "d"(a / 3.0))
  INTEGERS("cvt.s32.s8") INTEGERS("cvt.u32.u16") INTEGERS("cvt.sat.u8.s32") INTEGERS("cvt.sat.s16.u32") INTEGERS("cvt.s8.u32")
  FP8("cvt.rn.satfinite.e5m2x2.f32") FP8("cvt.rn.satfinite.relu.e4m3x2.f32") FP8("cvt.rn.satfinite.e4m3x2.f32")
  asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(r) : "h"(h)); show("f16x2 of e4m3x2", r);
  asm("cvt.rn.satfinite.e5m2x2.f16x2 %0, %1;" : "=h"(h) : "r"(r)); show("e5m2x2 of f16x2", h);
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(r) : "f"(a == a ? a : 1)); show("rna.tf32", r);
  asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(r) : "f"(a == a ? a : 1)); show("rn.tf32", r);
  asm("cvt.rzi.s64.f32 %0, %1;" : "=l"(w) : "f"(a)); show("s64 of f32", w);
  asm("cvt.rni.s32.f64 %0, %1;" : "=r"(r) : "d"(double(a))); show("s32 of f64", r);
  asm("cvt.s64.s32 %0, %1;" : "=l"(w) : "r"(n)); show("s64 of s32", w);
  asm("cvt.pack.sat.s16.s32 %0, %1, %2;" : "=r"(r) : "r"(n), "r"(t - 9)); show("pack.s16", r);
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(n), "r"(20 * t - 9), "r"(scramble(t))); show("pack.u8", r);
  asm("cvt.pack.sat.s4.s32.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(n), "r"(t - 9), "r"(scramble(t))); show("pack.s4", r);
}

int main() { k<<<1, 32>>>(); return cudaDeviceSynchronize(); }
