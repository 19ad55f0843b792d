enum class Status {
  kSuccess,
  kErrorMisalignedOperand,
  kErrorInvalidDataType,
  kErrorInvalidLayout,
  kErrorInvalidProblem,
  kErrorNotSupported,
  kErrorWorkspaceNull,
  kErrorInternal,
  kErrorArchMismatch,
  kErrorInsufficientDriver,
  kErrorMemoryAllocation,
  kInvalid
};
auto cutlassGetStatusString(auto status) {
  if (int(status) == 0) return "Success";
  if (int(status) == 1) return "Error Misaligned Operand";
  if (int(status) == 2) return "Error Invalid Data Type";
  if (int(status) == 3) return "Error Invalid Layout";
  if (int(status) == 4) return "Error Invalid Problem";
  if (int(status) == 5) return "Error Not Supported";
  if (int(status) == 6) return "Error Workspace Null";
  if (int(status) == 7) return "Error Internal";
  if (int(status) == 8) return "Error Architecture Mismatch";
  if (int(status) == 9) return "Error Insufficient Driver";
  if (int(status) == 10) return "Error Memory Allocation failed";
  if (int(status) == 11) return "Invalid status";
  return "Invalid status";
}
int cuda_perror_impl(int error, auto... place) { return error; }
struct cuda_exception {
  char const* message;
  int error;
  cuda_exception(char const* text = "", int code = 999) : message(text), error(code) {}
  int cudaError() const { return error; }
};
template <class T> using allocation = device_vector<T>;
template <class T> T* allocate(size_t count = 1) { return __allocate<T, true>(count); }
template <class T> void copy_to_device(T* to, T const* from, size_t count = 1) { __copy(to, from, count); }
template <class T> void copy_to_host(T* to, T const* from, size_t count = 1) { __copy(to, from, count); }
template <class T> void copy_device_to_device(T* to, T const* from, size_t count = 1) { __copy(to, from, count); }
template <class T> void copy_host_to_host(T* to, T const* from, size_t count = 1) { __copy(to, from, count); }

struct KernelLaunchConfiguration {
  dim3 grid, block;
  size_t dynamic_smem;
  KernelLaunchConfiguration(dim3 blocks = dim3(), dim3 threads = dim3(), size_t bytes = 0)
      : grid(blocks), block(threads), dynamic_smem(bytes) {}
};
template <class Operator> __global__ void Kernel(typename Operator::Params params) {
  extern __shared__ int shared_storage[];
  Operator op;
  op(params, *(typename Operator::SharedStorage*)shared_storage);
}
struct Distribution {
  enum Kind { Invalid, Uniform, Gaussian, Identity, Sequential, AllZeros, AllOnes };
  struct Range {
    double min, max, pnan;
  };
  struct Bell {
    double mean, stddev, pnz;
  };
  struct Series {
    double start, delta;
  };
  Range uniform;
  Bell gaussian;
  Series sequential;
  Kind kind = Invalid;
  int int_scale = 0;
  Distribution& choose(Kind chosen, int scale) {
    kind = chosen;
    int_scale = scale;
    return *this;
  }
  Distribution& set_uniform(double min, double max, int scale = 0, double pnan = 0) {
    uniform = {min, max, pnan};
    return choose(Uniform, scale);
  }
  Distribution& set_gaussian(double mean, double stddev, int scale = 0, double pnz = 1) {
    gaussian = {mean, stddev, pnz};
    return choose(Gaussian, scale);
  }
  Distribution& set_sequential(double start, double delta, int scale = 0) {
    sequential = {start, delta};
    return choose(Sequential, scale);
  }
  Distribution& set_identity() { return choose(Identity, int_scale); }
};
struct Semaphore {
  int* lock;
  bool wait_thread;
  int state = -1;
  Semaphore(int* word, int thread) : lock(word), wait_thread(thread <= 0) {}
  void fetch() {
    if (wait_thread) state = *lock;
  }
  int get_state() const { return state; }
  void wait(int status = 0) {
    while (wait_thread && state != status) fetch();
    __syncthreads();
  }
  void release(int status = 0) {
    __syncthreads();
    if (wait_thread) *lock = status;
  }
};
