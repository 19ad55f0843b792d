#include <cstdio>
#include <type_traits>
#include <utility>

template <class T> void set(T& x) { x = 1; }
template <class... Ts> void setAll(Ts&... xs) { (set(xs), ...); }
template <class... Ts> void setCopies(Ts... xs) { (set(xs), ...); }
template <class... Ts> double convertAll(Ts... xs) { return (xs + ... + 0.0); }
template <class F, class... As> decltype(auto) invoke(F&& f, As&&... as) {
  return std::forward<F>(f)(std::forward<As>(as)...);
}
struct Regs {
  int r[2];
};
template <class... Ts> void clear(Ts... xs) { ((xs.r[0] = 0), ...); }
int main() {
  int a = 0, b = 0;
  float c = 0;
  setAll(a, c);
  setCopies(b);
  invoke([](int& x) -> int& { return x; }, b) += 4;
  Regs r{{3, 4}};
  clear(r);
  printf("%d %d %g %g %d %d\n", a, b, c, convertAll<int, int>(1.5, 2.5), r.r[0],
         std::is_same_v<std::invoke_result_t<int (*)(char), char>, int>);
}
