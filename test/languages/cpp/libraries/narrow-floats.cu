#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>
#include "show.h"

__global__ void k(float* out) {
  int t = threadIdx.x, n = 0;
  float x = t == 63 ? NAN : t == 62 ? -INFINITY : (t - 30) * (t % 3 ? 0.125f : 0.9375f), size = ldexpf(1 + t % 3 * 0.25f, 5 * t - 160);
  auto put = [&](float value) { out[64 * n++ + t] = value == value ? value : 999; };
  put(__nv_cvt_float_to_fp4(x, __NV_E2M1, cudaRoundNearest));
  put(__nv_cvt_float_to_fp4(x, __NV_E2M1, cudaRoundZero));
  put(__nv_cvt_float2_to_fp4x2(make_float2(x, 1.5f), __NV_E2M1, cudaRoundNearest));
  put(__nv_cvt_halfraw_to_fp6(__float2half(x), __NV_E2M3, cudaRoundNearest));
  put(__nv_cvt_double2_to_fp6x2(make_double2(x, 3), __NV_E3M2, cudaRoundNearest));
  put(half(__nv_cvt_fp4_to_halfraw(t % 16, __NV_E2M1)));
  put(half2(__nv_cvt_fp6x2_to_halfraw2(t << 8, __NV_E3M2)).y);
  put(__nv_cvt_float_to_e8m0(size, __NV_SATFINITE, cudaRoundPosInf));
  put(__nv_cvt_float_to_e8m0(size, __NV_NOSAT, cudaRoundZero));
  put(__nv_cvt_float_to_e8m0(x, __NV_NOSAT, cudaRoundPosInf));
  put(nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(120 + t % 16)));
  put(float(__nv_fp4_e2m1(x)));
  put(float(__nv_fp6_e2m3(x)));
  put(__nv_fp8_e8m0(size).__x);
  put(__nv_fp4x4_e2m1(make_float4(x, 1, 2, 3)).__x);
  put(float2(__nv_fp4x2_e2m1(make_float2(1, x))).y);
}

int main() {
  float* out = onDevice<float>(16 * 64);
  k<<<1, 64>>>(out);
  show("narrow", out, 16, 64);
}
