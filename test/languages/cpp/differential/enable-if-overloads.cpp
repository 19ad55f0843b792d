#include <cstdio>
#include <type_traits>

template <int Bits, std::enable_if_t<Bits == 128, int> = 0> int copy() { return 1; }
template <int Bits, std::enable_if_t<(Bits < 128), int> = 0> int copy() { return 2; }
template <class T, typename std::enable_if<std::is_floating_point<T>::value>::type* = nullptr> int pick(T) { return 3; }
template <class T, typename std::enable_if<!std::is_floating_point<T>::value>::type* = nullptr> int pick(T) {
  return 4;
}
struct Any {
  int kind;
  template <class T, class = std::enable_if_t<std::is_integral_v<T>>> Any(T) : kind(1) {}
  Any(double) : kind(2) {}
};
int main() {
  printf("%d %d %d %d %d %d\n", copy<128>(), copy<32>(), pick(1.f), pick('a'), Any(1L).kind, Any(1.f).kind);
}
