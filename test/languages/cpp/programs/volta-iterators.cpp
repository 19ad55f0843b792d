#include <cstdio>
#include <cutlass/array.h>
#include <cutlass/numeric_types.h>
#include <cutlass/gemm/warp/mma_tensor_op_tile_iterator_sm70.h>

using namespace cutlass::layout;
using cutlass::half_t;
using cutlass::MatrixShape;
using cutlass::gemm::Operand;

alignas(16) uint16_t memory[32768];

template <class Iterator> void show(typename Iterator::Fragment const& frag) {
  for (int i = 0; i < Iterator::Fragment::kElements; i += 4) printf(" %d", frag.data()[i].raw());
  printf(";");
}

template <class Shape, Operand Which, class Layout, class Instruction, bool IsPitchLinear> void walk(int stride) {
  using Iterator = cutlass::gemm::warp::MmaVoltaTensorOpMultiplicandTileIterator<Shape, Which, half_t, Layout, Instruction, 1, 32>;
  for (int lane : {5, 14, 27}) {
    Iterator it({reinterpret_cast<half_t*>(memory), Layout(stride)}, lane);
    cutlass::AlignedArray<half_t, Iterator::Fragment::kElements, 16> frag;
    for (int k = 0; k < 6; ++k, ++it) it.load(frag), show<Iterator>(frag);
    it.add_tile_offset({1, 2}).load(frag), show<Iterator>(frag);
    it += {3, 3};
    it -= {1, 1};
    it.load_with_pointer_offset(frag, 16), show<Iterator>(frag);
    it.add_pointer_offset(24);
    it.set_kgroup_index(3);
    Iterator copy;
    copy = it;
    (++copy).load(frag), show<Iterator>(frag);
    it.load_with_byte_offset(frag, 32), show<Iterator>(frag);
    if constexpr (IsPitchLinear) {
      it.load(frag, {3, 0}), show<Iterator>(frag);
      it.load(frag, {2, Layout::kAccessSize / 128}, 8), show<Iterator>(frag);
      it.load_with_byte_offset(frag, {1, 0}, 48), show<Iterator>(frag);
      printf(" %d %d", Iterator::Policy::LdsIterations::kContiguous, Iterator::Policy::LdsShape::kStrided);
    }
    printf(" %d\n", int(Iterator::kOperand));
  }
}

int main() {
  for (int i = 0; i < 12000; ++i) memory[i] = i;
  using Step = PitchLinearShape<16, 4>;
  walk<PitchLinearShape<32, 32>, Operand::kA, VoltaTensorOpMultiplicandCongruous<16>, Step, true>(128);
  walk<PitchLinearShape<64, 32>, Operand::kA, VoltaTensorOpMultiplicandCongruous<16>, Step, true>(192);
  walk<PitchLinearShape<64, 32>, Operand::kB, VoltaTensorOpMultiplicandBCongruous<16>, PitchLinearShape<16, 8>, true>(64);
  walk<PitchLinearShape<32, 64>, Operand::kA, VoltaTensorOpMultiplicandCrosswise<16, 32>, PitchLinearShape<4, 16>, true>(128);
  walk<PitchLinearShape<32, 32>, Operand::kB, VoltaTensorOpMultiplicandCrosswise<16, 32>, PitchLinearShape<4, 16>, true>(64);
  walk<MatrixShape<64, 32>, Operand::kA, ColumnMajorVoltaTensorOpMultiplicandCongruous<16>, MatrixShape<16, 4>, false>(128);
  walk<MatrixShape<32, 32>, Operand::kB, RowMajorVoltaTensorOpMultiplicandBCongruous<16>, MatrixShape<4, 16>, false>(128);
  walk<MatrixShape<64, 32>, Operand::kA, RowMajorVoltaTensorOpMultiplicandCrosswise<16, 32>, MatrixShape<16, 4>, false>(128);
  walk<MatrixShape<32, 64>, Operand::kB, ColumnMajorVoltaTensorOpMultiplicandCrosswise<16, 32>, MatrixShape<4, 16>, false>(128);
}
