const constant = (params: string, name: string, value: string, more = ''): string =>
  `template <${params}> struct ${name} { static constexpr ${value}; ${more} };`;

const SCALED = { mx_float8_t: 'ue8m0', mx_float6_t: 'ue8m0', mx_float4_t: 'ue8m0', nv_float4_t: 'ue4m3' };

const bitIterator = `struct Iterator {
    PredicateVector* of; int bit;
    Iterator(PredicateVector& all, int start = 0) : of(&all), bit(start) {}
    ${[...'+-']
      .map(
        (op) => `Iterator& operator${op}=(int by) { bit ${op}= by; return *this; }
    Iterator& operator${op}${op}() { return *this ${op}= 1; }
    Iterator operator${op}${op}(int) { bit ${op}= 1; return {*of, bit - (0 ${op} 1)}; }
    Iterator operator${op}(int by) const { return {*of, bit ${op} by}; }`,
      )
      .join('\n')}
    ${['==', '!='].map((op) => `bool operator${op}(Iterator const& other) const { return bit ${op} other.bit; }`).join('\n')}
    ${['get', 'at', 'operator*'].map((name) => `bool ${name}() const { return of->at(bit); }`).join('\n')}
    void set(bool holds = true) { of->set(bit, holds); }
  };`;

/** Integer helpers, traits and small classes. */
export const HELPER_TEXT = `
constexpr int const_min(int a, int b) { return cute::min(a, b); }
constexpr int const_max(int a, int b) { return cute::max(a, b); }
${constant('int N', 'is_pow2', 'bool value = (N & (N - 1)) == 0')}
${constant('int N', 'log2_down', 'int value = log_2(N)')}
${constant('int N', 'log2_up', 'int value = bit_width(N - 1)')}
${constant('int N', 'sqrt_est', 'int value = 1 << bit_width(N - 1) / 2')}
${constant('int A, int B', 'divide_assert', 'int value = A / B', 'static_assert(A % B == 0, "the division must be exact");')}
${constant('int A, int B', 'Min', 'int kValue = const_min(A, B)')}
${constant('int A, int B', 'Max', 'int kValue = const_max(A, B)')}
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
template <class T> void fast_divmod(int& quotient, T& remainder, auto x, int divisor, unsigned multiplier, unsigned shift) {
  quotient = divisor == 1 ? x : (int64_t(x) * multiplier >> 32) >> shift;
  remainder = x - quotient * divisor;
}
struct FastDivmod {
  int divisor = 1; unsigned multiplier = 0, shift_right = 0;
  FastDivmod(int by = 1) : divisor(by) { find_divisor(multiplier, shift_right, by); }
  int div(int x) const { return x / divisor; }
  int divide(int x) const { return x / divisor; }
  int rem(int x) const { return x % divisor; }
  int remainder(int x) const { return x % divisor; }
  int divmod(auto& rest, auto x) const { rest = x % divisor; return x / divisor; }
  void fast_divmod(int& quotient, auto& rest, auto x) const { quotient = divmod(rest, x); }
  void operator()(int& quotient, auto& rest, auto x) const { quotient = divmod(rest, x); }
  operator int() const { return divisor; }
};

bool signbit(auto x) { return x < 0 || 1 / double(x) < 0; }
template <class T> T copysign(T size, T sign) { return signbit(sign) ? -abs(size) : abs(size); }
half_t nanh(auto tag) { return half_t(NAN); }
${['NAN', 'INFINITE', 'ZERO', 'SUBNORMAL', 'NORMAL'].map((name, i) => `constexpr int FP_${name} = ${i};`).join('\n')}
int fpclassify(auto x) { return x != x ? FP_NAN : isinf(x) ? FP_INFINITE : x == 0 ? FP_ZERO : __is_subnormal(x) ? FP_SUBNORMAL : FP_NORMAL; }
bool isnormal(auto x) { return fpclassify(x) == FP_NORMAL; }
template <class T> bool relatively_equal(T a, T b, auto epsilon, auto floor) {
  if constexpr (is_complex<T>::value) return relatively_equal(a.real(), b.real(), real(epsilon), real(floor)) && relatively_equal(a.imag(), b.imag(), real(epsilon), real(floor));
  else if constexpr (T(0.5) == T(0)) return a == b;
  else {
    T size = abs(a) + abs(b);
    return a == b || abs(T(a - b)) < T(T(epsilon) * (a == T(0) || b == T(0) || size < T(floor) ? T(floor) : size));
  }
}

template <int Bits, bool Signed = true> using integer_subbyte = decltype(__integer<Bits, Signed>());
template <int Bits, bool Signed = true> struct IntegerType { using type = integer_subbyte<Bits, Signed>; };
template <int Exponent, int Mantissa> struct FloatType { using type = conditional_t<Exponent == 11, double, conditional_t<Exponent == 8, float, half_t>>; };
${Object.entries(SCALED)
  .map(
    ([name, scale]) =>
      `template <class T> struct ${name} { using DataType = T; using ScaleFactorType = float_${scale}_t; };`,
  )
  .join('\n')}
template <class T> struct TypeTraits {
  using host_type = T; using device_type = T;
  using integer_type = conditional_t<is_unsigned_v<T>, T, integer_subbyte<cute::min(64, 8 * sizeof(T))>>;
  using unsigned_type = integer_subbyte<cute::min(64, 8 * sizeof(T)), false>;
  static T remove_negative_zero(T x) { return x + T(0); }
  static auto to_print(T x) { if constexpr (is_integral_v<T> && sizeof(T) == 1) return int(x); else return x; }
  static T to_device(T x) { return x; }
};

template <int Count, int PerByte = 4, int Start = 0> struct PredicateVector {
  static constexpr int kPredicates = Count, kPredicatesPerByte = PerByte, kPredicateStart = Start;
  static constexpr int kBytes = (Count + PerByte - 1) / PerByte, kWordCount = (kBytes + 3) / 4;
  static_assert(Start + PerByte <= 8, "the predicates of a byte must fit in it");
  using Storage = uint32_t;
  static constexpr Storage kByteMask = ((1 << PerByte) - 1) << Start;
  Storage words[kWordCount];
  ${bitIterator}
  using ConstIterator = Iterator;
  struct TrivialIterator {
    TrivialIterator(auto const&... ignored) {}
    TrivialIterator& operator++(auto... postfix) { return *this; }
    bool operator*() const { return true; }
  };
  PredicateVector(bool holds = true) { fill(holds); }
  void fill(bool holds = true) { for (int i = 0; i < kWordCount; ++i) words[i] = holds ? ~0u : 0u; }
  void clear() { fill(false); }
  void enable() { fill(true); }
  static int place(int i) { return i / PerByte * 8 + i % PerByte + Start; }
  bool at(int i) const { return words[place(i) / 32] >> place(i) % 32 & 1; }
  bool operator[](int i) const { return at(i); }
  void set(int i, bool holds = true) { words[place(i) / 32] ^= Storage(at(i) != holds) << place(i) % 32; }
  ${[...'&|'].map((op) => `PredicateVector& operator${op}=(PredicateVector const& other) { for (int i = 0; i < kWordCount; ++i) words[i] ${op}= other.words[i]; return *this; }`).join('\n')}
  // CUTLASS keeps its masks in a bool, so it tests only the lowest bit of each word, and not of a last word that is full.
  bool is_zero() const {
    bool seen = false, any = false;
    for (int i = 0; i < kWordCount - (kBytes % 4 == 0); ++i) seen = seen || words[i] & 1;
    for (int i = 0; i < Count; ++i) any = any || at(i);
    if (any && !seen) __warn("is_zero gives true although a predicate is set: CUTLASS tests only the lowest bit of each word");
    return !seen;
  }
  ${['', 'const_'].map((prefix) => `Iterator ${prefix}begin() { return {*this, 0}; } Iterator ${prefix}end() { return {*this, Count}; }`).join('\n')}
};
`;
