using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

unsigned char __nv_cvt_double_to_fp8(double x, int saturates, int format) {
  return format == __NV_E4M3 ? __to_fp8<__nv_fp8_e4m3>(x, saturates) : __to_fp8<__nv_fp8_e5m2>(x, saturates);
}
unsigned char __nv_cvt_float_to_fp8(float x, int s, int f) { return __nv_cvt_double_to_fp8(x, s, f); }
unsigned char __nv_cvt_halfraw_to_fp8(__half_raw x, int s, int f) { return __nv_cvt_double_to_fp8(half(x), s, f); }
unsigned char __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw x, int s, int f) {
  return __nv_cvt_double_to_fp8(nv_bfloat16(x), s, f);
}
unsigned short __nv_cvt_double2_to_fp8x2(auto v, int s, int f) {
  return __nv_cvt_double_to_fp8(v.x, s, f) | __nv_cvt_double_to_fp8(v.y, s, f) << 8;
}
unsigned short __nv_cvt_float2_to_fp8x2(float2 v, int s, int f) { return __nv_cvt_double2_to_fp8x2(v, s, f); }
unsigned short __nv_cvt_halfraw2_to_fp8x2(__half2_raw v, int s, int f) {
  return __nv_cvt_double2_to_fp8x2(half2{__ushort_as_half(v.x), __ushort_as_half(v.y)}, s, f);
}
unsigned short __nv_cvt_bfloat16raw2_to_fp8x2(__nv_bfloat162_raw v, int s, int f) {
  return __nv_cvt_double2_to_fp8x2(nv_bfloat162{__ushort_as_bfloat16(v.x), __ushort_as_bfloat16(v.y)}, s, f);
}

half __from_fp8(unsigned char bits, int format) {
  return format == __NV_E4M3 ? half(*(__nv_fp8_e4m3*)&bits) : half(*(__nv_fp8_e5m2*)&bits);
}
__half_raw __nv_cvt_fp8_to_halfraw(unsigned char bits, int format) { return __from_fp8(bits, format); }
__half2_raw __nv_cvt_fp8x2_to_halfraw2(unsigned short bits, int format) {
  return half2{__from_fp8(bits, format), __from_fp8(bits >> 8, format)};
}

template <int Format> struct __nv_fp8x2 {
  unsigned short __x;
  __nv_fp8x2() {}
  template <class Pair> __nv_fp8x2(Pair v) : __x(__nv_cvt_double2_to_fp8x2(v, __NV_SATFINITE, Format)) {}
  operator half2() const { return {__from_fp8(__x, Format), __from_fp8(__x >> 8, Format)}; }
  operator float2() const { return {__from_fp8(__x, Format), __from_fp8(__x >> 8, Format)}; }
};
template <int Format> struct __nv_fp8x4 {
  unsigned __x;
  __nv_fp8x4() {}
  __nv_fp8x4(auto low, auto high) : __x(__nv_fp8x2<Format>(low).__x | __nv_fp8x2<Format>(high).__x << 16) {}
  __nv_fp8x4(float4 v) : __nv_fp8x4(float2{v.x, v.y}, float2{v.z, v.w}) {}
  __nv_fp8x4(double4 v) : __nv_fp8x4(double2{v.x, v.y}, double2{v.z, v.w}) {}
  float __at(int i) const { return __from_fp8(__x >> 8 * i, Format); }
  operator float4() const { return {__at(0), __at(1), __at(2), __at(3)}; }
};
using __nv_fp8x2_e4m3 = __nv_fp8x2<__NV_E4M3>;
using __nv_fp8x2_e5m2 = __nv_fp8x2<__NV_E5M2>;
using __nv_fp8x4_e4m3 = __nv_fp8x4<__NV_E4M3>;
using __nv_fp8x4_e5m2 = __nv_fp8x4<__NV_E5M2>;
