#include "floats.cuh"

#define ONE(op) asm(op " %0, %1;" : "=f"(d) : "f"(a)); show(op, bitsOf(d));
#define TWO(op) asm(op " %0, %1, %2;" : "=f"(d) : "f"(a), "f"(b)); show(op, bitsOf(d));
#define THREE(op) asm(op " %0, %1, %2, %3;" : "=f"(d) : "f"(a), "f"(b), "f"(c)); show(op, bitsOf(d));
#define PAIRS(op, p) asm(op " %0, %1, %2;" : "=r"(r) : "r"(p[0]), "r"(p[1])); show(op, r);
#define TRIPLES(op, p) asm(op " %0, %1, %2, %3;" : "=r"(r) : "r"(p[0]), "r"(p[1]), "r"(p[2])); show(op, r);
#define ROUGHLY(op) asm(op " %0, %1;" : "=f"(d) : "f"(1.5f)); if (t == 0) printf("%s: %.3f\n", op, d);
#define TEST(op) asm("{ .reg .pred p; " op " p, %1, %2; selp.u32 %0, 1, 0, p; }" : "=r"(r) : "f"(a), "f"(b)); show(op, r);

__global__ void k() {
  int t = threadIdx.x;
  float a = sample(t), b = t % 5 ? sample((t * 7 + 3) % 48) : -a, c = sample(t + 30), d;
  uint32_t h[3], g[3], r;
  for (int i = 0; i < 3; i++) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(h[i]) : "f"(sample(t + 9 * i)), "f"(sample(t + 50 + i)));
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(g[i]) : "f"(sample(t + 9 * i)), "f"(sample(t + 50 + i)));
  }
  TWO("add.f32") TWO("add.rz.f32") TWO("add.rm.f32") TWO("sub.rp.f32") TWO("add.ftz.f32") TWO("add.sat.f32")
  TWO("mul.f32") TWO("mul.rz.ftz.f32") TWO("mul.rp.f32") TWO("div.rn.f32") TWO("div.rm.f32") TWO("copysign.f32")
  THREE("fma.rn.f32") THREE("fma.rz.f32") THREE("fma.rm.f32") THREE("fma.rn.sat.f32")
  TWO("min.f32") TWO("max.f32") TWO("max.NaN.f32") TWO("min.xorsign.abs.f32")
  ONE("abs.f32") ONE("neg.ftz.f32") ONE("sqrt.rn.f32") ONE("sqrt.rp.f32") ONE("rcp.rn.f32") ONE("rcp.rz.f32")
  ROUGHLY("ex2.approx.ftz.f32") ROUGHLY("lg2.approx.f32") ROUGHLY("rsqrt.approx.f32") ROUGHLY("sin.approx.f32") ROUGHLY("tanh.approx.f32")
  PAIRS("add.f16x2", h) PAIRS("sub.f16x2", h) PAIRS("mul.f16x2", h) PAIRS("add.ftz.sat.f16x2", h) PAIRS("max.f16x2", h)
  PAIRS("add.bf16x2", g) PAIRS("mul.bf16x2", g) PAIRS("min.NaN.bf16x2", g)
  TRIPLES("fma.rn.f16x2", h) TRIPLES("fma.rn.relu.f16x2", h) TRIPLES("fma.rn.bf16x2", g)
  PAIRS("set.lt.f16x2.f16x2", h) PAIRS("set.geu.u32.bf16x2", g)
  TEST("setp.lt.f32") TEST("setp.ne.f32") TEST("setp.neu.f32") TEST("setp.gtu.f32") TEST("setp.nan.f32") TEST("setp.eq.ftz.f32")
  TWO("set.le.f32.f32") THREE("slct.f32.f32")
  asm("{ .reg .pred p; testp.subnormal.f32 p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(r) : "f"(a)); show("testp", r);
  double x = a / 3.0, y = b / 7.0, z;
  asm("fma.rn.f64 %0, %1, %2, %3;" : "=d"(z) : "d"(x), "d"(y), "d"(double(c))); show("fma.rn.f64", bitsOfDouble(z));
  asm("add.f64 %0, %1, 0d3FF8000000000000;" : "=d"(z) : "d"(x)); show("add.f64", bitsOfDouble(z));
  asm("mul.f32 %0, %1, -0.1;" : "=f"(d) : "f"(a)); show("a decimal", bitsOf(d));
}

int main() { k<<<1, 32>>>(); return cudaDeviceSynchronize(); }
