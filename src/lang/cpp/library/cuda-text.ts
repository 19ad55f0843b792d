const ELEMENTS: Readonly<Record<string, readonly [type: string, bytes: number]>> = {
  char: ['signed char', 1],
  uchar: ['unsigned char', 1],
  short: ['short', 2],
  ushort: ['unsigned short', 2],
  int: ['int', 4],
  uint: ['unsigned int', 4],
  longlong: ['long long', 8],
  ulonglong: ['unsigned long long', 8],
  float: ['float', 4],
  double: ['double', 8],
};

/** CUDA's vector types. Those of 2 and 4 elements are aligned to their size, up to 16 bytes. */
function vectorType(name: string, [type, bytes]: readonly [string, number], length: number): string {
  const fields = [...'xyzw'].slice(0, length);
  const alignment = length === 3 ? bytes : Math.min(16, bytes * length);
  return `struct alignas(${alignment}) ${name} { ${type} ${fields.join(', ')}; };
${name} make_${name}(${fields.map((field) => `${type} ${field}`).join(', ')}) { return {${fields.join(', ')}}; }`;
}

const VECTORS = [
  ...Object.entries(ELEMENTS).flatMap(([name, element]) =>
    [2, 3, 4].map((length) => vectorType(name + length, element, length)),
  ),
  vectorType('half2', ['half', 2], 2),
  vectorType('nv_bfloat162', ['nv_bfloat16', 2], 2),
];

export const CUDA_TEXT = `
struct dim3 { unsigned x, y, z; dim3(unsigned x_ = 1, unsigned y_ = 1, unsigned z_ = 1) : x(x_), y(y_), z(z_) {} };
${VECTORS.join('\n')}
using __half2 = half2;
using __nv_bfloat162 = nv_bfloat162;
struct cudaDeviceProp {
  char const* name = "the assumed GPU";
  int major = __target_arch() / 10, minor = __target_arch() % 10;
  int warpSize = 32, maxThreadsPerBlock = 1024;
  size_t sharedMemPerBlock = 49152;
  int multiProcessorCount = __device_fact("multiProcessorCount");
  size_t sharedMemPerBlockOptin = __device_fact("sharedMemPerBlockOptin");
};
int cudaGetDeviceProperties(cudaDeviceProp* props, int device) { *props = cudaDeviceProp{}; return 0; }
int cudaGetDevice(int* device) { *device = 0; return 0; }
int cudaGetDeviceCount(int* count) { *count = 1; return 0; }
int cudaDeviceGetAttribute(int* value, char const* attribute, int device) { *value = __device_fact(attribute); return 0; }
constexpr int cudaLaunchAttributeClusterDimension = 4;
constexpr int cudaLaunchAttributeProgrammaticStreamSerialization = 6;
struct cudaLaunchAttributeValue { uint3 clusterDim; int programmaticStreamSerializationAllowed; };
struct cudaLaunchAttribute { int id; cudaLaunchAttributeValue val; };
struct cudaLaunchConfig_t { dim3 gridDim, blockDim; size_t dynamicSmemBytes; int stream; cudaLaunchAttribute* attrs; unsigned numAttrs; };
struct ClusterLaunchParams { dim3 grid_dims, block_dims, cluster_dims; int smem_size_in_bytes = 0; int cuda_stream = 0; };
int cudaLaunchKernelEx(cudaLaunchConfig_t const* config, auto kernel, auto... args) {
  uint3 cluster = {1, 1, 1};
  for (unsigned i = 0; i < config->numAttrs; ++i)
    if (config->attrs[i].id == cudaLaunchAttributeClusterDimension) cluster = config->attrs[i].val.clusterDim;
  kernel<<<config->gridDim, config->blockDim, config->dynamicSmemBytes, 0, cluster>>>(args...);
  return 0;
}
cutlass::Status launch_kernel_on_cluster(ClusterLaunchParams const& params, auto kernel, auto... args) {
  kernel<<<params.grid_dims, params.block_dims, params.smem_size_in_bytes, 0, params.cluster_dims>>>(args...);
  return cutlass::Status::kSuccess;
}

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
constexpr int NumThreadsPerWarp = 32;
constexpr int NumThreadsPerWarpGroup = 128;
int canonical_lane_idx() { return threadIdx.x % 32; }
int canonical_warp_idx() { return threadIdx.x / 32; }
int canonical_warp_idx_sync() { return threadIdx.x / 32; }
int canonical_warp_group_idx() { return threadIdx.x / 128; }
template <class T> T __ldg(T const* p) { return *p; }
size_t __cvta_generic_to_shared(void const* p) { return (size_t)p; }
unsigned cast_smem_ptr_to_uint(void const* p) { return (unsigned)(size_t)p; }
half __float2half(float x) { return x; }
half __float2half_rn(float x) { return x; }
float __half2float(half x) { return x; }
nv_bfloat16 __float2bfloat16(float x) { return x; }
float __bfloat162float(nv_bfloat16 x) { return x; }
float fmaf(float a, float b, float c) { return double(a) * b + c; }
${['exp', 'exp2', 'log', 'log2', 'log10', 'sin', 'cos'].map((f) => `float __${f}f(float x) { return ${f}f(x); }`).join('\n')}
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
unsigned __activemask() { return __ballot_sync(~0u, true); }
int __float_as_int(float x) { return *(int*)&x; }
float __int_as_float(int x) { return *(float*)&x; }
unsigned __float_as_uint(float x) { return *(unsigned*)&x; }
float __uint_as_float(unsigned x) { return *(float*)&x; }
`;
