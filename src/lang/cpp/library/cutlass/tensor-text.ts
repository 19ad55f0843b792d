const TYPES = `using Element = Element_; using Layout = Layout_; using Reference = Element; using ConstReference = Element;
  using Index = typename Layout::Index; using LongIndex = typename Layout::LongIndex;
  using TensorCoord = typename Layout::TensorCoord; using Stride = typename Layout::Stride;
  static constexpr int kRank = Layout::kRank;
  Layout& layout() { return layout_; }
  decltype(auto) stride() { return layout_.stride(); }
  decltype(auto) stride(int i) { return layout_.stride()[i]; }
  LongIndex offset(TensorCoord const& at) const { return layout_(at); }`;

function shifts(self: string): string {
  const each = [...'+-'].map(
    (op) => `${self}& operator${op}=(TensorCoord const& by) { ptr_ = ptr_ ${op} layout_(by); return *this; }
  ${self} operator${op}(TensorCoord const& by) const { ${self} result = *this; return result ${op}= by; }`,
  );
  return each.join('\n');
}

const SIDES = ['host', 'device'];

const onEachSide = SIDES.map(
  (side) => `Element* ${side}_data() { return ${side}_.data(); }
  Element* ${side}_data_ptr_offset(LongIndex by) { return ${side}_.data() + by; }
  TensorRef ${side}_ref(LongIndex by = 0) { return {${side}_.data() + by, layout_}; }
  TensorView ${side}_view(LongIndex by = 0) { return {${side}_.data() + by, layout_, extent_}; }
  ${SIDES.map(
    (
      other,
    ) => `void copy_in_${other}_to_${side}(Element const* from, LongIndex count = -1) { __copy(${side}_.data(), from, fitting(count)); }
  void copy_out_${side}_to_${other}(Element* to, LongIndex count = -1) { __copy(to, ${side}_.data(), fitting(count)); }`,
  ).join('\n')}`,
);

function subbyte(name: string, members: string): string {
  const moves = [...'+-'].map(
    (op) => `${name}& operator${op}=(long by) { place(offset_ ${op} by); return *this; }
  ${name} operator${op}(long by) const { return {(Element*)ptr_, offset_ ${op} by}; }`,
  );
  return `template <class Element_, class Storage_ = uint8_t> struct ${name} {
  using Element = Element_; using Storage = Storage_; using StoragePointer = Storage*;
  static constexpr int kPerUnit = sizeof_bits_v<Storage> / sizeof_bits_v<Element>;
  Storage* ptr_; int offset_;
  ${name}(Element* start = nullptr, long index = 0) : ptr_((Storage*)start) { place(index); }
  void place(long index) { offset_ = (index % kPerUnit + kPerUnit) % kPerUnit; ptr_ += (index - offset_) / kPerUnit; }
  Storage* storage_pointer() const { return ptr_; }
  int element_offset() const { return offset_; }
  Element get() const { return ((Element*)ptr_)[offset_]; }
  operator Element() const { return get(); }
  ${moves.join('\n')}
  long operator-(${name} const& other) const { return (ptr_ - other.ptr_) * kPerUnit + offset_ - other.offset_; }
  ${members}
};`;
}

/** References to tensors and to packed elements. A pointer counts bits here, so a packed tensor needs no proxy. */
export const TENSOR_TEXT = `
${subbyte('ConstSubbyteReference', '')}
${subbyte(
  'SubbyteReference',
  `SubbyteReference& set(Element x) { ((Element*)ptr_)[offset_] = x; return *this; }
  SubbyteReference& operator=(auto const& x) { return set(x); }`,
)}
template <class Element, bool IsPacked = (sizeof_bits_v<Element> < 8)> struct ReferenceFactory {
  static Element& get(Element* start, long index) { return start[index]; }
  static Element* add_pointer_offset(Element* start, long index) { return start + index; }
};

template <class Element_, class Layout_> struct TensorRef {
  ${TYPES}
  using ConstTensorRef = TensorRef; using NonConstTensorRef = TensorRef;
  Element* ptr_; Layout layout_;
  TensorRef() : ptr_(nullptr) {}
  TensorRef(Element_* start, Layout_ const& layout) : ptr_(start), layout_(layout) {}
  TensorRef const_ref() const { return {ptr_, layout_}; }
  TensorRef non_const_ref() const { return const_ref(); }
  void reset(Element* start = nullptr) { ptr_ = start; }
  void reset(Element* start, Layout const& layout) { ptr_ = start; layout_ = layout; __show(*this); }
  TensorRef& operator=(TensorRef const& other) { reset(other.ptr_, other.layout_); return *this; }
  bool good() const { return ptr_ != nullptr; }
  Element* data() const { return ptr_; }
  Element& data(LongIndex index) const { return ptr_[index]; }
  Element& at(TensorCoord const& where) const { return ptr_[layout_(where)]; }
  Element& operator[](TensorCoord const& where) const { return ptr_[layout_(where)]; }
  TensorRef& add_pointer_offset(LongIndex by) { ptr_ += by; return *this; }
  TensorRef& add_coord_offset(TensorCoord const& by) { ptr_ += layout_(by); return *this; }
  ${shifts('TensorRef')}
  static TensorRef __assumed(string name) {
    bool isShared = name.find("smem") != string::npos || name.find("shared") != string::npos || Layout::__side != 512 && kRank == 2;
    return {__input<Element>(name, "data", isShared ? "shared_buffer<#>()" : "global_buffer<#>()"), Layout::__assumed(name)};
  }
  auto __shown() const {
    long room = __room(ptr_);
    return __captioned(make_tensor(ptr_, layout_.__cute(layout_.__extent(room))), room > 0
      ? "A TensorRef holds no extent. It is drawn as wide as its stride, and as far as its memory goes."
      : "A TensorRef holds no extent, and the size of its memory is not known, so its first lines are drawn.");
  }
};
template <class Element, class L> auto make_TensorRef(Element* start, L const& layout) { return TensorRef<Element, L>(start, layout); }
bool TensorRef_aligned(auto const& ref, int alignment) {
  bool all = size_t(ref.data()) % alignment == 0;
  for (int i = 0; i < ref.layout().kStrideRank; ++i) all = all && ref.stride(i) % alignment == 0;
  return all;
}

template <class Element_, class Layout_> struct TensorView : TensorRef<Element_, Layout_> {
  using Base = cutlass::TensorRef<Element_, Layout_>; using ConstTensorView = TensorView; using NonConstTensorView = TensorView;
  typename Layout_::TensorCoord extent_;
  TensorView() {}
  TensorView(Element_* start, Layout_ const& layout, TensorCoord const& extent) : Base(start, layout), extent_(extent) {}
  TensorView(Base const& ref, TensorCoord const& extent) : Base(ref.ptr_, ref.layout_), extent_(extent) {}
  void reset(Element* start) { ptr_ = start; }
  void reset(Element* start, Layout const& layout, TensorCoord const& extent) { ptr_ = start; layout_ = layout; extent_ = extent; __show(*this); }
  TensorView& operator=(TensorView const& other) { reset(other.ptr_, other.layout_, other.extent_); return *this; }
  void resize(TensorCoord const& extent) { extent_ = extent; }
  TensorCoord extent() const { return extent_; }
  Index extent(int i) const { return extent_[i]; }
  LongIndex size() const { return extent_.product(); }
  size_t capacity() const { return layout_.capacity(extent_); }
  bool contains(TensorCoord const& where) const { return TensorCoord() <= where && where < extent_; }
  Base ref() const { return const_ref(); }
  TensorView const_view() const { return *this; }
  TensorView subview(TensorCoord extent, TensorCoord const& corner = TensorCoord()) const { return {ptr_ + layout_(corner), layout_, extent.clamp(extent_ - corner)}; }
  ${shifts('TensorView')}
  void __visit(auto f) const {
    for (long index = 0, count = size(); index < count; ++index) {
      TensorCoord where;
      for (long i = kRank - 1, rest = index; i >= 0; --i) { where[i] = rest % extent_[i]; rest /= extent_[i]; }
      f(where);
    }
  }
  friend ostream& operator<<(ostream& out, TensorView const& view) { return TensorViewWrite(out, view); }
  static TensorView __assumed(string name) { return {Base::__assumed(name), TensorCoord::__assumed(name + ".extent", Layout::__side)}; }
  auto __shown() const { return make_tensor(ptr_, layout_.__cute(extent_)); }
};
template <class Element, class L> auto make_TensorView(Element* start, L const& layout, typename L::TensorCoord const& extent) {
  return TensorView<Element, L>(start, layout, extent);
}
template <class T> struct ScalarIO {
  T value;
  ScalarIO() {}
  ScalarIO(T given) : value(given) {}
};
template <class T> ostream& operator<<(ostream& out, ScalarIO<T> const& x) { return out << TypeTraits<T>::to_print(x.value); }
template <class T, class L> ostream& TensorViewWrite(ostream& out, TensorView<T, L> const& view) {
  int width = __width(out), last = L::kRank - 1;
  view.__visit([&](auto const& where) {
    if (where) out << (where[last] > 0 ? ", " : where[last - 1] > 0 ? ",\\n" : ",\\n\\n");
    out << setw(width) << ScalarIO<T>(view.at(where));
  });
  return out;
}

template <class Element_, class Layout_> struct HostTensor {
  ${TYPES}
  using TensorRef = cutlass::TensorRef<Element, Layout>; using ConstTensorRef = TensorRef;
  using TensorView = cutlass::TensorView<Element, Layout>; using ConstTensorView = TensorView;
  TensorCoord extent_; Layout layout_; host_vector<Element> host_; device_vector<Element> device_;
  HostTensor() {}
  HostTensor(TensorCoord const& extent, bool on_device = true) { reset(extent, on_device); }
  HostTensor(TensorCoord const& extent, Layout const& layout, bool on_device = true) { reset(extent, layout, on_device); }
  void reserve(size_t count, bool on_device = true) {
    int unit = 8 / gcd(8, int(sizeof_bits_v<Element>));
    host_.start(round_nearest(count, unit));
    device_.start(on_device ? host_.size() : 0);
  }
  void reset() { reset(TensorCoord()); }
  void reset(TensorCoord const& extent, bool on_device = true) { reset(extent, Layout::packed(extent), on_device); }
  void reset(TensorCoord const& extent, Layout const& layout, bool on_device = true) { extent_ = extent; layout_ = layout; reserve(size(), on_device); __show(*this); }
  void resize(TensorCoord const& extent, bool on_device = true) { resize(extent, Layout::packed(extent), on_device); }
  void resize(TensorCoord const& extent, Layout const& layout, bool on_device = true) {
    extent_ = extent; layout_ = layout;
    if (size() > host_.size()) reserve(size(), on_device);
    __show(*this);
  }
  size_t size() const { return layout_.capacity(extent_); }
  LongIndex capacity() const { return host_.size(); }
  LongIndex fitting(LongIndex count) const { return count < 0 ? capacity() : cute::min(count, capacity()); }
  TensorCoord& extent() { return extent_; }
  bool device_backed() const { return device_.size() > 0; }
  ${onEachSide.join('\n')}
  Element& host_data(LongIndex index) { return host_.items[index]; }
  Element& at(TensorCoord const& where) { return host_.items[layout_(where)]; }
  void sync_host() { if (device_backed()) copy_in_device_to_host(device_data()); }
  void sync_device() { if (device_backed()) copy_in_host_to_device(host_data()); }
  auto __shown() { return host_view().__shown(); }
};

template <int Interleaved> void reorder_column(auto to, auto from, GemmCoord problem) {
  constexpr int each = Interleaved / 4;
  for (int n = 0; n < problem.n(); ++n) {
    int column = n - n % Interleaved + n % each / 2 * 8 + n % Interleaved / each * 2 + n % 2;
    for (int k = 0; k < problem.k(); ++k) to.at({k, column}) = from.at({k, n});
  }
}
template <class T, class L> void TensorFill(TensorView<T, L> view, auto value) {
  if (view.size() == view.capacity()) __fill(view.data(), view.size(), T(value));
  else view.__visit([&](auto const& where) { view.at(where) = T(value); });
}
template <class T, class L> void TensorFill(TensorView<T, L> view) { TensorFill(view, 0); }
template <class T> void BlockFillSequential(T* start, long count, T step = T(1), T next = T(0)) {
  for (long i = 0; i < count; ++i) { start[i] = next; next = T(next + step); }
}
bool TensorEquals(auto const& a, auto const& b) {
  bool all = a.extent() == b.extent();
  if (all) a.__visit([&](auto const& where) { all = all && a.at(where) == b.at(where); });
  return all;
}
`;
