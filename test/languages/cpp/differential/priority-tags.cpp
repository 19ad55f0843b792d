#include <cstdio>

template <int N> struct Priority : Priority<N - 1> {};
template <> struct Priority<0> {};
template <class T> auto route(T t, Priority<2>) -> decltype(t.tma()) { return t.tma(); }
template <class T> auto route(T t, Priority<1>) -> decltype(t.async()) { return t.async(); }
template <class T> int route(T, Priority<0>) { return 0; }
struct Hopper {
  int tma() { return 90; }
  int async() { return 80; }
};
struct Ampere {
  int async() { return 80; }
};
int main() {
  printf("%d %d %d\n", route(Hopper{}, Priority<3>{}), route(Ampere{}, Priority<3>{}), route(1, Priority<3>{}));
}
