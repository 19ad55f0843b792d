#include <cutlass/coord.h>

namespace cutlass {
struct Tensor4DCoord : Coord<4> {
  using Base = Coord<4>;
  Tensor4DCoord() {}
  Tensor4DCoord(Base const& other) : Base(other) {}
  Tensor4DCoord(int a0, int a1, int a2, int a3) {
    at(0) = a0;
    at(1) = a1;
    at(2) = a2;
    at(3) = a3;
  }
  int& n() { return at(0); }
  int& h() { return at(1); }
  int& w() { return at(2); }
  int& c() { return at(3); }
  __COORD_OPERATORS(Tensor4DCoord);
  static Tensor4DCoord __assumed(string name, int side = 8) {
    if (name.find("offset") != string::npos) side = 0;
    return {__input(name, "n", side), __input(name, "h", side), __input(name, "w", side), __input(name, "c", side)};
  }
  static constexpr int kN = 0, kH = 1, kW = 2, kC = 3;
};
struct Tensor5DCoord : Coord<5> {
  using Base = Coord<5>;
  Tensor5DCoord() {}
  Tensor5DCoord(Base const& other) : Base(other) {}
  Tensor5DCoord(int a0, int a1, int a2, int a3, int a4) {
    at(0) = a0;
    at(1) = a1;
    at(2) = a2;
    at(3) = a3;
    at(4) = a4;
  }
  int& n() { return at(0); }
  int& d() { return at(1); }
  int& h() { return at(2); }
  int& w() { return at(3); }
  int& c() { return at(4); }
  __COORD_OPERATORS(Tensor5DCoord);
  static Tensor5DCoord __assumed(string name, int side = 8) {
    if (name.find("offset") != string::npos) side = 0;
    return {__input(name, "n", side), __input(name, "d", side), __input(name, "h", side), __input(name, "w", side),
            __input(name, "c", side)};
  }
};
}  // namespace cutlass
