#include <cstdio>
#include <type_traits>

template <class T> struct Tag {
  static constexpr int v = 0;
};
template <> struct Tag<std::true_type> {
  static constexpr int v = 1;
};
int mask(std::true_type) { return 1; }
int mask(std::false_type) { return 0; }
template <class T> struct IsWide : std::bool_constant<(sizeof(T) > 2)> {};
template <class B> int flag(B) { return B::value + 2 * std::is_same_v<B, std::true_type>; }
int main() {
  printf("%d %d %d %d %d %d %zu\n", Tag<std::true_type>::v, Tag<std::integral_constant<int, 1>>::v, mask(IsWide<int>{}),
         mask(std::is_pointer<int>{}), flag(std::true_type{}),
         std::conjunction_v<IsWide<int>, std::negation<IsWide<char>>>, sizeof(std::integral_constant<long, 1>::value));
}
