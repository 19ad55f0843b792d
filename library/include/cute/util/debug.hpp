namespace cute {
unsigned __thread_rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
bool block(int index) {
  if (!__on_device()) return true;
  if (index == 0) return blockIdx.x == 0 && blockIdx.y == 0 && blockIdx.z == 0;
  return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z) == index;
}
bool thread(int index, int in_block = 0) { return !__on_device() || (__thread_rank() == index && block(in_block)); }
bool thread0() { return thread(0); }
bool block0() { return block(0); }
bool elect_one_sync() { return __thread_rank() % 32 == 0; }
}  // namespace cute

template <class T> T __ldg(T const* p) { return *p; }
size_t __cvta_generic_to_shared(void const* p) { return (size_t)p; }
unsigned cast_smem_ptr_to_uint(void const* p) { return (unsigned)(size_t)p; }
half __float2half(float x) { return x; }
half __float2half_rn(float x) { return x; }
float __half2float(half x) { return x; }
nv_bfloat16 __float2bfloat16(float x) { return x; }
float __bfloat162float(nv_bfloat16 x) { return x; }
float fmaf(float a, float b, float c) { return double(a) * b + c; }
float __expf(float x) { return expf(x); }
float __exp2f(float x) { return exp2f(x); }
float __logf(float x) { return logf(x); }
float __log2f(float x) { return log2f(x); }
float __log10f(float x) { return log10f(x); }
float __sinf(float x) { return sinf(x); }
float __cosf(float x) { return cosf(x); }
float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
float __fmul_rn(float a, float b) { return a * b; }
float __fadd_rn(float a, float b) { return a + b; }
float __fdividef(float a, float b) { return a / b; }
float __frcp_rn(float x) { return 1.f / x; }
unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long)a * b >> 32; }
half __hadd(half a, half b) { return a + b; }
half __hmul(half a, half b) { return a * b; }
half __hfma(half a, half b, half c) { return double(a) * double(b) + double(c); }
half2 __floats2half2_rn(float x, float y) { return {x, y}; }
half2 __float22half2_rn(float2 v) { return {v.x, v.y}; }
float2 __half22float2(half2 v) { return {v.x, v.y}; }
half2 __hadd2(half2 a, half2 b) { return {a.x + b.x, a.y + b.y}; }
half2 __hmul2(half2 a, half2 b) { return {a.x * b.x, a.y * b.y}; }
nv_bfloat16 __float2bfloat16_rn(float x) { return x; }
int __float_as_int(float x) { return *(int*)&x; }
float __int_as_float(int x) { return *(float*)&x; }
unsigned __float_as_uint(float x) { return *(unsigned*)&x; }
float __uint_as_float(unsigned x) { return *(float*)&x; }
