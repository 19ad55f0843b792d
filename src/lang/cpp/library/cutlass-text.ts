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
  ${['max', 'min', 'lowest', 'epsilon', 'infinity', 'denorm_min'].map((name) => `static constexpr T ${name}() { return __limit<T>("${name}"); }`).join('\n')}
  ${['digits', 'is_integer', 'is_signed', 'has_infinity'].map((name) => `static constexpr auto ${name} = __limit<T>("${name}");`).join('\n')}
  static constexpr T quiet_NaN() { return T(NAN); }
};
template <class T> void swap(T& a, T& b) { T held = a; a = b; b = held; }

template <class R = int> constexpr R bits_to_bytes(auto bits) { return (R(bits) + 7) / 8; }
template <class R = int> constexpr R bytes_to_bits(auto bytes) { return R(bytes) * 8; }
template <class T> constexpr T bit_floor(T x) { return x == 0 ? 0 : T(1) << (bit_width(x) - 1); }
template <class T> constexpr T bit_ceil(T x) { return x == 0 ? 1 : T(1) << bit_width(x - 1); }
template <class T> constexpr int countl_zero(T x) { return 8 * sizeof(T) - bit_width(x); }
template <class T> constexpr T rotl(T x, int by) { int n = 8 * sizeof(T), s = (by % n + n) % n; return s == 0 ? x : (x << s) | (x >> (n - s)); }
template <class T> constexpr T rotr(T x, int by) { return rotl(x, -by); }
template <class D, class M> struct DivModReturnType { D div_; M mod_; };
constexpr auto divmod(auto a, auto b) { return DivModReturnType{a / b, a % b}; }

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
