namespace c10 {
using Half = half;
using BFloat16 = nv_bfloat16;
using Float8_e4m3fn = __nv_fp8_e4m3;
using Float8_e5m2 = __nv_fp8_e5m2;
template <class T> using optional = std::optional<T>;
constexpr std::nullopt_t nullopt{};
using std::numeric_limits;
using thrust::complex;
using thrust::conj;

// clang-format off
#define __EACH_TYPE(F) F(uint8_t, Byte) F(int8_t, Char) F(int16_t, Short) F(int, Int) F(int64_t, Long) F(c10::Half, Half) F(float, Float) \
  F(double, Double) F(bool, Bool) F(c10::BFloat16, BFloat16) F(c10::Float8_e5m2, Float8_e5m2) F(c10::Float8_e4m3fn, Float8_e4m3fn) \
  F(uint16_t, UInt16) F(uint32_t, UInt32) F(uint64_t, UInt64)
enum class ScalarType { Byte, Char, Short, Int, Long, Half, Float, Double, Bool = 11, BFloat16 = 15, Float8_e5m2 = 23, Float8_e4m3fn,
                        UInt16 = 27, UInt32, UInt64, Undefined = 45 };
// clang-format on

#define __CONSTANT(T, name) constexpr ScalarType k##name = ScalarType::name;
__EACH_TYPE(__CONSTANT)
constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong;
constexpr ScalarType kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble;
constexpr ScalarType kU8 = kByte, kI8 = kChar, kI32 = kInt, kI64 = kLong, kF16 = kHalf, kF32 = kFloat, kF64 = kDouble;

#define __MATCH(T, name) std::is_same_v<U, T> ? ScalarType::name:
template <class T> struct CppTypeToScalarType {
  using U = std::remove_cv_t<T>;
  static constexpr ScalarType value = __EACH_TYPE(__MATCH) ScalarType::Undefined;
};

// Calls `f` with a value of that type.
#define __VISIT(T, name) \
  if (type == ScalarType::name) return f(T());
auto __visit(ScalarType type, auto f){__EACH_TYPE(__VISIT)}
#define __CHOOSE(T, name)                 \
  if constexpr (Type == ScalarType::name) \
    return T();                           \
  else
template <ScalarType Type>
auto __value_of() {
  __EACH_TYPE(__CHOOSE) return;
}
#define __SPELL(T, name) \
  if (type == ScalarType::name) return #name;
std::string toString(ScalarType type) {
  __EACH_TYPE(__SPELL)
  return "Undefined";
}
size_t elementSize(ScalarType type) {
  return __visit(type, [](auto x) { return sizeof(x); });
}

enum class DeviceType { CPU, CUDA };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
using DeviceIndex = int8_t;
struct Device {
  DeviceType kind;
  Device(DeviceType type, auto...) : kind(type) {}
  Device(char const* name) : kind(std::string(name) == "cpu" ? kCPU : kCUDA) {}
  DeviceType type() const { return kind; }
  DeviceIndex index() const { return 0; }
  bool is_cuda() const { return kind == kCUDA; }
  bool is_cpu() const { return kind == kCPU; }
  bool operator==(Device other) const { return kind == other.kind; }
  bool operator!=(Device other) const { return kind != other.kind; }
};
}  // namespace c10
