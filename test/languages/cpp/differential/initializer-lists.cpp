#include <cstdio>
#include <initializer_list>
#include <vector>

struct Dims {
  int rank, first;
  Dims(std::initializer_list<int> l) : rank(l.size()), first(*l.begin()) {}
  Dims(int a, int b) : rank(-1), first(a + b) {}
};
template <class T> T sum(std::initializer_list<T> l) {
  T t = 0;
  for (T x : l) t += x;
  return t;
}
template <int N> int count(const int (&)[N]) { return N; }
int main() {
  Dims a{3, 4}, b(3, 4);
  std::vector<int> v{3, 4}, w(3, 4);
  printf("%d %d %d %zu %zu %g %d\n", a.rank, a.first, b.first, v.size(), w.size(), sum({.5, .25}), count({1, 2, 3}));
}
