namespace cutlass {
constexpr int const_min(int a, int b) { return cute::min(a, b); }
constexpr int const_max(int a, int b) { return cute::max(a, b); }
template <int N> struct is_pow2 {
  static constexpr bool value = (N & (N - 1)) == 0;
};
template <int N> struct log2_down {
  static constexpr int value = log_2(N);
};
template <int N> struct log2_up {
  static constexpr int value = bit_width(N - 1);
};
template <int N> struct sqrt_est {
  static constexpr int value = 1 << bit_width(N - 1) / 2;
};
template <int A, int B> struct divide_assert {
  static constexpr int value = A / B;
  static_assert(A % B == 0, "the division must be exact");
};
template <int A, int B> struct Min {
  static constexpr int kValue = const_min(A, B);
};
template <int A, int B> struct Max {
  static constexpr int kValue = const_max(A, B);
};
constexpr bool ispow2(unsigned x) { return has_single_bit(x); }
constexpr unsigned floor_pow_2(unsigned x) { return bit_floor(x); }
template <class T> constexpr T round_nearest(T x, auto multiple) { return (x + multiple - 1) / multiple * multiple; }
template <class T> constexpr T gcd(T a, T b) { return cute::gcd(cute::abs(a), cute::abs(b)); }
template <class T> constexpr T lcm(T a, T b) { return a == 0 || b == 0 ? 0 : cute::abs(a) / gcd(a, b) * cute::abs(b); }
template <class T> constexpr T clz(T x) { return __clz(unsigned(x)); }
template <class T> constexpr T find_log2(T x) { return x == 0 ? -1 : bit_width(unsigned(x) - 1); }
void find_divisor(unsigned& multiplier, unsigned& shift, unsigned divisor) {
  int bits = find_log2(divisor);
  multiplier = divisor == 1 ? 0 : ((1ull << (31 + bits)) + divisor - 1) / divisor;
  shift = divisor == 1 ? 0 : bits - 1;
}
template <class T>
void fast_divmod(int& quotient, T& remainder, auto x, int divisor, unsigned multiplier, unsigned shift) {
  quotient = divisor == 1 ? x : (int64_t(x) * multiplier >> 32) >> shift;
  remainder = x - quotient * divisor;
}
struct FastDivmod {
  int divisor = 1;
  unsigned multiplier = 0, shift_right = 0;
  FastDivmod(int by = 1) : divisor(by) { find_divisor(multiplier, shift_right, by); }
  int div(int x) const { return x / divisor; }
  int divide(int x) const { return x / divisor; }
  int rem(int x) const { return x % divisor; }
  int remainder(int x) const { return x % divisor; }
  int divmod(auto& rest, auto x) const {
    rest = x % divisor;
    return x / divisor;
  }
  void fast_divmod(int& quotient, auto& rest, auto x) const { quotient = divmod(rest, x); }
  void operator()(int& quotient, auto& rest, auto x) const { quotient = divmod(rest, x); }
  operator int() const { return divisor; }
};

struct FastDivmodU64 {
  uint64_t divisor, multiplier = 0;
  unsigned shift_right = 0, round_up = 0;
  FastDivmodU64(uint64_t by = 0) : divisor(by) {}
  static uint32_t integer_log2(uint64_t x) { return x > 1 ? 63 - __builtin_clzll(x) : 0; }
  uint64_t divide(uint64_t x) const { return divisor ? x / divisor : x; }
  uint64_t modulus(uint64_t quotient, uint64_t x) const { return x - quotient * divisor; }
  uint64_t divmod(uint64_t& rest, uint64_t x) const {
    uint64_t quotient = divide(x);
    rest = modulus(quotient, x);
    return quotient;
  }
  void operator()(uint64_t& quotient, uint64_t& rest, uint64_t x) const { quotient = divmod(rest, x); }
};

bool signbit(auto x) { return x < 0 || 1 / double(x) < 0; }
template <class T> T copysign(T size, T sign) { return signbit(sign) ? -abs(size) : abs(size); }
half_t nanh(auto tag) { return half_t(NAN); }
constexpr int FP_NAN = 0;
constexpr int FP_INFINITE = 1;
constexpr int FP_ZERO = 2;
constexpr int FP_SUBNORMAL = 3;
constexpr int FP_NORMAL = 4;
int fpclassify(auto x) {
  return x != x ? FP_NAN : isinf(x) ? FP_INFINITE : x == 0 ? FP_ZERO : __is_subnormal(x) ? FP_SUBNORMAL : FP_NORMAL;
}
bool isnormal(auto x) { return fpclassify(x) == FP_NORMAL; }
template <class T> bool relatively_equal(T a, T b, auto epsilon, auto floor) {
  if constexpr (is_complex<T>::value)
    return relatively_equal(a.real(), b.real(), real(epsilon), real(floor)) &&
           relatively_equal(a.imag(), b.imag(), real(epsilon), real(floor));
  else if constexpr (T(0.5) == T(0))
    return a == b;
  else {
    T size = abs(a) + abs(b);
    return a == b || abs(T(a - b)) < T(T(epsilon) * (a == T(0) || b == T(0) || size < T(floor) ? T(floor) : size));
  }
}
template <class T> T fast_cos(T x) { return T(cos(double(x))); }
template <class T> T fast_sin(T x) { return T(sin(double(x))); }
template <class T> T fast_sqrt(T x) { return T(sqrt(double(x))); }
template <class T> T fast_exp(T x) { return T(exp(double(x))); }
template <class T> T fast_log(T x) { return T(log(double(x))); }
template <class T> T fast_tanh(T x) { return T(tanh(double(x))); }
template <class T> constexpr T fast_min(T a, T b) { return b < a ? b : a; }
template <class T> constexpr T fast_max(T a, T b) { return a < b ? b : a; }
}  // namespace cutlass
