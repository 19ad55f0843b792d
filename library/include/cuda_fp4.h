// The 4- and 6-bit floats, and the 8-bit exponent that scales a block of them.

using __nv_fp4_storage_t = unsigned char;
using __nv_fp4x2_storage_t = unsigned char;
using __nv_fp4x4_storage_t = unsigned short;
using __nv_fp6_storage_t = unsigned char;
using __nv_fp6x2_storage_t = unsigned short;
using __nv_fp6x4_storage_t = unsigned;
enum __nv_fp4_interpretation_t { __NV_E2M1 };
enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 };
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

template <int Exponent, int Mantissa> struct __nv_narrow {
  static constexpr int bits = 1 + Exponent + Mantissa, slot = bits == 4 ? 4 : 8, sign = 1 << (bits - 1);
  static constexpr int least = 2 - (1 << (Exponent - 1));
  static float decode(int code) {
    int field = code >> Mantissa & ((1 << Exponent) - 1),
        steps = (code & ((1 << Mantissa) - 1)) + (field ? 1 << Mantissa : 0);
    return ldexpf(steps, least + max(field - 1, 0) - Mantissa) * (code & sign ? -1 : 1);
  }
  // It saturates, and a NaN gives the largest positive value.
  static int encode(double x, int rounding = cudaRoundNearest) {
    if (rounding > cudaRoundZero) return __unknown("this rounding of a narrow float is not modelled");
    double size = fmin(fabs(x), double(decode(sign - 1)));
    int exponent = max(ilogb(size), least);
    double steps = ldexp(size, Mantissa - exponent);
    int code = ((exponent - least) << Mantissa) + int(rounding == cudaRoundZero ? steps : rint(steps));
    return code | (signbit(x) && x == x ? sign : 0);
  }
};
struct __nv_scale {
  static constexpr int slot = 8;
  static float decode(int code) { return (code & 255) == 255 ? NAN : ldexp(1.0, (code & 255) - 127); }
  static int encode(double x, int rounding = cudaRoundPosInf, bool saturates = true) {
    if (x != x) return 255;
    int exponent = max(ilogb(x), -127);
    return min(exponent + 127 + int(rounding == cudaRoundPosInf && fabs(x) > ldexp(1.0, exponent)),
               saturates ? 254 : 255);
  }
};

template <class Format> struct __nv_one {
  unsigned char __x;
  __nv_one() {}
  __nv_one(double x) : __x(Format::encode(x)) {}
  operator float() const { return Format::decode(__x); }
};
template <class Format> struct __nv_two {
  std::conditional_t<Format::slot == 4, unsigned char, unsigned short> __x;
  __nv_two() {}
  template <class Pair> __nv_two(Pair v) : __x(Format::encode(v.x) | Format::encode(v.y) << Format::slot) {}
  float __at(int i) const { return Format::decode(__x >> Format::slot * i); }
  operator float2() const { return {__at(0), __at(1)}; }
  operator half2() const { return {__at(0), __at(1)}; }
  operator nv_bfloat162() const { return {__at(0), __at(1)}; }
};
template <class Format> struct __nv_four {
  std::conditional_t<Format::slot == 4, unsigned short, unsigned> __x;
  __nv_four() {}
  __nv_four(auto low, auto high) : __x(__nv_two<Format>(low).__x | __nv_two<Format>(high).__x << 2 * Format::slot) {}
  __nv_four(float4 v) : __nv_four(float2{v.x, v.y}, float2{v.z, v.w}) {}
  float __at(int i) const { return Format::decode(__x >> Format::slot * i); }
  operator float4() const { return {__at(0), __at(1), __at(2), __at(3)}; }
};
#define __TYPES(family, name, ...)                        \
  using __nv_##family##_##name = __nv_one<__VA_ARGS__>;   \
  using __nv_##family##x2_##name = __nv_two<__VA_ARGS__>; \
  using __nv_##family##x4_##name = __nv_four<__VA_ARGS__>;
__TYPES(fp4, e2m1, __nv_narrow<2, 1>);
__TYPES(fp6, e2m3, __nv_narrow<2, 3>);
__TYPES(fp6, e3m2, __nv_narrow<3, 2>);
__TYPES(fp8, e8m0, __nv_scale);

int __nv_to_fp4(double x, int format, int rounding) { return __nv_narrow<2, 1>::encode(x, rounding); }
int __nv_to_fp6(double x, int format, int rounding) {
  return format == __NV_E2M3 ? __nv_narrow<2, 3>::encode(x, rounding) : __nv_narrow<3, 2>::encode(x, rounding);
}
int __nv_to_e8m0(double x, int saturates, int rounding) { return __nv_scale::encode(x, rounding, saturates); }
#define __FROM(one, two, to, Pair, slot, first, second, third)                                           \
  unsigned char __nv_cvt_##one##_to_##to(auto x, int how, int r) { return __nv_to_##to(first, how, r); } \
  Pair __nv_cvt_##two##_to_##to##x2(auto v, int how, int r) {                                            \
    return __nv_to_##to(second, how, r) | __nv_to_##to(third, how, r) << slot;                           \
  }
#define __FROM_ALL(to, Pair, slot, bfloats)                                  \
  __FROM(float, float2, to, Pair, slot, float(x), v.x, v.y)                  \
  __FROM(double, double2, to, Pair, slot, x, v.x, v.y)                       \
  __FROM(halfraw, halfraw2, to, Pair, slot, half(x), half2(v).x, half2(v).y) \
  __FROM(bfloat16raw, bfloats, to, Pair, slot, nv_bfloat16(x), nv_bfloat162(v).x, nv_bfloat162(v).y)
__FROM_ALL(fp4, unsigned char, 4, bfloat16raw2);
__FROM_ALL(fp6, unsigned short, 8, bfloat16raw2);
__FROM_ALL(e8m0, unsigned short, 8, bfloat162raw);

__half_raw __nv_cvt_fp4_to_halfraw(int code, int format) { return half(__nv_narrow<2, 1>::decode(code)); }
__half_raw __nv_cvt_fp6_to_halfraw(int code, int format) {
  return half(format == __NV_E2M3 ? __nv_narrow<2, 3>::decode(code) : __nv_narrow<3, 2>::decode(code));
}
__half2_raw __nv_cvt_fp4x2_to_halfraw2(int codes, int format) {
  return half2{half(__nv_cvt_fp4_to_halfraw(codes, format)), half(__nv_cvt_fp4_to_halfraw(codes >> 4, format))};
}
__half2_raw __nv_cvt_fp6x2_to_halfraw2(int codes, int format) {
  return half2{half(__nv_cvt_fp6_to_halfraw(codes, format)), half(__nv_cvt_fp6_to_halfraw(codes >> 8, format))};
}
__nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(int code) { return nv_bfloat16(__nv_scale::decode(code)); }
__nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(int codes) {
  return nv_bfloat162{__nv_scale::decode(codes), __nv_scale::decode(codes >> 8)};
}
