#define FUNCTOR(name, result, ...)                                  \
  template <class T = void> struct name {                           \
    constexpr auto operator()(__VA_ARGS__) const { return result; } \
  };
#define UNARY(name, result) FUNCTOR(name, result, auto const& a)
#define BINARY(name, result) FUNCTOR(name, result, auto const& a, auto const& b)

// One declaration serves as the standard library's template and as CuTe's plain struct.
namespace cute {
BINARY(plus, (a + b))
BINARY(minus, (a - b))
BINARY(multiplies, (a * b))
BINARY(divides, (a / b))
BINARY(modulus, (a % b))
BINARY(bit_and, (a & b))
BINARY(bit_or, (a | b))
BINARY(bit_xor, (a ^ b))
BINARY(logical_and, (a && b))
BINARY(logical_or, (a || b))
BINARY(equal_to, (a == b))
BINARY(not_equal_to, (a != b))
BINARY(less, (a < b))
BINARY(greater, (a > b))
BINARY(less_equal, (a <= b))
BINARY(greater_equal, (a >= b))
BINARY(max_fn, (cute::max(a, b)))
BINARY(min_fn, (cute::min(a, b)))
UNARY(identity, a)
UNARY(negate, -a)
UNARY(logical_not, !a)
UNARY(bit_not, ~a)
UNARY(abs_fn, cute::abs(a))
}  // namespace cute

#undef FUNCTOR
#undef UNARY
#undef BINARY
