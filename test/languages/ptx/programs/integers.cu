#include "support.cuh"

#define ONE(op) asm(op " %0, %1;" : "=r"(d) : "r"(a)); show(op, d);
#define TWO(op, b) asm(op " %0, %1, %2;" : "=r"(d) : "r"(a), "r"(b)); show(op, d);
#define THREE(op, b, c) asm(op " %0, %1, %2, %3;" : "=r"(d) : "r"(a), "r"(b), "r"(c)); show(op, d);
#define WIDE(op) asm(op " %0, %1, %2;" : "=l"(w) : "l"(x), "l"(y)); show(op, w);

__global__ void k() {
  uint32_t edges[] = {0, 1, 0x7fffffff, 0x80000000, 0xffffffff, 0x8000, 0x00ffffff, 2};
  uint32_t t = threadIdx.x, a = t < 8 ? edges[t] : scramble(t), b = t % 3 ? scramble(t + 40) : edges[t / 3 % 7 + 1];
  uint32_t c = scramble(t + 80), n = t * 5 % 41, few = t * 7 % 37, d;
  uint64_t x = uint64_t(a) << 32 | c, y = uint64_t(b >> t) << 20 | 3, w;
  TWO("add.s32", b) TWO("add.sat.s32", b) TWO("sub.sat.s32", b) TWO("add.u16x2", b) TWO("max.s16x2", b)
  TWO("mul.lo.s32", b) TWO("mul.hi.s32", b) TWO("mul.hi.u32", b) TWO("mul24.lo.s32", b) TWO("mul24.hi.u32", b)
  THREE("mad.lo.s32", b, c) THREE("mad.hi.u32", b, c) THREE("mad24.lo.u32", b, c) THREE("sad.s32", b, c)
  TWO("div.s32", b) TWO("div.u32", b) TWO("rem.s32", b) TWO("min.s32", b) TWO("max.u32", b) TWO("min.relu.s32", b)
  ONE("abs.s32") ONE("neg.s32") ONE("not.b32") ONE("cnot.b32") ONE("popc.b32") ONE("clz.b32") ONE("brev.b32")
  ONE("bfind.u32") ONE("bfind.s32") ONE("bfind.shiftamt.u32")
  TWO("and.b32", b) TWO("or.b32", b) TWO("xor.b32", b) TWO("shl.b32", n) TWO("shr.u32", n) TWO("shr.s32", n)
  THREE("shf.l.wrap.b32", b, n) THREE("shf.l.clamp.b32", b, n) THREE("shf.r.wrap.b32", b, n) THREE("shf.r.clamp.b32", b, n)
  THREE("bfe.u32", n, few) THREE("bfe.s32", n, few) TWO("szext.clamp.s32", n) TWO("szext.wrap.u32", n)
  THREE("prmt.b32", b, c) THREE("prmt.b32.f4e", b, c) THREE("prmt.b32.b4e", b, c) THREE("prmt.b32.rc8", b, c)
  THREE("prmt.b32.ecl", b, c) THREE("prmt.b32.ecr", b, c) THREE("prmt.b32.rc16", b, c)
  THREE("dp4a.s32.s32", b, c) THREE("dp4a.u32.s32", b, c) THREE("dp2a.lo.s32.u32", b, c) THREE("dp2a.hi.u32.s32", b, c)
  WIDE("add.u64") WIDE("mul.lo.s64") WIDE("mul.hi.s64") WIDE("mul.hi.u64") WIDE("div.s64") WIDE("rem.u64") WIDE("min.s64")
  asm("bfi.b32 %0, %1, %2, %3, %4;" : "=r"(d) : "r"(a), "r"(b), "r"(n), "r"(few)); show("bfi", d);
  asm("bmsk.clamp.b32 %0, %1, %2;" : "=r"(d) : "r"(n), "r"(few)); show("bmsk.clamp", d);
  asm("bmsk.wrap.b32 %0, %1, %2;" : "=r"(d) : "r"(n), "r"(few)); show("bmsk.wrap", d);
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(d) : "r"(a), "r"(b), "n"(0x64006400), "n"((0xf0 & 0xcc) | 0xaa)); show("lop3", d);
  asm("mul.wide.s32 %0, %1, %2;" : "=l"(w) : "r"(a), "r"(b)); show("mul.wide", w);
  asm("mad.wide.u32 %0, %1, %2, %3;" : "=l"(w) : "r"(a), "r"(b), "l"(x)); show("mad.wide", w);
  asm("shr.s64 %0, %1, %2;" : "=l"(w) : "l"(x), "r"(2 * n)); show("shr.s64", w);
  asm("add.cc.u32 %0, %2, %3; addc.u32 %1, %2, %4;" : "=r"(d), "=r"(n) : "r"(a), "r"(b), "r"(c)); show("addc", uint64_t(n) << 32 | d);
  asm("sub.cc.u32 %0, %2, %3; subc.u32 %1, %2, %4;" : "=r"(d), "=r"(n) : "r"(a), "r"(b), "r"(c)); show("subc", uint64_t(n) << 32 | d);
  asm("mad.lo.cc.u32 %0, %2, %3, %4; madc.hi.u32 %1, %2, %3, 0;" : "=r"(d), "=r"(n) : "r"(a), "r"(b), "r"(c)); show("madc", uint64_t(n) << 32 | d);
}

int main() { k<<<1, 32>>>(); return cudaDeviceSynchronize(); }
