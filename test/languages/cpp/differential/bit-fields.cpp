#include <cstdint>
#include <cstdio>

struct Flags {
  unsigned a : 3;
  int b : 4;
  unsigned : 0;
  bool c : 1;
  uint64_t d : 20;
};
template <class T> int bytes(T) { return sizeof(T); }
int main() {
  Flags f{9, 9, true, 5};
  auto wide = f.a;
  wide += 100;
  f.a += 7;
  f.b--;
  f.d = -1;
  printf("%d %d %d %lu %u %d %zu %d\n", f.a, f.b, f.c, (unsigned long)f.d, wide, bytes(f.a), sizeof f, f.a - 1 < 0);
}
