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

const FUNCTORS = Object.entries({ plus: '+', minus: '-', multiplies: '*', divides: '/' }).map(
  ([name, op]) =>
    `template <class T = void> struct ${name} { auto operator()(auto const& a, auto const& b) const { return a ${op} b; } };`,
);

function arrayType(head: string): string {
  return `${head} {
  using value_type = T; using element_type = T; using Element = T;
  static constexpr int kElements = N;
  T elements[N];
  T* data() { return elements; }
  T* begin() { return elements; }
  T* end() { return elements + N; }
  T& operator[](long i) { return elements[i]; }
  T& at(long i) { return elements[i]; }
  T& front() { return elements[0]; }
  T& back() { return elements[N - 1]; }
  static constexpr size_t size() { return N; }
  void fill(T value) { __fill(elements + 0, N, value); }
  void clear() { __fill(elements + 0, N, T(0)); }
};`;
}

const ARRAYS = [
  'template <class T, size_t N> struct array',
  'template <class T, size_t N> struct array_subbyte',
  'template <class T, int N, bool RegisterSized = true> struct Array',
  'template <class T, size_t N> struct alignas(16) ArrayEngine',
  'template <class T, size_t N, size_t A = 16> struct alignas(A) array_aligned',
  'template <class T, int N, int A = 16> struct alignas(A) AlignedBuffer',
  'template <class T, int N, int A = (sizeof_bits_v<T> * N + 7) / 8> struct alignas(A) AlignedArray',
].map(arrayType);

export const PRELUDE_TEXT = `
struct dim3 { unsigned x, y, z; dim3(unsigned x_ = 1, unsigned y_ = 1, unsigned z_ = 1) : x(x_), y(y_), z(z_) {} };
${[...VECTORS, ...FUNCTORS, ...ARRAYS].join('\n')}
using __half2 = half2;
using __nv_bfloat162 = nv_bfloat162;
template <size_t A> struct alignas(A) aligned_struct {};
template <class A, class B> struct pair { A first; B second; };
template <class A, class B> auto make_pair(A a, B b) { return pair<A, B>{a, b}; }
template <class T> using initializer_list = T[];

template <class T, bool OnDevice> struct __vector {
  using value_type = T;
  T* items; size_t count;
  __vector() { count = 0; items = __allocate<T, OnDevice>(0); }
  __vector(size_t n) { count = n; items = __allocate<T, OnDevice>(n); }
  __vector(size_t n, T value) { count = n; items = __allocate<T, OnDevice>(n); __fill(items, n, value); }
  __vector(initializer_list<T> const& list) { count = __extent(list); items = __allocate<T, OnDevice>(count); __copy(items, list, count); }
  template <class U, bool D> __vector(__vector<U, D> const& other) { count = other.count; items = __allocate<T, OnDevice>(count); __copy(items, other.items, count); }
  template <class U, bool D> void operator=(__vector<U, D> const& other) { resize(other.count); __copy(items, other.items, count); }
  void resize(size_t n) { items = __resize(items, count, n); count = n; }
  void resize(size_t n, T value) { size_t old = count; resize(n); if (n > old) __fill(items + old, n - old, value); }
  void assign(size_t n, T value) { resize(n); __fill(items, n, value); }
  void reset(size_t n) { resize(n); }
  void reserve(size_t n) {}
  void clear() { count = 0; }
  void push_back(T value) { resize(count + 1); items[count - 1] = value; }
  void emplace_back(T value) { push_back(value); }
  void pop_back() { count -= 1; }
  void copy_from_host(T const* from) { __copy(items, from, count); }
  void copy_to_host(T* to) { __copy(to, items, count); }
  T* data() { return items; }
  T* get() { return items; }
  T* begin() { return items; }
  T* end() { return items + count; }
  T& operator[](long i) { return items[i]; }
  T& at(long i) { return items[i]; }
  T& front() { return items[0]; }
  T& back() { return items[count - 1]; }
  size_t size() const { return count; }
  bool empty() const { return count == 0; }
};
template <class T> using vector = __vector<T, false>;
template <class T> using host_vector = __vector<T, false>;
template <class T> using device_vector = __vector<T, true>;
template <class T> using universal_vector = __vector<T, true>;
template <class T> using DeviceAllocation = __vector<T, true>;

template <class T> struct numeric_limits {
  static T max() { return __limit<T>("max"); }
  static T min() { return __limit<T>("min"); }
  static T lowest() { return __limit<T>("lowest"); }
  static T infinity() { return T(INFINITY); }
};
template <class T> void swap(T& a, T& b) { T held = a; a = b; b = held; }
template <class P, class T> void iota(P first, P last, T value) { for (long i = 0, n = last - first; i < n; ++i) first[i] = value + i; }
template <class P, class T> T accumulate(P first, P last, T total) { for (long i = 0, n = last - first; i < n; ++i) total += first[i]; return total; }
template <class P> P max_element(P first, P last) { P best = first; for (P p = first; p < last; ++p) if (*best < *p) best = p; return best; }
template <class P> P min_element(P first, P last) { P best = first; for (P p = first; p < last; ++p) if (*p < *best) best = p; return best; }
struct identity { auto operator()(auto const& x) const { return x; } };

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
struct cudaLaunchConfig_t { dim3 gridDim, blockDim; size_t dynamicSmemBytes; int stream; void* attrs; unsigned numAttrs; };
struct ClusterLaunchParams { dim3 grid_dims, block_dims, cluster_dims; int smem_size_in_bytes = 0; int cuda_stream = 0; };
int cudaLaunchKernelEx(cudaLaunchConfig_t const* config, auto kernel, auto... args) {
  kernel<<<config->gridDim, config->blockDim, config->dynamicSmemBytes>>>(args...);
  return 0;
}
enum class Status { kSuccess };
Status launch_kernel_on_cluster(ClusterLaunchParams const& params, auto kernel, auto... args) {
  kernel<<<params.grid_dims, params.block_dims, params.smem_size_in_bytes>>>(args...);
  return Status::kSuccess;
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
template <class T> T __shfl_xor_sync(unsigned mask, T value, int bits, int width = 32) {
  int lane = __thread_rank() % 32, from = lane ^ bits;
  return __shfl_sync(mask, value, from / width > lane / width ? lane : from);
}
template <class T> T __shfl_down_sync(unsigned mask, T value, int by, int width = 32) {
  int lane = __thread_rank() % 32;
  return __shfl_sync(mask, value, lane % width + by < width ? lane + by : lane);
}
template <class T> T __shfl_up_sync(unsigned mask, T value, int by, int width = 32) {
  int lane = __thread_rank() % 32;
  return __shfl_sync(mask, value, lane % width >= by ? lane - by : lane);
}
size_t __cvta_generic_to_shared(void const* p) { return (size_t)p; }
unsigned cast_smem_ptr_to_uint(void const* p) { return (unsigned)(size_t)p; }
half __float2half(float x) { return x; }
half __float2half_rn(float x) { return x; }
float __half2float(half x) { return x; }
nv_bfloat16 __float2bfloat16(float x) { return x; }
float __bfloat162float(nv_bfloat16 x) { return x; }
float fmaf(float a, float b, float c) { return double(a) * b + c; }
float __expf(float x) { return expf(x); }
int __float_as_int(float x) { return *(int*)&x; }
float __int_as_float(int x) { return *(float*)&x; }
unsigned __float_as_uint(float x) { return *(unsigned*)&x; }
float __uint_as_float(unsigned x) { return *(float*)&x; }
auto bits_to_bytes(auto bits) { return (bits + Int<7>{}) / Int<8>{}; }
`;
