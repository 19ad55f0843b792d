#include <cstdio>
#include <type_traits>

constexpr int log2(int n) { return n <= 1 ? 0 : 1 + log2(n / 2); }
struct Config {
  int m, n;
  constexpr int area() const { return m * n; }
};
constexpr Config pick(int d) {
  Config c{64, 32};
  if (d > 64) c.n *= 2;
  return c;
}
template <int N> struct Table {
  int v[N];
  constexpr Table() : v() {
    for (int i = 0; i < N; ++i) v[i] = i ^ (i >> 1);
  }
};
template <auto V> struct Value {
  using type = decltype(V);
};
template <Config C> int area() { return C.area(); }
int main() {
  constexpr auto c = pick(128);
  constexpr Table<8> t;
  char buffer[log2(c.area())];
  printf("%zu %d %zu %d %d\n", sizeof buffer, std::integral_constant<int, t.v[6]>::value, sizeof(Value<1L>::type),
         area<pick(1)>(), area<c>());
}
