#include <cutlass/coord.h>

namespace cutlass::gemm {
struct GemmCoord : Coord<3> {
  using Base = Coord<3>;
  GemmCoord() {}
  GemmCoord(Base const& other) : Base(other) {}
  GemmCoord(int a0, int a1, int a2) {
    at(0) = a0;
    at(1) = a1;
    at(2) = a2;
  }
  int& m() { return at(0); }
  int& n() { return at(1); }
  int& k() { return at(2); }
  __COORD_OPERATORS(GemmCoord);
  static GemmCoord __assumed(string name, int side = 512) {
    if (name.find("offset") != string::npos) side = 0;
    return {__input(name, "m", side), __input(name, "n", side), __input(name, "k", side)};
  }
  auto mn() const { return make_Coord(m(), n()); }
  auto mk() const { return make_Coord(m(), k()); }
  auto nk() const { return make_Coord(n(), k()); }
  auto nm() const { return make_Coord(n(), m()); }
  auto km() const { return make_Coord(k(), m()); }
  auto kn() const { return make_Coord(k(), n()); }
  auto mnk() const { return make_Coord(m(), n(), k()); }
  auto knm() const { return make_Coord(k(), n(), m()); }
  friend ostream& operator<<(ostream& out, GemmCoord const& c) {
    return out << "cutlass::gemm::GemmCoord {" << c.m() << "," << c.n() << "," << c.k() << "}";
  }
};
template <int M = 1, int N = 1, int K = 1> struct GemmShape {
  static constexpr int kM = M, kN = N, kK = K, kMN = M * N, kMK = M * K, kKN = N * K, kMNK = M * N * K, kCount = kMNK;
  static Coord<3> toCoord() { return make_Coord(M, N, K); }
  friend ostream& operator<<(ostream& out, GemmShape const&) {
    return out << "cutlass::gemm::GemmShape::(kM, kN, kK) {" << M << "," << N << "," << K << "}";
  }
};
}  // namespace cutlass::gemm
