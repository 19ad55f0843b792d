import { ROUND_STYLES } from '../../../../numerics/round-style.ts';
import { arrayType } from '../container-text.ts';

const ARITHMETIC = { plus: '+', minus: '-', multiplies: '*', divides: '/' };

const operators = Object.entries(ARITHMETIC).map(
  ([
    name,
    op,
  ]) => `friend Array operator${op}(Array const& a, auto const& b) { return __each<T, N>(${name}<T>{}, a, b); }
  friend Array operator${op}(T const& a, Array const& b) { return __each<T, N>(${name}<T>{}, a, b); }`,
);

const ARRAY = arrayType(
  'template <class T, int N, bool RegisterSized = (sizeof_bits_v<T> >= 32)> struct alignas(alignof(__Storage<T, N>)) Array',
  `using Storage = __Storage<T, N>; using reference = T; using const_reference = T; using pointer = T*;
  static constexpr size_t kStorageElements = (N * sizeof_bits_v<T> + 8 * sizeof(Storage) - 1) / (8 * sizeof(Storage));
  Storage* raw_data() { return (Storage*)elements; }
  static constexpr size_t max_size() { return N; }
  auto rbegin() { return __reversed<T>{end()}; }
  auto rend() { return __reversed<T>{begin()}; }
  Array operator-() const { return __each<T, N>(negate<T>{}, *this); }
  ${operators.join('\n')}
  friend ostream& operator<<(ostream& out, Array const& a) { for (int i = 0; i < N; ++i) out << (i ? ", " : "") << a[i]; return out; }`,
);

/** A functor, and its form for arrays, in which any operand may be a single value. */
function functor(name: string, params: string, body: string, extra = ''): string {
  const more = extra && ', PropagateNaN';
  return `template <class T${extra && `${extra} = false`}> struct ${name} { T operator()(${params}) const { ${body} } };
template <class T, int N${extra}> struct ${name}<Array<T, N>${more}> {
  Array<T, N> operator()(auto const&... operands) const { return __each<T, N>(${name}<T${more}>{}, operands...); }
};`;
}

function extreme(name: string, ofFloats: string, op: string): string {
  const body = `if constexpr (PropagateNaN) return a ${op} b || a != a ? a : b;
    else if constexpr (is_same_v<T, float>) return ${ofFloats}(a, b);
    else return b ${op} a ? b : a;`;
  return functor(name, 'T a, T b', body, ', bool PropagateNaN');
}

const converterMembers = (result: string, source: string): string =>
  `using result_type = ${result}; using source_type = ${source};
  result_type operator()(source_type const& from) const { return convert(from); }`;

/** Arrays, and the functors and converters that work on them. */
export const ARRAY_TEXT = `
template <class T, int N, int Bits = sizeof_bits_v<T> * N> using __Storage =
  conditional_t<(sizeof_bits_v<T> >= 32), T, conditional_t<Bits % 32 == 0, uint32_t, conditional_t<Bits % 16 == 0, uint16_t, uint8_t>>>;
${ARRAY}
template <class T, int N, int Alignment = (sizeof_bits_v<T> * N + 7) / 8> struct alignas(Alignment) AlignedArray : Array<T, N> {};
${arrayType(
  'template <class T, int N, int Align = 16> struct alignas(Align) AlignedBuffer',
  `using Storage = uint8_t; using pointer = T*;
  static constexpr int kCount = N, kAlign = Align, kBytes = (sizeof_bits_v<T> * N + 7) / 8;
  Storage* raw_data() { return (Storage*)elements; }
  static constexpr size_t max_size() { return N; }`,
)}
template <class T> auto make_Array(T first, auto... rest) { return Array<T, 1 + sizeof...(rest)>{first, rest...}; }
template <class T> auto __item(T const& x, int i) { if constexpr (__is_number(x) || is_complex<T>::value) return x; else return x[i]; }
template <class T, int N> Array<T, N> __each(auto f, auto const&... operands) {
  Array<T, N> result;
  for (int i = 0; i < N; ++i) result[i] = f(__item(operands, i)...);
  return result;
}

${Object.entries(ARITHMETIC)
  .map(([name, op]) => functor(name, 'T a, T b', `return a ${op} b;`))
  .join('\n')}
${functor('negate', 'T a', 'return -a;')}
${functor('absolute_value_op', 'T a', 'return abs(a);')}
${functor('conjugate', 'T a', 'return conj(a);')}
${extreme('maximum', 'fmaxf', '>')}
${extreme('minimum', 'fminf', '<')}
template <class T> using maximum_with_nan_propagation = maximum<T, true>;
template <class T> using minimum_with_nan_propagation = minimum<T, true>;
template <class T> struct xor_add { T operator()(T a, T b, T c) const { return (a ^ b) + c; } };
template <class A, class B = A, class C = A> struct multiply_add {
  C operator()(A const& a, B const& b, C const& c) const {
    if constexpr (!is_complex<C>::value) return C(a) * C(b) + c;
    else if constexpr (!is_complex<A>::value) return C(c.real() + a * b.real(), c.imag() + a * b.imag());
    else if constexpr (!is_complex<B>::value) return C(c.real() + a.real() * b, c.imag() + a.imag() * b);
    else return C(c.real() + a.real() * b.real() - a.imag() * b.imag(), c.imag() + a.real() * b.imag() + a.imag() * b.real());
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

struct UnaryTransform { struct Identity {}; struct Conjugate {}; };
enum class FloatRoundStyle { ${ROUND_STYLES.join(', ')} };
template <class To, class From, FloatRoundStyle Round = FloatRoundStyle::round_to_nearest> struct NumericConverter {
  ${converterMembers('To', 'From')}
  static constexpr FloatRoundStyle round_style = Round;
  static To convert(From const& from) { if constexpr (__is_cast<To, From, Round>()) return To(from); else return __converted<To, From, Round>(from); }
};
template <class To, class From> struct NumericConverterClamp {
  ${converterMembers('To', 'From')}
  static To convert(From const& from) {
    To converted = NumericConverter<To, From>::convert(from);
    if constexpr (is_same_v<To, half_t>) return converted;
    else return from < From(numeric_limits<To>::lowest()) ? numeric_limits<To>::lowest() : from > From(numeric_limits<To>::max()) ? numeric_limits<To>::max() : converted;
  }
};
template <class To, class From, int N, FloatRoundStyle Round = FloatRoundStyle::round_to_nearest, class Transform = UnaryTransform::Identity> struct NumericArrayConverter {
  ${converterMembers('Array<To, N>', 'Array<From, N>')}
  static constexpr FloatRoundStyle round_style = Round;
  static result_type convert(source_type const& from) {
    if constexpr (is_same_v<Transform, UnaryTransform::Conjugate>) return conjugate<result_type>{}(NumericArrayConverter<To, From, N, Round>::convert(from));
    // Arrays of small integers go through int. From there the host wraps, and a kernel's cvt.pack saturates.
    constexpr bool packs = N > 1 && (is_same_v<To, int8_t> || is_same_v<To, uint8_t>) || is_same_v<To, int4b_t> || is_same_v<To, uint4b_t>;
    constexpr bool isFloat = is_same_v<From, float>;
    if constexpr (packs && is_same_v<From, int> || isFloat && is_same_v<To, bfloat16_t> && Round == FloatRoundStyle::round_to_nearest_satfinite)
      if (__on_device()) return __each<To, N>(NumericConverterClamp<To, From>{}, from);
    if constexpr (isFloat && is_same_v<To, float_ue8m0_t> && Round == FloatRoundStyle::round_toward_zero)
      if (__on_device() && __target_arch() >= 100) return __each<To, N>([](float x) { return To::bitcast(x != x ? 255 : cute::min(254u, __float_as_uint(x) >> 23 & 255)); }, from);
    if constexpr (packs && isFloat) return NumericArrayConverter<To, int, N>::convert(NumericArrayConverter<int, float, N, Round>::convert(from));
    else if constexpr (is_complex<To>::value || !__is_cast<To, From, Round>()) return __each<To, N>(NumericConverter<To, From, Round>{}, from);
    else { result_type to; __copy(to.data(), from.data(), N); return to; }
  }
};
`;
