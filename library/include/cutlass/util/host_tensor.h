namespace cutlass {
template <class Element_, class Layout_> struct HostTensor {
  using Element = Element_;
  using Layout = Layout_;
  using Reference = Element;
  using ConstReference = Element;
  using Index = typename Layout::Index;
  using LongIndex = typename Layout::LongIndex;
  using TensorCoord = typename Layout::TensorCoord;
  using Stride = typename Layout::Stride;
  static constexpr int kRank = Layout::kRank;
  Layout& layout() { return layout_; }
  decltype(auto) stride() { return layout_.stride(); }
  decltype(auto) stride(int i) { return layout_.stride()[i]; }
  LongIndex offset(TensorCoord const& at) const { return layout_(at); }
  using TensorRef = cutlass::TensorRef<Element, Layout>;
  using ConstTensorRef = TensorRef;
  using TensorView = cutlass::TensorView<Element, Layout>;
  using ConstTensorView = TensorView;
  TensorCoord extent_;
  Layout layout_;
  thrust::host_vector<Element> host_;
  thrust::device_vector<Element> device_;
  HostTensor() {}
  HostTensor(TensorCoord const& extent, bool on_device = true) { reset(extent, on_device); }
  HostTensor(TensorCoord const& extent, Layout const& layout, bool on_device = true) {
    reset(extent, layout, on_device);
  }
  void reserve(size_t count, bool on_device = true) {
    int unit = 8 / gcd(8, int(sizeof_bits_v<Element>));
    host_.start(round_nearest(count, unit));
    device_.start(on_device ? host_.size() : 0);
  }
  void reset() { reset(TensorCoord()); }
  void reset(TensorCoord const& extent, bool on_device = true) { reset(extent, Layout::packed(extent), on_device); }
  void reset(TensorCoord const& extent, Layout const& layout, bool on_device = true) {
    extent_ = extent;
    layout_ = layout;
    reserve(size(), on_device);
    __show(*this);
  }
  void resize(TensorCoord const& extent, bool on_device = true) { resize(extent, Layout::packed(extent), on_device); }
  void resize(TensorCoord const& extent, Layout const& layout, bool on_device = true) {
    extent_ = extent;
    layout_ = layout;
    if (size() > host_.size()) reserve(size(), on_device);
    __show(*this);
  }
  size_t size() const { return layout_.capacity(extent_); }
  LongIndex capacity() const { return host_.size(); }
  LongIndex fitting(LongIndex count) const { return count < 0 ? capacity() : cute::min(count, capacity()); }
  TensorCoord& extent() { return extent_; }
  bool device_backed() const { return device_.size() > 0; }
  Element* host_data() { return host_.data(); }
  Element* host_data_ptr_offset(LongIndex by) { return host_.data() + by; }
  TensorRef host_ref(LongIndex by = 0) { return {host_.data() + by, layout_}; }
  TensorView host_view(LongIndex by = 0) { return {host_.data() + by, layout_, extent_}; }
  void copy_in_host_to_host(Element const* from, LongIndex count = -1) { __copy(host_.data(), from, fitting(count)); }
  void copy_out_host_to_host(Element* to, LongIndex count = -1) { __copy(to, host_.data(), fitting(count)); }
  void copy_in_device_to_host(Element const* from, LongIndex count = -1) { __copy(host_.data(), from, fitting(count)); }
  void copy_out_host_to_device(Element* to, LongIndex count = -1) { __copy(to, host_.data(), fitting(count)); }
  Element* device_data() { return device_.get(); }
  Element* device_data_ptr_offset(LongIndex by) { return device_.data() + by; }
  TensorRef device_ref(LongIndex by = 0) { return {device_.data() + by, layout_}; }
  TensorView device_view(LongIndex by = 0) { return {device_.data() + by, layout_, extent_}; }
  void copy_in_host_to_device(Element const* from, LongIndex count = -1) {
    __copy(device_.data(), from, fitting(count));
  }
  void copy_out_device_to_host(Element* to, LongIndex count = -1) { __copy(to, device_.data(), fitting(count)); }
  void copy_in_device_to_device(Element const* from, LongIndex count = -1) {
    __copy(device_.data(), from, fitting(count));
  }
  void copy_out_device_to_device(Element* to, LongIndex count = -1) { __copy(to, device_.data(), fitting(count)); }
  Element& host_data(LongIndex index) { return host_.items[index]; }
  Element& at(TensorCoord const& where) { return host_.items[layout_(where)]; }
  void sync_host() {
    if (device_backed()) copy_in_device_to_host(device_data());
  }
  void sync_device() {
    if (device_backed()) copy_in_host_to_device(host_data());
  }
  auto __shown() { return host_view().__shown(); }
};

template <int Interleaved> void reorder_column(auto to, auto from, gemm::GemmCoord problem) {
  constexpr int each = Interleaved / 4;
  for (int n = 0; n < problem.n(); ++n) {
    int column = n - n % Interleaved + n % each / 2 * 8 + n % Interleaved / each * 2 + n % 2;
    for (int k = 0; k < problem.k(); ++k) to.at({k, column}) = from.at({k, n});
  }
}
}  // namespace cutlass
