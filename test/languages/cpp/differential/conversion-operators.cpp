#include <cstdio>

struct Half {
  float v;
  explicit Half(float f) : v(f) {}
  operator float() const { return v; }
  explicit operator int() const { return 7; }
  explicit operator bool() const { return false; }
};
struct Meters {
  double m;
};
struct Feet {
  double f;
  operator Meters() const { return {f * 0.25}; }
};
double length(Meters m) { return m.m; }
struct Zero {
  template <class T> operator T() const { return T(sizeof(T)); }
};
struct Span {
  int* p;
  operator int*() const { return p; }
};
int main() {
  Half h(2.5f);
  int implicit = h;
  Meters m = Feet{8};
  long l = Zero{};
  int v[2] = {3, 4};
  Span s{v};
  printf("%d %d %g %d %g %g %ld %d\n", implicit, int(h), h * 2, h ? 1 : 0, m.m, length(Feet{4}), l, s[1]);
}
