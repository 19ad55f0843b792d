#include <cutlass/layout/matrix.h>

namespace cutlass {
template <int Rank> struct IdentityTensorLayout {
  __LAYOUT_MEMBERS(IdentityTensorLayout, Coord<Rank>, kRank > 2 ? 8 : 512, Coord<Rank>);
  static IdentityTensorLayout packed(TensorCoord const& extent) {
    Stride strides(1);
    for (int i = Rank - 1; i > 0; --i) strides[i - 1] = strides[i] * extent[i];
    return strides;
  }
  LongIndex operator()(TensorCoord const& at) const { return at.dot(stride_); }
  LongIndex capacity(TensorCoord const& extent) const {
    int i = stride_.max_dim_index();
    return stride_[i] * extent[i];
  }
  TensorCoord __extent(long room) const {
    TensorCoord extent;
    for (int i = 0; i < Rank; ++i) {
      extent[i] = room > 0 ? cute::max(1, int(room / cute::max(1, stride_[i]))) : 8;
      for (int j = 0; j < Rank; ++j)
        if (stride_[j] > stride_[i]) extent[i] = cute::min(extent[i], stride_[j] / cute::max(1, stride_[i]));
    }
    return extent;
  }
  auto __cute(TensorCoord const& extent) const { return make_layout(extent.__shown(), stride_.__shown()); }
};
template <class Element_, class Layout_> struct TensorRef {
  using Element = Element_;
  using Layout = Layout_;
  using Reference = Element&;
  using ConstReference = Element const&;
  using Index = typename Layout::Index;
  using LongIndex = typename Layout::LongIndex;
  using TensorCoord = typename Layout::TensorCoord;
  using Stride = typename Layout::Stride;
  static constexpr int kRank = Layout::kRank;
  Layout& layout() { return layout_; }
  decltype(auto) stride() { return layout_.stride(); }
  decltype(auto) stride(int i) { return layout_.stride()[i]; }
  LongIndex offset(TensorCoord const& at) const { return layout_(at); }
  using ConstTensorRef = TensorRef<Element const, Layout>;
  using NonConstTensorRef = TensorRef<remove_const_t<Element>, Layout>;
  Element* ptr_;
  Layout layout_;
  TensorRef() : ptr_(nullptr) {}
  TensorRef(Element_* start, Layout_ const& layout) : ptr_(start), layout_(layout) {}
  template <class Other> TensorRef(TensorRef<Other, Layout_> const& other) : ptr_(other.ptr_), layout_(other.layout_) {}
  ConstTensorRef const_ref() const { return {ptr_, layout_}; }
  NonConstTensorRef non_const_ref() const { return {ptr_, layout_}; }
  void reset(Element* start = nullptr) { ptr_ = start; }
  void reset(Element* start, Layout const& layout) {
    ptr_ = start;
    layout_ = layout;
    __show(*this);
  }
  TensorRef& operator=(TensorRef const& other) {
    reset(other.ptr_, other.layout_);
    return *this;
  }
  bool good() const { return ptr_ != nullptr; }
  Element* data() const { return ptr_; }
  Element& data(LongIndex index) const { return ptr_[index]; }
  Element& at(TensorCoord const& where) const { return ptr_[layout_(where)]; }
  Element& operator[](TensorCoord const& where) const { return ptr_[layout_(where)]; }
  TensorRef& add_pointer_offset(LongIndex by) {
    ptr_ += by;
    return *this;
  }
  TensorRef& add_coord_offset(TensorCoord const& by) {
    ptr_ += layout_(by);
    return *this;
  }
  TensorRef& operator+=(TensorCoord const& by) {
    ptr_ = ptr_ + layout_(by);
    return *this;
  }
  TensorRef operator+(TensorCoord const& by) const {
    TensorRef result = *this;
    return result += by;
  }
  TensorRef& operator-=(TensorCoord const& by) {
    ptr_ = ptr_ - layout_(by);
    return *this;
  }
  TensorRef operator-(TensorCoord const& by) const {
    TensorRef result = *this;
    return result -= by;
  }
  static TensorRef __assumed(string name) {
    bool isShared =
        name.find("smem") != string::npos || name.find("shared") != string::npos || Layout::__side != 512 && kRank == 2;
    return {__input<Element>(name, "data", isShared ? "shared_buffer<#>()" : "global_buffer<#>()"),
            Layout::__assumed(name)};
  }
  auto __shown() const {
    long room = __room(ptr_);
    return __captioned(
        make_tensor(ptr_, layout_.__cute(layout_.__extent(room))),
        room > 0
            ? "A TensorRef holds no extent. It is drawn as wide as its stride, and as far as its memory goes."
            : "A TensorRef holds no extent, and the size of its memory is not known, so its first lines are drawn.");
  }
};
template <class Element, class L> auto make_TensorRef(Element* start, L const& layout) {
  return TensorRef<Element, L>(start, layout);
}
bool TensorRef_aligned(auto const& ref, int alignment) {
  bool all = size_t(ref.data()) % alignment == 0;
  for (int i = 0; i < ref.layout().kStrideRank; ++i) all = all && ref.stride(i) % alignment == 0;
  return all;
}
}  // namespace cutlass
