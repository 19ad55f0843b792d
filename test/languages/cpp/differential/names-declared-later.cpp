#include <cstdio>

constexpr int WIDTH = 3;
namespace lib {
namespace detail {
template <class T> constexpr int axis = sizeof(T);
}
struct Tile { static constexpr int rows = 16; };
namespace copy {
template <class T> struct Map { static constexpr int axis = detail::axis<T>; };
template <int N> int early() { return N * WIDTH + Tile::rows; }
namespace detail {
template <class T> constexpr int axis = -1;
}
constexpr int WIDTH = 100;
struct Tile { static constexpr int rows = 64; };
template <int N> int late() { return N * WIDTH + Tile::rows + detail::axis<int>; }
}
}

struct flip { static constexpr int yes = 7; };
struct Group {
  static int flip(int x) { return -x; }
  static int use() { return flip(flip::yes); }
};

int main() { printf("%d %d %d %d\n", Group::use(), lib::copy::Map<double>::axis, lib::copy::early<2>(), lib::copy::late<2>()); }
