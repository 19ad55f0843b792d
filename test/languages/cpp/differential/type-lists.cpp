#include <cstdio>
#include <type_traits>

template <class... Ts> struct List {
  static constexpr int size = sizeof...(Ts);
};
template <class A, class B> struct Cat;
template <class... As, class... Bs> struct Cat<List<As...>, List<Bs...>> {
  using type = List<As..., Bs...>;
};
template <class L> struct Wide {
  using type = List<>;
};
template <class T, class... Ts> struct Wide<List<T, Ts...>> {
  using type =
      typename Cat<std::conditional_t<(sizeof(T) > 2), List<T>, List<>>, typename Wide<List<Ts...>>::type>::type;
};
template <int I, class L> struct At;
template <class T, class... Ts> struct At<0, List<T, Ts...>> {
  using type = T;
};
template <int I, class T, class... Ts> struct At<I, List<T, Ts...>> : At<I - 1, List<Ts...>> {};
int main() {
  using W = Wide<List<char, const int, short, double&>>::type;
  printf("%d %d %d\n", W::size, std::is_same_v<At<0, W>::type, const int>, std::is_same_v<W, List<int, double>>);
}
