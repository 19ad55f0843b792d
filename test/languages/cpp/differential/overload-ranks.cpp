#include <cstdio>

int f(int) { return 1; }
int f(long) { return 2; }
int f(double) { return 3; }
int f(const void*) { return 4; }
int f(bool) { return 5; }
struct Wrap {
  Wrap(int) {}
};
struct Strict {
  explicit Strict(int) {}
};
struct Text {
  Text(const char*) {}
};
int g(Wrap) { return 1; }
int g(Strict) { return 2; }
int g(Text) { return 3; }
struct A {};
struct B : A {};
struct C : B {};
int h(const A&) { return 1; }
int h(const B&) { return 2; }
int k(A*) { return 1; }
int k(void*) { return 2; }
int v(...) { return 0; }
int v(Wrap) { return 1; }
int main() {
  int i;
  C c;
  printf("%d %d %d %d %d | %d %d | %d %d %d\n", f('a'), f(1.f), f(&i), f(true), f(short(1)), g(1), g("x"), h(c), k(&c),
         v(3));
}
