#include <cstdint>
#include <cstdio>

template <class T, int N> struct alignas(sizeof(T) * N) Array {
  T v[N];
  T& operator[](int i) { return v[i]; }
  T const& operator[](int i) const { return v[i]; }
};
using Access = Array<uint16_t, 2>;
struct Pair {
  uint16_t lo, hi;
};
void load(Array<uint16_t, 4>& frag, const uint16_t* p) {
  Access* to = reinterpret_cast<Access*>(&frag);
  for (int i = 0; i < 2; ++i) to[i] = reinterpret_cast<Access const*>(p)[1 - i];
}
uint32_t word(Pair const& p) { return reinterpret_cast<uint32_t const&>(p); }
int main() {
  alignas(8) uint16_t mem[4] = {1, 2, 3, 4};
  Array<uint16_t, 4> f;
  load(f, mem);
  Pair p{1, 2};
  uint16_t& hi = p.hi;
  uint32_t before = word(p);
  hi = 5;
  printf("%d %d %x %x\n", f[0], f[3], before, word(p));
}
