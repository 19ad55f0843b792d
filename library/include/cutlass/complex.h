#define COMPOUND(op) \
  complex& operator op## = (auto const& b) { return *this = *this op b; }

namespace cutlass {
enum class ComplexTransform { kNone, kConjugate };
template <class T> struct complex {
  using value_type = T;
  T _real, _imag;
  complex() = default;
  complex(T re, T im) : _real(re), _imag(im) {}
  complex(auto const& z) : _real(cutlass::real(z)), _imag(cutlass::imag(z)) {}
  T& real() { return _real; }
  T& imag() { return _imag; }
  void real(T re) { _real = re; }
  void imag(T im) { _imag = im; }
  bool operator==(complex const& b) const { return _real == b._real && _imag == b._imag; }
  bool operator!=(complex const& b) const { return !(*this == b); }
  complex operator-() const { return {-_real, -_imag}; }
  complex operator+(auto const& b) const { return {_real + cutlass::real(b), _imag + cutlass::imag(b)}; }
  complex operator-(auto const& b) const { return {_real - cutlass::real(b), _imag - cutlass::imag(b)}; }
  template <class S> complex operator*(S const& s) const { return {_real * s, _imag * s}; }
  template <class S> complex operator/(S const& s) const { return {_real / s, _imag / s}; }
  template <class U> complex operator*(complex<U> const& b) const {
    return {_real * b._real - _imag * b._imag, _real * b._imag + _imag * b._real};
  }
  template <class U> complex operator/(complex<U> const& b) const {
    T scale = b._real * b._real + b._imag * b._imag;
    return {(_real * b._real + _imag * b._imag) / scale, (_imag * b._real - _real * b._imag) / scale};
  }
  COMPOUND(+);
  COMPOUND(-);
  COMPOUND(*);
  COMPOUND(/);
  friend ostream& operator<<(ostream& out, complex const& z) {
    out << z._real;
    if (z._imag != T(0)) out << "+i" << z._imag;
    return out;
  }
};
template <class T> struct is_complex {
  static constexpr bool value = false;
};
template <class T> struct is_complex<complex<T>> {
  static constexpr bool value = true;
};
template <class T> constexpr bool is_complex_v = is_complex<T>::value;
template <class T> struct RealType {
  using Type = T;
  static constexpr int kExtent = 1;
  static T from_real(double x) { return T(x); }
};
template <class T> struct RealType<complex<T>> {
  using Type = T;
  static constexpr int kExtent = 2;
  static complex<T> from_real(double x) { return T(x); }
};
template <class T> T from_real(double x) { return RealType<T>::from_real(x); }

template <class T> T real(T x) { return x; }
template <class T> T imag(T x) { return T(0); }
template <class T> T& real(complex<T>& z) { return z._real; }
template <class T> T& imag(complex<T>& z) { return z._imag; }
auto& real(cuFloatComplex& z) { return z.x; }
auto& imag(cuFloatComplex& z) { return z.y; }
auto& real(cuDoubleComplex& z) { return z.x; }
auto& imag(cuDoubleComplex& z) { return z.y; }
auto conj(auto z) {
  if constexpr (!__is_number(z)) imag(z) = -imag(z);
  return z;
}
template <class T> T norm(T x) { return x * x; }
template <class T> double norm(complex<T> const& z) { return z._real * z._real + z._imag * z._imag; }
template <class R> R norm_accumulate(auto const& z, R const& sum) {
  R partial = sum + R(real(z)) * R(real(z));
  if constexpr (__is_number(z))
    return partial;
  else
    return partial + R(imag(z)) * R(imag(z));
}
template <class T> T abs(T x) { return cute::abs(x); }
template <class T> T abs(complex<T> const& z) {
  if constexpr (sizeof(T) >= 4 && is_floating_point_v<T>)
    return __hypot(z._real, z._imag);
  else
    return cute::sqrt(T(norm(z)));
}
template <class T> T arg(complex<T> const& z) { return __atan2(z._imag, z._real); }
template <class T> complex<T> proj(complex<T> const& z) { return z * T(2) / (T(norm(z)) + T(1)); }
template <class T> complex<T> polar(T length, T angle = T(0)) {
  return {length * cute::cos(double(angle)), length * cute::sin(double(angle))};
}
template <class T> auto exp(T x) { return cute::exp(x); }
template <class T> complex<T> exp(complex<T> const& z) {
  T length = cute::exp(z._real);
  return {length * cute::cos(z._imag), length * cute::sin(z._imag)};
}
template <class T> auto log(T x) { return cute::log(x); }
template <class T> complex<T> log(complex<T> const& z) { return {cute::log(abs(z)), arg(z)}; }
template <class T> auto log10(T x) { return cute::log10(x); }
template <class T> complex<T> log10(complex<T> const& z) { return log(z) / T(cute::log(10.0)); }
template <class T> auto sqrt(T x) { return cute::sqrt(x); }
template <class T> complex<T> sqrt(complex<T> const& z) {
  double length = cute::sqrt(norm(z)), side = z._imag < 0 ? -1 : 1;
  return complex<T>(cute::sqrt(length + z._real), side * cute::sqrt(length - z._real)) * (cute::sqrt(T(2)) / T(2));
}
template <class T> auto cos(T x) { return cute::cos(x); }
template <class T> complex<T> cos(complex<T> const& z) {
  __warn("CUTLASS's cos of a complex number is really cosh");
  return (exp(z) + exp(-z)) / T(2);
}
template <class T> auto sin(T x) { return cute::sin(x); }
template <class T> complex<T> sin(complex<T> const& z) {
  __warn("CUTLASS's sin of a complex number is really -i sinh");
  return (exp(-z) - exp(z)) * complex<T>(0, 0.5);
}
}  // namespace cutlass

#undef COMPOUND
