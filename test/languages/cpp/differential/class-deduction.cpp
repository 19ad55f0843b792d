#include <cstdio>
#include <type_traits>

template <class T, int N> struct Vec {
  T v[N];
};
template <class T, class... Us> Vec(T, Us...) -> Vec<T, 1 + sizeof...(Us)>;
template <class T> struct View {
  T* p;
  int n;
  View(T* q, int k = 1) : p(q), n(k) {}
};
template <class T> struct Wide {
  T x;
  Wide(T y) : x(y) {}
};
Wide(int) -> Wide<long>;
int main() {
  Vec v{1.f, 2.f, 3.f};
  const int c[2] = {1, 2};
  View w(c, 2);
  View copy{w};
  Wide a(1);
  Wide b(1.f);
  printf("%zu %d %d %zu %zu\n", sizeof v, std::is_same_v<decltype(w), View<const int>>, copy.n, sizeof a, sizeof b);
}
