#include <cstdint>
#include <cstdio>

union Descriptor {
  constexpr Descriptor() : desc(0) {}
  constexpr Descriptor(uint64_t d) : desc(d) {}
  uint64_t desc;
  uint32_t reg[2];
  struct {
    uint16_t start : 14, : 2;
    uint16_t leading : 14, : 2;
    uint16_t stride : 14, : 2;
    uint8_t : 1, base : 3, : 4;
    uint8_t : 6, layout : 2;
  } bits;
  operator uint64_t() const { return desc; }
};
int main() {
  Descriptor d;
  d.bits.start = 0x7123;
  d.bits.leading = 1;
  d.bits.stride = 64;
  d.bits.layout = 1;
  d.bits.base = 2;
  Descriptor e = d;
  e.reg[0] += 2;
  printf("%lx %lx %d %zu\n", uint64_t(d), e.desc, e.bits.start, sizeof d);
}
