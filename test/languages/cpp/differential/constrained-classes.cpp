#include <concepts>
#include <cstdio>

template <class T> struct Packing {
  static constexpr int lanes = 1;
};
template <class T>
  requires(sizeof(T) == 2)
struct Packing<T> {
  static constexpr int lanes = 2;
};
template <std::floating_point T> struct Packing<T> {
  static constexpr int lanes = 9;
};
template <int N> struct Vec {
  int width()
    requires(N % 4 == 0)
  {
    return 128;
  }
  int width()
    requires(N % 4 != 0)
  {
    return 32;
  }
};
template <class T> int bytes(T t) {
  if constexpr (requires { t.width(); })
    return t.width() / 8;
  else
    return 0;
}
int main() {
  printf("%d %d %d %d %d %d\n", Packing<int>::lanes, Packing<short>::lanes, Packing<float>::lanes, bytes(Vec<8>{}),
         bytes(Vec<3>{}), bytes(1));
}
