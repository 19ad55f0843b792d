#include <cstdio>
#include <utility>

int take(int&) { return 1; }
int take(const int&) { return 2; }
int take(int&&) { return 3; }
template <class T> int relay(T&& x) { return take(std::forward<T>(x)); }
template <class T> int named(T&& x) { return take(x); }
template <class... Ts> int all(Ts&&... xs) {
  int r = 0;
  ((r = r * 10 + take(static_cast<Ts&&>(xs))), ...);
  return r;
}
int main() {
  int a = 0;
  const int c = 0;
  auto lambda = [](auto&& x) { return take(std::forward<decltype(x)>(x)); };
  printf("%d %d %d %d %d\n", relay(a), relay(c), relay(1), named(1), relay(std::move(a)));
  printf("%d %d %d\n", all(a, c, 5), lambda(a), lambda(7));
}
