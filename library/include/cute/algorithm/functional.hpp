template <class T = void> struct plus {
  constexpr auto operator()(auto const& a, auto const& b) const { return a + b; }
};
template <class T = void> struct minus {
  constexpr auto operator()(auto const& a, auto const& b) const { return a - b; }
};
template <class T = void> struct multiplies {
  constexpr auto operator()(auto const& a, auto const& b) const { return a * b; }
};
template <class T = void> struct divides {
  constexpr auto operator()(auto const& a, auto const& b) const { return a / b; }
};
template <class T = void> struct modulus {
  constexpr auto operator()(auto const& a, auto const& b) const { return a % b; }
};
template <class T = void> struct bit_and {
  constexpr auto operator()(auto const& a, auto const& b) const { return a & b; }
};
template <class T = void> struct bit_or {
  constexpr auto operator()(auto const& a, auto const& b) const { return a | b; }
};
template <class T = void> struct bit_xor {
  constexpr auto operator()(auto const& a, auto const& b) const { return a ^ b; }
};
template <class T = void> struct logical_and {
  constexpr auto operator()(auto const& a, auto const& b) const { return a && b; }
};
template <class T = void> struct logical_or {
  constexpr auto operator()(auto const& a, auto const& b) const { return a || b; }
};
template <class T = void> struct equal_to {
  constexpr auto operator()(auto const& a, auto const& b) const { return a == b; }
};
template <class T = void> struct not_equal_to {
  constexpr auto operator()(auto const& a, auto const& b) const { return a != b; }
};
template <class T = void> struct less {
  constexpr auto operator()(auto const& a, auto const& b) const { return a < b; }
};
template <class T = void> struct greater {
  constexpr auto operator()(auto const& a, auto const& b) const { return a > b; }
};
template <class T = void> struct less_equal {
  constexpr auto operator()(auto const& a, auto const& b) const { return a <= b; }
};
template <class T = void> struct greater_equal {
  constexpr auto operator()(auto const& a, auto const& b) const { return a >= b; }
};
template <class T = void> struct max_fn {
  constexpr auto operator()(auto const& a, auto const& b) const { return cute::max(a, b); }
};
template <class T = void> struct min_fn {
  constexpr auto operator()(auto const& a, auto const& b) const { return cute::min(a, b); }
};
template <class T = void> struct identity {
  constexpr auto operator()(auto const& a) const { return a; }
};
template <class T = void> struct negate {
  constexpr auto operator()(auto const& a) const { return -a; }
};
template <class T = void> struct logical_not {
  constexpr auto operator()(auto const& a) const { return !a; }
};
template <class T = void> struct bit_not {
  constexpr auto operator()(auto const& a) const { return ~a; }
};
template <class T = void> struct abs_fn {
  constexpr auto operator()(auto const& a) const { return cute::abs(a); }
};
