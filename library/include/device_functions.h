// A cache hint changes no value.
#define __LOAD(name) \
  template <class T> T name(T const* from) { return *from; }
#define __STORE(name) \
  template <class T> void name(T* to, auto value) { *to = value; }
// clang-format off
__LOAD(__ldg) __LOAD(__ldca) __LOAD(__ldcg) __LOAD(__ldcs) __LOAD(__ldcv) __LOAD(__ldlu)
__STORE(__stcg) __STORE(__stcs) __STORE(__stwb) __STORE(__stwt)
    // clang-format on

    void sincos(double x, double* sine, double* cosine) {
  *sine = sin(x), *cosine = cos(x);
}
void sincosf(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }
void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x), *cosine = cospif(x); }
template <class T> T modf(T x, T* whole) { return copysign(x - (*whole = trunc(x)), x); }
float modff(float x, float* whole) { return modf(x, whole); }
int ilogb(double x) { return (__double_as_longlong(x) >> 52 & 2047) - 1023; }
int ilogbf(float x) { return ilogb(x); }
template <class T> T frexp(T x, int* exponent) { return ldexp(double(x), -(*exponent = x == 0 ? 0 : ilogb(x) + 1)); }
float frexpf(float x, int* exponent) { return frexp(x, exponent); }
float norm3df(double x, double y, double z) { return sqrt(x * x + y * y + z * z); }
float rnorm3df(double x, double y, double z) { return rsqrt(x * x + y * y + z * z); }

// The warp functions from before CUDA 9 take no mask.
auto __shfl(auto value, int lane, int width = 32) { return __shfl_sync(__activemask(), value, lane, width); }
auto __shfl_up(auto value, int by, int width = 32) { return __shfl_up_sync(__activemask(), value, by, width); }
auto __shfl_down(auto value, int by, int width = 32) { return __shfl_down_sync(__activemask(), value, by, width); }
auto __shfl_xor(auto value, int bits, int width = 32) { return __shfl_xor_sync(__activemask(), value, bits, width); }
unsigned __ballot(int holds) { return __ballot_sync(__activemask(), holds); }
int __any(int holds) { return __any_sync(__activemask(), holds); }
int __all(int holds) { return __all_sync(__activemask(), holds); }

int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
int __double2loint(double x) { return __double_as_longlong(x); }
double __hiloint2double(int high, unsigned low) { return __longlong_as_double((long long)high << 32 | low); }
float2 __fadd2_rn(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
float2 __fmul2_rn(float2 a, float2 b) { return {a.x * b.x, a.y * b.y}; }
float2 __ffma2_rn(float2 a, float2 b, float2 c) { return {fmaf(a.x, b.x, c.x), fmaf(a.y, b.y, c.y)}; }

int __syncthreads_count(int holds) {
  int count;
  asm("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }" : "=r"(count) : "r"(holds));
  return count;
}
int __syncthreads_or(int holds) { return __syncthreads_count(holds) != 0; }
int __syncthreads_and(int holds) { return __syncthreads_count(!holds) == 0; }

long long clock64() { return __read_clock(); }
void __nanosleep(unsigned) {}
void __trap() { assert(false); }
void __builtin_assume(auto) {}
void __builtin_unreachable() {}
auto __builtin_expect(auto value, auto) { return value; }
void* __builtin_assume_aligned(void const* pointer, auto...) { return pointer; }
void cudaGridDependencySynchronize() {}
void cudaTriggerProgrammaticLaunchCompletion() {}

constexpr float CUDART_INF_F = INFINITY, CUDART_NAN_F = NAN, CUDART_PI_F = M_PI, CUDART_L2E_F = M_LOG2E;
constexpr float CUDART_LN2_F = M_LN2, CUDART_MAX_NORMAL_F = FLT_MAX, HUGE_VALF = INFINITY;
constexpr double CUDART_INF = INFINITY, CUDART_PI = M_PI, HUGE_VAL = INFINITY;
constexpr half CUDART_INF_FP16 = INFINITY, CUDART_ZERO_FP16 = 0, CUDART_ONE_FP16 = 1, CUDART_MAX_NORMAL_FP16 = 65504;
constexpr nv_bfloat16 CUDART_INF_BF16 = INFINITY, CUDART_ZERO_BF16 = 0, CUDART_ONE_BF16 = 1;
constexpr double M_E = exp(1.0), M_SQRT2 = sqrt(2.0), M_LN10 = log(10.0), M_LOG10E = 1 / M_LN10, M_PI_2 = M_PI / 2;
constexpr double M_PI_4 = M_PI / 4, M_1_PI = 1 / M_PI, M_2_PI = 2 / M_PI, M_2_SQRTPI = 1.12837916709551257390;

// Hopper's fused minimum and maximum.
#define DPX(T, suffix)                                             \
  T __viaddmin_##suffix(T a, T b, T c) { return min(a + b, c); }   \
  T __viaddmax_##suffix(T a, T b, T c) { return max(a + b, c); }   \
  T __vimin3_##suffix(T a, T b, T c) { return min(min(a, b), c); } \
  T __vimax3_##suffix(T a, T b, T c) { return max(max(a, b), c); }
DPX(int, s32)
DPX(unsigned, u32)
#undef DPX
