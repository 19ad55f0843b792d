#define __COORD_OPERATOR(Self, op)                              \
  Self& operator op## = (auto const& b) {                       \
    for (int i = 0; i < kRank; ++i) at(i) op## = __index(b, i); \
    return *this;                                               \
  }                                                             \
  Self operator op(auto const& b) const {                       \
    Self result = *this;                                        \
    return result op## = b;                                     \
  }                                                             \
  friend Self operator op(Index a, Self result) {               \
    for (int i = 0; i < kRank; ++i) result[i] = a op result[i]; \
    return result;                                              \
  }
#define __COORD_OPERATORS(Self)                                                                          \
  __COORD_OPERATOR(Self, +)                                                                              \
  __COORD_OPERATOR(Self, -) __COORD_OPERATOR(Self, *) __COORD_OPERATOR(Self, /) Self operator-() const { \
    return *this * -1;                                                                                   \
  }

namespace cutlass {
template <int Rank, class Index> struct __Indices {
  Index items[Rank] = {};
  Index& index(int i) { return items[i]; }
};
template <class Index> struct __Indices<1, Index> {
  Index i0 = 0;
  Index& index(int i) { return i0; }
};
template <class Index> struct __Indices<2, Index> {
  Index i0 = 0, i1 = 0;
  Index& index(int i) {
    if (i == 0) return i0;
    return i1;
  }
};
auto __index(auto const& x, int i) {
  if constexpr (__is_number(x))
    return x;
  else if constexpr (__is_list(x))
    return __listed(x, i);
  else
    return x[i];
}

template <int Rank, class Index_ = int, class LongIndex_ = int64_t> struct Coord : __Indices<Rank, Index_> {
  static constexpr int kRank = Rank;
  using Index = Index_;
  using LongIndex = LongIndex_;
  Coord() {}
  Coord(auto const& given) {
    for (int i = 0; i < kRank; ++i) index(i) = __index(given, i);
  }
  // For `GemmCoord({m, n, k})`, where the compiler would copy a GemmCoord, and the same for a matrix.
  Coord(Index first, Index second) {
    index(0) = first;
    index(1) = second;
  }
  Coord(Index first, Index second, Index third) {
    index(0) = first;
    index(1) = second;
    index(2) = third;
  }
  Index& operator[](int i) { return index(i); }
  Index& at(int i) { return index(i); }
  template <int I> Index& at() { return index(I); }
  template <int Length> auto slice(int start = 0, Index identity = 0) const {
    Coord<Length, Index, LongIndex> result(identity);
    for (int i = 0; i < Length && start + i < kRank; ++i) result[i] = at(start + i);
    return result;
  }
  int min_dim_index() const {
    int best = 0;
    for (int i = 0; i < kRank; ++i)
      if (at(i) < at(best)) best = i;
    return best;
  }
  int max_dim_index() const {
    int best = 0;
    for (int i = 0; i < kRank; ++i)
      if (at(i) > at(best)) best = i;
    return best;
  }
  LongIndex dot(auto const& b, LongIndex total = 0) const {
    for (int i = 0; i < kRank; ++i) total += at(i) * b[i];
    return total;
  }
  Index sum() const {
    Index total = 0;
    for (int i = 0; i < kRank; ++i) total += at(i);
    return total;
  }
  LongIndex product() const {
    LongIndex total = 1;
    for (int i = 0; i < kRank; ++i) total *= at(i);
    return total;
  }
  Coord& clamp(Coord const& most, Coord const& least = Coord()) {
    for (int i = 0; i < kRank; ++i) at(i) = cute::max(cute::min(at(i), most[i]), least[i]);
    return *this;
  }
  bool operator==(Coord const& b) const {
    bool all = true;
    for (int i = 0; i < kRank; ++i) all = all && at(i) == b[i];
    return all;
  }
  bool operator<(Coord const& b) const {
    bool all = true;
    for (int i = 0; i < kRank; ++i) all = all && at(i) < b[i];
    return all;
  }
  bool operator<=(Coord const& b) const {
    bool all = true;
    for (int i = 0; i < kRank; ++i) all = all && at(i) <= b[i];
    return all;
  }
  bool operator!=(Coord const& b) const { return !(*this == b); }
  bool operator>(Coord const& b) const { return !(*this <= b); }
  bool operator>=(Coord const& b) const { return !(*this < b); }
  bool operator!() const { return *this == Coord(); }
  explicit operator bool() const { return *this != Coord(); }
  __COORD_OPERATORS(Coord);
  static Coord __assumed(string name, int side = Rank > 3 ? 8 : 512) {
    Coord result;
    for (int i = 0; i < kRank; ++i) result[i] = __input(name, std::to_string(i), side);
    return result;
  }
  auto __shown() const {
    return cute::transform(make_seq<Rank>{}, [&](auto i) { return Index(at(i)); });
  }
};
template <int R, class I, class L> ostream& operator<<(ostream& out, Coord<R, I, L> const& c) {
  for (int i = 0; i < R; ++i) out << (i ? ", " : "") << c[i];
  return out;
}
template <class T> auto make_Coord(T first, auto... rest) {
  Coord<1 + sizeof...(rest), T> result(first);
  int i = 0;
  ((result[++i] = rest), ...);
  return result;
}
}  // namespace cutlass
