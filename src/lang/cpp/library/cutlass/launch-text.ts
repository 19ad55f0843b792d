const STATUSES = {
  kSuccess: 'Success',
  kErrorMisalignedOperand: 'Error Misaligned Operand',
  kErrorInvalidDataType: 'Error Invalid Data Type',
  kErrorInvalidLayout: 'Error Invalid Layout',
  kErrorInvalidProblem: 'Error Invalid Problem',
  kErrorNotSupported: 'Error Not Supported',
  kErrorWorkspaceNull: 'Error Workspace Null',
  kErrorInternal: 'Error Internal',
  kErrorArchMismatch: 'Error Architecture Mismatch',
  kErrorInsufficientDriver: 'Error Insufficient Driver',
  kErrorMemoryAllocation: 'Error Memory Allocation failed',
  kInvalid: 'Invalid status',
};

const copies = ['copy_to_device', 'copy_to_host', 'copy_device_to_device', 'copy_host_to_host'].map(
  (name) => `template <class T> void ${name}(T* to, T const* from, size_t count = 1) { __copy(to, from, count); }`,
);

/** What a program needs around its kernels: options, memory, a launch and its status. */
export const LAUNCH_TEXT = `
enum class Status { ${Object.keys(STATUSES).join(', ')} };
auto cutlassGetStatusString(auto status) {
  ${Object.values(STATUSES)
    .map((text, i) => `if (int(status) == ${i}) return "${text}";`)
    .join('\n')}
  return "${STATUSES.kInvalid}";
}
int cuda_perror_impl(int error, auto... place) { return error; }
struct cuda_exception {
  char const* message; int error;
  cuda_exception(char const* text = "", int code = 999) : message(text), error(code) {}
  int cudaError() const { return error; }
};
template <class T> using allocation = device_vector<T>;
template <class T> T* allocate(size_t count = 1) { return __allocate<T, true>(count); }
${copies.join('\n')}

struct KernelLaunchConfiguration {
  dim3 grid, block; size_t dynamic_smem;
  KernelLaunchConfiguration(dim3 blocks = dim3(), dim3 threads = dim3(), size_t bytes = 0) : grid(blocks), block(threads), dynamic_smem(bytes) {}
};
template <class Operator> __global__ void Kernel(typename Operator::Params params) {
  extern __shared__ int shared_storage[];
  Operator op;
  op(params, *(typename Operator::SharedStorage*)shared_storage);
}
struct Distribution {
  enum Kind { Invalid, Uniform, Gaussian, Identity, Sequential, AllZeros, AllOnes };
  struct Range { double min, max, pnan; }; struct Bell { double mean, stddev, pnz; }; struct Series { double start, delta; };
  Range uniform; Bell gaussian; Series sequential; Kind kind = Invalid; int int_scale = 0;
  Distribution& choose(Kind chosen, int scale) { kind = chosen; int_scale = scale; return *this; }
  Distribution& set_uniform(double min, double max, int scale = 0, double pnan = 0) { uniform = {min, max, pnan}; return choose(Uniform, scale); }
  Distribution& set_gaussian(double mean, double stddev, int scale = 0, double pnz = 1) { gaussian = {mean, stddev, pnz}; return choose(Gaussian, scale); }
  Distribution& set_sequential(double start, double delta, int scale = 0) { sequential = {start, delta}; return choose(Sequential, scale); }
  Distribution& set_identity() { return choose(Identity, int_scale); }
};
struct Semaphore {
  int* lock; bool wait_thread; int state = -1;
  Semaphore(int* word, int thread) : lock(word), wait_thread(thread <= 0) {}
  void fetch() { if (wait_thread) state = *lock; }
  int get_state() const { return state; }
  void wait(int status = 0) { while (wait_thread && state != status) fetch(); __syncthreads(); }
  void release(int status = 0) { __syncthreads(); if (wait_thread) *lock = status; }
};

struct CommandLine {
  string program_path;
  vector<string> keys, values, args;
  CommandLine(int argc, char const** argv) : program_path(argv[0]) {
    for (int i = 1; i < argc; ++i) {
      string word = argv[i];
      size_t equals = word.find("=");
      if (word.find("--") != 0) { args.push_back(word); continue; }
      keys.push_back(equals == string::npos ? word.substr(2) : word.substr(2, equals - 2));
      values.push_back(equals == string::npos ? string("") : word.substr(equals + 1));
    }
  }
  template <class T> static void read(string const& text, T& into) {
    if constexpr (is_same_v<T, bool>) into = text != "0" && text != "false";
    else if constexpr (!__is_number(into)) into = text;
    else if (!text.empty()) into = T(atof(text.c_str()));
  }
  bool check_cmd_line_flag(char const* name) const { return std::count(keys.begin(), keys.end(), string(name)) > 0; }
  size_t num_naked_args() const { return args.size(); }
  int parsed_argc() const { return keys.size(); }
  void get_cmd_line_argument(auto name, auto& into) const {
    if constexpr (__is_number(name)) { if (name < args.size()) read(args[name], into); }
    else for (int i = 0; i < keys.size(); ++i) if (keys[i] == string(name)) read(values[i], into);
  }
  void get_cmd_line_argument(char const* name, auto& into, auto otherwise) const { into = otherwise; get_cmd_line_argument(name, into); }
};
`;
