#include <cutlass/layout/tensor_op_multiplicand_sm75.h>

#define CONGRUOUS(Self, family, Coordinate, along, ...)                  \
  template <int Bits> struct Self {                                      \
    __MULTIPLICAND_MEMBERS(Self, family, Coordinate, 128, along, along); \
    static constexpr int kAccessSize = 128, __span = 0;                  \
    using TileShape = PitchLinearShape<8, 4>;                            \
    using PartitionShape = PitchLinearShape<__VA_ARGS__>;                \
    __PARTITION_COUNTS;                                                  \
  };
#define CROSSWISE(Self, family, Coordinate, along, ...)                        \
  template <int Bits, int Width> struct Self {                                 \
    __MULTIPLICAND_MEMBERS(Self, family, Coordinate, 128, along, (1 - along)); \
    static constexpr int kAccessSize = 64, kKBlock = Width, __span = Width;    \
  };
#define FAMILY(LAYOUT, name, ...)                              \
  LAYOUT(name, name, PitchLinearCoord, 0, __VA_ARGS__)         \
  LAYOUT(ColumnMajor##name, name, MatrixCoord, 0, __VA_ARGS__) \
  LAYOUT(RowMajor##name, name, MatrixCoord, 1, __VA_ARGS__)

namespace cutlass::layout {
FAMILY(CONGRUOUS, VoltaTensorOpMultiplicandCongruous, 8, 2)
FAMILY(CONGRUOUS, VoltaTensorOpMultiplicandBCongruous, 4, 4)
FAMILY(CROSSWISE, VoltaTensorOpMultiplicandCrosswise)
}  // namespace cutlass::layout

#undef CONGRUOUS
#undef CROSSWISE
#undef FAMILY
