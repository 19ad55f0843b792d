#include <cstdint>
#include <cstdio>

struct FastDivmod {
  int divisor;
  unsigned multiplier, shift;
  FastDivmod(int d) : divisor(d) {
    unsigned p = 31;
    while ((1u << (p - 31)) < unsigned(d)) ++p;
    multiplier = unsigned(((1ull << p) + d - 1) / d);
    shift = p - 32;
  }
  void operator()(int& q, int& r, int x) const {
    q = int((int64_t(x) * multiplier) >> 32) >> shift;
    r = x - q * divisor;
  }
  operator int() const { return divisor; }
};
struct Params {
  FastDivmod tiles, heads;
  Params(int t, int h) : tiles(t), heads(h) {}
};
int main() {
  const Params p(7, 12);
  int q, r, b, h;
  p.tiles(q, r, 1000);
  p.heads(b, h, q);
  printf("%d %d %d %d %d\n", q, r, b, h, p.tiles * 2);
}
