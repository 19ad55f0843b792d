// What generated harnesses call. It follows `kGlobalBytes`, `kGlobalBuffers` and `kSharedBuffers`.
#ifdef __CUDACC__
#define CUTESCOPE_BOTH __host__ __device__
__device__ char* device_pool;
#else
#define CUTESCOPE_BOTH
#endif
#ifndef CUTESCOPE_BUFFER
#define CUTESCOPE_BUFFER(number, start)
#endif
inline char* host_pool;

template <class T>
CUTESCOPE_BOTH T* global_buffer(int number) {
#ifdef __CUDA_ARCH__
  char* start = device_pool + number * kGlobalBytes;
#else
  char* start = host_pool + number * kGlobalBytes;
#endif
  CUTESCOPE_BUFFER(2 * number, start);
  return reinterpret_cast<T*>(start);
}

// The buffers share the block's dynamic shared memory in equal parts.
template <class T>
CUTESCOPE_BOTH T* shared_buffer(int number) {
#ifdef __CUDA_ARCH__
  extern __shared__ __align__(1024) char cutescope_shared[];
  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  char* start = cutescope_shared + number * (bytes / kSharedBuffers / 1024 * 1024);
#else
  alignas(1024) static char shared[kSharedBuffers][1 << 18];
  char* start = shared[number];
#endif
  CUTESCOPE_BUFFER(2 * number + 1, start);
  return reinterpret_cast<T*>(start);
}

// Becomes whatever type the parameter or the field has.
template <class From>
struct AsDeclared {
  From value;
  template <class To> CUTESCOPE_BOTH operator To() const {
    if constexpr (std::is_pointer_v<To> && std::is_integral_v<From>) return (To)size_t(value);
    else return (To)value;
  }
};
template <class From>
CUTESCOPE_BOTH AsDeclared<From> as_declared(From value) { return {value}; }

#if defined(__CUDACC__) || defined(CUTESCOPE_STAND_IN)
inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

inline void finish(char const* what) {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  std::fprintf(stderr, "%s ran with no CUDA error.\n", what);
}
#endif

inline void allocate_buffers(bool on_device) {
#ifdef __CUDACC__
  if (on_device) {
    check(cudaMalloc(&host_pool, kGlobalBuffers * kGlobalBytes));
    check(cudaMemset(host_pool, 0, kGlobalBuffers * kGlobalBytes));
    check(cudaMemcpyToSymbol(device_pool, &host_pool, sizeof host_pool));
    return;
  }
#endif
  host_pool = static_cast<char*>(std::calloc(kGlobalBuffers, kGlobalBytes));
}

// Lets the kernel have all the shared memory that its own arrays leave.
template <class Kernel>
int all_shared_memory(Kernel kernel) {
  int bytes = 0;
#ifdef __CUDACC__
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, kernel));
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  bytes = (bytes - int(attributes.sharedSizeBytes)) / 1024 * 1024;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
#endif
  return bytes;
}
