// Beside CUTLASS's members, a layout has two for its picture: `__cute(extent)` is the same function as a CuTe layout,
// and `__extent(room)` is the largest extent that fits in that many elements.
#define __LAYOUT_MEMBERS(Self, Coordinate, side, ...)                                                                  \
  using Index = int;                                                                                                   \
  using LongIndex = int64_t;                                                                                           \
  using TensorCoord = Coordinate;                                                                                      \
  using Stride = __VA_ARGS__;                                                                                          \
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank, __side = side;                         \
  Stride stride_;                                                                                                      \
  Self() {}                                                                                                            \
  Self(auto const& given) : stride_(given) {}                                                                          \
  Stride& stride() { return stride_; }                                                                                 \
  auto& stride(int i) { return stride_[i]; }                                                                           \
  static Self __assumed(string name) {                                                                                 \
    Stride strides = packed(Coord<kRank>(__side)).stride_;                                                             \
    for (int i = 0; i < kStrideRank; ++i)                                                                              \
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);       \
    return strides;                                                                                                    \
  }                                                                                                                    \
  auto __shown() const {                                                                                               \
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn."); \
  }

namespace cutlass::layout {
enum class MatrixLayout { kColumnMajor, kRowMajor };
enum class MatrixTransform { kNone, kTranspose, kConjugate, kHermitian };
struct RowMajor {
  __LAYOUT_MEMBERS(RowMajor, MatrixCoord, kRank > 2 ? 8 : 512, Coord<1, int64_t>);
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
  __LAYOUT_MEMBERS(ColumnMajor, MatrixCoord, kRank > 2 ? 8 : 512, Coord<1, int64_t>);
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
template <int K> struct RowMajorInterleaved {
  __LAYOUT_MEMBERS(RowMajorInterleaved, MatrixCoord, kRank > 2 ? 8 : 512, Coord<1, int64_t>);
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
  __LAYOUT_MEMBERS(ColumnMajorInterleaved, MatrixCoord, kRank > 2 ? 8 : 512, Coord<1, int64_t>);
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
template <class L> struct LayoutTranspose {
  using type = conditional_t<is_same_v<L, RowMajor>, ColumnMajor, RowMajor>;
};
}  // namespace cutlass::layout
