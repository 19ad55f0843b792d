#include <cstdio>
#include <type_traits>
#include <utility>

template <class T, class = void> struct HasSwizzle : std::false_type {};
template <class T> struct HasSwizzle<T, std::void_t<typename T::Swizzle>> : std::true_type {};
template <class T, class = void> constexpr bool hasPrefetch = false;
template <class T> constexpr bool hasPrefetch<T, std::void_t<decltype(std::declval<T&>().prefetch(0))>> = true;
template <class T, class = void> struct Stages {
  static constexpr int value = 1;
};
template <class T> struct Stages<T, std::enable_if_t<(T::kStages > 2)>> {
  static constexpr int value = T::kStages;
};
struct A {
  using Swizzle = int;
  void prefetch(int);
  static constexpr int kStages = 4;
};
struct B {
  void prefetch();
  static constexpr int kStages = 2;
};
int main() {
  printf("%d %d %d | %d %d %d | %d %d %d\n", HasSwizzle<A>::value, HasSwizzle<B>::value, HasSwizzle<int>::value,
         hasPrefetch<A>, hasPrefetch<B>, hasPrefetch<float>, Stages<A>::value, Stages<B>::value, Stages<int>::value);
}
