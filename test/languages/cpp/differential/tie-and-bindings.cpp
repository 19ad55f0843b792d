#include <cstdio>
#include <tuple>

struct Work {
  int m[2];
  int n;
};
std::tuple<int, int, int> coords() { return {1, 2, 3}; }
int main() {
  int a = 0, b = 0;
  std::tie(a, std::ignore, b) = coords();
  auto t = std::tie(a, b);
  std::get<1>(t) += 4;
  auto [x, y] = t;
  x = 8;
  Work w{{1, 2}, 3};
  auto [m, n] = w;
  m[0] = 50;
  n = 60;
  auto& [rm, rn] = w;
  rm[1] = 7;
  rn = 9;
  int two[2] = {1, 2};
  auto [p, q] = two;
  p = 5;
  printf("%d %d | %d %d %d | %d\n", a, b, w.m[0], w.m[1], w.n, two[0]);
}
