#include <cstdint>
#include <cstdio>

struct Nibbles {
  uint8_t bytes[2] = {};
  struct Ref {
    uint8_t& byte;
    int shift;
    Ref& operator=(int v) {
      byte = byte & ~(15 << shift) | (v & 15) << shift;
      return *this;
    }
    Ref& operator=(Ref const& o) { return *this = int(o); }
    operator int() const { return byte >> shift & 15; }
  };
  Ref operator[](int i) { return {bytes[i / 2], i % 2 * 4}; }
  int operator[](int i) const { return 100 + (bytes[i / 2] >> i % 2 * 4 & 15); }
};
int main() {
  Nibbles n;
  n[1] = 7;
  n[2] = n[1];
  auto r = n[0];
  r = 3;
  const Nibbles& c = n;
  printf("%x %x %d %d\n", n.bytes[0], n.bytes[1], n[2] + 1, c[1]);
}
