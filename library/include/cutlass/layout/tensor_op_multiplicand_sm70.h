template <int Bits> struct VoltaTensorOpMultiplicandCongruous {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = PitchLinearCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  VoltaTensorOpMultiplicandCongruous() {}
  VoltaTensorOpMultiplicandCongruous(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static VoltaTensorOpMultiplicandCongruous __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  using TileShape = PitchLinearShape<8, 4>;
  using PartitionShape = PitchLinearShape<8, 2>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "VoltaTensorOpMultiplicandCongruous";
  static constexpr bool __isMatrix = false, __isTransposed = false;
  static VoltaTensorOpMultiplicandCongruous packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("VoltaTensorOpMultiplicandCongruous", Bits, 0, stride_.i0, at.i0, at.i1);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, __lines("VoltaTensorOpMultiplicandCongruous", Bits, 0, stride_.i0, room)};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("VoltaTensorOpMultiplicandCongruous", Bits, 0, stride_.i0, extent.i0, extent.i1, turned);
  }
};
template <int Bits> struct ColumnMajorVoltaTensorOpMultiplicandCongruous {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  ColumnMajorVoltaTensorOpMultiplicandCongruous() {}
  ColumnMajorVoltaTensorOpMultiplicandCongruous(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static ColumnMajorVoltaTensorOpMultiplicandCongruous __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  using TileShape = PitchLinearShape<8, 4>;
  using PartitionShape = PitchLinearShape<8, 2>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "VoltaTensorOpMultiplicandCongruous";
  static constexpr bool __isMatrix = true, __isTransposed = false;
  static ColumnMajorVoltaTensorOpMultiplicandCongruous packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("VoltaTensorOpMultiplicandCongruous", Bits, 0, stride_.i0, at.i0, at.i1);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, __lines("VoltaTensorOpMultiplicandCongruous", Bits, 0, stride_.i0, room)};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("VoltaTensorOpMultiplicandCongruous", Bits, 0, stride_.i0, extent.i0, extent.i1, turned);
  }
};
template <int Bits> struct RowMajorVoltaTensorOpMultiplicandCongruous {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  RowMajorVoltaTensorOpMultiplicandCongruous() {}
  RowMajorVoltaTensorOpMultiplicandCongruous(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static RowMajorVoltaTensorOpMultiplicandCongruous __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  using TileShape = PitchLinearShape<8, 4>;
  using PartitionShape = PitchLinearShape<8, 2>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "VoltaTensorOpMultiplicandCongruous";
  static constexpr bool __isMatrix = true, __isTransposed = true;
  static RowMajorVoltaTensorOpMultiplicandCongruous packed(TensorCoord const& extent) { return extent.i1; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("VoltaTensorOpMultiplicandCongruous", Bits, 0, stride_.i0, at.i1, at.i0);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i0 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {__lines("VoltaTensorOpMultiplicandCongruous", Bits, 0, stride_.i0, room), stride_.i0};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("VoltaTensorOpMultiplicandCongruous", Bits, 0, stride_.i0, extent.i1, extent.i0, turned);
  }
};
template <int Bits> struct VoltaTensorOpMultiplicandBCongruous {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = PitchLinearCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  VoltaTensorOpMultiplicandBCongruous() {}
  VoltaTensorOpMultiplicandBCongruous(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static VoltaTensorOpMultiplicandBCongruous __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  using TileShape = PitchLinearShape<8, 4>;
  using PartitionShape = PitchLinearShape<4, 4>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "VoltaTensorOpMultiplicandBCongruous";
  static constexpr bool __isMatrix = false, __isTransposed = false;
  static VoltaTensorOpMultiplicandBCongruous packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("VoltaTensorOpMultiplicandBCongruous", Bits, 0, stride_.i0, at.i0, at.i1);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, __lines("VoltaTensorOpMultiplicandBCongruous", Bits, 0, stride_.i0, room)};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("VoltaTensorOpMultiplicandBCongruous", Bits, 0, stride_.i0, extent.i0, extent.i1, turned);
  }
};
template <int Bits> struct ColumnMajorVoltaTensorOpMultiplicandBCongruous {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  ColumnMajorVoltaTensorOpMultiplicandBCongruous() {}
  ColumnMajorVoltaTensorOpMultiplicandBCongruous(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static ColumnMajorVoltaTensorOpMultiplicandBCongruous __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  using TileShape = PitchLinearShape<8, 4>;
  using PartitionShape = PitchLinearShape<4, 4>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "VoltaTensorOpMultiplicandBCongruous";
  static constexpr bool __isMatrix = true, __isTransposed = false;
  static ColumnMajorVoltaTensorOpMultiplicandBCongruous packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("VoltaTensorOpMultiplicandBCongruous", Bits, 0, stride_.i0, at.i0, at.i1);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, __lines("VoltaTensorOpMultiplicandBCongruous", Bits, 0, stride_.i0, room)};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("VoltaTensorOpMultiplicandBCongruous", Bits, 0, stride_.i0, extent.i0, extent.i1, turned);
  }
};
template <int Bits> struct RowMajorVoltaTensorOpMultiplicandBCongruous {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  RowMajorVoltaTensorOpMultiplicandBCongruous() {}
  RowMajorVoltaTensorOpMultiplicandBCongruous(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static RowMajorVoltaTensorOpMultiplicandBCongruous __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 128, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  using TileShape = PitchLinearShape<8, 4>;
  using PartitionShape = PitchLinearShape<4, 4>;
  using AccessCount = PartitionShape;
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous,
                                          TileShape::kStrided / PartitionShape::kStrided>;
  static constexpr auto __family = "VoltaTensorOpMultiplicandBCongruous";
  static constexpr bool __isMatrix = true, __isTransposed = true;
  static RowMajorVoltaTensorOpMultiplicandBCongruous packed(TensorCoord const& extent) { return extent.i1; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("VoltaTensorOpMultiplicandBCongruous", Bits, 0, stride_.i0, at.i1, at.i0);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i0 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {__lines("VoltaTensorOpMultiplicandBCongruous", Bits, 0, stride_.i0, room), stride_.i0};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("VoltaTensorOpMultiplicandBCongruous", Bits, 0, stride_.i0, extent.i1, extent.i0, turned);
  }
};
template <int Bits, int Width> struct VoltaTensorOpMultiplicandCrosswise {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = PitchLinearCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  VoltaTensorOpMultiplicandCrosswise() {}
  VoltaTensorOpMultiplicandCrosswise(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static VoltaTensorOpMultiplicandCrosswise __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 64, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  static constexpr int kKBlock = Width;
  static constexpr auto __family = "VoltaTensorOpMultiplicandCrosswise";
  static constexpr bool __isMatrix = false, __isTransposed = false;
  static VoltaTensorOpMultiplicandCrosswise packed(TensorCoord const& extent) { return extent.i1; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("VoltaTensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, at.i0, at.i1);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i0 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {__lines("VoltaTensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, room), stride_.i0};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("VoltaTensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, extent.i0, extent.i1, turned);
  }
};
template <int Bits, int Width> struct ColumnMajorVoltaTensorOpMultiplicandCrosswise {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  ColumnMajorVoltaTensorOpMultiplicandCrosswise() {}
  ColumnMajorVoltaTensorOpMultiplicandCrosswise(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static ColumnMajorVoltaTensorOpMultiplicandCrosswise __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 64, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  static constexpr int kKBlock = Width;
  static constexpr auto __family = "VoltaTensorOpMultiplicandCrosswise";
  static constexpr bool __isMatrix = true, __isTransposed = false;
  static ColumnMajorVoltaTensorOpMultiplicandCrosswise packed(TensorCoord const& extent) { return extent.i1; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("VoltaTensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, at.i0, at.i1);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i0 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {__lines("VoltaTensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, room), stride_.i0};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("VoltaTensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, extent.i0, extent.i1, turned);
  }
};
template <int Bits, int Width> struct RowMajorVoltaTensorOpMultiplicandCrosswise {
  using Index = int;
  using LongIndex = int64_t;
  using TensorCoord = MatrixCoord;
  using Stride = Coord<1>;
  static constexpr int kRank = TensorCoord::kRank, kStrideRank = Stride::kRank;
  Stride stride_;
  RowMajorVoltaTensorOpMultiplicandCrosswise() {}
  RowMajorVoltaTensorOpMultiplicandCrosswise(auto const& given) : stride_(given) {}
  Stride& stride() { return stride_; }
  auto& stride(int i) { return stride_[i]; }
  static constexpr int __side = 128;
  static RowMajorVoltaTensorOpMultiplicandCrosswise __assumed(string name) {
    Stride strides = packed(Coord<kRank>(__side)).stride_;
    for (int i = 0; i < kStrideRank; ++i)
      strides[i] = __input(name, kStrideRank > 1 ? "stride" + std::to_string(i) : string("stride"), strides[i]);
    return strides;
  }
  auto __shown() const {
    return __captioned(__cute(__extent(0)), "A layout of CUTLASS 2.x holds no extent, so its first lines are drawn.");
  }
  static constexpr int kAccessSize = 64, kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;
  static constexpr int kKBlock = Width;
  static constexpr auto __family = "VoltaTensorOpMultiplicandCrosswise";
  static constexpr bool __isMatrix = true, __isTransposed = true;
  static RowMajorVoltaTensorOpMultiplicandCrosswise packed(TensorCoord const& extent) { return extent.i0; }
  LongIndex operator()(TensorCoord const& at) const {
    return __offset("VoltaTensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, at.i1, at.i0);
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.i1 * stride_.i0; }
  TensorCoord __extent(long room) const {
    return {stride_.i0, __lines("VoltaTensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, room)};
  }
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {
    return __equivalent("VoltaTensorOpMultiplicandCrosswise", Bits, Width, stride_.i0, extent.i1, extent.i0, turned);
  }
};
