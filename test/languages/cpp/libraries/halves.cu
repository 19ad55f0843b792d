#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cmath>
#include <cstdio>

__device__ float inputs[][3] = {{0.1f, 0.7f, 0.3f}, {-2.5f, 3, 7.25f}, {1, 1, -4}, {300, 300, 1}, {NAN, 2, 1}, {5, NAN, 1}};

__device__ void show(float x) { printf(" %.7g", x); }
__device__ void show(int x) { printf(" %d", x); }
__device__ void show(unsigned x) { printf(" %x", x); }
__device__ void show(float2 v) { printf(" %.7g,%.7g", v.x, v.y); }
__device__ void show(half x) { show(__half2float(x)); }
__device__ void show(nv_bfloat16 x) { show(__bfloat162float(x)); }
__device__ void show(half2 v) { show(__half22float2(v)); }
__device__ void show(nv_bfloat162 v) { show(__bfloat1622float2(v)); }

#define SHOW(...) \
  printf("%s:", #__VA_ARGS__); \
  for (auto& in : inputs) { \
    T a = in[0], b = in[1], c = in[2]; \
    P p{a, b}, q{b, c}, r{c, a}; \
    show(__VA_ARGS__); \
  } \
  printf("\n");

template <class T, class P> __global__ void calculate() {
  SHOW(__hadd(a, b)) SHOW(__hsub_sat(a, b)) SHOW(__hmul_rn(a, b)) SHOW(__hdiv(a, b)) SHOW(__hfma(a, b, c))
  SHOW(__hfma_relu(a, b, c)) SHOW(__hmax(a, b)) SHOW(__hmin_nan(a, b)) SHOW(__habs(a)) SHOW(__hneg(c)) SHOW(a * b)
  SHOW(__heq(a, b)) SHOW(__hne(a, b)) SHOW(__hneu(a, b)) SHOW(__hgeu(a, b)) SHOW(__hisnan(a)) SHOW(__hisinf(a * b))
  SHOW(hexp(c)) SHOW(hsqrt(b)) SHOW(hrcp(c)) SHOW(hlog2(b)) SHOW(hrint(a)) SHOW(hfloor(a))
  SHOW(__hadd2(p, q)) SHOW(__hsub2(p, q)) SHOW(__hmul2_sat(p, q)) SHOW(__h2div(p, q)) SHOW(__hfma2(p, q, r))
  SHOW(__hmax2(p, q)) SHOW(__hmin2_nan(p, q)) SHOW(__habs2(p)) SHOW(__hcmadd(p, q, r)) SHOW(h2exp2(r))
  SHOW(__hlt2(p, q)) SHOW(__hble2(p, q)) SHOW(__hgtu2_mask(p, q)) SHOW(__hisnan2(p))
  SHOW(p + q) SHOW(p / q) SHOW(p *= r) SHOW(p < q) SHOW(p != q) SHOW(__lowhigh2highlow(p)) SHOW(__high2float(p))
}

__global__ void pack() {
  using T = half;
  using P = half2;
  SHOW(__floats2half2_rn(in[0], in[1])) SHOW(__float2half2_rn(in[2])) SHOW(__halves2half2(c, a)) SHOW(__half2half2(b))
  SHOW(__lows2half2(p, q)) SHOW(__highs2half2(p, q)) SHOW(__high2half(q)) SHOW(make_half2(c, b))
  SHOW(__floats2bfloat162_rn(in[0], in[1])) SHOW(__float22bfloat162_rn(make_float2(in[2], in[0])))
  SHOW(__float2bfloat162_rn(in[1])) SHOW(__bfloat162bfloat162(__float2bfloat16(in[0]))) SHOW(*(unsigned*)&r >> 16 & 0x7c00)
}

int main() {
  calculate<half, half2><<<1, 1>>>();
  calculate<nv_bfloat16, nv_bfloat162><<<1, 1>>>();
  pack<<<1, 1>>>();
  cudaDeviceSynchronize();
}
