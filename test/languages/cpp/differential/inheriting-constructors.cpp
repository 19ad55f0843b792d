#include <cstdio>

struct Coord {
  int m, n;
  Coord() : m(-1), n(-1) {}
  Coord(int a, int b) : m(a), n(b) {}
  explicit Coord(int a) : Coord(a, a) {}
  int at(int) { return m; }
};
struct Tile : Coord {
  using Coord::at;
  using Coord::Coord;
  int k = 8;
  Tile(double d) : Coord(0, int(d)) {}
  int at(const char*) { return k; }
};
int main() {
  Tile a(1, 2), b{3}, c(4.5), d;
  printf("%d %d %d | %d | %d | %d | %d %d\n", a.m, a.n, a.k, b.n, c.n, d.m, a.at(0), a.at("k"));
}
