#include <cmath>
#include <cstdio>

__device__ float inputs[][3] = {{0.1f, 0.7f, 0.3f}, {-2.5f, 3, 1e-20f}, {3.25f, -1e-20f, -4}, {NAN, 2, 1}, {5, NAN, 1}};

#define WITH(format, ...) \
  printf("%s:", #__VA_ARGS__); \
  for (auto& in : inputs) { \
    float x = in[0], y = in[1], z = in[2], s, t; \
    int e; \
    double result = (__VA_ARGS__); \
    isnan(result) ? printf(" nan") : printf(" " format, result); \
  } \
  printf("\n");
#define EXACT(...) WITH("%.17g", __VA_ARGS__)
#define NEAR(...) WITH("%.4g", __VA_ARGS__)
#define MODES(name, ...) EXACT(name##_rn(__VA_ARGS__)) EXACT(name##_rz(__VA_ARGS__)) EXACT(name##_ru(__VA_ARGS__)) EXACT(name##_rd(__VA_ARGS__))

__global__ void calculate() {
  EXACT(max(x, y)) EXACT(min(x, y)) EXACT(fmaxf(x, y)) EXACT(max(double(x), 1.0)) EXACT(__saturatef(x))
  MODES(__fadd, x, y) MODES(__fmul, x, z) MODES(__fdiv, x, z) MODES(__fmaf, x, y, z) MODES(__fsqrt, x)
  EXACT(__frcp_rn(x)) EXACT(__frsqrt_rn(x)) EXACT(fmaf(x, y, z)) EXACT(fma(x / 3.0, 3.0, -double(x))) EXACT(__dmul_rn(x, y))
  EXACT(copysignf(x, y)) EXACT(fdimf(x, y)) EXACT(remainderf(x, 2)) EXACT(nearbyintf(x)) EXACT(ldexpf(x, 5)) EXACT(bool(signbit(z)))
  EXACT(modff(x, &s) + 10 * s) EXACT((s = frexpf(z, &e), s + e))
  NEAR(erff(x)) NEAR(erfcf(x)) NEAR(normcdff(x)) NEAR(expm1f(x)) NEAR(log1pf(x)) NEAR(exp10f(x)) NEAR(cbrtf(x)) NEAR(rsqrtf(x))
  NEAR(atan2f(x, y)) NEAR(asinhf(x)) NEAR(coshf(x)) NEAR(hypotf(x, y)) NEAR(sinpif(x)) NEAR(cospif(z)) NEAR(std::erf(double(x)))
  NEAR(__expf(x)) NEAR(__logf(x)) NEAR(__fdividef(x, z)) NEAR(__powf(fabsf(x), 1.5f)) NEAR((__sincosf(x, &s, &t), s + 2 * t))
}

int main() {
  calculate<<<1, 1>>>();
  cudaDeviceSynchronize();
}
