template <int Bits, int Width> struct TensorOpMultiplicand {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = PitchLinearCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  TensorOpMultiplicand() {}
  TensorOpMultiplicand(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static TensorOpMultiplicand __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  static constexpr int kCrosswise = Width, kFactor = false ? 1 : 8 * kElementsPerAccess / Width;
  static_assert(kFactor > 0, "Crosswise must fit one 128-byte line of shared memory");
  using TileShape = PitchLinearShape<8, (false || kFactor > 1 ? 4 : 8)>;
  using PartitionShape = PitchLinearShape<(false ? 8 : 4), 4>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "TensorOpMultiplicand";
  static constexpr bool __isMatrix = false, __isTransposed = false;
  static TensorOpMultiplicand packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("TensorOpMultiplicand", Bits, Width, stride_.i0, at.i0, at.i1);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, __lines("TensorOpMultiplicand", Bits, Width, stride_.i0, room)};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("TensorOpMultiplicand", Bits, Width, stride_.i0, extent.i0, extent.i1, turned);
  }
};
template <int Bits, int Width> struct TensorOpMultiplicandCongruous {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = PitchLinearCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  TensorOpMultiplicandCongruous() {}
  TensorOpMultiplicandCongruous(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static TensorOpMultiplicandCongruous __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  static constexpr int kCrosswise = Width, kFactor = Bits == 32 ? 1 : 8 * kElementsPerAccess / Width;
  static_assert(kFactor > 0, "Crosswise must fit one 128-byte line of shared memory");
  using TileShape = PitchLinearShape<8, (Bits == 32 || kFactor > 1 ? 4 : 8)>;
  using PartitionShape = PitchLinearShape<(Bits == 32 ? 8 : 4), 4>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "TensorOpMultiplicandCongruous";
  static constexpr bool __isMatrix = false, __isTransposed = false;
  static TensorOpMultiplicandCongruous packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("TensorOpMultiplicandCongruous", Bits, Width, stride_.i0, at.i0, at.i1);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, __lines("TensorOpMultiplicandCongruous", Bits, Width, stride_.i0, room)};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("TensorOpMultiplicandCongruous", Bits, Width, stride_.i0, extent.i0, extent.i1, turned);
  }
};
template <int Bits, int Width> struct ColumnMajorTensorOpMultiplicandCongruous {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  ColumnMajorTensorOpMultiplicandCongruous() {}
  ColumnMajorTensorOpMultiplicandCongruous(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static ColumnMajorTensorOpMultiplicandCongruous __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  static constexpr int kCrosswise = Width, kFactor = Bits == 32 ? 1 : 8 * kElementsPerAccess / Width;
  static_assert(kFactor > 0, "Crosswise must fit one 128-byte line of shared memory");
  using TileShape = PitchLinearShape<8, (Bits == 32 || kFactor > 1 ? 4 : 8)>;
  using PartitionShape = PitchLinearShape<(Bits == 32 ? 8 : 4), 4>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "TensorOpMultiplicandCongruous";
  static constexpr bool __isMatrix = true, __isTransposed = false;
  static ColumnMajorTensorOpMultiplicandCongruous packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("TensorOpMultiplicandCongruous", Bits, Width, stride_.i0, at.i0, at.i1);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, __lines("TensorOpMultiplicandCongruous", Bits, Width, stride_.i0, room)};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("TensorOpMultiplicandCongruous", Bits, Width, stride_.i0, extent.i0, extent.i1, turned);
  }
};
template <int Bits, int Width> struct RowMajorTensorOpMultiplicandCongruous {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  RowMajorTensorOpMultiplicandCongruous() {}
  RowMajorTensorOpMultiplicandCongruous(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static RowMajorTensorOpMultiplicandCongruous __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  static constexpr int kCrosswise = Width, kFactor = Bits == 32 ? 1 : 8 * kElementsPerAccess / Width;
  static_assert(kFactor > 0, "Crosswise must fit one 128-byte line of shared memory");
  using TileShape = PitchLinearShape<8, (Bits == 32 || kFactor > 1 ? 4 : 8)>;
  using PartitionShape = PitchLinearShape<(Bits == 32 ? 8 : 4), 4>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "TensorOpMultiplicandCongruous";
  static constexpr bool __isMatrix = true, __isTransposed = true;
  static RowMajorTensorOpMultiplicandCongruous packed(TensorCoord const& extent) { return extent.i1; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("TensorOpMultiplicandCongruous", Bits, Width, stride_.i0, at.i1, at.i0);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i0 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {__lines("TensorOpMultiplicandCongruous", Bits, Width, stride_.i0, room), stride_.i0};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("TensorOpMultiplicandCongruous", Bits, Width, stride_.i0, extent.i1, extent.i0, turned);
  }
};
template <int Bits, int Width> struct TensorOpMultiplicandCrosswise {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = PitchLinearCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  TensorOpMultiplicandCrosswise() {}
  TensorOpMultiplicandCrosswise(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = Width;
  static TensorOpMultiplicandCrosswise __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  static constexpr int kCrosswise = Width, kFactor = false ? 1 : 8 * kElementsPerAccess / Width;
  static_assert(kFactor > 0, "Crosswise must fit one 128-byte line of shared memory");
  using TileShape = PitchLinearShape<8, (false || kFactor > 1 ? 4 : 8)>;
  using PartitionShape = PitchLinearShape<(false ? 8 : 4), 4>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "TensorOpMultiplicandCrosswise";
  static constexpr bool __isMatrix = false, __isTransposed = false;
  static TensorOpMultiplicandCrosswise packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("TensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, at.i0, at.i1);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, __lines("TensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, room)};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("TensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, extent.i0, extent.i1, turned);
  }
};
template <int Bits, int Width> struct ColumnMajorTensorOpMultiplicandCrosswise {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  ColumnMajorTensorOpMultiplicandCrosswise() {}
  ColumnMajorTensorOpMultiplicandCrosswise(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = Width;
  static ColumnMajorTensorOpMultiplicandCrosswise __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  static constexpr int kCrosswise = Width, kFactor = false ? 1 : 8 * kElementsPerAccess / Width;
  static_assert(kFactor > 0, "Crosswise must fit one 128-byte line of shared memory");
  using TileShape = PitchLinearShape<8, (false || kFactor > 1 ? 4 : 8)>;
  using PartitionShape = PitchLinearShape<(false ? 8 : 4), 4>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "TensorOpMultiplicandCrosswise";
  static constexpr bool __isMatrix = true, __isTransposed = false;
  static ColumnMajorTensorOpMultiplicandCrosswise packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("TensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, at.i0, at.i1);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, __lines("TensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, room)};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("TensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, extent.i0, extent.i1, turned);
  }
};
template <int Bits, int Width> struct RowMajorTensorOpMultiplicandCrosswise {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  RowMajorTensorOpMultiplicandCrosswise() {}
  RowMajorTensorOpMultiplicandCrosswise(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = Width;
  static RowMajorTensorOpMultiplicandCrosswise __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  static constexpr int kCrosswise = Width, kFactor = false ? 1 : 8 * kElementsPerAccess / Width;
  static_assert(kFactor > 0, "Crosswise must fit one 128-byte line of shared memory");
  using TileShape = PitchLinearShape<8, (false || kFactor > 1 ? 4 : 8)>;
  using PartitionShape = PitchLinearShape<(false ? 8 : 4), 4>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "TensorOpMultiplicandCrosswise";
  static constexpr bool __isMatrix = true, __isTransposed = true;
  static RowMajorTensorOpMultiplicandCrosswise packed(TensorCoord const& extent) { return extent.i1; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("TensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, at.i1, at.i0);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i0 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {__lines("TensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, room), stride_.i0};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("TensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, extent.i1, extent.i0, turned);
  }
};
