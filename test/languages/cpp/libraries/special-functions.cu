#include "show.h"

__global__ void k(float* out) {
  int t = threadIdx.x, n = 0;
  double x = (t - 15.5) / 16;
  unsigned a = t * 0x1357fedbu, b = t * 0xfedc0123u, c = 0x0100ff00;
  bool isFirst;
  // Rounded, since a GPU's last bits differ.
  auto put = [&](double value) { out[32 * n++ + t] = rint(value * 256); };
  put(erfinv(x)), put(erfcinv(x + 1)), put(normcdfinv(x / 2 + 0.5)), put(lgamma(9 * x + 0.1)), put(tgamma(3 * x + 0.1));
  put(logb(100 * x)), put(norm4d(x, 1, 2, 3)), put(rnorm3df(x, 1, 2));
  put(__float_as_int(nextafterf(x, 0.3f)) % 4096);
  put(__viaddmax_s16x2(a, b, c) % 4093), put(__vimin3_u16x2(a, b, c) % 4093), put(__viaddmin_s16x2_relu(a, b, c) % 4093);
  put(__vimax_s32_relu(a, b) % 4093), put(__vimin3_s32_relu(t, 20, 9 - t)), put(__vibmax_s32(t, 7, &isFirst)), put(isFirst);
}

int main() {
  float* out = onDevice<float>(16 * 32);
  k<<<1, 32>>>(out);
  show("special", out, 16, 32);
}
