#include <cutlass/coord.h>

namespace cutlass {
struct PitchLinearCoord : Coord<2> {
  using Base = Coord<2>;
  PitchLinearCoord() {}
  PitchLinearCoord(Base const& other) : Base(other) {}
  PitchLinearCoord(int a0, int a1) {
    i0 = a0;
    i1 = a1;
  }
  int& contiguous() { return i0; }
  int& strided() { return i1; }
  __COORD_OPERATORS(PitchLinearCoord);
  static PitchLinearCoord __assumed(string name, int side = 512) {
    if (name.find("offset") != string::npos) side = 0;
    return {__input(name, "contiguous", side), __input(name, "strided", side)};
  }
};
template <int First, int Second> struct PitchLinearShape {
  static constexpr int kContiguous = First, kStrided = Second, kCount = First * Second;
  static Coord<2> toCoord() { return make_Coord(First, Second); }
  friend ostream& operator<<(ostream& out, PitchLinearShape const&) {
    return out << "cutlass::PitchLinearShape:(kContiguous, kStrided) {" << First << "," << Second << "}";
  }
};
}  // namespace cutlass
