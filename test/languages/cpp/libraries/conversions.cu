#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cmath>
#include <cstdio>

__device__ float reals[] = {0.1f, -0.1f, 2.5f, -3.5f, 2049.f, 65520.f, -1e6f, 3e9f, -3e19f, 1e-7f, 460.f, 470.f, INFINITY, NAN};
__device__ long long wholes[] = {0, -1, 2049, 16777217, -16777219, 70000, 4294967295, 9007199254740993, -(1ll << 62) - 1};

#define EACH(values, format, type, ...) \
  printf("%s:", #__VA_ARGS__); \
  for (auto x : values) printf(" " format, (type)(__VA_ARGS__)); \
  printf("\n");
#define REAL(...) EACH(reals, "%.9g", float, __VA_ARGS__)
#define WHOLE(...) EACH(reals, "%lld", long long, __VA_ARGS__)
#define BITS(...) EACH(reals, "%x", unsigned, __VA_ARGS__)
#define OF_WHOLE(...) EACH(wholes, "%.17g", double, __VA_ARGS__)
#define MODES(SHOW, name, argument) SHOW(name##_rn(argument)) SHOW(name##_rz(argument)) SHOW(name##_ru(argument)) SHOW(name##_rd(argument))

__global__ void convert() {
  MODES(REAL, __float2half, x)
  MODES(REAL, __float2bfloat16, x)
  MODES(REAL, __double2float, x * 1.000000001)
  MODES(WHOLE, __float2int, x)
  MODES(WHOLE, __float2uint, x)
  MODES(WHOLE, __half2short, __float2half(x))
  WHOLE(__float2ll_rn(x)) WHOLE(__float2ull_rz(x)) WHOLE(__double2int_rn(x)) WHOLE(__double2uint_rd(x))
  WHOLE(__half2int_rn(__float2half(x))) WHOLE(__half2ll_rz(__float2half(x))) WHOLE(__bfloat162uint_ru(__float2bfloat16(x)))
  WHOLE(__half2char_rz(__float2half(x))) WHOLE(__half2ushort_rn(__float2half(x)))
  WHOLE((int)x) WHOLE((unsigned)x) WHOLE((long long)x) WHOLE((unsigned long long)x) WHOLE((short)x) WHOLE((unsigned char)x)
  WHOLE((int)(double)x) WHOLE((int)__float2half(x)) WHOLE(lrintf(x)) WHOLE(llroundf(x))
  MODES(OF_WHOLE, __ll2float, x)
  OF_WHOLE(__int2float_rz(x)) OF_WHOLE(__uint2float_ru(x)) OF_WHOLE(__ull2double_rn(x))
  OF_WHOLE(__half2float(__int2half_rn(x))) OF_WHOLE(__half2float(__int2half_rz(x))) OF_WHOLE(__bfloat162float(__ll2bfloat16_ru(x)))
  BITS(__bfloat16_as_ushort(__float2bfloat16(x))) BITS(__half_raw(__float2half(x)).x)
  BITS(__float_as_uint(fminf(x, 7))) BITS(__double2hiint(fminf(x, 7))) BITS(__double2loint(fminf(x, 7)))
  OF_WHOLE(__half2float(__ushort_as_half(x & 0x7bff))) OF_WHOLE(__hiloint2double(0x40000000, x))
  BITS(__nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E4M3)) BITS(__nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E4M3) & 127)
  BITS(__nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E5M2) | isnan(x)) BITS(__nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E5M2) | isnan(x))
  BITS(__nv_cvt_float2_to_fp8x2(make_float2(x, 1), __NV_SATFINITE, __NV_E4M3))
  BITS(__nv_fp8x4_e4m3(make_float4(x, 1, 2, -3)).__x) BITS(__nv_fp8_e4m3(x).__x)
  REAL(__nv_fp8_e4m3(x)) REAL(__nv_fp8_e5m2(x)) REAL(float2(__nv_fp8x2_e4m3(make_float2(3, x))).y)
  REAL(__half(__nv_cvt_fp8_to_halfraw(__nv_fp8_e4m3(x).__x, __NV_E4M3)))
}

int main() {
  convert<<<1, 1>>>();
  cudaDeviceSynchronize();
}
