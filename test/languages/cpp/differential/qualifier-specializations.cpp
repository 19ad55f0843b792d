#include <cstdio>

template <class T> struct Kind {
  static constexpr int v = 0;
};
template <class T> struct Kind<T const> {
  static constexpr int v = 1;
};
template <class T> struct Kind<T&> {
  static constexpr int v = 2;
};
template <class T> struct Kind<T&&> {
  static constexpr int v = 3;
};
template <class T> struct Kind<T*> {
  static constexpr int v = 4;
};
template <class T> struct Kind<T const*> {
  static constexpr int v = 5;
};
template <class T, size_t N> struct Kind<T[N]> {
  static constexpr int v = 10 + N;
};
template <class T> struct Kind<T const&> {
  static constexpr int v = 6;
};
int main() {
  printf("%d %d %d %d %d %d %d %d %d\n", Kind<int>::v, Kind<const int>::v, Kind<int&>::v, Kind<int&&>::v, Kind<int*>::v,
         Kind<const int*>::v, Kind<int[3]>::v, Kind<const int&>::v, Kind<int* const>::v);
}
