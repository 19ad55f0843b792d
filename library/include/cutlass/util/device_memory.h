namespace cutlass {
template <class T> using DeviceAllocation = std::__vector<T, true>;
struct cuda_exception {
  char const* message;
  int error;
  cuda_exception(char const* text = "", int code = 999) : message(text), error(code) {}
  int cudaError() const { return error; }
};
}  // namespace cutlass

namespace cutlass::device_memory {
template <class T> using allocation = DeviceAllocation<T>;
template <class T> T* allocate(size_t count = 1) { return __allocate<T, true>(count); }
template <class T> void copy_to_device(T* to, T const* from, size_t count = 1) { __copy(to, from, count); }
template <class T> void copy_to_host(T* to, T const* from, size_t count = 1) { __copy(to, from, count); }
template <class T> void copy_device_to_device(T* to, T const* from, size_t count = 1) { __copy(to, from, count); }
template <class T> void copy_host_to_host(T* to, T const* from, size_t count = 1) { __copy(to, from, count); }
}  // namespace cutlass::device_memory
