#include <cstdint>
#include <cstdio>

union Pack {
  uint32_t word;
  uint16_t halves[2];
  uint8_t bytes[4];
  float real;
};
struct Vec {
  int tag;
  union {
    uint64_t all;
    struct {
      uint32_t lo, hi;
    };
  };
};
struct Outer {
  Pack p;
};
Pack make(uint16_t a, uint16_t b) {
  Pack p;
  p.halves[0] = a;
  p.halves[1] = b;
  return p;
}
uint32_t top(Pack p) { return p.bytes[3]; }
int main() {
  Pack p = make(1, 0x7fff);
  Vec v;
  v.lo = 1;
  v.hi = 2;
  Vec w = v;
  w.all += 1;
  Outer o;
  o.p.real = 1.f;
  Pack z{};
  Pack i{0x01020304};
  printf("%x %x %lx %u %x %u %d %zu\n", p.word, top(p), v.all, w.lo, o.p.word, z.halves[1], i.bytes[0], sizeof(Vec));
}
