#define FUNCTOR(name, result, ...)                                                                         \
  template <class T> struct name {                                                                         \
    T operator()(__VA_ARGS__) const { return result; }                                                     \
  };                                                                                                       \
  template <class T, int N> struct name<Array<T, N>> {                                                     \
    Array<T, N> operator()(auto const&... operands) const { return __each<T, N>(name<T>{}, operands...); } \
  };

namespace cutlass {
FUNCTOR(plus, (a + b), T a, T b)
FUNCTOR(minus, (a - b), T a, T b)
FUNCTOR(multiplies, (a * b), T a, T b)
FUNCTOR(divides, (a / b), T a, T b)
FUNCTOR(negate, -a, T a)
FUNCTOR(absolute_value_op, abs(a), T a)
FUNCTOR(conjugate, conj(a), T a)

template <class T, bool PropagateNaN = false> struct maximum {
  T operator()(T a, T b) const {
    if constexpr (PropagateNaN)
      return a > b || a != a ? a : b;
    else if constexpr (is_same_v<T, float>)
      return fmaxf(a, b);
    else
      return b > a ? b : a;
  }
};
template <class T, int N, bool PropagateNaN> struct maximum<Array<T, N>, PropagateNaN> {
  Array<T, N> operator()(auto const&... operands) const {
    return __each<T, N>(maximum<T, PropagateNaN>{}, operands...);
  }
};
template <class T, bool PropagateNaN = false> struct minimum {
  T operator()(T a, T b) const {
    if constexpr (PropagateNaN)
      return a < b || a != a ? a : b;
    else if constexpr (is_same_v<T, float>)
      return fminf(a, b);
    else
      return b < a ? b : a;
  }
};
template <class T, int N, bool PropagateNaN> struct minimum<Array<T, N>, PropagateNaN> {
  Array<T, N> operator()(auto const&... operands) const {
    return __each<T, N>(minimum<T, PropagateNaN>{}, operands...);
  }
};
template <class T> using maximum_with_nan_propagation = maximum<T, true>;
template <class T> using minimum_with_nan_propagation = minimum<T, true>;
template <class T> struct xor_add {
  T operator()(T a, T b, T c) const { return (a ^ b) + c; }
};
template <class A, class B = A, class C = A> struct multiply_add {
  C operator()(A const& a, B const& b, C const& c) const {
    if constexpr (!is_complex<C>::value)
      return C(a) * C(b) + c;
    else if constexpr (!is_complex<A>::value)
      return C(c.real() + a * b.real(), c.imag() + a * b.imag());
    else if constexpr (!is_complex<B>::value)
      return C(c.real() + a.real() * b, c.imag() + a.imag() * b);
    else
      return C(c.real() + a.real() * b.real() - a.imag() * b.imag(),
               c.imag() + a.real() * b.imag() + a.imag() * b.real());
  }
};
template <class T, int N> struct multiply_add<Array<T, N>, Array<T, N>, Array<T, N>> {
  Array<T, N> operator()(auto const&... operands) const {
    // In a kernel, pairs of 16-bit floats go through one fused instruction.
    if constexpr (is_same_v<T, half_t> || is_same_v<T, bfloat16_t>)
      if (__on_device()) return __each<T, N>(multiply_add<double>{}, operands...);
    return __each<T, N>(multiply_add<T>{}, operands...);
  }
};

}  // namespace cutlass

#undef FUNCTOR
