#include <cstdio>
#include <initializer_list>
#include <type_traits>
#include <utility>

template <int... Is, class F> void each(std::integer_sequence<int, Is...>, F&& f) {
  (f(std::integral_constant<int, Is>{}), ...);
}
template <int N, class F> void unroll(F&& f) { each(std::make_integer_sequence<int, N>{}, f); }
template <int I> int offset() { return I * I; }
#define BOOL_SWITCH(condition, NAME, ...) \
  [&] {                                   \
    if (condition) {                      \
      constexpr static bool NAME = true;  \
      return __VA_ARGS__();               \
    } else {                              \
      constexpr static bool NAME = false; \
      return __VA_ARGS__();               \
    }                                     \
  }()
template <bool A, bool B> int kernel() {
  static int runs = 0;
  return 10 * ++runs + 2 * A + B;
}
int main() {
  int sum = 0;
  unroll<4>([&](auto i) { sum += offset<decltype(i)::value>() + i; });
  for (int n : {1, 2, 1})
    BOOL_SWITCH(n == 1, Even, [&] { BOOL_SWITCH(sum > 0, Causal, [&] { printf("%d ", kernel<Even, Causal>()); }); });
  printf("%d\n", sum);
}
