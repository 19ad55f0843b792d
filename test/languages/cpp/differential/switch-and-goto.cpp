#include <cstdio>
#include <initializer_list>

int classify(int x) {
  int r = 0;
  switch (x) {
    case 0:
      r += 1;
      [[fallthrough]];
    case 1: {
      r += 2;
      break;
    }
    default:
      r = 9;
    case 5:
      r += 10;
  }
  return r;
}
int find(int n) {
  int i = 0, j;
  for (; i < 4; ++i)
    for (j = 0; j < 4; ++j)
      if (i * j == n) goto done;
  return -1;
done:
  return 10 * i + j;
}
#define UNROLL _Pragma("GCC unroll 4")
int main() {
  int s = 0;
  UNROLL for (int i = 0; i < 4; ++i) s += ({
    int t = i * i;
    t + 1;
  });
  printf("%d %d %d %d %d %d %d\n", classify(0), classify(1), classify(3), classify(5), find(6), find(7), s);
}
