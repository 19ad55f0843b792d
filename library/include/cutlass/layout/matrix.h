// Beside CUTLASS's members, a layout has two for its picture: `__cute(extent)` is the same function as a CuTe layout,
// and `__extent(room)` is the largest extent that fits in that many elements.
enum class MatrixLayout { kColumnMajor, kRowMajor };
enum class MatrixTransform { kNone, kTranspose, kConjugate, kHermitian };
struct RowMajor {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1, int64_t>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  RowMajor() {}
  RowMajor(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = kRank > 2 ? 8 : 512;
  static RowMajor __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static RowMajor packed(TensorCoord const& extent) { return extent.i1; }
  LongIndex operator()(TensorCoord const& at) const { return at.i0 * stride_.i0 + at.i1; }
  TensorCoord inverse(LongIndex offset) const { return {offset / stride_.i0, offset % stride_.i0}; }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i0 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {room > 0 ? cute::max(1, int(room / cute::max(1, stride_.i0))) : 8, stride_.i0};
  }
  auto __cute(TensorCoord const& extent) const {
    return make_layout(make_shape(extent.i0, extent.i1), make_stride(stride_.i0, _1{}));
  }
};
struct ColumnMajor {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1, int64_t>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  ColumnMajor() {}
  ColumnMajor(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = kRank > 2 ? 8 : 512;
  static ColumnMajor __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static ColumnMajor packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const { return at.i1 * stride_.i0 + at.i0; }
  TensorCoord inverse(LongIndex offset) const { return {offset % stride_.i0, offset / stride_.i0}; }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, room > 0 ? cute::max(1, int(room / cute::max(1, stride_.i0))) : 8};
  }
  auto __cute(TensorCoord const& extent) const {
    return make_layout(make_shape(extent.i0, extent.i1), make_stride(_1{}, stride_.i0));
  }
};
struct PitchLinear {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = PitchLinearCoord;
  using Stride = Coord<1, int64_t>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  PitchLinear() {}
  PitchLinear(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = kRank > 2 ? 8 : 512;
  static PitchLinear __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static PitchLinear packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const { return at.i1 * stride_.i0 + at.i0; }
  TensorCoord inverse(LongIndex offset) const { return {offset % stride_.i0, offset / stride_.i0}; }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, room > 0 ? cute::max(1, int(room / cute::max(1, stride_.i0))) : 8};
  }
  auto __cute(TensorCoord const& extent) const {
    return make_layout(make_shape(extent.i0, extent.i1), make_stride(_1{}, stride_.i0));
  }
};
template <int K> struct RowMajorInterleaved {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1, int64_t>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  RowMajorInterleaved() {}
  RowMajorInterleaved(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = kRank > 2 ? 8 : 512;
  static RowMajorInterleaved __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kInterleave = K;
  static RowMajorInterleaved packed(TensorCoord const& extent) { return extent.i1 * K; }
  LongIndex operator()(TensorCoord const& at) const { return at.i0 / K * stride_.i0 + at.i1 * K + at.i0 % K; }
  TensorCoord inverse(LongIndex offset) const {
    long rest = offset % stride_.i0;
    return {offset / stride_.i0 * K + rest % K, rest / K};
  }
  LongIndex capacity(TensorCoord const& extent) const { return (extent.i0 + K - 1) / K * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {K * (room > 0 ? cute::max(1, int(room / cute::max(1, stride_.i0))) : 8), stride_.i0 / K};
  }
  auto __cute(TensorCoord const& extent) const {
    auto folded = make_shape(Int<K>{}, (extent.i0 + K - 1) / K);
    return make_layout(make_shape(folded, extent.i1), make_stride(make_stride(_1{}, stride_.i0), Int<K>{}));
  }
};
template <int K> struct ColumnMajorInterleaved {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1, int64_t>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  ColumnMajorInterleaved() {}
  ColumnMajorInterleaved(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = kRank > 2 ? 8 : 512;
  static ColumnMajorInterleaved __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kInterleave = K;
  static ColumnMajorInterleaved packed(TensorCoord const& extent) { return extent.i0 * K; }
  LongIndex operator()(TensorCoord const& at) const { return at.i1 / K * stride_.i0 + at.i0 * K + at.i1 % K; }
  TensorCoord inverse(LongIndex offset) const {
    long rest = offset % stride_.i0;
    return {rest / K, offset / stride_.i0 * K + rest % K};
  }
  LongIndex capacity(TensorCoord const& extent) const { return (extent.i1 + K - 1) / K * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0 / K, K * (room > 0 ? cute::max(1, int(room / cute::max(1, stride_.i0))) : 8)};
  }
  auto __cute(TensorCoord const& extent) const {
    auto folded = make_shape(Int<K>{}, (extent.i1 + K - 1) / K);
    return make_layout(make_shape(extent.i0, folded), make_stride(Int<K>{}, make_stride(_1{}, stride_.i0)));
  }
};
struct TensorNHWC {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = Tensor4DCoord;
  using Stride = Coord<3>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  TensorNHWC() {}
  TensorNHWC(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = kRank > 2 ? 8 : 512;
  static TensorNHWC __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  TensorNHWC(int first, int second, int third) : stride_(make_Coord(first, second, third)) {}
  static TensorNHWC packed(TensorCoord const& extent) {
    return {extent.c(), extent.c() * extent.w(), extent.c() * extent.w() * extent.h()};
  }
  LongIndex operator()(TensorCoord const& at) const {
    return LongIndex(at.n() * stride_[2]) + LongIndex(at.h() * stride_[1]) + LongIndex(at.w() * stride_[0]) +
           LongIndex(at.c() * 1);
  }
  TensorCoord inverse(LongIndex offset) const {
    return {offset / stride_[2], offset % stride_[2] / stride_[1], offset % stride_[2] % stride_[1] / stride_[0],
            offset % stride_[2] % stride_[1] % stride_[0] / 1};
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.n() * stride_[2]; }
  TensorCoord __extent(long room) const {
    return {room > 0 ? cute::max(1, int(room / cute::max(1, stride_[2]))) : 8, stride_[2] / cute::max(1, stride_[1]),
            stride_[1] / cute::max(1, stride_[0]), stride_[0] / cute::max(1, 1)};
  }
  auto __cute(TensorCoord const& extent) const {
    return make_layout(extent.__shown(), make_stride(stride_[2], stride_[1], stride_[0], 1));
  }
};
struct TensorNCHW {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = Tensor4DCoord;
  using Stride = Coord<3>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  TensorNCHW() {}
  TensorNCHW(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = kRank > 2 ? 8 : 512;
  static TensorNCHW __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  TensorNCHW(int first, int second, int third) : stride_(make_Coord(first, second, third)) {}
  static TensorNCHW packed(TensorCoord const& extent) {
    return {extent.w(), extent.w() * extent.h(), extent.w() * extent.h() * extent.c()};
  }
  LongIndex operator()(TensorCoord const& at) const {
    return LongIndex(at.n() * stride_[2]) + LongIndex(at.h() * stride_[0]) + LongIndex(at.w() * 1) +
           LongIndex(at.c() * stride_[1]);
  }
  TensorCoord inverse(LongIndex offset) const {
    return {offset / stride_[2], offset % stride_[2] % stride_[1] / stride_[0],
            offset % stride_[2] % stride_[1] % stride_[0] / 1, offset % stride_[2] / stride_[1]};
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.n() * stride_[2]; }
  TensorCoord __extent(long room) const {
    return {room > 0 ? cute::max(1, int(room / cute::max(1, stride_[2]))) : 8, stride_[1] / cute::max(1, stride_[0]),
            stride_[0] / cute::max(1, 1), stride_[2] / cute::max(1, stride_[1])};
  }
  auto __cute(TensorCoord const& extent) const {
    return make_layout(extent.__shown(), make_stride(stride_[2], stride_[0], 1, stride_[1]));
  }
};
template <class L> struct LayoutTranspose {
  using type = conditional_t<is_same_v<L, RowMajor>, ColumnMajor, RowMajor>;
};
template <int Rank> struct IdentityTensorLayout {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = Coord<Rank>;
  using Stride = Coord<Rank>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  IdentityTensorLayout() {}
  IdentityTensorLayout(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = kRank > 2 ? 8 : 512;
  static IdentityTensorLayout __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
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
