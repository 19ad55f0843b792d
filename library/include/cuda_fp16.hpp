// The arithmetic of pairs, which works on each half alone.

#define __UNARY(pair, one) \
  template <class P> P pair(P a) { return {one(a.x), one(a.y)}; }
#define __BINARY(pair, one) \
  template <class P> P pair(P a, P b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define __FMA(suffix)                                                      \
  template <class P> P __hfma2##suffix(P a, P b, P c) {                    \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; \
  }
#define __MATH(name) __UNARY(h2##name, h##name)
#define __ARITHMETIC(name) \
  __BINARY(__h##name##2, __h##name) __BINARY(__h##name##2_rn, __h##name) __BINARY(__h##name##2_sat, __h##name##_sat)
#define __EXTREME(name) __BINARY(__h##name##2, __h##name) __BINARY(__h##name##2_nan, __h##name##_nan)
#define __TEST(name)                                                                        \
  __BINARY(__h##name##2, __h##name)                                                         \
  bool __hb##name##2(auto a, auto b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
  unsigned __h##name##2_mask(auto a, auto b) {                                              \
    return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;               \
  }
#define __TESTS(name) __TEST(name) __TEST(name##u)

// clang-format off
__ARITHMETIC(add) __ARITHMETIC(sub) __ARITHMETIC(mul) __BINARY(__h2div, __hdiv) __EXTREME(min) __EXTREME(max)
__FMA() __FMA(_sat) __FMA(_relu) __UNARY(__habs2, __habs) __UNARY(__hneg2, __hneg) __UNARY(__hisnan2, __hisnan)
__TESTS(eq) __TESTS(ne) __TESTS(lt) __TESTS(le) __TESTS(gt) __TESTS(ge)
__MATH(ceil) __MATH(floor) __MATH(trunc) __MATH(rint) __MATH(sqrt) __MATH(rsqrt) __MATH(rcp) __MATH(sin) __MATH(cos)
__MATH(exp) __MATH(exp2) __MATH(exp10) __MATH(log) __MATH(log2) __MATH(log10) __MATH(tanh) __MATH(tanh_approx)
    // clang-format on
