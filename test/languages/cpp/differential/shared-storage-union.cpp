#include <cstddef>
#include <cstdint>
#include <cstdio>

template <class T, int N, int Align = 16> struct alignas(Align) Aligned {
  T data[N];
};
template <int Stages> struct Storage {
  union {
    struct {
      Aligned<short, 64 * Stages, 128> a;
      Aligned<short, 40> b;
    } mainloop;
    Aligned<float, 100> epilogue;
  };
  uint64_t barriers[Stages];
};
int main() {
  static Storage<3> s;
  s.mainloop.a.data[1] = 0x3f80;
  s.mainloop.a.data[0] = 0;
  printf("%zu %zu %zu %g\n", sizeof(Storage<1>), sizeof s, offsetof(Storage<3>, barriers), s.epilogue.data[0]);
}
