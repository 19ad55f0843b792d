#include <cstdio>

struct Frag {
  float v[2][2];
};
Frag scaled(Frag f) {
  f.v[1][1] *= 2;
  return f;
}
struct Acc {
  Frag f[2];
};
int main() {
  Frag a{{{1, 2}, {3, 4}}};
  Frag b = scaled(a);
  Acc x{{a, b}};
  Acc y = x;
  y.f[1].v[0][0] = 9;
  a = y.f[1];
  a.v[0][1] = 7;
  auto l = [a] { return a.v[0][1]; };
  a.v[0][1] = 0;
  printf("%g %g %g %g %g\n", a.v[1][1], x.f[1].v[0][0], y.f[1].v[0][1], b.v[1][1], l());
}
