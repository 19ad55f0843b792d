namespace cutlass {
template <int First, int Second> struct MatrixShape {
  static constexpr int kRow = First, kColumn = Second, kCount = First * Second;
  static Coord<2> toCoord() { return make_Coord(First, Second); }
  friend ostream& operator<<(ostream& out, MatrixShape const&) {
    return out << "cutlass::MatrixShape::(kRow, kColumn) {" << First << "," << Second << "}";
  }
};
}  // namespace cutlass
