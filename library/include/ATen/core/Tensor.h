namespace at {
using namespace c10;

struct IntArrayRef {
  int64_t items[8];
  int64_t count = 0;
  IntArrayRef(auto... given) { (__add(given), ...); }
  void __add(auto const& given) {
    if constexpr (__is_number(given))
      items[count++] = given;
    else
      for (int64_t item : given) items[count++] = item;
  }
  size_t size() const { return count; }
  int64_t operator[](int i) const { return items[i]; }
  int64_t back() const { return items[count - 1]; }
  int64_t const* data() const { return items; }
  int64_t const* begin() const { return items; }
  int64_t const* end() const { return items + count; }
  std::vector<int64_t> vec() const { return std::vector<int64_t>(begin(), end()); }
  bool equals(IntArrayRef other) const { return count == other.count && std::equal(begin(), end(), other.begin()); }
  bool operator==(IntArrayRef other) const { return equals(other); }
  bool operator!=(IntArrayRef other) const { return !equals(other); }
};

// A tensor that nothing gives has a name, and becomes what the program first takes it for.
struct __storage {
  std::string name;
  ScalarType type = ScalarType::Undefined;
  DeviceType device = kCUDA;
  void* data = nullptr;
  ScalarType settled(ScalarType wanted, std::string others = "") {
    if (type == ScalarType::Undefined ? wanted != type : name != "" && others != "")
      type = __assume(name + ".dtype()", "torch::k" + toString(type == ScalarType::Undefined ? wanted : type), others);
    return type;
  }
};
// A check of an assumed tensor's shape compares the inputs themselves, so that the search sees which to change.
struct __sizes : IntArrayRef {
  __storage* of;
  __sizes(IntArrayRef const& all, __storage* storage) : IntArrayRef(all), of(storage) {}
  int64_t operator[](int i) const {
    if (!of) return items[i];
    return __assume(of->name + ".size(" + std::to_string(i) + ")", items[i]);
  }
  bool equals(IntArrayRef const& other) const {
    bool isEqual = of ? __assume(of->name + ".dim()", count) == other.count : count == other.count;
    for (int i = 0; i < count && i < other.count; ++i) isEqual &= (*this)[i] == other[i];
    return isEqual;
  }
  bool operator==(IntArrayRef const& other) const { return equals(other); }
  bool operator!=(IntArrayRef const& other) const { return !equals(other); }
};
struct TypeMeta {
  __storage* of;
  TypeMeta(__storage* storage) : of(storage) {}
  TypeMeta(ScalarType type) : of(new __storage{"", type}) {}
  ScalarType toScalarType() const { return of->settled(ScalarType(__likely_type()), __compared_types()); }
  operator ScalarType() const { return toScalarType(); }
  size_t itemsize() const { return elementSize(toScalarType()); }
  bool operator==(ScalarType wanted) const { return of->settled(wanted) == wanted; }
  bool operator==(TypeMeta other) const { return other.of->settled(of->settled(other.of->type)) == of->type; }
  bool operator!=(auto other) const { return !(*this == other); }
  ScalarType scalarType() const { return toScalarType(); }
  bool is_cuda() const { return of->device == kCUDA; }
};
bool operator==(ScalarType wanted, TypeMeta type) { return type == wanted; }
bool operator!=(ScalarType wanted, TypeMeta type) { return type != wanted; }

struct TensorOptions {
  TypeMeta type = kFloat;
  DeviceType place = kCPU;
  TensorOptions() {}
  TensorOptions(ScalarType given) : type(given) {}
  TensorOptions(TypeMeta given, DeviceType device = kCPU) : type(given), place(device) {}
  TensorOptions(DeviceType device) : place(device) {}
  TensorOptions(Device device) : place(device.kind) {}
  TypeMeta dtype() const { return type; }
  Device device() const { return place; }
  TensorOptions dtype(TypeMeta other) const { return TensorOptions(other, place); }
  TensorOptions device(Device other, auto...) const { return TensorOptions(type, other.kind); }
  TensorOptions requires_grad(bool) const { return *this; }
  TensorOptions layout(auto) const { return *this; }
};
TensorOptions dtype(TypeMeta type) { return TensorOptions(type); }
TensorOptions device(Device place) { return TensorOptions(place); }

template <class T> struct DefaultPtrTraits {};
template <class T> struct RestrictPtrTraits {};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
struct TensorAccessor {
  T* start;
  IntArrayRef shape, steps;
  int first = 0;
  Index size(int i) const { return shape.items[first + i]; }
  Index stride(int i) const { return steps.items[first + i]; }
  T* data() const { return start; }
  decltype(auto) operator[](Index i) const {
    if constexpr (N == 1)
      return start[i * stride(0)];
    else
      return TensorAccessor<T, N - 1, Traits, Index>{start + i * stride(0), shape, steps, first + 1};
  }
};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits> using PackedTensorAccessor32 =
    TensorAccessor<T, N, Traits, int>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits> using PackedTensorAccessor64 =
    TensorAccessor<T, N, Traits>;

struct Tensor {
  __storage* storage = nullptr;
  // Those of an assumed tensor are inputs, which are asked for one by one.
  bool isAssumed = false;
  IntArrayRef shape, steps;
  int64_t offset = 0;
  Tensor() {}
  Tensor(__storage* given, IntArrayRef sizes) : storage(given), shape(sizes), steps(sizes) {
    for (int64_t i = sizes.count - 1, step = 1; i >= 0; step *= sizes[i--]) steps.items[i] = step;
  }
  static Tensor __assumed(std::string name) {
    Tensor tensor;
    tensor.storage = new __storage{name};
    tensor.isAssumed = true;
    return tensor;
  }

  bool defined() const { return storage != nullptr; }
  int64_t dim() const {
    if (!isAssumed) return shape.count;
    return __assume(storage->name + ".dim()", __likely_rank(storage->name));
  }
  int64_t ndimension() const { return dim(); }
  int __axis(int i) const { return i < 0 ? i + dim() : i; }
  int64_t size(int i) const {
    i = __axis(i);
    if (!isAssumed) return shape[i];
    int rank = __likely_rank(storage->name);
    return __assume(storage->name + ".size(" + std::to_string(i) + ")", i < rank - 2 ? 2 : i >= 3 ? 64 : 512);
  }
  int64_t stride(int i) const {
    if (!isAssumed) return steps[__axis(i)];
    int64_t step = 1;
    for (int later = __axis(i) + 1; later < dim(); ++later) step *= size(later);
    return step;
  }
  Tensor __settled() const {
    if (!isAssumed) return *this;
    IntArrayRef all;
    for (int i = 0; i < dim(); ++i) all.__add(size(i));
    return Tensor(storage, all);
  }
  __sizes sizes() const { return __sizes(__settled().shape, isAssumed ? storage : nullptr); }
  IntArrayRef strides() const { return __settled().steps; }
  int64_t numel() const {
    int64_t count = 1;
    for (int i = 0; i < dim(); ++i) count *= size(i);
    return count;
  }
  int64_t storage_offset() const { return offset; }
  bool is_contiguous(auto...) const { return isAssumed || steps == Tensor(storage, shape).steps; }

  TypeMeta dtype() const { return TypeMeta(storage); }
  TypeMeta scalar_type() const { return dtype(); }
  TypeMeta type() const { return dtype(); }
  int64_t element_size() const { return dtype().itemsize(); }
  int64_t itemsize() const { return element_size(); }
  size_t nbytes() const { return numel() * element_size(); }
  Device device() const { return storage->device; }
  int get_device() const { return is_cuda() ? 0 : -1; }
  bool is_cuda() const { return storage->device == kCUDA; }
  bool is_cpu() const { return !is_cuda(); }
  bool requires_grad() const { return false; }
  TensorOptions options() const { return TensorOptions(dtype(), storage->device); }

  template <class T = void> T* data_ptr() const {
    storage->settled(CppTypeToScalarType<T>::value);
    if (!storage->data && storage->name != "") storage->data = __named(global_buffer<T>(), storage->name);
    return (T*)(offset == 0 ? (char*)storage->data : (char*)storage->data + offset * element_size());
  }
  template <class T = void> T* data() const { return data_ptr<T>(); }
  template <class T = void> T* const_data_ptr() const { return data_ptr<T>(); }
  template <class T = void> T* mutable_data_ptr() const { return data_ptr<T>(); }
  template <class T> T item() const { return *data_ptr<T>(); }
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits> auto packed_accessor32() const {
    return PackedTensorAccessor32<T, N, Traits>{data_ptr<T>(), __of_rank(N).shape, __of_rank(N).steps};
  }
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits> auto packed_accessor64() const {
    return PackedTensorAccessor64<T, N, Traits>{data_ptr<T>(), __of_rank(N).shape, __of_rank(N).steps};
  }
  Tensor __of_rank(int rank) const {
    if (isAssumed) __assume(storage->name + ".dim()", rank);
    return __settled();
  }

  Tensor view(IntArrayRef sizes) const {
    int64_t known = 1;
    for (int64_t size : sizes) known *= size < 0 ? 1 : size;
    for (int i = 0; i < sizes.count; ++i)
      if (sizes[i] < 0) sizes.items[i] = numel() / known;
    Tensor result(storage, sizes);
    result.offset = offset;
    return result;
  }
  Tensor reshape(IntArrayRef sizes) const { return contiguous().view(sizes); }
  Tensor flatten() const { return reshape({-1}); }
  Tensor permute(IntArrayRef order) const {
    Tensor result = __of_rank(order.count);
    for (int i = 0; i < order.count; ++i)
      result.shape.items[i] = size(order[i]), result.steps.items[i] = stride(order[i]);
    return result;
  }
  Tensor transpose(int a, int b) const {
    IntArrayRef order;
    for (int i = 0; i < dim(); ++i) order.__add(i == __axis(a) ? __axis(b) : i == __axis(b) ? __axis(a) : i);
    return permute(order);
  }
  Tensor t() const { return transpose(0, 1); }
  Tensor narrow(int axis, int64_t first, int64_t length) const {
    Tensor result = __settled();
    result.offset += first * stride(axis);
    result.shape.items[__axis(axis)] = length;
    return result;
  }
  Tensor detach() const { return *this; }
  // The contents of a copy are not followed.
  Tensor contiguous(auto...) const { return is_contiguous() ? *this : empty_like(*this); }
  Tensor clone() const { return empty_like(*this); }
  Tensor to(ScalarType type, auto...) const { return dtype() == type ? *this : empty(sizes(), options().dtype(type)); }
  Tensor to(Device place, auto...) const { return device() == place ? *this : empty(sizes(), options().device(place)); }
  Tensor cuda() const { return to(Device(kCUDA)); }
  Tensor cpu() const { return to(Device(kCPU)); }
  Tensor new_empty(IntArrayRef sizes) const { return empty(sizes, options()); }
  Tensor new_zeros(IntArrayRef sizes) const { return zeros(sizes, options()); }
  Tensor fill_(auto value) const {
    int64_t count = is_contiguous() ? numel() : -1;
    __visit(dtype(), [&](auto x) { __fill(data_ptr<decltype(x)>(), count, decltype(x)(value)); });
    return *this;
  }
  Tensor zero_() const { return fill_(0); }
};

Tensor from_blob(void* data, IntArrayRef sizes, TensorOptions options = kFloat) {
  return Tensor(new __storage{"", options.type.toScalarType(), __isGlobal(data) ? kCUDA : kCPU, data}, sizes);
}
Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, TensorOptions options) {
  Tensor tensor = from_blob(data, sizes, options);
  tensor.steps = strides;
  return tensor;
}
Tensor empty(IntArrayRef sizes, TensorOptions options = kFloat, auto...) {
  Tensor tensor(new __storage{"", options.type.toScalarType(), options.place}, sizes);
  if (tensor.is_cuda())
    cudaMalloc(&tensor.storage->data, tensor.nbytes());
  else
    tensor.storage->data = malloc(tensor.nbytes());
  return tensor;
}
Tensor full(IntArrayRef sizes, auto value, auto... options) { return empty(sizes, options...).fill_(value); }
Tensor zeros(IntArrayRef sizes, auto... options) { return full(sizes, 0, options...); }
Tensor ones(IntArrayRef sizes, auto... options) { return full(sizes, 1, options...); }
Tensor rand(IntArrayRef sizes, auto... options) { return empty(sizes, options...); }
Tensor randn(IntArrayRef sizes, auto... options) { return empty(sizes, options...); }
Tensor empty_like(Tensor const& other) { return empty(other.sizes(), other.options()); }
Tensor empty_like(Tensor const& other, TensorOptions options, auto...) { return empty(other.sizes(), options); }
Tensor empty_like(Tensor const& other, ScalarType type) { return empty(other.sizes(), other.options().dtype(type)); }
Tensor zeros_like(Tensor const& other, auto... options) { return empty_like(other, options...).zero_(); }
Tensor ones_like(Tensor const& other, auto... options) { return empty_like(other, options...).fill_(1); }
Device device_of(Tensor const& tensor) { return tensor.device(); }

// Assumed tensors pass the checks of ATen/TensorUtils.h.
using CheckedFrom = char const*;
struct TensorArg {
  Tensor tensor;
  TensorArg(Tensor const& given, char const* name, int position) : tensor(given) {}
  Tensor const* operator->() const { return &tensor; }
};
void checkAllSameGPU(CheckedFrom, std::vector<TensorArg> const&) {}
void checkAllSameType(CheckedFrom, std::vector<TensorArg> const&) {}
void checkAllContiguous(CheckedFrom, std::vector<TensorArg> const&) {}

// An assumed tensor takes the first of the types that are dispatched on. The search then tries the `others`.
auto __dispatch(TypeMeta type, std::vector<ScalarType> const& usual, std::vector<ScalarType> const& more, auto f) {
  std::string names;
  for (ScalarType each : more) names += toString(each) + " ";
  for (ScalarType each : usual) names += toString(each) + " ";
  ScalarType taken = type.of->settled(usual[0], names);
  bool is_dispatched = false;
  for (ScalarType each : more) is_dispatched |= each == taken;
  for (ScalarType each : usual) is_dispatched |= each == taken;
  assert(is_dispatched);
  return __visit(is_dispatched ? taken : usual[0], f);
}
template <class T> using opmath_type = std::conditional_t<(sizeof(T) < 4 && !std::is_integral_v<T>), float, T>;
template <class T, bool OnDevice> using acc_type = std::conditional_t<std::is_integral_v<T>, int64_t, opmath_type<T>>;
}  // namespace at

namespace torch {
using namespace at;
using Dtype = ScalarType;
struct NoGradGuard {};
}  // namespace torch
