// Each header of PyTorch brings these.
#define TORCH_CHECK(condition, ...) assert(condition)
#define TORCH_CHECK_EQ(a, b) assert((a) == (b))
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ERROR(...) assert(false)
#define TORCH_WARN(...)
#define C10_WARP_SIZE 32
#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__

#define __AT_DISPATCH(first, type, name, ...)     \
  at::__dispatch(type, at::first, [&](auto __x) { \
    using scalar_t = decltype(__x);               \
    return __VA_ARGS__();                         \
  })
#define AT_DISPATCH_FLOATING_TYPES(...) __AT_DISPATCH(kFloat, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_FLOATING_TYPES_AND(a, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(a, b, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(a, b, c, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_ALL_TYPES_AND AT_DISPATCH_FLOATING_TYPES_AND
#define AT_DISPATCH_ALL_TYPES_AND2 AT_DISPATCH_FLOATING_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND3 AT_DISPATCH_FLOATING_TYPES_AND3
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) __AT_DISPATCH(kHalf, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __AT_DISPATCH(kInt, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)  \
  at::__dispatch(type, at::kLong, [&](auto __x) { \
    using index_t = decltype(__x);                \
    return __VA_ARGS__();                         \
  })
#define AT_DISPATCH_SWITCH(type, name, ...) \
  [&] {                                     \
    auto __type = type;                     \
    __VA_ARGS__                             \
  }()
#define AT_DISPATCH_CASE(type, ...)                    \
  if (__type == type) {                                \
    using scalar_t = decltype(at::__value_of<type>()); \
    return __VA_ARGS__();                              \
  }
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) \
  AT_DISPATCH_CASE(at::kFloat, __VA_ARGS__) AT_DISPATCH_CASE(at::kDouble, __VA_ARGS__)

// Nothing calls what binds the launchers to Python.
#define PYBIND11_MODULE(name, module) static void __pybind11_module(auto& module)
#define TORCH_LIBRARY PYBIND11_MODULE
#define TORCH_LIBRARY_FRAGMENT PYBIND11_MODULE
#define TORCH_LIBRARY_IMPL(name, key, module) PYBIND11_MODULE(name, module)
