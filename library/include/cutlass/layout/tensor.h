#include <cutlass/layout/matrix.h>

namespace cutlass::layout {
struct TensorNHWC {
  __LAYOUT_MEMBERS(TensorNHWC, Tensor4DCoord, kRank > 2 ? 8 : 512, Coord<3>);
  TensorNHWC(int first, int second, int third) : stride_(make_Coord(first, second, third)) {}
  static TensorNHWC packed(TensorCoord const& extent) {
    return {extent.c(), extent.c() * extent.w(), extent.c() * extent.w() * extent.h()};
  }
  LongIndex operator()(TensorCoord const& at) const {
    return LongIndex(at.n() * stride_[2]) + LongIndex(at.h() * stride_[1]) + LongIndex(at.w() * stride_[0]) +
           LongIndex(at.c());
  }
  TensorCoord inverse(LongIndex offset) const {
    return {offset / stride_[2], offset % stride_[2] / stride_[1], offset % stride_[2] % stride_[1] / stride_[0],
            offset % stride_[2] % stride_[1] % stride_[0]};
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.n() * stride_[2]; }
  TensorCoord __extent(long room) const {
    return {room > 0 ? cute::max(1, int(room / cute::max(1, stride_[2]))) : 8, stride_[2] / cute::max(1, stride_[1]),
            stride_[1] / cute::max(1, stride_[0]), stride_[0]};
  }
  auto __cute(TensorCoord const& extent) const {
    return make_layout(extent.__shown(), make_stride(stride_[2], stride_[1], stride_[0], 1));
  }
};
struct TensorNCHW {
  __LAYOUT_MEMBERS(TensorNCHW, Tensor4DCoord, kRank > 2 ? 8 : 512, Coord<3>);
  TensorNCHW(int first, int second, int third) : stride_(make_Coord(first, second, third)) {}
  static TensorNCHW packed(TensorCoord const& extent) {
    return {extent.w(), extent.w() * extent.h(), extent.w() * extent.h() * extent.c()};
  }
  LongIndex operator()(TensorCoord const& at) const {
    return LongIndex(at.n() * stride_[2]) + LongIndex(at.h() * stride_[0]) + LongIndex(at.w()) +
           LongIndex(at.c() * stride_[1]);
  }
  TensorCoord inverse(LongIndex offset) const {
    return {offset / stride_[2], offset % stride_[2] % stride_[1] / stride_[0],
            offset % stride_[2] % stride_[1] % stride_[0], offset % stride_[2] / stride_[1]};
  }
  LongIndex capacity(TensorCoord const& extent) const { return extent.n() * stride_[2]; }
  TensorCoord __extent(long room) const {
    return {room > 0 ? cute::max(1, int(room / cute::max(1, stride_[2]))) : 8, stride_[1] / cute::max(1, stride_[0]),
            stride_[0], stride_[2] / cute::max(1, stride_[1])};
  }
  auto __cute(TensorCoord const& extent) const {
    return make_layout(extent.__shown(), make_stride(stride_[2], stride_[0], 1, stride_[1]));
  }
};
}  // namespace cutlass::layout
