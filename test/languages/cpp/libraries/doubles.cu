#include "show.h"

// The low bits of each result, in which the roundings differ.
#define PUT(x) out[row++ * 32 + t] = __double2loint(x) & 0xffff;
#define ROUNDED(mode) \
  PUT(__dadd_##mode(a, b)) PUT(__dsub_##mode(a, b)) PUT(__dmul_##mode(a, b)) PUT(__ddiv_##mode(a, b)) PUT(__drcp_##mode(b)) \
  PUT(__dsqrt_##mode(fabs(a))) PUT(__fma_##mode(a, b, 0.1)) PUT(__ll2double_##mode(big))

__global__ void k(int* out) {
  int t = threadIdx.x, row = 0, quotient;
  double a = (t - 15) * 0.7, b = t % 4 ? 1e-3 / (t - 7.5) : 0.25, c;
  long long big = (t - 9) * 0x123456789abcdefll;
  ROUNDED(rz) ROUNDED(ru) ROUNDED(rd)
  asm("fma.rm.f64 %0, %1, %2, %1; add.rp.f64 %0, %0, %2;" : "=&d"(c) : "d"(a), "d"(b));
  PUT(c) PUT(nextafter(a, b))
  out[row++ * 32 + t] = 100 * remquof(t * 2.5f - 30, 2, &quotient);
  out[row++ * 32 + t] = quotient % 8;
}

int main() {
  int* out = onDevice(28 * 32);
  k<<<1, 32>>>(out);
  show("doubles", out, 28, 32);
}
