#include <concepts>
#include <cstdio>
#include <type_traits>

struct RowTag {};
struct Tile {
  using identifier = RowTag;
  static constexpr int rows = 16;
  int load(int) const { return 1; }
};
struct Big : Tile {
  static constexpr int rows = 64;
};
template <class T>
concept tile = requires { typename T::identifier; } && std::is_same_v<typename T::identifier, RowTag>;
template <class T>
concept big = tile<T> && (T::rows >= 64);
template <class T>
concept loads = requires(const T& t, int i) {
  { t.load(i) } -> std::same_as<int>;
  requires sizeof(T) == 1;
};
template <tile T> int f(T) { return 1; }
template <big T> int f(T) { return 2; }
template <class T> int f(T) { return 0; }
int g(std::integral auto x) { return 1; }
int g(std::floating_point auto const& x) { return 2; }
template <class T>
  requires(!tile<T>)
int h(T) {
  return 5;
}
template <class T> int h(T)
  requires tile<T>
{
  return 6;
}
template <tile... Ts> int count(Ts...) { return sizeof...(Ts); }
int count(...) { return -1; }
int main() {
  printf("%d %d %d %d %d %d %d\n", f(Tile{}), f(Big{}), f(1), g(1), g(1.f), h(1), h(Big{}));
  printf("%d %d %d %d\n", loads<Tile>, loads<int>, count(Tile{}, Big{}), count(Tile{}, 1));
}
