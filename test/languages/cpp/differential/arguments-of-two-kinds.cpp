#include <cstddef>
#include <cstdio>

template <class T, size_t... N> struct Nest { using type = T; };
template <class T, size_t N, size_t... Rest> struct Nest<T, N, Rest...> { using type = typename Nest<T, Rest...>::type[N]; };

struct Arena {
  alignas(16) char bytes[1024];
  int used = 0;
  template <int Align, class T, size_t... N> typename Nest<T, N...>::type& take() {
    using Whole = typename Nest<T, N...>::type;
    used = (used + Align - 1) / Align * Align + sizeof(Whole);
    return *reinterpret_cast<Whole*>(bytes + used - sizeof(Whole));
  }
  template <class T, size_t... N> typename Nest<T, N...>::type& take() { return take<4, T, N...>(); }
};
struct Pair { int a, b; };

int main() {
  Arena arena;
  Pair (&one) = arena.take<Pair>();
  Pair (&many)[3] = arena.take<Pair, 3>();
  int (&wide)[2][5] = arena.take<64, int, 2, 5>();
  Pair (*last) = &many[2];
  one.a = 1, last->b = 2, wide[1][4] = 3;
  printf("%d %d %d %d\n", arena.used, one.a, many[2].b, wide[1][4]);
}
