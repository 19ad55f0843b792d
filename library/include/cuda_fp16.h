// The pairs of half and of bfloat16. The functions of single numbers are built in.

#define __OPERATOR(P, op)                                          \
  P operator op(P const& b) const { return {x op b.x, y op b.y}; } \
  P& operator op## = (P const& b) { return *this = *this op b; }
#define __RELATION(P, op, test) \
  bool operator op(P const& b) const { return test(x, b.x) && test(y, b.y); }
#define __STEP(P, name, op)                     \
  P& operator name() { return *this op P{1, 1}; } \
  P operator name(int) {                        \
    P old = *this;                              \
    return *this op P{1, 1}, old;               \
  }
#define __PAIR(P, T, raw, one, two) \
  struct alignas(4) P { \
    T x, y; \
    __OPERATOR(P, +); \
    __OPERATOR(P, -); \
    __OPERATOR(P, *); \
    __OPERATOR(P, /); \
    __RELATION(P, ==, __heq); \
    __RELATION(P, !=, __hneu); \
    __RELATION(P, <, __hlt); \
    __RELATION(P, <=, __hle); \
    __RELATION(P, >, __hgt); \
    __RELATION(P, >=, __hge); \
    __STEP(P, ++, +=); \
    __STEP(P, --, -=); \
    P operator-() const { return {-x, -y}; } \
    P operator+() const { return *this; } \
  }; \
  struct alignas(2) raw {                                                                                        \
    unsigned short x;                                                                                            \
    raw() {}                                                                                                     \
    raw(int bits) : x(bits) {}                                                                                   \
    raw(T value) : x(__##one##_as_ushort(value)) {}                                                              \
    operator T() const { return __ushort_as_##one(x); }                                                          \
  };                                                                                                             \
  struct alignas(4) P##_raw {                                                                                    \
    unsigned short x, y;                                                                                         \
    P##_raw() {}                                                                                                 \
    P##_raw(unsigned short x_, unsigned short y_) : x(x_), y(y_) {}                                              \
    P##_raw(P v) : x(__##one##_as_ushort(v.x)), y(__##one##_as_ushort(v.y)) {}                                   \
    operator P() const { return {__ushort_as_##one(x), __ushort_as_##one(y)}; }                                  \
  };                                                                                                             \
  P make_##two(T x, T y) { return {x, y}; }                                                                      \
  P __halves2##two(T x, T y) { return {x, y}; }                                                                  \
  P __floats2##two##_rn(float x, float y) { return {x, y}; }                                                     \
  P __float22##two##_rn(float2 v) { return {v.x, v.y}; }                                                         \
  P __float2##two##_rn(float x) { return {x, x}; }                                                               \
  P __##one##2##two(T x) { return {x, x}; }                                                                      \
  P __low2##two(P v) { return {v.x, v.x}; }                                                                      \
  P __high2##two(P v) { return {v.y, v.y}; }                                                                     \
  P __lows2##two(P a, P b) { return {a.x, b.x}; }                                                                \
  P __highs2##two(P a, P b) { return {a.y, b.y}; }                                                               \
  T __low2##one(P v) { return v.x; }                                                                             \
  T __high2##one(P v) { return v.y; }                                                                            \
  float2 __##two##2float2(P v) { return {v.x, v.y}; }

__PAIR(__half2, __half, __half_raw, half, half2)
__PAIR(__nv_bfloat162, __nv_bfloat16, __nv_bfloat16_raw, bfloat16, bfloat162)
using half2 = __half2;
using nv_half = __half;
using __nv_half = __half;
using nv_half2 = __half2;
using __nv_half2 = __half2;
using nv_bfloat162 = __nv_bfloat162;

float __low2float(auto v) { return v.x; }
float __high2float(auto v) { return v.y; }
template <class P> P __lowhigh2highlow(P v) { return {v.y, v.x}; }
template <class P> P __hcmadd(P a, P b, P c) {
  return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}
