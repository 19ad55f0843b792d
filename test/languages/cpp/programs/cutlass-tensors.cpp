#include <iomanip>
#include <iostream>
#include <cutlass/core_io.h>
#include <cutlass/layout/matrix.h>
#include <cutlass/layout/tensor.h>
#include <cutlass/layout/tensor_op_multiplicand_sm70.h>
#include <cutlass/layout/tensor_op_multiplicand_sm75.h>
#include <cutlass/util/host_reorder.h>
#include <cutlass/util/host_tensor.h>
#include <cutlass/util/reference/host/tensor_compare.h>
#include <cutlass/util/reference/host/tensor_fill.h>
#include <cutlass/util/tensor_view_io.h>

using namespace cutlass;

void coordinates() {
  Coord<3> a = make_Coord(8, 3, 5), b(2);
  std::cout << a + b << "; " << a / b << "; " << a * 3 << "; " << 24 / a << "; " << a.slice<2>(2, 1) << "\n";
  std::cout << a.dot(b) << " " << a.sum() << " " << a.product() << " " << a.min_dim_index() << " " << a.at<2>() << " " << (b < a) << (a > b)
            << (a == b) << !a << "\n";
  a.clamp(make_Coord(6, 6, 6), Coord<3>(4));
  MatrixCoord at(3, 4);
  at += MatrixCoord{1, 2};
  at.row() *= 2;
  Tensor4DCoord pixel(1, 2, 3, 4);
  gemm::GemmCoord problem{16, 8, 4};
  std::cout << a << "; " << at << "; " << (at - make_Coord(1, 1)).column() << "; " << (pixel * pixel).w() << "; " << problem.kn() << "\n";
  std::cout << problem << " " << MatrixShape<4, 8>() << " " << MatrixShape<4, 8>::kCount << " " << gemm::GemmShape<8, 8, 4>::toCoord() << "\n";
}

template <class Layout> void offsets(typename Layout::TensorCoord extent) {
  Layout layout = Layout::packed(extent);
  unsigned hash = 0;
  for (int i = 0; i < extent[0]; i += 3)
    for (int j = 0; j < extent[1]; j += 3) hash = hash * 31 + layout({i, j});
  std::cout << layout.stride()[0] << " " << layout.capacity(extent) << " " << hash << "\n";
}

void layouts() {
  offsets<layout::RowMajor>({5, 7});
  offsets<layout::ColumnMajor>({5, 7});
  offsets<layout::PitchLinear>({5, 7});
  offsets<layout::RowMajorInterleaved<4>>({10, 7});
  offsets<layout::ColumnMajorInterleaved<2>>({6, 8});
  offsets<layout::ColumnMajorVoltaTensorOpMultiplicandCongruous<16>>({192, 8});
  offsets<layout::RowMajorVoltaTensorOpMultiplicandBCongruous<32>>({8, 64});
  offsets<layout::RowMajorVoltaTensorOpMultiplicandCrosswise<16, 32>>({96, 32});
  offsets<layout::ColumnMajorTensorOpMultiplicandCongruous<32, 32>>({64, 8});
  offsets<layout::RowMajorTensorOpMultiplicandCrosswise<8, 32>>({32, 64});
  offsets<layout::TensorOpMultiplicandCrosswise<16, 8>>({16, 64});
  offsets<layout::TensorOpMultiplicand<4, 128>>({128, 16});
  std::cout << layout::RowMajor(7).inverse(23) << "; " << layout::ColumnMajorInterleaved<2>(12).inverse(29) << "\n";
  auto image = layout::TensorNHWC::packed({2, 3, 4, 5});
  std::cout << image.stride() << "; " << image({1, 2, 1, 3}) << "; " << image.inverse(108) << "; "
            << layout::TensorNCHW::packed({2, 3, 4, 5})({1, 2, 1, 3}) << "; " << IdentityTensorLayout<2>(make_Coord(9, 2))(make_Coord(2, 3)) << "\n";
  using Folded = layout::TensorOpMultiplicandCrosswise<16, 32>;
  std::cout << Folded::kFactor << Folded::TileShape::kStrided << Folded::PartitionCount::kContiguous << Folded::kElementsPerAccess << "\n";
}

void references() {
  alignas(16) float data[24];
  for (int i = 0; i < 24; ++i) data[i] = i;
  TensorRef<float, layout::RowMajor> ref(data, 6), unset;
  ref.at({1, 2}) = -1;
  ref[MatrixCoord(2, 0)] += 0.5f;
  auto moved = ref + MatrixCoord{1, 1};
  moved.add_coord_offset({1, 0}).add_pointer_offset(1);
  std::cout << moved.at({0, 0}) << " " << ref.offset({3, 1}) << " " << ref.stride(0) << " " << moved.data() - ref.data() << " " << ref.good()
            << unset.good() << TensorRef_aligned(ref, 2) << TensorRef_aligned(ref, 4) << "\n";
  TensorView<float, layout::RowMajor> view(ref, {4, 5});
  std::cout << view << "\n" << std::setw(4) << view.subview({3, 3}, {2, 1}) << "\n";
  std::cout << view.size() << " " << view.capacity() << " " << view.contains({3, 4}) << view.contains({3, 5}) << " " << view.extent(1) << "\n";
  std::cout << make_TensorView(data, layout::ColumnMajor(4), {2, 3}) << "\n" << make_TensorRef(data, layout::PitchLinear(8)).at({1, 2}) << "\n";
}

void hosts() {
  HostTensor<int8_t, layout::TensorNHWC> image({1, 2, 2, 3}, false);
  reference::host::BlockFillSequential(image.host_data(), image.capacity());
  std::cout << image.host_view() << "\n" << image.device_backed() << "\n";

  HostTensor<int4b_t, layout::ColumnMajor> packed({3, 3}, false);
  reference::host::TensorFill(packed.host_view(), int4b_t(-2));
  packed.at({1, 2}) = int4b_t(5);
  std::cout << packed.host_view() << "\n" << packed.size() << " " << packed.capacity() << "\n";

  HostTensor<half_t, layout::RowMajor> from({1, 32}, false), to;
  to.resize(from.extent(), false);
  for (int n = 0; n < 32; ++n) from.host_ref().at({0, n}) = half_t(n);
  reorder_column<32>(to.host_ref(), from.host_ref(), {1, 32, 1});
  std::cout << to.host_view() << "\n" << reference::host::TensorEquals(to.host_view(), from.host_view()) << "\n";
}

int main() {
  coordinates();
  layouts();
  references();
  hosts();
}
