#include <cutlass/coord.h>

namespace cutlass {
struct MatrixCoord : Coord<2> {
  using Base = Coord<2>;
  MatrixCoord() {}
  MatrixCoord(Base const& other) : Base(other) {}
  MatrixCoord(int a0, int a1) {
    i0 = a0;
    i1 = a1;
  }
  int& row() { return i0; }
  int& column() { return i1; }
  __COORD_OPERATORS(MatrixCoord);
  static MatrixCoord __assumed(string name, int side = 512) {
    if (name.find("offset") != string::npos) side = 0;
    return {__input(name, "row", side), __input(name, "column", side)};
  }
};
}  // namespace cutlass
