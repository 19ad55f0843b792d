#include <cstdio>

template <class F> int twice(F f) {
  f();
  return f();
}
template <class F> int shared(F& f) { return f(); }
int total = 0;
struct Loop {
  int k = 1;
  auto reader() {
    return [=] { return k + total; };
  }
  auto frozen() {
    return [*this] { return k; };
  }
};
int main() {
  int n = 0;
  auto next = [n]() mutable { return ++n; };
  next();
  auto copy = next;
  int a = twice(next), b = shared(next), c = next(), d = copy();
  Loop l;
  auto r = l.reader();
  auto f = l.frozen();
  l.k = 5;
  total = 10;
  printf("%d %d %d %d %d | %d %d\n", a, b, c, d, n, r(), f());
}
