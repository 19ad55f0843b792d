#include <cutlass/layout/matrix.h>

namespace cutlass::layout {
using cutlass::PitchLinearCoord;
using cutlass::PitchLinearShape;

struct PitchLinear {
  __LAYOUT_MEMBERS(PitchLinear, PitchLinearCoord, kRank > 2 ? 8 : 512, Coord<1, int64_t>);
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
}  // namespace cutlass::layout
