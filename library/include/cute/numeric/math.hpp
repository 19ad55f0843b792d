namespace cute {
template <class R = int> constexpr R bits_to_bytes(auto bits) { return (R(bits) + 7) / 8; }
template <class R = int> constexpr R bytes_to_bits(auto bytes) { return R(bytes) * 8; }
template <class T> constexpr T bit_floor(T x) { return x == 0 ? 0 : T(1) << (bit_width(x) - 1); }
template <class T> constexpr T bit_ceil(T x) { return x == 0 ? 1 : T(1) << bit_width(x - 1); }
template <class T> constexpr int countl_zero(T x) { return 8 * sizeof(T) - bit_width(x); }
template <class T> constexpr T rotl(T x, int by) {
  int n = 8 * sizeof(T), s = (by % n + n) % n;
  return s == 0 ? x : (x << s) | (x >> (n - s));
}
template <class T> constexpr T rotr(T x, int by) { return rotl(x, -by); }
template <class D, class M> struct DivModReturnType {
  D div_;
  M mod_;
};
constexpr auto divmod(auto a, auto b) { return DivModReturnType{a / b, a % b}; }
}  // namespace cute
