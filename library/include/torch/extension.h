// Each header of PyTorch brings these.
#define TORCH_CHECK(condition, ...) assert(condition)
#define TORCH_CHECK_EQ(a, b) assert((a) == (b))
#define TORCH_CHECK_NE(a, b) assert((a) != (b))
#define TORCH_CHECK_LT(a, b) assert((a) < (b))
#define TORCH_CHECK_LE(a, b) assert((a) <= (b))
#define TORCH_CHECK_GT(a, b) assert((a) > (b))
#define TORCH_CHECK_GE(a, b) assert((a) >= (b))
#define gpuAtomicAdd atomicAdd
#define gpuAtomicAddNoReturn atomicAdd
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ERROR(...) assert(false)
#define TORCH_WARN(...)
#define C10_WARP_SIZE 32
#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__

#define __TYPES(...) std::vector<at::ScalarType>{__VA_ARGS__}
#define __AT_DISPATCH(usual, more, type, name, ...)                  \
  at::__dispatch(type, __TYPES usual, __TYPES more, [&](auto __x) { \
    using scalar_t = decltype(__x);                                  \
    return __VA_ARGS__();                                            \
  })
#define __AT_INTEGERS at::kInt, at::kChar, at::kShort, at::kLong, at::kByte
#define __AT_FLOATING(...) __AT_DISPATCH((at::kFloat, at::kDouble), __VA_ARGS__)
#define __AT_ALL(...) __AT_DISPATCH((at::kFloat, at::kDouble, __AT_INTEGERS), __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES(...) __AT_FLOATING((), __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) __AT_FLOATING((at::kHalf), __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(a, ...) __AT_FLOATING((a), __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(a, b, ...) __AT_FLOATING((a, b), __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(a, b, c, ...) __AT_FLOATING((a, b, c), __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) __AT_ALL((), __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(a, ...) __AT_ALL((a), __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(a, b, ...) __AT_ALL((a, b), __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(a, b, c, ...) __AT_ALL((a, b, c), __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) __AT_DISPATCH((at::kHalf, at::kBFloat16), (), __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __AT_DISPATCH((__AT_INTEGERS), (), __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                               \
  at::__dispatch(type, __TYPES(at::kLong), __TYPES(at::kInt), [&](auto __x) { \
    using index_t = decltype(__x);                                             \
    return __VA_ARGS__();                                                      \
  })
#define AT_DISPATCH_SWITCH(type, name, ...) \
  [&] {                                     \
    auto __type = type;                     \
    __VA_ARGS__                             \
  }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(type, alias, ...) \
  if (__type == type) {                                   \
    using alias = decltype(at::__value_of<type>());       \
    return __VA_ARGS__();                                 \
  }
#define AT_DISPATCH_CASE(type, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(type, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) \
  AT_DISPATCH_CASE(at::kFloat, __VA_ARGS__) AT_DISPATCH_CASE(at::kDouble, __VA_ARGS__)

// Nothing calls what binds the launchers to Python.
#define PYBIND11_MODULE(name, module) static void __pybind11_module(auto& module)
#define TORCH_LIBRARY PYBIND11_MODULE
#define TORCH_LIBRARY_FRAGMENT PYBIND11_MODULE
#define TORCH_LIBRARY_IMPL(name, key, module) PYBIND11_MODULE(name, module)
