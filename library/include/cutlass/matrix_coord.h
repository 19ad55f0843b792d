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
  MatrixCoord& operator+=(auto const& b) {
    for (int i = 0; i < kRank; ++i) at(i) += __index(b, i);
    return *this;
  }
  MatrixCoord operator+(auto const& b) const {
    MatrixCoord result = *this;
    return result += b;
  }
  friend MatrixCoord operator+(Index a, MatrixCoord result) {
    for (int i = 0; i < kRank; ++i) result[i] = a + result[i];
    return result;
  }
  MatrixCoord& operator-=(auto const& b) {
    for (int i = 0; i < kRank; ++i) at(i) -= __index(b, i);
    return *this;
  }
  MatrixCoord operator-(auto const& b) const {
    MatrixCoord result = *this;
    return result -= b;
  }
  friend MatrixCoord operator-(Index a, MatrixCoord result) {
    for (int i = 0; i < kRank; ++i) result[i] = a - result[i];
    return result;
  }
  MatrixCoord& operator*=(auto const& b) {
    for (int i = 0; i < kRank; ++i) at(i) *= __index(b, i);
    return *this;
  }
  MatrixCoord operator*(auto const& b) const {
    MatrixCoord result = *this;
    return result *= b;
  }
  friend MatrixCoord operator*(Index a, MatrixCoord result) {
    for (int i = 0; i < kRank; ++i) result[i] = a * result[i];
    return result;
  }
  MatrixCoord& operator/=(auto const& b) {
    for (int i = 0; i < kRank; ++i) at(i) /= __index(b, i);
    return *this;
  }
  MatrixCoord operator/(auto const& b) const {
    MatrixCoord result = *this;
    return result /= b;
  }
  friend MatrixCoord operator/(Index a, MatrixCoord result) {
    for (int i = 0; i < kRank; ++i) result[i] = a / result[i];
    return result;
  }
  MatrixCoord operator-() const { return *this * -1; }
  static MatrixCoord __assumed(string name, int side = 512) {
    if (name.find("offset") != string::npos) side = 0;
    return {__input(name, "row", side), __input(name, "column", side)};
  }
};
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
  PitchLinearCoord& operator+=(auto const& b) {
    for (int i = 0; i < kRank; ++i) at(i) += __index(b, i);
    return *this;
  }
  PitchLinearCoord operator+(auto const& b) const {
    PitchLinearCoord result = *this;
    return result += b;
  }
  friend PitchLinearCoord operator+(Index a, PitchLinearCoord result) {
    for (int i = 0; i < kRank; ++i) result[i] = a + result[i];
    return result;
  }
  PitchLinearCoord& operator-=(auto const& b) {
    for (int i = 0; i < kRank; ++i) at(i) -= __index(b, i);
    return *this;
  }
  PitchLinearCoord operator-(auto const& b) const {
    PitchLinearCoord result = *this;
    return result -= b;
  }
  friend PitchLinearCoord operator-(Index a, PitchLinearCoord result) {
    for (int i = 0; i < kRank; ++i) result[i] = a - result[i];
    return result;
  }
  PitchLinearCoord& operator*=(auto const& b) {
    for (int i = 0; i < kRank; ++i) at(i) *= __index(b, i);
    return *this;
  }
  PitchLinearCoord operator*(auto const& b) const {
    PitchLinearCoord result = *this;
    return result *= b;
  }
  friend PitchLinearCoord operator*(Index a, PitchLinearCoord result) {
    for (int i = 0; i < kRank; ++i) result[i] = a * result[i];
    return result;
  }
  PitchLinearCoord& operator/=(auto const& b) {
    for (int i = 0; i < kRank; ++i) at(i) /= __index(b, i);
    return *this;
  }
  PitchLinearCoord operator/(auto const& b) const {
    PitchLinearCoord result = *this;
    return result /= b;
  }
  friend PitchLinearCoord operator/(Index a, PitchLinearCoord result) {
    for (int i = 0; i < kRank; ++i) result[i] = a / result[i];
    return result;
  }
  PitchLinearCoord operator-() const { return *this * -1; }
  static PitchLinearCoord __assumed(string name, int side = 512) {
    if (name.find("offset") != string::npos) side = 0;
    return {__input(name, "contiguous", side), __input(name, "strided", side)};
  }
};
