#include <cstdio>

struct Guard {
  int id;
  Guard(int i = 9) : id(i) { printf("+%d ", id); }
  ~Guard() { printf("-%d ", id); }
};
struct Base {
  Guard g{1};
};
struct Timer : Base {
  Guard a{2}, b{3};
  ~Timer() { printf("timer "); }
};
Guard make() {
  Guard other(5);
  Guard g(4);
  return g;
}
int main() {
  {
    Timer t;
    Guard two[2];
  }
  printf("| ");
  {
    Guard g = make();
    printf("got ");
  }
  for (int i = 0; i < 2; ++i) {
    Guard g(i);
    if (i == 0) continue;
    printf("body ");
  }
  printf("\n");
}
