namespace cutlass {
template <class Element_, class Layout_> struct TensorView : TensorRef<Element_, Layout_> {
  using Base = cutlass::TensorRef<Element_, Layout_>;
  using ConstTensorView = TensorView;
  using NonConstTensorView = TensorView;
  typename Layout_::TensorCoord extent_;
  TensorView() {}
  TensorView(Element_* start, Layout_ const& layout, TensorCoord const& extent)
      : Base(start, layout), extent_(extent) {}
  TensorView(Base const& ref, TensorCoord const& extent) : Base(ref.ptr_, ref.layout_), extent_(extent) {}
  void reset(Element* start) { ptr_ = start; }
  void reset(Element* start, Layout const& layout, TensorCoord const& extent) {
    ptr_ = start;
    layout_ = layout;
    extent_ = extent;
    __show(*this);
  }
  TensorView& operator=(TensorView const& other) {
    reset(other.ptr_, other.layout_, other.extent_);
    return *this;
  }
  void resize(TensorCoord const& extent) { extent_ = extent; }
  TensorCoord extent() const { return extent_; }
  Index extent(int i) const { return extent_[i]; }
  LongIndex size() const { return extent_.product(); }
  size_t capacity() const { return layout_.capacity(extent_); }
  bool contains(TensorCoord const& where) const { return TensorCoord() <= where && where < extent_; }
  Base ref() const { return {ptr_, layout_}; }
  TensorView const_view() const { return *this; }
  TensorView subview(TensorCoord extent, TensorCoord const& corner = TensorCoord()) const {
    return {ptr_ + layout_(corner), layout_, extent.clamp(extent_ - corner)};
  }
  TensorView& operator+=(TensorCoord const& by) {
    ptr_ = ptr_ + layout_(by);
    return *this;
  }
  TensorView operator+(TensorCoord const& by) const {
    TensorView result = *this;
    return result += by;
  }
  TensorView& operator-=(TensorCoord const& by) {
    ptr_ = ptr_ - layout_(by);
    return *this;
  }
  TensorView operator-(TensorCoord const& by) const {
    TensorView result = *this;
    return result -= by;
  }
  void __visit(auto f) const {
    for (long index = 0, count = size(); index < count; ++index) {
      TensorCoord where;
      for (long i = kRank - 1, rest = index; i >= 0; --i) {
        where[i] = rest % extent_[i];
        rest /= extent_[i];
      }
      f(where);
    }
  }
  friend ostream& operator<<(ostream& out, TensorView const& view) { return TensorViewWrite(out, view); }
  static TensorView __assumed(string name) {
    return {Base::__assumed(name), TensorCoord::__assumed(name + ".extent", Layout::__side)};
  }
  auto __shown() const { return make_tensor(ptr_, layout_.__cute(extent_)); }
};
template <class Element, class L>
auto make_TensorView(Element* start, L const& layout, typename L::TensorCoord const& extent) {
  return TensorView<Element, L>(start, layout, extent);
}
template <class T> struct ScalarIO {
  T value;
  ScalarIO() {}
  ScalarIO(T given) : value(given) {}
};
template <class T> ostream& operator<<(ostream& out, ScalarIO<T> const& x) {
  return out << TypeTraits<T>::to_print(x.value);
}
template <class T, class L> ostream& TensorViewWrite(ostream& out, TensorView<T, L> const& view) {
  int width = __width(out), last = L::kRank - 1;
  view.__visit([&](auto const& where) {
    if (where) out << (where[last] > 0 ? ", " : where[last - 1] > 0 ? ",\n" : ",\n\n");
    out << setw(width) << ScalarIO<T>(view.at(where));
  });
  return out;
}
}  // namespace cutlass
