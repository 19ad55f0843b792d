const EACH = 'for (int i = 0; i < kRank; ++i)';

/** The arithmetic of a coordinate, which gives one of its own type. */
function arithmetic(self: string): string {
  const each = [...'+-*/'].map(
    (op) => `${self}& operator${op}=(auto const& b) { ${EACH} at(i) ${op}= __index(b, i); return *this; }
  ${self} operator${op}(auto const& b) const { ${self} result = *this; return result ${op}= b; }
  friend ${self} operator${op}(Index a, ${self} result) { ${EACH} result[i] = a ${op} result[i]; return result; }`,
  );
  return `${each.join('\n')}\n${self} operator-() const { return *this * -1; }`;
}

function named(self: string, axes: readonly string[], more = ''): string {
  const base = `Coord<${axes.length}>`;
  return `struct ${self} : ${base} {
  using Base = ${base};
  ${self}() {}
  ${self}(Base const& other) : Base(other) {}
  ${self}(${axes.map((_, i) => `int a${i}`).join(', ')}) { ${axes.map((_, i) => `${axes.length > 2 ? `at(${i})` : `i${i}`} = a${i};`).join(' ')} }
  ${axes.map((axis, i) => `int& ${axis}() { return ${axes.length > 2 ? `at(${i})` : `i${i}`}; }`).join('\n')}
  ${arithmetic(self)}
  static ${self} __assumed(string name, int side = ${axes.length > 3 ? 8 : 512}) {
    if (name.find("offset") != string::npos) side = 0;
    return {${axes.map((axis) => `__input(name, "${axis}", side)`).join(', ')}};
  }
  ${more}
};`;
}

function shape(name: string, first: string, second: string, label: string): string {
  return `template <int First, int Second> struct ${name} {
  static constexpr int ${first} = First, ${second} = Second, kCount = First * Second;
  static Coord<2> toCoord() { return make_Coord(First, Second); }
  friend ostream& operator<<(ostream& out, ${name} const&) { return out << "cutlass::${name}${label}(${first}, ${second}) {" << First << "," << Second << "}"; }
};`;
}

const pairs = ['mn', 'mk', 'nk', 'nm', 'km', 'kn', 'mnk', 'knm'].map(
  (axes) => `auto ${axes}() const { return make_Coord(${[...axes].map((axis) => `${axis}()`).join(', ')}); }`,
);

/** The coordinates and static shapes of CUTLASS 2.x. Ranks 1 and 2 are plain fields, which cost far less than an array. */
export const COORD_TEXT = `
template <int Rank, class Index> struct __Indices {
  Index items[Rank] = {};
  Index& index(int i) { return items[i]; }
};
template <class Index> struct __Indices<1, Index> { Index i0 = 0; Index& index(int i) { return i0; } };
template <class Index> struct __Indices<2, Index> {
  Index i0 = 0, i1 = 0;
  Index& index(int i) { if (i == 0) return i0; return i1; }
};
auto __index(auto const& x, int i) { if constexpr (__is_number(x)) return x; else if constexpr (__is_list(x)) return __listed(x, i); else return x[i]; }

template <int Rank, class Index_ = int, class LongIndex_ = int64_t> struct Coord : __Indices<Rank, Index_> {
  static constexpr int kRank = Rank;
  using Index = Index_; using LongIndex = LongIndex_;
  Coord() {}
  Coord(auto const& given) { ${EACH} index(i) = __index(given, i); }
  Index& operator[](int i) { return index(i); }
  Index& at(int i) { return index(i); }
  template <int I> Index& at() { return index(I); }
  template <int Length> auto slice(int start = 0, Index identity = 0) const {
    Coord<Length, Index, LongIndex> result(identity);
    for (int i = 0; i < Length && start + i < kRank; ++i) result[i] = at(start + i);
    return result;
  }
  int min_dim_index() const { int best = 0; ${EACH} if (at(i) < at(best)) best = i; return best; }
  int max_dim_index() const { int best = 0; ${EACH} if (at(i) > at(best)) best = i; return best; }
  LongIndex dot(auto const& b, LongIndex total = 0) const { ${EACH} total += at(i) * b[i]; return total; }
  Index sum() const { Index total = 0; ${EACH} total += at(i); return total; }
  LongIndex product() const { LongIndex total = 1; ${EACH} total *= at(i); return total; }
  Coord& clamp(Coord const& most, Coord const& least = Coord()) { ${EACH} at(i) = cute::max(cute::min(at(i), most[i]), least[i]); return *this; }
  ${['==', '<', '<='].map((op) => `bool operator${op}(Coord const& b) const { bool all = true; ${EACH} all = all && at(i) ${op} b[i]; return all; }`).join('\n')}
  bool operator!=(Coord const& b) const { return !(*this == b); }
  bool operator>(Coord const& b) const { return !(*this <= b); }
  bool operator>=(Coord const& b) const { return !(*this < b); }
  bool operator!() const { return *this == Coord(); }
  explicit operator bool() const { return *this != Coord(); }
  ${arithmetic('Coord')}
  static Coord __assumed(string name, int side = Rank > 3 ? 8 : 512) {
    Coord result;
    ${EACH} result[i] = __input(name, std::to_string(i), side);
    return result;
  }
  auto __shown() const { return cute::transform(make_seq<Rank>{}, [&](auto i) { return Index(at(i)); }); }
};
template <int R, class I, class L> ostream& operator<<(ostream& out, Coord<R, I, L> const& c) { for (int i = 0; i < R; ++i) out << (i ? ", " : "") << c[i]; return out; }
template <class T> auto make_Coord(T first, auto... rest) {
  Coord<1 + sizeof...(rest), T> result(first);
  int i = 0;
  ((result[++i] = rest), ...);
  return result;
}

${named('MatrixCoord', ['row', 'column'])}
${named('PitchLinearCoord', ['contiguous', 'strided'])}
${named('Tensor4DCoord', [...'nhwc'], 'static constexpr int kN = 0, kH = 1, kW = 2, kC = 3;')}
${named('Tensor5DCoord', [...'ndhwc'])}
${named(
  'GemmCoord',
  [...'mnk'],
  `${pairs.join('\n')}
  friend ostream& operator<<(ostream& out, GemmCoord const& c) { return out << "cutlass::gemm::GemmCoord {" << c.m() << "," << c.n() << "," << c.k() << "}"; }`,
)}
${shape('MatrixShape', 'kRow', 'kColumn', '::')}
${shape('PitchLinearShape', 'kContiguous', 'kStrided', ':')}
template <int M = 1, int N = 1, int K = 1> struct GemmShape {
  static constexpr int kM = M, kN = N, kK = K, kMN = M * N, kMK = M * K, kKN = N * K, kMNK = M * N * K, kCount = kMNK;
  static Coord<3> toCoord() { return make_Coord(M, N, K); }
  friend ostream& operator<<(ostream& out, GemmShape const&) { return out << "cutlass::gemm::GemmShape::(kM, kN, kK) {" << M << "," << N << "," << K << "}"; }
};
`;
