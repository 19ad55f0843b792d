#include <cstdio>

struct Count {
  int n = 0;
  Count& operator=(const Count& o) {
    n = o.n + 1;
    return *this;
  }
};
struct State {
  Count c;
  int plain = 0;
};
int main() {
  State a, b;
  a.c.n = 5;
  a.plain = 2;
  b = a;
  printf("%d %d\n", b.c.n, b.plain);
}
