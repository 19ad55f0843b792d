#include <cstdio>

struct Shape {
  int m, n = 7;
};
struct Args {
  Shape problem;
  float scale[2];
  const char* name = "gemm";
};
struct Ext : Shape {
  int k;
};
int volume(Shape s) { return s.m * s.n; }
int main() {
  Args a{1, 2, 3, 4};
  Args b{.problem = {.m = 5}};
  Ext e{{1, 2}, 3};
  Shape many[] = {{1}, {2, 3}, 4, 5};
  Args z{};
  a.problem = {6};
  printf("%d %g %d %g %s %d %d %d %d %zu\n", a.problem.n, a.scale[1], b.problem.n, b.scale[0], z.name, e.k, many[2].n,
         volume({2, 3}), volume({2}), sizeof many);
}
