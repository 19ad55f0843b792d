#include <cutlass/layout/matrix.h>

// A family of layouts, whose offsets are worked out in src/atoms/multiplicand-layout.ts. `along` is the index of the
// contiguous mode in a coordinate, and `packs` that of the mode whose extent is the stride.
#define __MULTIPLICAND_MEMBERS(Self, family, Coordinate, side, along, packs)                           \
  __LAYOUT_MEMBERS(Self, Coordinate, side, Coord<1>);                                                  \
  static constexpr int kElementSize = Bits, kElementsPerAccess = kAccessSize / Bits;                   \
  static constexpr auto __family = #family;                                                            \
  static constexpr bool __isMatrix = is_same_v<Coordinate, MatrixCoord>, __isTransposed = along;       \
  static Self packed(TensorCoord const& extent) { return extent[packs]; }                              \
  LongIndex operator()(TensorCoord const& at) const {                                                  \
    return __offset(__family, Bits, __span, stride_.i0, along ? at.i1 : at.i0, along ? at.i0 : at.i1); \
  }                                                                                                    \
  LongIndex capacity(TensorCoord const& extent) const { return extent[1 - packs] * stride_.i0; }       \
  TensorCoord __extent(long room) const {                                                              \
    int lines = __lines(__family, Bits, __span, stride_.i0, room);                                     \
    return {packs ? lines : stride_.i0, packs ? stride_.i0 : lines};                                   \
  }                                                                                                    \
  auto __cute(TensorCoord const& extent, bool turned = __isTransposed) const {                         \
    return __equivalent(__family, Bits, __span, stride_.i0, extent[along], extent[1 - along], turned); \
  }
#define __PARTITION_COUNTS                                                                      \
  using AccessCount = PartitionShape;                                                           \
  using PartitionCount = PitchLinearShape<TileShape::kContiguous / PartitionShape::kContiguous, \
                                          TileShape::kStrided / PartitionShape::kStrided>
#define LAYOUT(Self, family, Coordinate, along, side, isWide)                            \
  template <int Bits, int Width> struct Self {                                           \
    __MULTIPLICAND_MEMBERS(Self, family, Coordinate, side, along, along);                \
    static constexpr int kAccessSize = 128, kCrosswise = Width, __span = Width;          \
    static constexpr int kFactor = isWide ? 1 : 8 * kElementsPerAccess / Width;          \
    static_assert(kFactor > 0, "Crosswise must fit one 128-byte line of shared memory"); \
    using TileShape = PitchLinearShape<8, (isWide || kFactor > 1 ? 4 : 8)>;              \
    using PartitionShape = PitchLinearShape<(isWide ? 8 : 4), 4>;                        \
    __PARTITION_COUNTS;                                                                  \
  };
#define FAMILY(name, side, isWide)                              \
  LAYOUT(name, name, PitchLinearCoord, 0, side, isWide)         \
  LAYOUT(ColumnMajor##name, name, MatrixCoord, 0, side, isWide) \
  LAYOUT(RowMajor##name, name, MatrixCoord, 1, side, isWide)

namespace cutlass::layout {
LAYOUT(TensorOpMultiplicand, TensorOpMultiplicand, PitchLinearCoord, 0, 128, false)
FAMILY(TensorOpMultiplicandCongruous, 128, Bits == 32)
FAMILY(TensorOpMultiplicandCrosswise, Width, false)
}  // namespace cutlass::layout

#undef LAYOUT
#undef FAMILY
