#include <cstdio>
#include <utility>

template <size_t I, class T> struct Leaf {
  T value;
};
template <class Seq, class... Ts> struct Impl;
template <size_t... Is, class... Ts> struct Impl<std::index_sequence<Is...>, Ts...> : Leaf<Is, Ts>... {
  Impl(Ts... xs) : Leaf<Is, Ts>{xs}... {}
};
template <class... Ts> struct Pack : Impl<std::index_sequence_for<Ts...>, Ts...> {
  using Impl<std::index_sequence_for<Ts...>, Ts...>::Impl;
};
template <size_t I, class T> T& at(Leaf<I, T>& leaf) { return leaf.value; }
int main() {
  Pack<int, double, char> p(1, 2.5, 'c');
  at<0>(p) += 4;
  auto q = p;
  at<1>(q) = 0;
  printf("%d %g %c %g %zu\n", at<0>(p), at<1>(p), at<2>(p), at<1>(q), sizeof p);
}
