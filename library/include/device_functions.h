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
void sincospi(double x, double* sine, double* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
#define __NORMS(T, f)                                                                       \
  T norm3d##f(double x, double y, double z) { return sqrt(x * x + y * y + z * z); }         \
  T rnorm3d##f(double x, double y, double z) { return rsqrt(x * x + y * y + z * z); }       \
  T norm4d##f(double x, double y, double z, double w) { return hypot(norm3d(x, y, z), w); } \
  T rnorm4d##f(double x, double y, double z, double w) { return 1 / norm4d(x, y, z, w); }   \
  T nan##f(char const*) { return NAN; }
__NORMS(float, f);
__NORMS(double, );
double nextafter(double x, double toward) {
  if (x == toward || x != x || toward != toward) return x == toward ? toward : x + toward;
  if (x == 0) return copysign(__longlong_as_double(1), toward);
  return __longlong_as_double(__double_as_longlong(x) + ((toward > x) == (x > 0) ? 1 : -1));
}
float nextafter(float x, float toward) { return nextafterf(x, toward); }
template <class T> T remquo(T x, T y, int* quotient) {
  T rest = remainder(x, y);
  return *quotient = fmod(rint((double(x) - rest) / y), 8.0), rest;
}
float remquof(float x, float y, int* quotient) { return remquo(x, y, quotient); }
float normf(int count, float const* values) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += double(values[i]) * values[i];
  return sqrt(sum);
}
float rnormf(int count, float const* values) { return 1 / normf(count, values); }
unsigned __nv_bswap32(unsigned x) { return __byte_perm(x, 0, 0x0123); }
unsigned short __nv_bswap16(unsigned short x) { return x << 8 | x >> 8; }
unsigned long long __nv_bswap64(unsigned long long x) { return 1ull * __nv_bswap32(x) << 32 | __nv_bswap32(x >> 32); }
float nextafterf(float x, float toward) {
  if (x == toward || x != x || toward != toward) return x == toward ? toward : x + toward;
  if (x == 0) return copysignf(__int_as_float(1), toward);
  return __int_as_float(__float_as_int(x) + ((toward > x) == (x > 0) ? 1 : -1));
}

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
#define __ON_PAIRS(mode)                                                                                   \
  float2 __fadd2_##mode(float2 a, float2 b) { return {__fadd_##mode(a.x, b.x), __fadd_##mode(a.y, b.y)}; } \
  float2 __fmul2_##mode(float2 a, float2 b) { return {__fmul_##mode(a.x, b.x), __fmul_##mode(a.y, b.y)}; } \
  float2 __ffma2_##mode(float2 a, float2 b, float2 c) {                                                    \
    return {__fmaf_##mode(a.x, b.x, c.x), __fmaf_##mode(a.y, b.y, c.y)};                                   \
  }
__ON_PAIRS(rn);
__ON_PAIRS(rz);
__ON_PAIRS(ru);
__ON_PAIRS(rd);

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

constexpr float HUGE_VALF = INFINITY;
constexpr double HUGE_VAL = INFINITY;
constexpr double M_E = exp(1.0), M_SQRT2 = sqrt(2.0), M_LN10 = log(10.0), M_LOG10E = 1 / M_LN10, M_PI_2 = M_PI / 2;
constexpr double M_PI_4 = M_PI / 4, M_1_PI = 1 / M_PI, M_2_PI = 2 / M_PI, M_2_SQRTPI = 1.12837916709551257390;

// Hopper's fused minimum and maximum, on one integer or on the halves of a word.
#define __DPX(T, suffix, name, pick, add)                                  \
  T __viadd##name##_##suffix(T a, T b, T c) { return pick(add(a, b), c); } \
  T __vi##name##3_##suffix(T a, T b, T c) { return pick(pick(a, b), c); }
#define __DPX_RELU(T, suffix, name, pick, larger)                                                           \
  T __viadd##name##_##suffix##_relu(T a, T b, T c) { return larger(__viadd##name##_##suffix(a, b, c), 0); } \
  T __vi##name##3_##suffix##_relu(T a, T b, T c) { return larger(__vi##name##3_##suffix(a, b, c), 0); }     \
  T __vi##name##_##suffix##_relu(T a, T b) { return larger(pick(a, b), 0); }
#define __PLUS(a, b) a + b
#define __EXTREMES(name, relation)                                                                   \
  __DPX(int, s32, name, name, __PLUS)                                                                \
  __DPX(unsigned, u32, name, name, __PLUS)                                                           \
  __DPX(unsigned, s16x2, name, __v##name##s2, __vadd2)                                               \
  __DPX(unsigned, u16x2, name, __v##name##u2, __vadd2)                                               \
  __DPX_RELU(int, s32, name, name, max)                                                              \
  __DPX_RELU(unsigned, s16x2, name, __v##name##s2, __vmaxs2)                                         \
  int __vib##name##_s32(int a, int b, bool* isFirst) { return *isFirst = a relation b, name(a, b); } \
  unsigned __vib##name##_u32(unsigned a, unsigned b, bool* isFirst) { return *isFirst = a relation b, name(a, b); }
__EXTREMES(min, <=);
__EXTREMES(max, >=);

// An address is the same number in every space.
#define __SPACE(space)                                                              \
  size_t __cvta_generic_to_##space(void const* pointer) { return size_t(pointer); } \
  void* __cvta_##space##_to_generic(size_t address) { return (void*)address; }
__SPACE(global);
__SPACE(constant);
__SPACE(grid_constant);
__SPACE(local);
void* __cvta_shared_to_generic(size_t address) { return (void*)address; }

dim3 __clusterDim() { return cute::cluster_shape(); }
dim3 __clusterRelativeBlockIdx() { return cute::block_id_in_cluster(); }
unsigned __clusterRelativeBlockRank() { return __cluster_rank(); }
unsigned __clusterSizeInBlocks() { return __cluster_extent(0) * __cluster_extent(1) * __cluster_extent(2); }
dim3 __in_clusters(dim3 at) {
  return {at.x / __cluster_extent(0), at.y / __cluster_extent(1), at.z / __cluster_extent(2)};
}
dim3 __clusterIdx() { return __in_clusters(blockIdx); }
dim3 __clusterGridDimInClusters() { return __in_clusters(gridDim); }
void* __cluster_map_shared_rank(void const* own, unsigned rank) {
  size_t mapped;
  asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(own), "r"(rank));
  return (void*)mapped;
}
unsigned __cluster_query_shared_rank(void const* pointer) {
  unsigned rank;
  asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(pointer));
  return rank;
}
bool __isClusterShared(void const* pointer) { return __isShared(pointer); }
void __cluster_barrier_arrive_relaxed() { __cluster_barrier_arrive(); }
void __threadfence_cluster() { __threadfence(); }
void __barrier_sync_count(unsigned id, unsigned threads) { __barrier_sync(id, threads); }
void __brkpt() {}
void __prof_trigger(int) {}
