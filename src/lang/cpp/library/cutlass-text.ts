function functor(name: string, params: string, result: string): string {
  return `template <class T = void> struct ${name} { constexpr auto operator()(${params}) const { return ${result}; } };`;
}

const BINARY = {
  plus: 'a + b',
  minus: 'a - b',
  multiplies: 'a * b',
  divides: 'a / b',
  modulus: 'a % b',
  bit_and: 'a & b',
  bit_or: 'a | b',
  bit_xor: 'a ^ b',
  logical_and: 'a && b',
  logical_or: 'a || b',
  equal_to: 'a == b',
  not_equal_to: 'a != b',
  less: 'a < b',
  greater: 'a > b',
  less_equal: 'a <= b',
  greater_equal: 'a >= b',
  max_fn: 'cute::max(a, b)',
  min_fn: 'cute::min(a, b)',
};
const UNARY = { identity: 'a', negate: '-a', logical_not: '!a', bit_not: '~a', abs_fn: 'cute::abs(a)' };

/** The small helpers of CUTLASS and CuTe, and the function objects that they share with the standard library. */
export const CUTLASS_TEXT = `
${Object.entries(BINARY)
  .map(([name, result]) => functor(name, 'auto const& a, auto const& b', result))
  .join('\n')}
${Object.entries(UNARY)
  .map(([name, result]) => functor(name, 'auto const& a', result))
  .join('\n')}

template <class T> struct numeric_limits {
  ${['max', 'min', 'lowest', 'epsilon', 'infinity'].map((name) => `static constexpr T ${name}() { return __limit<T>("${name}"); }`).join('\n')}
  static constexpr T quiet_NaN() { return T(NAN); }
};
template <class T> void swap(T& a, T& b) { T held = a; a = b; b = held; }

template <class R = int> constexpr R bits_to_bytes(auto bits) { return (R(bits) + 7) / 8; }
template <class R = int> constexpr R bytes_to_bits(auto bytes) { return R(bytes) * 8; }
constexpr int const_min(int a, int b) { return cute::min(a, b); }
constexpr int const_max(int a, int b) { return cute::max(a, b); }
template <int N> struct is_pow2 { static constexpr bool value = (N & (N - 1)) == 0; };
template <int N> struct log2_down { static constexpr int value = log_2(N); };
template <int N> struct log2_up { static constexpr int value = bit_width(N - 1); };
template <class T> constexpr T bit_floor(T x) { return x == 0 ? 0 : T(1) << (bit_width(x) - 1); }
template <class T> constexpr T bit_ceil(T x) { return x == 0 ? 1 : T(1) << bit_width(x - 1); }
template <class T> constexpr int countl_zero(T x) { return 8 * sizeof(T) - bit_width(x); }
template <class T> constexpr T rotl(T x, int by) { int n = 8 * sizeof(T), s = (by % n + n) % n; return s == 0 ? x : (x << s) | (x >> (n - s)); }
template <class T> constexpr T rotr(T x, int by) { return rotl(x, -by); }
template <class D, class M> struct DivModReturnType { D div_; M mod_; };
constexpr auto divmod(auto a, auto b) { return DivModReturnType{a / b, a % b}; }
struct FastDivmod {
  int divisor;
  FastDivmod(int by = 1) : divisor(by) {}
  int div(int x) const { return x / divisor; }
  int divide(int x) const { return x / divisor; }
  int rem(int x) const { return x % divisor; }
  int divmod(int& remainder, int x) const { remainder = x % divisor; return x / divisor; }
  void operator()(int& quotient, int& remainder, int x) const { quotient = x / divisor; remainder = x % divisor; }
  operator int() const { return divisor; }
};
template <int M = 1, int N = 1, int K = 1> struct GemmShape {
  static constexpr int kM = M, kN = N, kK = K, kMN = M * N, kMK = M * K, kKN = N * K, kMNK = M * N * K, kCount = kMNK;
};

template <class To, class From> struct NumericConverter {
  static To convert(From const& x) { return To(x); }
  To operator()(From const& x) const { return To(x); }
};
template <class To, class From, int N> struct NumericArrayConverter {
  using result_type = Array<To, N>; using source_type = Array<From, N>;
  static result_type convert(source_type const& from) { result_type to; __copy(to.data(), from.data(), N); return to; }
  result_type operator()(source_type const& from) const { return convert(from); }
};

template <class Tuple> using tuple_seq = make_seq<tuple_size_v<Tuple>>;
template <class Tuple> using tuple_rseq = make_rseq<tuple_size_v<Tuple>>;
template <class T> using rank_t = decltype(rank(declval<T>()));
template <class T> using cosize_t = decltype(cosize(declval<T>()));
template <class A, class B> using is_congruent = decltype(congruent(declval<A>(), declval<B>()));
template <class A, class B> using is_weakly_congruent = decltype(weakly_congruent(declval<A>(), declval<B>()));
template <class A, class B> using is_compatible = decltype(compatible(declval<A>(), declval<B>()));
template <class T> using is_flat = bool_constant<(depth_v<T> <= 1)>;
template <class T> using iter_value_t = decltype(*declval<T>());
template <class T> using iter_element_t = iter_value_t<T>;
template <class P> using gmem_ptr = decltype(make_gmem_ptr(declval<P>()));
template <class P> using smem_ptr = decltype(make_smem_ptr(declval<P>()));
template <class P> using rmem_ptr = decltype(make_rmem_ptr(declval<P>()));
template <class T = int> auto to_array(auto const& tuple) {
  return apply(flatten_to_tuple(tuple), [](auto... items) { return array<T, sizeof...(items)>{T(items)...}; });
}
template <int N, class T> auto make_int_tuple(auto const& items, int n, T const& rest) {
  return transform(make_seq<N>{}, [&](auto i) { return i < n ? T(items[i]) : rest; });
}
`;
